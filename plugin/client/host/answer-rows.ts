/** The assumptions about the host's chat rows that answer rendering depends on. */

import type { Seq, Turn } from '../../generated/core.ts'
import type { NodeProps, SessionProps } from './types.ts'

/** The keys of the host's row types. */
export const ROWS = {
  message: 'assistant-step',
  /** Shows "Failed" or the turn's duration, and expands the turn's steps. */
  header: 'turn-process',
  /** Contains the plugins' content under a turn, and the action bar. */
  tail: 'turn-tail',
  failures: ['turn-error', 'turn-max-tokens', 'model-retry'],
} as const

interface Block {
  kind: string
  text?: string
}

/** One step's message. The host marks an `interrupted` one "Stopped". */
export interface Message {
  turn: Turn
  step: number
  status: 'running' | 'settled' | 'interrupted'
  blocks: readonly Block[]
}

/** A message has one row for its reasoning, and one for the rest. */
export type MessageProps = NodeProps<Message> & { groupPart?: 'reasoning' | 'response' }

/** `closing` is the message that the action bar belongs to. Copy reads its text blocks. */
export type TailProps = NodeProps<{ closing: Message | null }>

export type HeaderProps = NodeProps & { turnProcess?: { hasContent: boolean } }

const isText = (block: Block) => block.kind === 'text'

/** The first text of a message that is not blank. */
export function getFirstText({ blocks }: Message): string | undefined {
  return blocks.find((block) => isText(block) && block.text?.trim())?.text
}

/** The non-blank texts of a message, except the first. */
export function getRemainingTexts({ blocks }: Message): string[] {
  return blocks.flatMap((block) => (isText(block) && block.text?.trim() ? [block.text] : [])).slice(1)
}

/** A copy of `message` with its text blocks replaced by `texts`. */
export function withTexts(message: Message, texts: readonly string[]): Message {
  const first = message.blocks.findIndex(isText)
  const others = message.blocks.filter((block) => !isText(block))
  const blocks = others.toSpliced(
    first < 0 ? others.length : first,
    0,
    ...texts.map((text) => ({ kind: 'text', text })),
  )
  return { ...message, blocks }
}

/** Whether the row has content to render. The host adds a gap even for an empty row. */
export function hasContent({ blocks }: Message, part: MessageProps['groupPart']): boolean {
  return blocks.some(({ kind }) => (kind === 'reasoning' ? part !== 'response' : kind !== 'tool-call'))
}

export function withData<Data, Props extends NodeProps<Data>>(props: Props, data: Data): Props {
  return data === props.node.data ? props : { ...props, node: { ...props.node, data } }
}

interface TurnState {
  status?: 'open' | 'closed'
  end?: { seq: Seq; data?: { reason: { error?: { code?: string; message?: string } } } }
  data: { get(key: 'turn-tail'): { closing: object | null } | undefined }
}

/** Only `useChat` is needed to read a loaded turn. */
export type Chat = Pick<SessionProps, 'useChat'>

function useTurns<Selected>({ useChat }: Chat, select: (turns: ReadonlyMap<Turn, TurnState>) => Selected): Selected {
  return useChat(({ timeline }) => select(timeline.turns))
}

/** Whether one of `candidateTurns` has an action bar, or is running and may get one. */
export function useHasActionBar(chat: Chat, candidateTurns: readonly Turn[]): boolean {
  const hasBar = (turn?: TurnState) => turn?.status === 'open' || Boolean(turn?.data.get('turn-tail')?.closing)
  return useTurns(chat, (turns) => candidateTurns.some((turn) => hasBar(turns.get(turn))))
}

/** The provider's error message. As in the host, an `AUTH` message is omitted, since it may contain the key. */
export function useFailure(chat: Chat, turn: Turn): string | undefined {
  return useTurns(chat, (turns) => {
    const error = turns.get(turn)?.end?.data?.reason.error
    return error?.code === 'AUTH' ? error.code : error?.message
  })
}
