/** The host's services that we use. `requirements.ts` checks each method before a feature calls it. */

import type { Icon } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ChatSnapshot, Dispose, EventRoute, NodeDefinition, SessionBinding } from './types.ts'

export interface Services {
  sessions: {
    binding(sessionId: string): SessionBinding | undefined
    scope(sessionId: string): SessionScope | undefined
    list: { getSnapshot(): { byId: Record<string, { title?: string } | undefined> } }
    refresh(): Promise<void>
  }
  uiConversation: {
    events: { register(definition: NodeDefinition): Dispose; forEvent(type: string): Iterable<EventRoute> }
    binding(sessionId: string): { target(name: 'chat'): { getSnapshot(): ChatSnapshot | undefined } }
    imageUrl(sessionId: string, attachment: unknown): Promise<string>
  }
  conversation: {
    input: InputHub
    /** Starts uploading `files` for a composer. DSH 0.2.1 ignores `uploadImages`. */
    createDrafts(sessionId: string, files: readonly File[], uploadImages: boolean): readonly { id: string }[]
    releaseDraftAttachment(id: string): void
  }
  commandUi: CommandUi
  inputTriggers: { live?: { sources?: readonly TriggerSource[] }; registerSource(source: TriggerSource): Dispose }
  shortcuts: { register(command: ShortcutCommand): () => void }
  modelDirectories: { directoryFor(sessionId: string): ModelDirectory }
  configForms: { get(pluginId: string): SettingsForm }
  uiWorkspace: { openSession(sessionId: string): void }
  'remote:session': SessionRemote
  /** Its name before DSH 0.4.0. */
  'remote.session': SessionRemote
}

interface SessionRemote {
  projections(request: InSession): Promise<Result<{ asOfSeq?: number; values: Record<string, unknown> } | null>>
}

export type Result<Value = unknown> = { ok: true; value: Value } | { ok: false; error: { message: string } }

/** One plugin's settings. */
export interface SettingsForm {
  getSnapshot(): { status: string; writable: boolean; value?: { recordFiles?: boolean } }
  subscribe(listener: () => void): () => void
  /** Resolves to whether the host accepted it. */
  set(field: string, value: unknown): Promise<boolean>
}

/** A session's own context. */
export type SessionScope = object

interface InSession {
  sessionId: string
}

export interface SubmitOutcome {
  kind: 'success' | 'error'
  text?: string
}

export interface InputHub {
  for(scope: SessionScope): {
    snapshot: { draft: string; attachmentIds: readonly string[] }
    setDraft(text: string): void
    /** Both return false while the composer is submitting. */
    addAttachments(ids: readonly string[]): boolean
    removeAttachment(id: string): boolean
    focus(): void
  }
  /** Every message from the composer passes here, before its echo is rendered. An error keeps it in the composer. */
  sink(session: InSession, text: string, attachmentIds: readonly string[], ...rest: unknown[]): Promise<SubmitOutcome>
}

/** A command whose argument is the rest of the composer's text. */
export interface Claim {
  name: string
  token: string
  hint?: string
  submit(text: string): Promise<SubmitOutcome>
}

export interface MenuRow {
  name: string
  label?: string
  description?: string
  icon?: Icon
  section?: string
}

/** Space queries the sources by `order`, and Enter in registration order. The first claim is used. */
export interface TriggerSource {
  trigger: '/'
  name: string
  order?: number
  showGroupTitle?: boolean
  candidates(session: InSession, request: { query: string; position: string }): Promise<readonly MenuRow[]>
  onPick(): undefined
  /** Called once for each session that gets a composer. */
  warm(session: InSession): void
  matchSpace(session: InSession, token: string): { claim: Claim } | undefined
  matchEnter(session: InSession, line: string): Promise<{ claim: Claim } | undefined>
}

export interface PopupOption {
  id: string
  label: string
  detail?: string
}

export interface PopupSpec<Option extends PopupOption> {
  kind: 'popupSelect'
  searchLabels(): { placeholder: string; empty: string; noResults: string }
  options(session: InSession): Promise<Option[]>
  onSelect(option: Option): void
}

export interface CommandUi {
  /** The server-side commands of the host and all plugins. */
  directory: {
    /** `undefined` until the session's command list has been fetched. */
    resolve(sessionId: string, name: string): { definitionId?: string } | undefined
    ensureReady(sessionId: string, signal: AbortSignal): Promise<unknown>
  }
  /** Overrides a server command's behaviour when it has no argument. */
  decorate<Option extends PopupOption>(decoration: {
    name: string
    available(session: InSession): boolean
    ui: PopupSpec<Option> | { kind: 'action'; run(session: InSession): void }
  }): Dispose
  /** Runs a command on the server. */
  execute(session: InSession, line: string, ...rest: unknown[]): Promise<SubmitOutcome>
  popupFor(scope: SessionScope): {
    open<Option extends PopupOption>(
      command: string,
      spec: PopupSpec<Option>,
      session: InSession,
      segment: { via: 'enter'; token: string },
    ): void
  }
}

export interface ShortcutCommand {
  id: string
  label(): string
  aliases: readonly string[]
  /** By runtime and system, such as `web:macos`. */
  defaults: Record<string, { code: string; modifiers: readonly string[] }>
  regions: readonly ('page' | 'editable')[]
  modals: readonly string[]
  resolve(context: { target: Element | null }): { status: 'pass' } | { status: 'handled'; run(): void }
}

export interface ModelSelection {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface ModelCatalog {
  current: ModelSelection | null
  groups: readonly { id: string; name: string; models: readonly { id: string; name: string }[] }[]
}

export interface ModelDirectory {
  load(): Promise<ModelCatalog>
  select(selection: ModelSelection): Promise<Result>
}
