/** Reads a file for a file tool. This runs on the main thread, so that the tool is never blocked by a scan. */
import { constants, type Stats } from 'node:fs'
import { lstat, open } from 'node:fs/promises'
import type { Metadata } from '../../generated/files.ts'
import { LIMITS } from './limits.ts'
import { getParentPath } from './paths.ts'
import type { FileSnapshot } from './protocol.ts'

const FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0)

const getMetadata = ({ mtimeMs, uid, gid }: Stats): Metadata => ({ modifiedAt: mtimeMs, uid, gid })

async function readFile(path: string): Promise<FileSnapshot> {
  const unknown: FileSnapshot = { path, content: { kind: 'unknown' } }
  const file = await open(path, FLAGS)
  try {
    const stats = await file.stat()
    if (!stats.isFile() || stats.size > LIMITS.fileBytes) return unknown
    const { buffer, bytesRead } = await file.read(new Uint8Array(stats.size + 1), 0, stats.size + 1, 0)
    if (bytesRead !== stats.size) return unknown
    const content = { kind: 'file', bytes: buffer.subarray(0, bytesRead), mode: stats.mode & 0o7777 } as const
    return { path, content, metadata: getMetadata(stats) }
  } finally {
    // Windows can't replace a file that is open.
    await file.close()
  }
}

async function readDirectory(path: string): Promise<FileSnapshot> {
  const stats = await lstat(path)
  if (!stats.isDirectory()) return { path, content: { kind: 'unknown' } }
  return { path, content: { kind: 'folder', mode: stats.mode & 0o7777 }, metadata: getMetadata(stats) }
}

const readSnapshot = (path: string, isFile: boolean): Promise<FileSnapshot> =>
  (isFile ? readFile : readDirectory)(path).catch((error: NodeJS.ErrnoException) => ({
    path,
    content: { kind: error.code === 'ENOENT' ? 'absent' : 'unknown' },
  }))

/** The file, and then each directory above it that does not exist. */
export async function readBeforeEdit(path: string): Promise<FileSnapshot[]> {
  const snapshots: FileSnapshot[] = []
  let snapshot: FileSnapshot | undefined = await readSnapshot(path, true)
  do {
    snapshots.push(snapshot)
    const parent: string | undefined = snapshot.content.kind === 'absent' ? getParentPath(snapshot.path) : undefined
    snapshot = parent === undefined ? undefined : await readSnapshot(parent, false)
  } while (snapshot?.content.kind === 'absent')
  return snapshots
}

/** `paths` are those of the snapshots that {@link readBeforeEdit} returned. */
export const readAfterEdit = (paths: string[]): Promise<FileSnapshot[]> =>
  Promise.all(paths.map((path, index) => readSnapshot(path, index === 0)))
