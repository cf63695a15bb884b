/**
 * Divides the `lstat` calls of a large workspace between the scan and the scan worker. The scan worker fills slots
 * ahead of the scan's position, and skips forward whenever the scan reaches it, so both threads stay busy.
 */
import { lstatSync } from 'node:fs'
import { joinPath } from '../paths.ts'
import { encodeStat, STAT_FIELD_COUNT } from './read.ts'

const MIN_FILES = 10_000
/** The number of slots that the scan worker skips, which the scan then fills. */
const SKIP_COUNT = 256
/** The table is rebuilt once this fraction of the files has no slot. */
const MAX_MISSING_FRACTION = 0.1

/** Indexes in `control`: the number of the current scan, and the first slot that the scan has not passed. */
const [SCAN, FRONT] = [0, 1]

/** Memory that both threads share. Each file has a slot. */
export interface Slots {
  control: Int32Array
  /** The paths, concatenated, and where each starts. */
  paths: Uint8Array
  starts: Int32Array
  stats: Float64Array
  /** The scan during which each stat was taken. */
  scanNumbers: Int32Array
}

interface Listing {
  /** The file names, joined with `/`. */
  names: string
  count: number
  firstSlot?: number
}

export class StatTable {
  /** By directory. */
  #listings = new Map<string, Listing>()
  /** The directories of the latest scan, in order. */
  #visited: string[] = []
  #slots: Slots | undefined
  #scanNumber = 0

  get isInUse(): boolean {
    return this.#slots !== undefined
  }

  /** Returns what the scan worker needs for {@link fillSlots}, if the table is in use. */
  beginScan(): Slots | undefined {
    this.#scanNumber++
    this.#visited = []
    if (!this.#slots) return undefined
    Atomics.store(this.#slots.control, FRONT, 0)
    Atomics.store(this.#slots.control, SCAN, this.#scanNumber)
    return this.#slots
  }

  /** Returns undefined if `names` have changed since the table was built. */
  findFirstSlot(directory: string, names: string, count: number): number | undefined {
    this.#visited.push(directory)
    const listing = this.#listings.get(directory)
    if (listing?.names === names) return listing.firstSlot
    this.#listings.set(directory, { names, count })
    return undefined
  }

  /** Returns whether the scan worker has filled the slot during this scan. */
  copyStat(slot: number, target: Float64Array, offset: number): boolean {
    const { control, stats, scanNumbers } = this.#slots as Slots
    Atomics.store(control, FRONT, slot + 1)
    if (Atomics.load(scanNumbers, slot) !== this.#scanNumber) return false
    for (let field = 0; field < STAT_FIELD_COUNT; field++) {
      target[offset + field] = stats[slot * STAT_FIELD_COUNT + field] as number
    }
    return true
  }

  /** Assigns a slot to each file of the latest scan, if there are at least `MIN_FILES`. */
  rebuildSlots(): void {
    this.#listings = new Map(this.#visited.map((directory) => [directory, this.#listings.get(directory) as Listing]))
    let [count, missingCount] = [0, 0]
    for (const listing of this.#listings.values()) {
      count += listing.count
      if (listing.firstSlot === undefined) missingCount += listing.count
    }
    if (count < MIN_FILES || missingCount < count * MAX_MISSING_FRACTION) return

    const allocateShared = (bytes: number) => new SharedArrayBuffer(bytes)
    const getPathBytes = ([directory, { names, count }]: [string, Listing]): number =>
      Buffer.byteLength(names) + count * (Buffer.byteLength(directory) + 1)
    const paths = Buffer.from(
      allocateShared(this.#listings.entries().reduce((sum, entry) => sum + getPathBytes(entry), 0)),
    )
    const starts = new Int32Array(allocateShared(4 * (count + 1)))
    let slot = 0
    for (const [directory, listing] of this.#listings) {
      listing.firstSlot = slot
      for (const name of listing.names.split('/')) {
        const start = starts[slot++] as number
        starts[slot] = start + paths.write(joinPath(directory, name), start)
      }
    }
    const [control, scanNumbers] = [new Int32Array(allocateShared(8)), new Int32Array(allocateShared(4 * count))]
    this.#slots = {
      control,
      paths,
      starts,
      stats: new Float64Array(allocateShared(8 * STAT_FIELD_COUNT * count)),
      scanNumbers,
    }
  }
}

/** Fills slots until the scan ends. Runs on the scan worker thread. */
export function fillSlots({ control, paths, starts, stats, scanNumbers }: Slots): void {
  const text = Buffer.from(paths.buffer)
  const scanNumber = Atomics.load(control, SCAN)
  for (let slot = 0; Atomics.load(control, SCAN) === scanNumber; slot++) {
    const front = Atomics.load(control, FRONT)
    if (slot <= front) slot = front + SKIP_COUNT
    if (slot >= scanNumbers.length) return
    try {
      encodeStat(lstatSync(text.toString('utf8', starts[slot], starts[slot + 1])), stats, slot * STAT_FIELD_COUNT)
      Atomics.store(scanNumbers, slot, scanNumber)
    } catch {
      // The slot stays unfilled, so the scan calls `lstat` itself.
    }
  }
}
