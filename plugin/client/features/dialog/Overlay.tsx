/** Renders the toast and the dialog. */

import { IconLoadingOutlineRegular, IconWarningOutlineRegular, Toast } from '@deepseek-ai/dsh-client-ui-primitives'
import type { Overlays, Toast as ToastContent } from '../../state/overlays.ts'
import { useStore } from '../../state/store.ts'
import type { Translate } from '../shared/strings/index.ts'
import { Dialog } from './Dialog.tsx'

const TOAST_PROPS = {
  done: { tone: 'success', holdMs: 6000 },
  failed: { icon: <IconWarningOutlineRegular size={18} />, holdMs: 8000 },
  // Dismissed explicitly when the request completes.
  working: {
    icon: (
      <span className="retake-spinner">
        <IconLoadingOutlineRegular size={18} />
      </span>
    ),
    holdMs: 3_600_000,
  },
} as const

/** A toast's duration grows with the length of its text and the number of its buttons. */
const HOLD_MS_PER_CHARACTER = 90
const HOLD_MS_PER_BUTTON = 3000

function getToastProps({ tone, text, buttons = [] }: ToastContent) {
  const readingMs = Math.max(TOAST_PROPS[tone].holdMs, text.length * HOLD_MS_PER_CHARACTER)
  return { ...TOAST_PROPS[tone], holdMs: readingMs + buttons.length * HOLD_MS_PER_BUTTON }
}

export function Overlay({ overlays, t }: { overlays: Overlays; t: Translate }) {
  const { toast, confirmation } = useStore(overlays, (state) => state)
  const dismissToast = () => overlays.set({ toast: undefined })

  const actions = toast?.buttons?.map(({ label, onClick }, index) => ({
    prefix: index === 0 ? ' ' : ' · ',
    label,
    onClick() {
      dismissToast()
      onClick()
    },
  }))
  return (
    <>
      {toast && (
        <Toast key={toast.id} text={toast.text} actions={actions} onDone={dismissToast} {...getToastProps(toast)} />
      )}
      {confirmation && <Dialog key={confirmation.id} confirmation={confirmation} t={t} />}
    </>
  )
}
