/** The host's slots that we register in. */
export const SLOTS = {
  view: 'conversation.view',
  node: 'conversation.chat.node',
  turnTail: 'conversation.chat.turnTail',
  actionBar: 'conversation.chat.assistant-actions',
  /** In the row of buttons under a user message. DSH 0.2.1 has no such slot. */
  userActions: 'conversation.chat.user-actions',
  overlay: 'shell.overlay',
  /** Above the composer. It is rendered even when the session has failed to load. */
  dock: 'conversation.input.dock',
  /** On a bundle's own page under Plugins. The key is the bundle's name. */
  settings: 'plugins.bundle.config',
} as const

export type Slot = (typeof SLOTS)[keyof typeof SLOTS]
