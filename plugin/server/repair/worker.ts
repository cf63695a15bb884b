/** The repair worker's entry point. It runs the job in `workerData`, posts the outcome and exits. */
import { readFileSync } from 'node:fs'
import { parentPort, workerData } from 'node:worker_threads'
import { initSync, plan, readable, write } from '../../generated/repair-wasm.js'
import type { Job, WorkerMessage } from './job.ts'

const { task, path, eventTypes }: Job = workerData
initSync({ module: readFileSync(new URL('repair.wasm', import.meta.url)) })
const message: WorkerMessage = { outcome: JSON.parse({ plan, write, readable }[task](path, eventTypes)) }
parentPort?.postMessage(message)
