/** Joins a streaming continuation to the preceding text. The core has the rule, so this calls the `join` route. */

import { useEffect, useState } from 'react'
import { callRoute } from '../../api/index.ts'

/** The interval between `join` requests while the core cannot yet determine the overlap. */
const JOIN_POLL_INTERVAL_MS = 60

interface JoinResult {
  more: string
  ended: boolean
  /** Null until the core has determined the overlap. */
  joined: string | null
}

/**
 * Returns `text` until the core has found the join point. After that, streamed text is appended without further
 * requests.
 */
export function useLiveJoin(sessionId: string, text: string, streamed: string, ended: boolean): string {
  const [latest, setLatest] = useState<JoinResult>()
  const [waiting, setWaiting] = useState(false)
  // A chunk may end with an unpaired high surrogate.
  const more = streamed.replace(/[\uD800-\uDBFF]$/, '')
  // A retry restarts the stream, which invalidates `latest`.
  const result = latest && more.startsWith(latest.more) ? latest : undefined
  const isCurrent = result?.ended === ended && (result.joined !== null || result.more === more)

  useEffect(() => {
    if (isCurrent || waiting) return
    setWaiting(true)
    callRoute<{ text: string | null }>(sessionId, 'join', { text, more, streaming: !ended })
      .then(
        (reply) => reply.text,
        () => text + more,
      )
      .then((joined) => {
        setLatest({ more, ended, joined })
        setTimeout(() => setWaiting(false), JOIN_POLL_INTERVAL_MS)
      })
  }, [sessionId, text, more, ended, isCurrent, waiting])

  return result?.joined ? result.joined + more.slice(result.more.length) : text
}
