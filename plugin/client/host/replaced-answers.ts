/** Finds the answers that another plugin has replaced in the model's context. The host's chat still renders them. */

import type { Seq } from '../../generated/core.ts'
import type { HostSession } from './host-session.ts'
import type { SessionEvent, TurnTailProps } from './types.ts'

/** A compaction is excluded: it has its own row, and its summary represents the replaced messages. */
function isForeignReplacement({ surfaceOp, data }: SessionEvent): boolean {
  if (typeof surfaceOp !== 'object') return false
  const kind = (data.message ?? data).source?.kind
  return kind !== 'retake' && kind !== 'compact-checkpoint'
}

function listReplacedSeqs({ surfaceOp, sourceEventSeqs }: SessionEvent): readonly Seq[] {
  return sourceEventSeqs ?? (typeof surfaceOp === 'object' ? [surfaceOp.startSeq, surfaceOp.endSeq] : [])
}

/** Keyed by the chat's timeline, which changes with each step and each loaded page, but not with streamed text. */
const cache = new WeakMap<object, ReadonlySet<Seq>>()

/** A replacement follows what it replaces in the log, so it is loaded whenever the answer is. */
export function useIsAnswerReplaced({ useChat, turn }: TurnTailProps, session: HostSession): boolean {
  const seq = turn.data.get('turn-tail')?.closing?.finalNode.seq
  return useChat(({ timeline }) => {
    const replaced =
      cache.get(timeline) ?? new Set(session.listLoadedEvents().filter(isForeignReplacement).flatMap(listReplacedSeqs))
    cache.set(timeline, replaced)
    return seq !== undefined && replaced.has(seq)
  })
}
