/** The journal of one step: its visible text, written asynchronously in batches. */
import { createHash } from 'node:crypto'
import { type FileHandle, mkdir, open, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { JournalHeader } from '../../generated/core.ts'
import type { Chunk } from '../host/index.ts'

/**
 * Well below the limit of 250 ms of text lost in a crash. An answer that is logged within one interval creates no file.
 */
const WRITE_INTERVAL_MS = 100

export const JOURNAL_EXTENSION = '.jsonl'

/** `sessionId` may contain any character, so file names use its hash. */
export const getFileNamePrefix = (sessionId: string): string =>
  createHash('sha256').update(sessionId).digest('hex').slice(0, 32)

type Entry = [attempt: number, block: number, text: string]

export class JournalFile {
  readonly #directory: string
  readonly #createHeader: () => JournalHeader
  readonly #onError: (error: unknown) => void
  #attempt = 0
  /** The indexes of this attempt's blocks that have streamed text. */
  #streamedBlocks = new Set<number>()
  #pendingEntries: Entry[] = []
  #lastEntry: Entry | undefined
  #timer: NodeJS.Timeout | undefined
  #writeQueue: Promise<void> = Promise.resolve()
  #file: FileHandle | undefined
  #path: string | undefined
  #isStopped = false

  constructor(directory: string, createHeader: () => JournalHeader, onError: (error: unknown) => void) {
    this.#directory = directory
    this.#createHeader = createHeader
    this.#onError = onError
  }

  startAttempt(): void {
    this.#attempt++
    this.#streamedBlocks.clear()
    this.#lastEntry = undefined
  }

  appendChunk(chunk: Chunk): void {
    const { type, index = 0 } = chunk
    if (type === 'text-delta') this.#appendText(index, chunk.text ?? '')
    else if (chunk.block?.type === 'text' && !this.#streamedBlocks.has(index))
      this.#appendText(index, chunk.block.text ?? '')
  }

  /** Writes the pending entries and closes the file, which remains for recovery. */
  async close(): Promise<void> {
    this.#flushEntries()
    await this.#closeHandle()
  }

  async deleteFile(): Promise<void> {
    this.#isStopped = true
    await this.#closeHandle()
    if (this.#path) await rm(this.#path, { force: true }).catch(this.#onError)
  }

  #appendText(block: number, text: string): void {
    if (this.#lastEntry?.[1] === block) {
      this.#lastEntry[2] += text
    } else if (text && !this.#isStopped) {
      this.#lastEntry = [this.#attempt, block, text]
      this.#pendingEntries.push(this.#lastEntry)
      this.#streamedBlocks.add(block)
      this.#timer ??= setTimeout(() => this.#flushEntries(), WRITE_INTERVAL_MS).unref()
    }
  }

  #flushEntries(): void {
    const lines = this.#pendingEntries.map((entry) => `${JSON.stringify(entry)}\n`).join('')
    clearTimeout(this.#timer)
    this.#timer = this.#lastEntry = undefined
    this.#pendingEntries = []
    if (!lines) return
    this.#writeQueue = this.#writeQueue
      .then(() => this.#appendLines(lines))
      .catch((error) => {
        // Stop after a failed write: later entries would make the recovered text differ from the displayed text.
        this.#isStopped = true
        this.#onError(error)
      })
  }

  async #appendLines(lines: string): Promise<void> {
    if (this.#isStopped) return
    if (this.#file) return this.#file.appendFile(lines)
    const header = this.#createHeader()
    const path = join(
      this.#directory,
      `${getFileNamePrefix(header.sessionId)}-${header.turn}-${header.step}${JOURNAL_EXTENSION}`,
    )
    await mkdir(this.#directory, { recursive: true, mode: 0o700 })
    this.#file = await open(path, 'w', 0o600)
    this.#path = path
    await this.#file.appendFile(`${JSON.stringify(header)}\n${lines}`)
  }

  async #closeHandle(): Promise<void> {
    clearTimeout(this.#timer)
    await this.#writeQueue
    this.#isStopped = true
    await this.#file?.close().catch(this.#onError)
  }
}
