/** The fields that this feature adds to the routes' replies. The client reads these types. */
import type { FilesInspection } from '../../generated/files.ts'

export type { FilesReply } from '../../generated/files.ts'

/** The `files` of the reply to `inspect`. */
export interface Inspected extends FilesInspection {
  /** Why recording is off, or null if it is on. */
  off: 'setting' | 'remote' | null
  /** The paths that crash recovery could not restore. */
  unrestored?: string[]
}
