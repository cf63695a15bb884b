/** The subset of the host's design system that the plugin uses. The page's module loader supplies it. */
declare module '@deepseek-ai/dsh-client-ui-primitives' {
  import type { ButtonHTMLAttributes, FC, ReactElement, ReactNode, RefAttributes } from 'react'

  export const Button: FC<
    ButtonHTMLAttributes<HTMLButtonElement> &
      RefAttributes<HTMLButtonElement> & {
        variant?: 'ghost' | 'outline' | 'primary'
        size?: 'sm' | 'md'
        icon?: ReactNode
      }
  >
  export const Tooltip: FC<{ label: string; side?: 'bottom'; disabled?: boolean; children: ReactElement }>
  export const Tag: FC<{ tone?: 'neutral' | 'warning'; children: ReactNode }>
  export const Toast: FC<{
    text: string
    icon?: ReactNode
    tone?: 'success'
    holdMs?: number
    actions?: { prefix: string; label: string; onClick(): void }[]
    onDone(): void
  }>
  export const Modal: FC<{
    open: boolean
    title: string
    closeLabel: string
    className?: string
    footer: ReactNode
    children: ReactNode
    onClose(): void
  }>
  export const MarkdownText: FC<{
    text: string
    labels: {
      code: {
        copyLabel: string
        copiedLabel: string
        toolbarLabels: { codeLabel: string; wrapLabel: string; unwrapLabel: string }
      }
      footnotes: string
    }
  }>
  export const Menu: FC<{
    open: boolean
    anchor: ReactNode
    portal: boolean
    side?: 'top' | 'bottom'
    className?: string
    listClassName?: string
    children: ReactNode
    onClose(): void
  }>
  export const MenuItemButton: FC<{
    icon?: ReactNode
    separatorBefore?: boolean
    children: ReactNode
    onSelect(): void
  }>
  export const Switch: FC<{ checked: boolean; label: string; disabled: boolean; onChange(checked: boolean): void }>
  export const FileTypeIcon: FC<{ path: string; size?: number }>
  export function writeClipboard(text: string): Promise<boolean>

  export type Icon = FC<{ size?: number }>
  export const IconCheckOutlineRegular: Icon
  export const IconChevronDownOutlineRegular: Icon
  export const IconChevronLeftOutlineRegular: Icon
  export const IconChevronRightOutlineRegular: Icon
  export const IconCopyOutlineRegular: Icon
  export const IconEditOutlineRegular: Icon
  export const IconPlayOutlineRegular: Icon
  export const IconRefreshOutlineRegular: Icon
  export const IconTrashOutlineRegular: Icon
  export const IconCloseOutlineRegular: Icon
  export const IconLoadingOutlineRegular: Icon
  export const IconSendOutlineRegular: Icon
  export const IconClockOutlineRegular: Icon
  export const IconThinkOutlineRegular: Icon
  export const IconWarningOutlineRegular: Icon
}

declare module '*.css' {
  const text: string
  export default text
}
