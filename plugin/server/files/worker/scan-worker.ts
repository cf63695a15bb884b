/**
 * A second thread that takes part of a scan's work. A scan never waits for it, and performs any work that it has not
 * finished.
 */
import { availableParallelism } from 'node:os'
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import { type Pack, Packer } from './pack.ts'
import { digestFile, hashBytes, STAT_FIELD_COUNT } from './read.ts'
import { fillSlots, type Slots } from './stat-table.ts'

type Job = { slots: Slots } | { batch: number; paths: string[] }

export interface ReadBatch {
  batch: number
  /** In the order of the batch's paths. */
  hashes: string[]
  stats: Float64Array
  packs: Pack[]
}

export class ScanWorker {
  #running: { thread: Worker; port: MessagePort } | undefined
  #batchCount = 0

  get isRunning(): boolean {
    return this.#running !== undefined
  }

  startThread(): void {
    if (this.#running || availableParallelism() < 2) return
    const { port1: port, port2: scanPort } = new MessageChannel()
    try {
      const thread = new Worker(new URL(import.meta.url), {
        workerData: { scanPort },
        transferList: [scanPort],
        resourceLimits: { maxYoungGenerationSizeMb: 1 },
      })
      thread.on('error', () => {}).unref()
      this.#running = { thread, port }
    } catch {
      // Scans are still correct without the thread, only slower.
    }
  }

  requestStats(slots: Slots): void {
    this.startThread()
    this.#sendJob({ slots })
  }

  /** Returns the batch number, which the reply repeats. */
  requestRead(paths: string[]): number {
    this.#sendJob({ batch: ++this.#batchCount, paths })
    return this.#batchCount
  }

  takeReply(): ReadBatch | undefined {
    return this.#running && receiveMessageOnPort(this.#running.port)?.message
  }

  stopThread(): void {
    this.#running?.port.close()
    void this.#running?.thread.terminate()
    this.#running = undefined
  }

  #sendJob(job: Job): void {
    this.#running?.port.postMessage(job)
  }
}

/** The message loop of the scan worker thread. */
export function serveScanJobs(port: MessagePort): void {
  let packs: Pack[] = []
  const packer = new Packer((pack) => packs.push(pack))

  function putBytes(bytes: Uint8Array): string {
    const hash = hashBytes(bytes)
    packer.addFile(hash, bytes)
    return hash
  }

  function readBatch(batch: number, paths: string[]): void {
    const stats = new Float64Array(paths.length * STAT_FIELD_COUNT)
    const hashes = paths.map((path, index) => digestFile(path, putBytes, stats, index * STAT_FIELD_COUNT))
    packer.flushPack()
    const reply: ReadBatch = { batch, hashes, stats, packs }
    port.postMessage(
      reply,
      packs.map(({ zstd }) => zstd.buffer as ArrayBuffer),
    )
  }

  port.on('message', (job: Job) => {
    try {
      if ('slots' in job) fillSlots(job.slots)
      else readBatch(job.batch, job.paths)
    } catch {
      // The scan repeats the job on its own thread, and reports the error there.
    } finally {
      packer.clearBuffer()
      packs = []
    }
  })
}
