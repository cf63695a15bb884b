/** Small files are compressed together, in packs. */
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'

/** Doubling this would save 4% of the disk space, and double the cost of reading one file. */
export const PACK_BYTES = 128 * 1024

export interface Slice {
  start: number
  length: number
}

export interface Compressed {
  /** The length before compression. */
  length: number
  zstd: Uint8Array
}

export interface Pack extends Compressed {
  /** By the hash of their bytes. */
  slices: Map<string, Slice>
}

/**
 * The size of zlib's buffer for `length` bytes of output. It exceeds the size that Node allocates from its shared pool,
 * so it can be transferred.
 */
const getBufferSize = (length: number): number => Math.max(PACK_BYTES, length + (length >> 6)) + 1024

function compressPack(bytes: Uint8Array, slices: Map<string, Slice>): Pack {
  const options = { params: { [constants.ZSTD_c_compressionLevel]: 1 }, chunkSize: getBufferSize(bytes.length) }
  return { length: bytes.length, zstd: zstdCompressSync(bytes, options), slices }
}

export const decompressPack = ({ length, zstd }: Compressed): Buffer =>
  zstdDecompressSync(zstd, { chunkSize: getBufferSize(length) })

/** Collects files, and emits each pack as it fills. A large file is a pack of its own. */
export class Packer {
  readonly #emitPack: (pack: Pack) => void
  readonly #buffer = Buffer.allocUnsafeSlow(PACK_BYTES)
  #slices = new Map<string, Slice>()
  #length = 0

  constructor(emitPack: (pack: Pack) => void) {
    this.#emitPack = emitPack
  }

  hasFile(hash: string): boolean {
    return this.#slices.has(hash)
  }

  addFile(hash: string, bytes: Uint8Array): void {
    const { length } = bytes
    if (this.hasFile(hash)) return
    if (length > PACK_BYTES) {
      this.#emitPack(compressPack(bytes, new Map([[hash, { start: 0, length }]])))
      return
    }
    if (this.#length + length > PACK_BYTES) this.flushPack()
    this.#buffer.set(bytes, this.#length)
    this.#slices.set(hash, { start: this.#length, length })
    this.#length += length
  }

  flushPack(): void {
    if (this.#slices.size > 0) this.#emitPack(compressPack(this.#buffer.subarray(0, this.#length), this.#slices))
    this.clearBuffer()
  }

  clearBuffer(): void {
    this.#slices = new Map()
    this.#length = 0
  }
}
