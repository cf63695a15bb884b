/** Passes the chunks of each attempt to a listener. */
import {
  type Chunk,
  type Context,
  type Dispose,
  type Events,
  isStepRequest,
  type Session,
  type StepPayload,
} from '../host/index.ts'

type ChunkListener = (chunk: Chunk) => void

function tapStream(stream: AsyncIterable<Chunk>, onChunk: ChunkListener): AsyncIterable<Chunk> {
  if (!(Symbol.asyncIterator in stream)) return stream
  const forwardResult = (result: IteratorResult<Chunk>): IteratorResult<Chunk> => {
    if (!result.done && result.value) onChunk(result.value)
    return result
  }
  return {
    [Symbol.asyncIterator]() {
      const source = stream[Symbol.asyncIterator]()
      return { next: () => Promise.resolve(source.next()).then(forwardResult), return: source.return?.bind(source) }
    },
  }
}

export interface AttemptListener {
  /** Returns the listener for the attempt's chunks. */
  onAttemptStart(payload: StepPayload): ChunkListener
  onStartFailure(session: Session): void
}

export function tapStreams(ctx: Context, listener: AttemptListener): void {
  const tapDisposers = new WeakMap<Session, Dispose>()

  function removeTap(session: Session): void {
    tapDisposers.get(session)?.()
    tapDisposers.delete(session)
  }

  /**
   * Registers a tap for each request, so that it is outermost and receives only chunks that every middleware has passed
   * on.
   */
  function registerTap(payload: StepPayload): void {
    const { session } = payload.agent
    const handleStream: Events['llm/stream'] = (options, next) => {
      if (!isStepRequest(session, options)) return next()
      removeTap(session)
      try {
        return tapStream(next(), listener.onAttemptStart(payload))
      } catch (error) {
        listener.onStartFailure(session)
        throw error
      }
    }
    removeTap(session)
    try {
      tapDisposers.set(session, ctx.on('llm/stream', handleStream, { prepend: true }))
    } catch {
      // The plugin was disabled while other `agent/request` listeners were running.
    }
  }

  const handleRequest: Events['agent/request'] = async (payload, next) => {
    registerTap(payload)
    try {
      return await next()
    } catch (error) {
      listener.onStartFailure(payload.agent.session)
      throw error
    }
  }
  ctx.on('agent/request', handleRequest, { prepend: true })
  ctx.on('session/event', (session, { type }) => {
    if (type === 'step/end') removeTap(session)
  })
}
