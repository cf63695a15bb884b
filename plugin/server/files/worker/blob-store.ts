/** The bytes of files in the store, by their SHA-256. */
import type { Database } from './database.ts'
import { type Compressed, decompressPack, type Pack, Packer, type Slice } from './pack.ts'
import { hashBytes } from './read.ts'

/** A pack from the scan worker is stored unchanged if at least this fraction of its bytes is new. */
const MIN_NEW_FRACTION = 0.8

export class BlobStore {
  readonly #database: Database
  readonly #packer = new Packer((pack) => this.#insertPack(pack))
  #lastRead: { pack: number; bytes: Buffer } | undefined

  constructor(database: Database) {
    this.#database = database
  }

  hasBlob(hash: string): boolean {
    return (
      this.#packer.hasFile(hash) ||
      this.#database.selectValue('SELECT 1 FROM contents WHERE hash = unhex(?)', hash) === 1
    )
  }

  /** Must be called inside a transaction that ends with {@link flushPack}. */
  putBytes(bytes: Uint8Array): string {
    const hash = hashBytes(bytes)
    if (!this.hasBlob(hash)) this.#packer.addFile(hash, bytes)
    return hash
  }

  /** Like {@link putBytes}, for each file in a pack that the scan worker created. */
  putPack(pack: Pack): void {
    const slices = new Map([...pack.slices].filter(([hash]) => !this.hasBlob(hash)))
    const newBytes = slices.values().reduce((sum, { length }) => sum + length, 0)
    if (slices.size === 0) return
    if (newBytes >= pack.length * MIN_NEW_FRACTION) {
      this.#insertPack({ ...pack, slices })
      return
    }
    const bytes = decompressPack(pack)
    for (const [hash, { start, length }] of slices) this.#packer.addFile(hash, bytes.subarray(start, start + length))
  }

  /** Like {@link putBytes}, but overwrites the stored copy, which may be damaged. */
  replaceBytes(bytes: Uint8Array): void {
    this.#database.runStatement('DELETE FROM contents WHERE hash = unhex(?)', hashBytes(bytes))
    this.putBytes(bytes)
  }

  isIntact(hash: string): boolean {
    return this.#packer.hasFile(hash) || this.readBlob(hash) !== undefined
  }

  flushPack(): void {
    this.#packer.flushPack()
  }

  /** Call at the end of a transaction. After a rollback, the ids of its packs are reused. */
  resetBuffers(): void {
    this.#packer.clearBuffer()
    this.#lastRead = undefined
  }

  #insertPack({ length, zstd, slices }: Pack): void {
    const pack = this.#database.runStatement('INSERT INTO packs (length, zstd) VALUES (?, ?)', length, zstd)

    for (const [hash, slice] of slices) {
      this.#database.runStatement(
        'INSERT INTO contents VALUES (unhex(?), ?, ?, ?)',
        hash,
        pack,
        slice.start,
        slice.length,
      )
    }
  }

  /** Returns undefined if the blob is missing or does not match `hash`. */
  readBlob(hash: string): Buffer | undefined {
    const sql = 'SELECT pack, start, length FROM contents WHERE hash = unhex(?)'
    const [slice] = this.#database.selectRows<Slice & { pack: number }>(sql, hash)
    const bytes = slice && this.readPack(slice.pack)?.subarray(slice.start, slice.start + slice.length)
    return bytes && hashBytes(bytes) === hash ? Buffer.from(bytes) : undefined
  }

  readPack(pack: number): Buffer | undefined {
    if (this.#lastRead?.pack === pack) return this.#lastRead.bytes
    const [row] = this.#database.selectRows<Compressed>('SELECT length, zstd FROM packs WHERE id = ?', pack)
    if (!row) return undefined

    try {
      this.#lastRead = { pack, bytes: decompressPack(row) }
      return this.#lastRead.bytes
    } catch {
      return undefined
    }
  }
}
