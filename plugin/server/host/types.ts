/** Narrow types for the parts of DSH that we use. The host publishes none for 0.2.1. */

export interface Block {
  type: string
  text?: string
  id?: string
  name?: string
}

export interface Message {
  id: string
  content: readonly Block[]
  source: {
    kind: string
    model?: string
    replayState?: { response?: { api?: string } }
    /** Fields that this plugin adds. */
    retake?: unknown
    retakeCopy?: unknown
    hint?: true
  }
}

/** A stored stream packs consecutive deltas into one record. Every other chunk has its own record. */
export interface StreamRecord {
  type: string
  index?: number
  texts?: readonly string[]
  chunk?: Chunk
}

export interface Chunk {
  type: string
  index?: number
  text?: string
  /** The tool's name, in a tool-call chunk. */
  name?: string
  block?: Block
  reason?: { kind: string }
}

export interface CallConfig {
  provider: string
  model: string
  reasoningEffort?: string
  maxTokens?: number
}

/** The fields of any event's data that we read. A `user/message` has its message as its data. */
export interface EventData extends Partial<Message> {
  turn?: number
  step?: number
  message?: Message
  interrupted?: true
  retake?: unknown
  stream?: readonly StreamRecord[]
  /** Why a turn ended, with the cause of a stop or the error. */
  reason?: { kind: string; reason?: { kind: string }; error?: { message?: string } }
  header?: { config: CallConfig }
  shadowedRange?: { start: number; end: number }
  shadowedSeqs?: number[]
}

export interface SessionEvent {
  type: string
  seq: number
  time: number
  data: EventData
  surfaceOp?: 'append' | { op: 'replace'; startSeq: number; endSeq: number }
  sourceEventSeqs?: number[]
  ignorable?: true
}

export interface SessionHeader {
  /** The session's initial working directory. */
  cwd?: string
  createdAt?: number
  /** `subagent` distinguishes a subagent from a fork. Both have a `parentSession`. */
  origin?: string
  parentSession?: string
}

export interface Session {
  id: string
  header: SessionHeader
  /** The number of events that a fork inherits from its parent. */
  inheritedEventCount?: number
  /** The seq of the next event. */
  seq: number
  /** `systemNodes` is absent on 0.2.1. */
  surface: { nodes: readonly number[]; systemNodes?: readonly { seq: number; isEmpty: boolean }[] }
  /** Deprecated in the host, with no synchronous replacement. Call it through `getEventAt`. */
  eventAt(seq: number): SessionEvent | undefined
  deriveEventMessage(event: SessionEvent): Message | null
  requestHeader(): { config: CallConfig; adapterDefaults?: Record<string, true> } | undefined
  /** Events appended with no `await` between them reach the disk in one write. */
  append(type: string, data: EventData, surface: Pick<SessionEvent, 'surfaceOp' | 'sourceEventSeqs'>): SessionEvent
}

export interface Agent {
  session: Session
  /** Also `idle` during maintenance, such as `/compact`. */
  status: 'idle' | 'running'
  inbox: {
    nextTurn: readonly Message[]
    nextStep: readonly Message[]
    prepend(target: 'next-turn' | 'next-step', message: Message): void
    remove(messageId: string): boolean
  }
  /** On an idle agent, this starts a turn and claims the message before it returns. */
  followup(message: Message): void
  /** Throws if the agent is running a turn or another maintenance job. */
  runMaintenance(job: () => Promise<void>): Promise<void>
  /** A no-op on an idle agent. */
  cancel(cause: { kind: 'user' } | { kind: 'hook'; reason: string }, options: { keepInbox: true }): void
  whenIdle(): Promise<void>
  /** Absent on 0.2.1. Where it exists, it is the only way to choose a turn's route. */
  model?: { current(): CallConfig | undefined; select(route: CallConfig): unknown }
}

export interface StepPayload {
  agent: Agent
  turn: number
  step: number
  signal: AbortSignal
}

/** The loop appends `messages` after `agent/request`, reading this same array only then. */
export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

export interface Failure {
  code: string
  message: string
}

/**
 * A listener's decision on an attempt. Without one, a successful attempt is accepted and a failed one ends the turn.
 */
export interface Verdict {
  kind: string
  /** Runs after the attempt is in the log. Absent on 0.2.1. */
  beforeResend?(): unknown
}

export interface StreamOptions {
  sessionId?: string
  /** Set on every call that is not a step's own: titles, compaction. */
  purpose?: string
}

type Waterfall<Payload, Result> = (payload: Payload, next: () => Result) => Result

