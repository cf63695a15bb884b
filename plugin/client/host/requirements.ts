/** The slots, services, methods and components that each feature of the page requires of the host. */

import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'
import { ROWS } from './answer-rows.ts'
import type { Services } from './services.ts'
import { SLOTS, type Slot } from './slot-names.ts'
import type { Context, SlotEntry, SlotOptions } from './types.ts'

/** Why a feature is off: a missing host member, a name that another plugin has registered, or an error message. */
export interface OffReason {
  missing?: string
  conflict?: string
  error?: string
}

export type PageFeature =
  | 'dialog'
  | 'buttons'
  | 'regenerateButton'
  | 'editing'
  | 'folding'
  | 'hiddenCopies'
  | 'joinedAnswers'
  | 'sendFromPaged'
  | 'pageCommands'
  | 'shortcuts'
  | 'modelMenu'
  | 'questionToComposer'
  | 'branch'
  | 'repair'

export interface Environment {
  slots: Context['slots']
  getService(name: keyof Services): unknown
  getOffReason(feature: PageFeature): OffReason | undefined
}

type Requirement = (environment: Environment) => OffReason | undefined

/** The id that dsh-session-retry also uses for its Regenerate button. */
export const REGENERATE_BUTTON = { id: 'session-retry' }
export const CHAT_VIEW = { id: 'chat' }

/** The entry of default priority with this `id` or `key`, which is the host's or another plugin's. */
export function findEntry(slots: Context['slots'], slot: Slot, { id, key }: SlotOptions): SlotEntry | undefined {
  return slots.entries(slot).find(({ options }) => options.id === id && options.key === key && !options.priority)
}

/** The input trigger source that the `/` menu lists commands from. */
export function findCommandSource(inputTriggers: Services['inputTriggers'] | undefined) {
  return inputTriggers?.live?.sources?.find(({ name }) => name === 'command')
}

const requireSlot =
  (slot: Slot): Requirement =>
  ({ slots }) =>
    slots.spec(slot) ? undefined : { missing: slot }

const requireEntry =
  (slot: Slot, options: SlotOptions): Requirement =>
  ({ slots }) => {
    if (!slots.spec(slot)) return { missing: slot }
    return findEntry(slots, slot, options) ? undefined : { missing: `${slot}[${options.id ?? options.key}]` }
  }

const requireUnclaimed =
  (slot: Slot, options: SlotOptions): Requirement =>
  ({ slots }) =>
    findEntry(slots, slot, options) && { conflict: `${slot}[${options.id ?? options.key}]` }

const requireFeature =
  (feature: PageFeature): Requirement =>
  ({ getOffReason }) =>
    getOffReason(feature)

const requireComponents =
  (...names: (keyof typeof primitives)[]): Requirement =>
  () => {
    // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the module is the host's, and is not bundled
    const name = names.find((name) => !primitives[name])
    return name && { missing: `ui-primitives.${name}` }
  }

/** The services that any requirement names. */
export const REQUIRED_SERVICES = new Set<keyof Services>()

/** Each of `paths` is a dotted path from the service to a method. */
function requireMethods(name: keyof Services, ...paths: string[]): Requirement {
  REQUIRED_SERVICES.add(name)
  return ({ getService }) => {
    const service = getService(name)
    if (!service) return { missing: name }
    const resolvePath = (path: string) =>
      path.split('.').reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], service)
    const path = paths.find((path) => typeof resolvePath(path) !== 'function')
    return path === undefined ? undefined : { missing: `${name}.${path}` }
  }
}

const requireCommandSource: Requirement = ({ getService }) => {
  const source = findCommandSource(getService('inputTriggers') as Services['inputTriggers'])
  return typeof source?.candidates === 'function' ? undefined : { missing: 'inputTriggers.live.sources[command]' }
}

/** An action waits for its dialog, so nothing may start one unless the dialog can be rendered. */
const DIALOG = requireFeature('dialog')

export const REQUIREMENTS: Record<PageFeature, readonly Requirement[]> = {
  dialog: [
    requireSlot(SLOTS.overlay),
    requireComponents('Modal', 'Toast', 'Button', 'Tooltip', 'Tag'),
    requireMethods('sessions', 'binding', 'scope'),
    requireMethods('uiConversation', 'binding'),
  ],
  buttons: [
    DIALOG,
    requireSlot(SLOTS.actionBar),
    requireSlot(SLOTS.turnTail),
    requireComponents('Menu', 'MenuItemButton'),
  ],
  regenerateButton: [requireFeature('buttons'), requireUnclaimed(SLOTS.actionBar, REGENERATE_BUTTON)],
  editing: [DIALOG, requireEntry(SLOTS.node, { key: 'user' }), requireMethods('uiConversation', 'imageUrl')],
  // Without the pager, a hidden take would be unreachable.
  folding: [
    requireFeature('buttons'),
    requireEntry(SLOTS.view, CHAT_VIEW),
    requireSlot(SLOTS.node),
    requireMethods('uiConversation', 'events.register'),
  ],
  // Where the originals are not rearranged, a copy is still a duplicate of a row in view.
  hiddenCopies: [requireMethods('uiConversation', 'events.register', 'events.forEvent')],
  joinedAnswers: [
    requireMethods('sessions', 'binding'),
    ...[ROWS.message, ROWS.header, ROWS.tail].map((key) => requireEntry(SLOTS.node, { key })),
  ],
  sendFromPaged: [
    requireFeature('folding'),
    requireMethods('conversation', 'input.sink'),
    requireMethods('commandUi', 'execute'),
  ],
  pageCommands: [
    DIALOG,
    requireMethods('commandUi', 'execute', 'decorate', 'popupFor', 'directory.resolve', 'directory.ensureReady'),
    requireMethods('inputTriggers', 'registerSource'),
    requireCommandSource,
  ],
  shortcuts: [DIALOG, requireMethods('shortcuts', 'register'), requireMethods('commandUi', 'popupFor')],
  modelMenu: [requireFeature('buttons'), requireMethods('modelDirectories', 'directoryFor')],
  questionToComposer: [
    DIALOG,
    requireMethods('conversation', 'input.for', 'createDrafts', 'releaseDraftAttachment'),
    requireMethods('uiConversation', 'imageUrl'),
  ],
  branch: [
    requireFeature('folding'),
    requireMethods('sessions', 'refresh', 'list.getSnapshot'),
    requireMethods('uiWorkspace', 'openSession'),
  ],
  repair: [requireSlot(SLOTS.dock), requireComponents('Button'), requireMethods('sessions', 'binding')],
}

export const PAGE_FEATURES = Object.keys(REQUIREMENTS) as PageFeature[]
