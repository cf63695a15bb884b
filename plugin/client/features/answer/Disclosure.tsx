import { type Icon, IconChevronDownOutlineRegular } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'

interface DisclosureProps {
  className: string
  icon: Icon
  label: string
  children: ReactNode
}

/** A collapsible section. `children` may be large, so it is rendered only while expanded. */
export function Disclosure({ className, icon: IconComponent, label, children }: DisclosureProps) {
  const [open, setOpen] = useState(false)
  return (
    <div className={`retake-fold ${className}`}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <IconComponent size={14} />
        <span>{label}</span>
        <IconChevronDownOutlineRegular size={14} />
      </button>
      {open && <div className="retake-fold-body">{children}</div>}
    </div>
  )
}
