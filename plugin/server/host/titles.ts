/**
 * Generates a session's title from a given question. The service's public `refresh` always uses the log's first
 * question, so this calls the private methods that implement it. requirements.ts checks each of them.
 */
import type { CallConfig, Session } from './types.ts'

type Route = Pick<CallConfig, 'provider' | 'model'>

export interface TitleInput {
  seq: number
  text: string
}

export interface Titles {
  get(session: Session): { eventSeq: number } | undefined
  stateFor(session: Session): object
  supersede(state: object, reason: string): unknown
  /** Appends a title made of the message's first words. */
  appendFallback(session: Session, message: TitleInput): void
  validateResult(result: unknown, messages: TitleInput[]): { title: string; messageSeqs: number[]; model?: Route }
  registration?: {
    provider: {
      id: string
      automatic: 'first-prompt' | 'all-prompts'
      generate(request: { session: Session; messages: TitleInput[]; route?: Route; signal: AbortSignal }): unknown
    }
  }
}

/** Aborts a title that the host is generating from the first question. */
export function abortTitleGeneration(titles: Titles, session: Session): void {
  if (titles.registration?.provider.automatic !== 'first-prompt') return
  titles.supersede(titles.stateFor(session), 'the first question was changed')
}

/**
 * Requests a title for `message` from the host's title provider. The result is discarded if a title was set in the
 * meantime.
 */
export async function generateTitle(
  titles: Titles,
  session: Session,
  message: TitleInput,
  signal: AbortSignal,
): Promise<void> {
  const provider = titles.registration?.provider
  const config = session.requestHeader()?.config
  if (provider?.automatic !== 'first-prompt' || !config) return
  const previousSeq = titles.get(session)?.eventSeq
  const route = { provider: config.provider, model: config.model }
  const result = await provider.generate({ session, messages: [message], route, signal })
  if (signal.aborted || titles.get(session)?.eventSeq !== previousSeq) return
  const { title, messageSeqs, model } = titles.validateResult(result, [message])
  const source = { kind: 'provider', provider: provider.id, ...(model && { model }) }
  session.append('session/title', { title, messageSeqs, source } as object, {})
}
