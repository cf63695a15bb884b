/** A portal into a part of the host's row that has no slot. */

import { type ReactNode, useLayoutEffect, useState } from 'react'
import { createPortal } from 'react-dom'

interface PortalProps {
  /** Returns the parent element. Render the portal after the component that creates that element. */
  findParent(): Element | null | undefined
  children: ReactNode
}

/**
 * Attaches `children` before the host measures the new row. Attaching them in a second render would recalculate the
 * styles of the whole chat twice.
 */
export function Portal({ findParent, children }: PortalProps) {
  const [container] = useState(() => Object.assign(document.createElement('div'), { className: 'retake-portal' }))
  return (
    <>
      <Attach container={container} findParent={findParent} />
      {createPortal(children, container)}
    </>
  )
}

/** A separate component, so that its effect runs before those of the children, which may call `focus`. */
function Attach({ container, findParent }: { container: Element; findParent: PortalProps['findParent'] }) {
  useLayoutEffect(() => {
    const parent = findParent()
    if (container.parentElement !== parent) parent?.append(container)
  })
  useLayoutEffect(() => () => container.remove(), [container])
  return null
}
