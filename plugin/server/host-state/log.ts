/** A session's log with an index by event type. The host-state rules search for types that most logs never contain. */
import type { LogSource } from '../core.ts'
import { getEventAt, type Session } from '../host/index.ts'
import { createLiveLog } from '../projection/log-source.ts'

interface TypeIndex {
  /** The seq of the first event that is not indexed. */
  nextSeq: number
  /** Each array is in ascending order. */
  seqsByType: Map<string | undefined, number[]>
}

const indexes = new WeakMap<Session, TypeIndex>()

function updateIndex(session: Session): TypeIndex {
  const index: TypeIndex = indexes.get(session) ?? { nextSeq: 0, seqsByType: new Map() }
  indexes.set(session, index)
  for (; index.nextSeq < session.seq; index.nextSeq++) {
    const type = getEventAt(session, index.nextSeq)?.type
    const seqs = index.seqsByType.get(type)
    if (seqs) seqs.push(index.nextSeq)
    else index.seqsByType.set(type, [index.nextSeq])
  }
  return index
}

/** Binary search for the greatest element of the ascending `seqs` that is less than `before`. */
function findLastBefore(seqs: readonly number[], before: number): number | undefined {
  let [low, high] = [0, seqs.length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if ((seqs[middle] as number) < before) low = middle + 1
    else high = middle
  }
  return seqs[low - 1]
}

export function createIndexedLog(session: Session): LogSource {
  const { seqsByType } = updateIndex(session)
  return { ...createLiveLog(session), findLast: (type, before) => findLastBefore(seqsByType.get(type) ?? [], before) }
}