export interface Events {
  'agent/created': (payload: { agent: Agent }) => Promise<void>
  'agent/pre-step': Waterfall<StepPayload & { messages: Message[] }, Promise<StepDecision>>
  'agent/request': Waterfall<StepPayload, Promise<CallConfig>>
  /** Emitted after the message is inserted, before it starts a turn. */
  'agent/inbox/inserted': (payload: { agent: Agent; message: Message }) => void
  /** The message has left the inbox for a step of `turn`, and `agent/pre-step` has yet to run. */
  'agent/inbox/claimed': (payload: { agent: Agent; message: Message; turn: number }) => void
  /** 0.2.1 only. Runs directly after the `end` frame of an attempt that finished with a failure. */
  'agent/request-error': Waterfall<StepPayload & { failure: Failure }, Promise<Verdict | undefined>>
  /** Replaces `agent/request-error`. It also runs for a successful attempt, before that attempt is logged. */
  'agent/request-finish': Waterfall<StepPayload & { reason: { failure?: Failure } }, Promise<Verdict | undefined>>
  /** Listeners run serially until one returns a value. */
  'agent/turn-stopping': (payload: { agent: Agent }) => true | undefined
  'llm/stream': Waterfall<StreamOptions, AsyncIterable<Chunk>>
  /** A listener must not append. */
  'session/event': (session: Session, event: SessionEvent) => void
  'connection/request': (request: unknown, response: unknown, next: () => Promise<void>) => Promise<void>
}

interface Schema<Value> {
  parse(value: unknown): Value
}

export interface ProjectionDefinition<State, View> {
  key: string
  /** The host caches the state on disk, as JSON, under this version. */
  stateVersion: number
  stateSchema: Schema<State>
  init(): State
  /** Pure. A throw here makes the session unloadable. */
  apply(state: State, event: SessionEvent): State
  wire: {
    viewSchema: Schema<View>
    view(state: State): View
    /** Keeps the view out of the session list. */
    summary: false
  }
}

export interface ProjectionHandle<State> {
  stateOf(session: Session): State
}

/** The host's own projections that we read. */
export interface Projections {
  /** `pending` only for a choice made with `/plan`. */
  plan?: { pending: boolean }
  modelSelection?: { next: Pick<CallConfig, 'provider' | 'model'> | null }
  /** The seq of a `turn/end` that the host's own Continue can follow. Absent on 0.2.1. */
  conversationContinuation?: number | null
}

export interface StoredSession {
  read(): Promise<{ events: readonly SessionEvent[] }>
  append(events: SessionEvent[]): Promise<void>
  close(): Promise<void>
}

export interface Command {
  name: string
  description: string
  definitionId: string
  input?: { hint: string }
  handler(invocation: { agent: Agent; rawInput: string }): Promise<{ kind: 'success' | 'error'; text: string }>
}

export interface FetchRoute {
  path: string
  methods: string[]
  requestBody: 'buffered'
  fetch(request: Request): Promise<Response>
}

export type Dispose = () => unknown

export interface Services {
  agents: { list(): Agent[]; get(sessionId: string): Agent | undefined }
  sessions: { flush(session: Session): Promise<unknown> }
  sessionProjections: {
    /** On 0.2.1 it returns a disposer. Later hosts return a thenable for a handle. */
    register<State, View>(definition: ProjectionDefinition<State, View>): Dispose | PromiseLike<ProjectionHandle<State>>
    /** Deprecated where there are handles. */
    stateOf?(session: Session, key: string): unknown
    getProjections?(session: Session, keys: string[]): { values: Projections }
    /** The name of `getProjections` on 0.2.1. */
    snapshot?(session: Session, keys: string[]): { values: Projections }
  }
  sessionPersistence: {
    /** Takes the session's lock, or rejects with `SessionAlreadyOwnedError`. */
    open(id: string, access: 'write'): Promise<StoredSession>
    locate?(header: object): { path?: string }
  }
  /** Resolves when all plugins have started. The host's apps also await it. */
  loader: { await(): Promise<void> }
  workspaceRegistry: {
    archivedSessionIds: readonly string[]
    archiveSession(sessionId: string, options: { stopActivity: boolean }): Promise<void>
  }
  llm: { resolveCallConfig(config: CallConfig): Promise<unknown> }
  tokenMeter: {
    estimateMessage(message: Message): number
    measure(session: Session, ...rest: unknown[]): { totalTokens: number }
  }
  commands: { register(command: Command): Dispose }
  connection: { fetch: { register(route: FetchRoute): Dispose } }
  sessionController: {
    /** Resumes a cold session. */
    resolveAgent(id: string): Promise<{ agent: Agent } | { error: { code: string; message: string } }>
    fork(request: { sessionId: string; atSeq: number }): Promise<{ sessionId: string }>
  }
}

/** A Cordis context. Its registrations are disposed when the plugin is disabled. */
export interface Context extends Services {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(names: (keyof Services)[], callback: (ctx: Context) => void): unknown
  /** The listener that was prepended last runs first. */
  on<Name extends keyof Events>(
    name: Name,
    listener: Events[Name],
    options?: { prepend?: true; global?: true },
  ): Dispose
  effect(setUp: () => Dispose): Dispose
  logger: { warn(format: string, message: string): void }
}

/** A context typed with the services and events that one feature declares. See `getFeatureContext`. */
export interface FeatureContext<FeatureServices, FeatureEvents> {
  get<Name extends keyof FeatureServices>(name: Name): FeatureServices[Name] | undefined
  on<Name extends keyof FeatureEvents>(
    name: Name,
    listener: FeatureEvents[Name],
    options?: { prepend?: true; global?: true },
  ): Dispose
  emit<Name extends keyof FeatureEvents>(
    name: Name,
    ...payload: FeatureEvents[Name] extends (...payload: infer Payload) => unknown ? Payload : never
  ): void
}
