/** The thread that scans, stores and writes. All its I/O is synchronous, so its requests never interleave. */
import { readFileSync } from 'node:fs'
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads'
import { initSync } from '../../../generated/files-wasm.js'
import { getErrorMessage } from '../../errors.ts'
import type { Reply, Request, WorkerData } from '../protocol.ts'
import { createService } from './service.ts'

const IDLE_TIMEOUT_MS = 1000

export function serveRequests(port: MessagePort, data: WorkerData): void {
  const sendReply = (reply: Reply): void => port.postMessage(reply)
  const queue: Request[] = []

  initSync({ module: readFileSync(new URL('files.wasm', import.meta.url)) })

  const { requests, runIdleTasks } = createService(data, {
    getQueuedEdits() {
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port)) queue.push(next.message)
      return queue.flatMap(({ name, body }) => (name === 'beginEdit' ? [body.snapshots] : []))
    },
    reportWarning: (cause) => sendReply({ warning: getErrorMessage(cause) }),
  })
  const idleTimer = setTimeout(runIdleTasks, IDLE_TIMEOUT_MS)

  port.on('message', (first: Request) => {
    for (let request: Request | undefined = first; request; request = queue.shift()) {
      const { number, name, body } = request
      try {
        sendReply({ number, result: requests[name](body as never) })
      } catch (error) {
        // A panic leaves the wasm unusable. The next request starts a new thread.
        if (error instanceof WebAssembly.RuntimeError) throw error
        sendReply({ number, error: getErrorMessage(error) })
      }
    }
    idleTimer.refresh()
  })
}
