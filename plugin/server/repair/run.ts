/** Runs a job in a dedicated worker, so that it neither blocks the host's main thread nor retains memory afterwards. */
import { Worker } from 'node:worker_threads'
import {
  CALL_STATUS,
  type Job,
  type MainThreadCall,
  type MainThreadRequest,
  type Outcome,
  type WorkerMessage,
} from './job.ts'

export type MainThreadHandlers = Record<MainThreadCall, () => Promise<void>>

/** Settles once the worker has exited and no main-thread call is running. If a call failed, rejects with its error. */
export async function runJob(job: Job, handlers: MainThreadHandlers, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted()
  const worker = new Worker(new URL('repair-worker.js', import.meta.url), { workerData: job })
  let outcome: Outcome | undefined
  let failure: unknown
  let runningCall: Promise<void> | undefined

  async function handleCall({ call, status }: MainThreadRequest): Promise<void> {
    try {
      await handlers[call]()
    } catch (error) {
      failure = error
    }
    Atomics.store(status, 0, failure ? CALL_STATUS.failed : CALL_STATUS.done)
    Atomics.notify(status, 0)
  }

  worker.on('message', (message: WorkerMessage) => {
    if ('outcome' in message) outcome = message.outcome
    else runningCall = handleCall(message)
  })
  worker.on('error', (error) => {
    failure ??= error
  })
  const terminateWorker = (): unknown => worker.terminate()
  signal.addEventListener('abort', terminateWorker)
  await new Promise((resolve) => worker.once('exit', resolve))
  signal.removeEventListener('abort', terminateWorker)
  await runningCall
  if (failure || !outcome) throw failure ?? new Error('the repair was stopped')
  return outcome
}
