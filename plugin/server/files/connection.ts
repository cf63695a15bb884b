/** The main thread's connection to the worker. The first request starts the worker. */
import { Worker } from 'node:worker_threads'
import type { Reply, Requests, WorkerData } from './protocol.ts'

/** The maximum wait at shutdown for pending requests. */
const STOP_TIMEOUT_MS = 3000

/**
 * Resolves to whether `work` settled within `milliseconds` and before `signal` aborted. `work` is not cancelled, and
 * its rejection is ignored.
 */
export function waitWithTimeout(work: Promise<unknown>, milliseconds: number, signal?: AbortSignal): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const [onDone, onTimeout] = [() => resolve(true), () => resolve(false)]
  const timer = setTimeout(onTimeout, signal?.aborted ? 0 : milliseconds)
  signal?.addEventListener('abort', onTimeout)
  work.then(onDone, onDone)
  return promise.finally(() => {
    clearTimeout(timer)
    signal?.removeEventListener('abort', onTimeout)
  })
}

export class WorkerConnection {
  readonly #script: URL
  readonly #data: WorkerData
  readonly #reportWarning: (cause: unknown) => void
  readonly #pendingReplies = new Map<number, PromiseWithResolvers<unknown>>()
  #worker: Worker | undefined
  #requestCount = 0
  #isStopped = false

  constructor(script: URL, data: WorkerData, warn: (cause: unknown) => void) {
    this.#script = script
    this.#data = data
    this.#reportWarning = warn
  }

  get isStarted(): boolean {
    return this.#worker !== undefined
  }

  get isStopped(): boolean {
    return this.#isStopped
  }

  get isBusy(): boolean {
    return this.#pendingReplies.size > 0
  }

  /** The message is posted synchronously, so requests keep their call order. */
  async request<Name extends keyof Requests>(
    name: Name,
    body: Parameters<Requests[Name]>[0],
  ): Promise<ReturnType<Requests[Name]>> {
    if (this.#isStopped) throw new Error('dsh-retake has been disabled')
    this.#worker ??= this.#startWorker()
    const number = this.#requestCount++
    this.#worker.postMessage({ number, name, body })
    this.#worker.ref()
    const reply = Promise.withResolvers<unknown>()
    this.#pendingReplies.set(number, reply)
    return (await reply.promise) as ReturnType<Requests[Name]>
  }

  /** Like {@link request}, but a failure is only reported. */
  notify<Name extends keyof Requests>(name: Name, body: Parameters<Requests[Name]>[0]): Promise<unknown> {
    return this.request(name, body).catch((error) => this.#isStopped || this.#reportWarning(error))
  }

  async stopWorker(): Promise<void> {
    const worker = this.#worker
    const stopping = worker && this.notify('stop', null)
    this.#isStopped = true
    if (stopping) await waitWithTimeout(stopping, STOP_TIMEOUT_MS)
    await worker?.terminate()
  }

  #startWorker(): Worker {
    const worker = new Worker(this.#script, {
      workerData: this.#data,
      // Suppress Node's warning that SQLite is experimental, and skip the host's preloaded modules.
      env: { ...process.env, NODE_NO_WARNINGS: '1', NODE_OPTIONS: '' },
      resourceLimits: { maxYoungGenerationSizeMb: 3, maxOldGenerationSizeMb: 400 },
    })
    let cause: unknown = new Error('the worker ended')
    worker.on('message', (reply: Reply) => {
      if ('warning' in reply) return this.#reportWarning(reply.warning)
      const pendingReply = this.#pendingReplies.get(reply.number)
      this.#pendingReplies.delete(reply.number)
      if (!this.isBusy) worker.unref()
      if ('error' in reply) pendingReply?.reject(new Error(reply.error))
      else pendingReply?.resolve(reply.result)
    })
    worker.on('error', (error) => {
      cause = error
    })
    worker.on('exit', () => {
      this.#worker = undefined
      for (const { reject } of this.#pendingReplies.values()) reject(cause)
      this.#pendingReplies.clear()
    })
    return worker
  }
}
