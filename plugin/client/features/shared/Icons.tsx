/** The icons that the host lacks, in the style of its own. */

import type { Icon } from '@deepseek-ai/dsh-client-ui-primitives'

function createOutlineIcon(path: string): Icon {
  return ({ size = 16 }) => (
    <svg width={size} height={size} viewBox="0 0 16 16" fill="none" aria-hidden="true">
      <path d={path} stroke="currentColor" strokeLinejoin="round" />
    </svg>
  )
}

export const IconRewind = createOutlineIcon('M7.5 3.5v9L1.5 8zM14 3.5v9L8 8z')
export const IconUndo = createOutlineIcon('M5.5 2.5 2 6l3.5 3.5M2 6h8a3.75 3.75 0 0 1 0 7.5H6')
export const IconRedo = createOutlineIcon('M10.5 2.5 14 6l-3.5 3.5M14 6H6a3.75 3.75 0 0 0 0 7.5h4')

const EYE_PATH = 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM10 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0z'
export const IconEye = createOutlineIcon(EYE_PATH)
export const IconEyeOff = createOutlineIcon(`${EYE_PATH}M2.5 13.5l11-11`)
