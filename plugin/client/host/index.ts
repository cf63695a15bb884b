/** This directory contains all of the client's assumptions about the host. */

export { ArrangedChat, type Line, requireChatProps } from './arrange.tsx'
export { type Command, installCommands, type Picker } from './commands.ts'
export type { ComposerContent } from './composer.ts'
export { isFeatureOn, offReasons, runGuarded, useIsFeatureOn } from './features.ts'
export { HostSession, type Model, type ModelGroup } from './host-session.ts'
export { installNodes, PLACEHOLDER_NODE } from './nodes.ts'
export { default as pageStyles } from './page.css'
export * from './page.ts'
export { useIsAnswerReplaced } from './replaced-answers.ts'
export { CHAT_VIEW, type OffReason, PAGE_FEATURES, type PageFeature, REGENERATE_BUTTON } from './requirements.ts'
export { addStyles, type HostKey, type Params, registerDictionaries } from './resources.ts'
export { interceptSending } from './sending.ts'
export type { SettingsForm } from './services.ts'
export * from './session.ts'
export { installShortcuts, type Shortcut } from './shortcuts.ts'
export { SLOTS } from './slot-names.ts'
export {
  addQuestionActionsOutlet,
  addSettings,
  getSettingsForm,
  registerSlotEntry,
  type WrapperProps,
  wrapSlotEntry,
} from './slots.tsx'
export type {
  ActionBarProps,
  Block,
  ChatViewProps,
  Context,
  NodeProps,
  QuestionProps,
  SessionProps,
  TurnTailProps,
} from './types.ts'
