/** Reads a scan's new and modified files into the store. The scan worker reads some of them, in batches. */
import type { WorkspaceTree } from '../../../generated/files-wasm.js'
import { joinPath } from '../paths.ts'
import { PACK_BYTES } from './pack.ts'
import { digestFile, STAT_FIELD_COUNT } from './read.ts'
import type { ScanWorker } from './scan-worker.ts'
import type { Store } from './store.ts'

/** Other hosts can write to the store between two transactions of this size. */
const TRANSACTION_BYTES = 64 * 1024 * 1024
/** Opening a file takes about as long as reading, hashing and compressing this much. */
const BYTES_PER_OPEN = 4096
/** Below this many bytes of work, reading finishes before a new thread has started. */
const MIN_BYTES_FOR_THREAD = 16 * 1024 * 1024
/** The scan worker is given batches while it has fewer than this. */
const MAX_PENDING_BATCHES = 8
const MAX_BATCH_FILES = 100

interface UnreadFile {
  path: string
  size: number
}

export class FileIngester {
  readonly #store: Store
  readonly #scanWorker: ScanWorker
  readonly #tree: WorkspaceTree
  /** The unread files of one directory. The other directories stay in the wasm, since a first scan lists every file. */
  #queue: UnreadFile[] = []
  /** The files sent to the scan worker, by batch number. */
  readonly #pendingBatches = new Map<number, UnreadFile[]>()
  /** The unread files of a batch that was reclaimed from the scan worker. */
  #reclaimed: UnreadFile[] = []
  readonly #stats = new Float64Array(STAT_FIELD_COUNT)
  #transactionBytes = 0

  constructor(store: Store, scanWorker: ScanWorker, tree: WorkspaceTree) {
    this.#store = store
    this.#scanWorker = scanWorker
    this.#tree = tree
  }

  ingestFiles(): void {
    const workBytes = this.#tree.getUnreadBytes(BYTES_PER_OPEN)
    if (workBytes > MIN_BYTES_FOR_THREAD) this.#scanWorker.startThread()
    const isShared = this.#scanWorker.isRunning && workBytes > MAX_PENDING_BATCHES * PACK_BYTES
    while (!this.#isDone()) {
      this.#store.requireSpace(Math.min(workBytes, TRANSACTION_BYTES))
      this.#transactionBytes = 0
      this.#store.runTransaction(() => {
        while (!this.#isDone() && this.#transactionBytes < TRANSACTION_BYTES) {
          if (isShared) this.#exchangeBatches()
          this.#readNextFile()
        }
      })
    }
  }

  #isDone(): boolean {
    return !this.#peekFile() && this.#pendingBatches.size + this.#reclaimed.length === 0
  }

  #peekFile(): UnreadFile | undefined {
    const next = this.#queue.length === 0 ? this.#tree.takeUnreadFiles() : undefined
    if (next) {
      const [directory, names, sizes]: [string, string[], number[]] = JSON.parse(next)
      this.#queue = names.map((name, index) => ({ path: joinPath(directory, name), size: sizes[index] as number }))
    }
    return this.#queue.at(-1)
  }

  /** Dequeues enough files to fill one pack. */
  #takeBatch(): UnreadFile[] {
    const batch: UnreadFile[] = []
    let bytes = 0
    for (let file = this.#peekFile(); file && batch.length < MAX_BATCH_FILES; file = this.#peekFile()) {
      bytes += file.size
      if (bytes > PACK_BYTES && batch.length > 0) break
      batch.push(file)
      this.#queue.pop()
    }
    return batch
  }

  #exchangeBatches(): void {
    for (let reply = this.#scanWorker.takeReply(); reply; reply = this.#scanWorker.takeReply()) {
      const { batch, hashes, stats, packs } = reply
      const files = this.#pendingBatches.get(batch) ?? []
      const isPending = this.#pendingBatches.delete(batch)
      if (isPending) for (const pack of packs) this.#store.contents.putPack(pack)
      for (const [index, file] of files.entries()) {
        const offset = index * STAT_FIELD_COUNT
        this.#finishFile(file, stats.subarray(offset, offset + STAT_FIELD_COUNT), hashes[index] as string)
      }
    }
    while (this.#pendingBatches.size < MAX_PENDING_BATCHES && this.#peekFile()) {
      const batch = this.#takeBatch()
      this.#pendingBatches.set(this.#scanWorker.requestRead(batch.map(({ path }) => path)), batch)
    }
  }

  /** Called when the queue is empty. Reclaims the scan worker's last pending batch, and returns its next file. */
  #reclaimFile(): UnreadFile | undefined {
    const [last] = this.#reclaimed.length > 0 ? [] : [...this.#pendingBatches].slice(-1)
    if (last) {
      const [batch, files] = last
      this.#pendingBatches.delete(batch)
      this.#reclaimed = files
    }
    return this.#reclaimed.pop()
  }

  #readNextFile(): void {
    const file = this.#peekFile() ? this.#queue.pop() : this.#reclaimFile()
    if (!file) return
    const hash = digestFile(file.path, (bytes) => this.#store.contents.putBytes(bytes), this.#stats)
    this.#finishFile(file, this.#stats, hash)
  }

  #finishFile({ path, size }: UnreadFile, stats: Float64Array, hash: string): void {
    this.#transactionBytes += size
    this.#tree.setDigest(path, stats, hash)
  }
}
