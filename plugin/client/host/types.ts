/** The shapes of the host's client that we rely on. The host publishes no types for them. */

import type { ComponentType } from 'react'
import type { Seq, Turn, View } from '../../generated/core.ts'
import type { Result, Services } from './services.ts'

export type Dispose = () => void
export type SelectorHook<State> = <Selected>(select: (state: State) => Selected) => Selected

export interface Context {
  effect(start: () => Dispose, label: string): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  /** Runs `start` whenever all services in `names` are available. */
  inject<Name extends keyof Services>(
    names: readonly Name[],
    start: (scope: Context & Pick<Services, Name>) => void,
  ): void
  locale: {
    register(namespace: string, dictionaries: Record<string, Record<string, string>>): Dispose
    bind(namespace: string): (key: string, params?: Record<string, string | number>) => string
  }
  slots: {
    /** Runs `start` whenever the slot is declared. */
    inject(slot: string, start: () => Dispose): Dispose
    /** Undefined unless the slot is declared. */
    spec(slot: string): object | undefined
    register<Props>(options: SlotOptions & { name: string }, component: ComponentType<Props>): Dispose
    subscribe(slot: string, listener: () => void): Dispose
    entries(slot: string): readonly SlotEntry[]
  }
}

/** A node definition's matcher for one event type. */
export interface EventRoute {
  definition: { target?: string }
  match(event: SessionEvent): object | null
}

export interface SessionState {
  running: boolean
  openState: 'cold' | 'loading' | 'open' | 'error'
  /** Whether there is history that is not loaded. */
  hasMore: boolean
  pendingSubmissions: readonly { placement: 'transcript' | 'steering' | 'queued' }[]
  subagent: object | null
}

/** Of the entries that share an `id` or a `key`, the host renders the one with the lowest `priority`. */
export interface SlotOptions {
  id?: string
  key?: string
  order?: number
  priority?: number
  /** The namespace of the entry's strings. */
  locale?: string
}

export interface SlotEntry {
  options: SlotOptions
  component: unknown
}

export interface SessionBinding {
  session: {
    getSnapshot(): SessionState
    /** Loads the session's history again. */
    resync?(): Promise<void>
    rename(title: string): Promise<Result>
    projections: {
      get<Key extends keyof Projections>(key: Key): Projections[Key] | undefined
      /** Ignored unless `seq` is higher than that of the value held. */
      apply(key: string, value: unknown, seq: Seq): void
    }
    /** Loads history back to `seq`. It resolves without an error if a request fails or another page is loading. */
    loadThrough(seq: Seq): Promise<void>
  }
  /** The loaded events, oldest first. */
  eventSource: { getSnapshot(): { entries: readonly { event: SessionEvent }[] } }
}

export interface OutlineEntry {
  turn: Turn
  /** The seq of the `turn/start` event. */
  seq: Seq
  prompt: string
}

export interface Projections {
  /** Null while the server's routes are off. */
  retake: View | null
  turnOutline: readonly OutlineEntry[]
}

/** The props of every entry in a session's slots. */
export interface SessionProps {
  sessionId: string
  useSession: SelectorHook<SessionState>
  useChat: SelectorHook<ChatSnapshot>
  useConversation: SelectorHook<{
    views: { grouped(target: string): Grouping | undefined }
    /** Whether the view omits the history that a fork inherited. Absent on DSH 0.2.1. */
    inheritedHistoryFolded?: boolean
  }>
  useProjection<Key extends keyof Projections, Selected = Projections[Key] | undefined>(
    key: Key,
    select?: (value: Projections[Key] | undefined) => Selected,
  ): Selected
}

export interface ChatViewProps extends SessionProps {
  /** Forks the session at the `turn/end` event `seq`. */
  forkAt(seq: Seq): void
  loadOlder(): void
}

export interface NodeProps<Data = unknown> extends SessionProps {
  node: ChatNode<Data>
}

export type QuestionProps = NodeProps<{ content: readonly Block[] }>

export interface TurnTailProps extends SessionProps {
  turn: LoadedTurn
}

export interface ActionBarProps extends SessionProps {
  messageId: string
}

export interface ChatSnapshot {
  /** The keys of the visible nodes, in the log's order. */
  order: readonly string[]
  nodes: { get(key: string): ChatNode | undefined }
  locations: { getTurn(turn: Turn): readonly string[] }
  navigation: { items(): readonly RailItem[] }
  timeline: { turnOrder: readonly Turn[]; turns: ReadonlyMap<Turn, LoadedTurn> }
}

/** A loaded item of the turn rail. The host's object also has the row to scroll to. */
export interface RailItem {
  turn: Turn
  prompt: string
}

export interface LoadedTurn {
  turn: Turn
  start?: object
  end?: { seq: Seq }
  data: {
    /** `closing` is the message that has the action bar. A turn with no text has neither. */
    get(key: 'turn-tail'): { closing: { finalNode: { seq: Seq; messageId?: string } } | null } | undefined
    get(key: 'retake-place'): string | undefined
  }
}

/** The rows of the chat, in order: single nodes, and groups of reasoning and tool nodes. */
export interface Grouping {
  entries: readonly Row[]
  groupSource(key: string): { getSnapshot(): { data: { turn: Turn } } | undefined }
}

export interface Row {
  kind: 'node' | 'group'
  key: string
  groupPart?: string
}

export interface Location {
  turn?: LoadedTurn
}

export interface ChatNode<Data = unknown> {
  key: string
  id: string
  target: 'chat'
  kind: string
  anchorSeq: number
  location: Location
  visibility: 'visible' | 'hidden'
  /** Excludes the node from the turn's collapsed steps. A second `input` node also keeps those steps expanded. */
  groupTree?: 'input' | 'turn'
  data: Data
}

export interface Block {
  type: string
  [field: string]: unknown
}

export interface SessionEvent {
  seq: Seq
  surfaceOp?: 'append' | { startSeq: Seq; endSeq: Seq }
  sourceEventSeqs?: readonly Seq[]
  data: { turn?: Turn; retakeCopy?: object; source?: MessageSource; message?: { source?: MessageSource } }
}

interface MessageSource {
  kind: string
  retakeCopy?: object
}

/** The loaded events that a definition matched under one id. */
export interface NodeContext {
  key: string
  id: string
  matches: readonly [Match, ...Match[]]
}

export interface Match {
  event: SessionEvent
  location: Location
}

export interface NodeDefinition {
  kind: string
  target: 'chat'
  /** By event type. An `exclusive` match hides the event from the chat's own definitions. */
  match: Record<string, (event: SessionEvent) => { id: string; role: 'start' | 'update'; exclusive?: true } | null>
  /** With `none`, a match does not make the chat update. */
  publication?(): 'none'
  start(): object
  update(): object
  buildLocationData?(context: NodeContext, scope: 'turn' | 'step', previous: object | null): object | null
  buildViewNode(context: NodeContext): ChatNode | null
}
