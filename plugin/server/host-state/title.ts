/** Regenerates a session's automatic title when the path's first question changes. */
import type { TitleChange } from '../../generated/core.ts'
import type { Change } from '../executor/participant.ts'
import type { Session } from '../host/index.ts'
import { getStateContext } from '../host/state.ts'
import { abortTitleGeneration, generateTitle } from '../host/titles.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'
import { findEmptyingTurn, planTitleChange } from './rules.ts'

export interface TitleSynchronizer {
  onSessionOpened(session: Session): void
  applyChange(session: Session, change: Change): void
  /** If `isNoRequest`, it sends no title request. */
  setTitle(session: Session, next: TitleChange | null, options: { isNoRequest: boolean }): void
}

export function createTitleSynchronizer({ ctx, features, warnOnce }: Plugin): TitleSynchronizer {
  const disposal = new AbortController()
  ctx.effect(() => () => disposal.abort())

  const setTitle: TitleSynchronizer['setTitle'] = (session, next, { isNoRequest }) => {
    const titles = getStateContext(ctx).get('sessionTitle')
    if (!titles || !next || !features.isEnabled('title')) return
    abortTitleGeneration(titles, session)
    if ('again' in next) {
      session.append(next.again.kind, JSON.parse(next.again.data), {})
      return
    }
    titles.appendFallback(session, next.from)
    // As in the host, a failure leaves the fallback title in place.
    if (!isNoRequest) generateTitle(titles, session, next.from, disposal.signal).catch(() => {})
  }

  /** Maps each session whose path is empty to the turn that emptied it. Its next question counts as the first. */
  const emptyingTurns = new WeakMap<Session, number>()
  ctx.on('session/event', (session, { type, data: { turn } }) => {
    if (type !== 'step/end' || !turn || turn <= (emptyingTurns.get(session) ?? turn)) return
    emptyingTurns.delete(session)
    // The host forbids appending inside a `session/event` listener.
    Promise.resolve()
      .then(() =>
        setTitle(session, planTitleChange(session, { before: [], after: [{ from: turn, to: turn }] }), {
          isNoRequest: false,
        }),
      )
      .catch((error) => warnOnce('the title was not updated for a new first question', error))
  })

  function onSessionOpened(session: Session): void {
    const turn = findEmptyingTurn(getCoreSources(ctx, session))
    if (turn !== null) emptyingTurns.set(session, turn)
  }

  function applyChange(session: Session, change: Change): void {
    emptyingTurns.delete(session)
    setTitle(session, planTitleChange(session, change), change)
    if (change.after.length === 0) emptyingTurns.set(session, change.turn)
  }
  return { onSessionOpened, applyChange, setTitle }
}
