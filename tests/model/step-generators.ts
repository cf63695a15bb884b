// Step generators: the provider's replies for a step, and the expected result.
import { armFault, type Host, type Random, type Reply, THROWING_DELTA, waitForStreamedText } from '../harness/index.ts'
import type { Conversation, Take } from './model.ts'

/** The host's retry limit in these tests. */
export const MAX_RETRIES = 2

/** One step of a turn. */
export interface Step {
  /** One reply for each attempt. */
  replies: Reply[]
  /** What the step adds to the dialogue, with or without the bundle. */
  lines?: string[]
  /** Text that only the bundle keeps. */
  kept?: string
  /** The text of an earlier attempt that is longer than the stopped one. */
  longer?: string
  /** The user's steering message during the step. */
  steered?: string
  /** The content of each file that its tools change; undefined for a deleted file. */
  files?: Record<string, string | undefined>
  todos?: object[]
  /** Whether the user approved its plan. */
  approved?: boolean
  /** The subagent that it starts, with the expected lines of each of the subagent's requests. */
  child?: { task: string; replies: Reply[]; requests: string[][] }
  /** If set, the previous step ended the turn, and this function triggers a new one. */
  triggerTurn?(): Promise<unknown>
  /** The lines of the triggering report. */
  report?: string[]
  /** Whether the user sends a message in the triggered turn. */
  startsQuestion?: boolean
  isComplete?: boolean
  /** Whether the host's process exits. */
  exitsHost?: boolean
  before?(): Promise<void>
}

export interface StepContext {
  host: Host
  session: string
  random: Random
  /** The model after the previous steps. */
  model: Conversation
  take: Take
  /** The lines of the turns before this one. */
  completedLines: string[]
  /** Returns a unique text. */
  createText(): string
  nextId(): number
  /** If the bundle is enabled, waits until it has journalled `text` and recorded the preceding commands. */
  waitUntilStored(text: string): Promise<void>
}

export const toAssistantLines = (text: string) => [`assistant: ${text}`]

/** A reply that stalls after streaming `text`, and then calls `onStreamed`. */
const createStalledReply = ({ host }: StepContext, text: string, onStreamed: () => unknown): Reply => ({
  text,
  chunkSize: 100,
  end: 'stall',
  onSent: () => waitForStreamedText(host, text).then(onStreamed),
})

const createStoppedReply = (context: StepContext, text: string) =>
  createStalledReply(context, text, () => context.host.cancelTurn(context.session))

export type StepGenerator = (text: string, context: StepContext) => Step | Step[]

/** The user sends a steering message, so the turn continues. */
export const steerTurn: StepGenerator = (text, context) => {
  const steered = context.createText()
  const onSent = () => context.host.sendPrompt(context.session, steered, 'steer')
  return { replies: [{ text, onSent }], lines: [...toAssistantLines(text), `user: ${steered}`], steered }
}

export const SUCCESSES: Record<string, StepGenerator> = {
  answer: (text) => ({ replies: [{ text }], lines: toAssistantLines(text), isComplete: true }),
  reasoning: (text) => ({
    replies: [{ reasoning: `about ${text}`, text }],
    lines: [`assistant: [thinking] about ${text}`, ...toAssistantLines(text)],
    isComplete: true,
  }),
  'retry that works': (text) => ({
    replies: [{ text: `${text} and more`, end: 'overloaded' }, { text }],
    lines: toAssistantLines(text),
    isComplete: true,
  }),
}

export const FAILURES: Record<string, StepGenerator> = {
  'fatal error': (text) => ({ replies: [{ reasoning: 'hmm', text, end: 'fatal' }], kept: text }),
  'HTTP 401': () => ({ replies: [{ status: 401 }] }),
  'error while reasoning': (reasoning) => ({ replies: [{ reasoning, end: 'fatal' }] }),
  'error after blank text': () => ({ replies: [{ text: ' \n ', end: 'fatal' }] }),
  'error inside an emoji': (text) => ({ replies: [{ text: [text, '\ud83d'], end: 'fatal' }], kept: text }),
  'error inside a tool call': (text) => ({
    replies: [{ text, partialTool: { name: 'write', json: '{"file_path":"ha' }, end: 'fatal' }],
    kept: text,
  }),
  'retries run out'(text, { random }) {
    const replies: Reply[] = [{ text: 'x', end: 'reset' }, { status: 503 }]
    replies.splice(random.nextInt(MAX_RETRIES + 1), 0, { text, end: 'overloaded' })
    return { replies, kept: text }
  },
  'output limit': (text) => ({ replies: [{ text, end: 'max_tokens' }], lines: toAssistantLines(text) }),
  'middleware throws': (text) => ({ replies: [{ text: [text, THROWING_DELTA], end: 'stall' }], kept: text }),
  Stop: (text, context) => ({ replies: [createStoppedReply(context, text)], lines: toAssistantLines(text) }),
  'Stop before any text': (_, context) => ({ replies: [createStoppedReply(context, '')] }),
  'Stop while a retry is pending': (text, { host, session }) => ({
    before: () => armFault(host, session, 'stop', { at: 'llm/retry' }),
    replies: [{ text, end: 'overloaded' }],
    kept: text,
  }),
  'Stop in a shorter attempt': (text, context) => ({
    replies: [{ text: `${text} at length`, end: 'overloaded' }, createStoppedReply(context, text)],
    lines: toAssistantLines(text),
    longer: `${text} at length`,
  }),
  'Stop in a later attempt': (text, context) => ({
    replies: [{ text, end: 'overloaded' }, createStoppedReply(context, '')],
    kept: text,
  }),
}

export const KILLS: Record<string, StepGenerator> = {
  'kill -9 mid-stream': (text, context) => ({
    replies: [createStalledReply(context, text, () => context.waitUntilStored(text).then(() => context.host.kill()))],
    kept: text,
    exitsHost: true,
  }),
}

/**
 * The stock host may or may not store the text before it exits, so a shutdown is deterministic only with the bundle.
 */
export const HOST_EXITS: Record<string, StepGenerator> = {
  ...KILLS,
  'shutdown mid-stream': (text, context) => ({
    replies: [createStalledReply(context, text, () => context.host.stop())],
    lines: toAssistantLines(text),
    exitsHost: true,
  }),
}
