/** Detects which files a process has open, within the limits of each system. */
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { basename } from 'node:path'
import type { OpenState } from '../../../generated/files.ts'
import { LIMITS } from '../limits.ts'
import { getErrorCode, runOrDefault } from './read.ts'
import { sleepSync } from './write.ts'

/** libuv's flag for opening a file on Windows with no sharing. */
const UV_FS_O_EXLOCK = 0x10000000
/** The delay before a second probe, in which a virus scanner can close the file. */
const WINDOWS_RECHECK_MS = 150
/** With more paths than this, lsof lists every open file, since a command line has a limit. */
const MAX_LSOF_ARGUMENTS = 500

interface OpenInodes {
  /** By inode number: whether any process can write through its descriptor. */
  isWritable: Map<bigint, boolean>
  /** Whether there are processes whose descriptors this user may not see. */
  hasHiddenProcesses: boolean
}

const statFile = (path: string): fs.BigIntStats | undefined =>
  runOrDefault(undefined, () => fs.statSync(path, { bigint: true }))

function readProc(paths: string[]): OpenInodes {
  const names = new Set(paths.map((path) => basename(path)))
  const devices = new Set(paths.map((path) => statFile(path)?.dev))
  const open: OpenInodes = { isWritable: new Map(), hasHiddenProcesses: false }
  for (const pid of fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    let descriptors: string[] = []
    try {
      descriptors = fs.readdirSync(`/proc/${pid}/fd`)
    } catch (error) {
      open.hasHiddenProcesses ||= getErrorCode(error) !== 'ENOENT'
    }
    for (const descriptor of descriptors.map((name) => `/proc/${pid}/fd/${name}`)) {
      try {
        // A process in a container sees the file at another path, so only the name is compared, and then the inode.
        const stats = names.has(basename(fs.readlinkSync(descriptor))) ? statFile(descriptor) : undefined
        if (!stats || !devices.has(stats.dev)) continue
        // The link's own permissions are the descriptor's access mode.
        const canWrite = (fs.lstatSync(descriptor).mode & 0o200) !== 0
        open.isWritable.set(stats.ino, canWrite || open.isWritable.get(stats.ino) === true)
      } catch (error) {
        open.hasHiddenProcesses ||= getErrorCode(error) !== 'ENOENT'
      }
    }
  }
  // Every user's locks are listed, and a database in WAL mode is locked for as long as it is open.
  const locks = open.hasHiddenProcesses ? runOrDefault('', () => fs.readFileSync('/proc/locks', 'utf8')) : ''
  for (const [, kind, inode = ''] of locks.matchAll(/ (READ|WRITE) +\S+ \w+:\w+:(\d+) /g)) {
    if (!open.isWritable.get(BigInt(inode))) open.isWritable.set(BigInt(inode), kind === 'WRITE')
  }
  return open
}

export function readLsof(paths: string[], executable = '/usr/sbin/lsof'): OpenInodes {
  const selection = paths.length <= MAX_LSOF_ARGUMENTS ? ['--', ...paths] : []
  const options = { encoding: 'utf8', timeout: LIMITS.subprocessMs, maxBuffer: LIMITS.metadataBytes } as const
  const { error, status, stdout } = spawnSync(executable, ['-nPw', '-Ffai', ...selection], options)
  // The status is 1 if any of the paths is not open.
  if (error || (status !== 0 && status !== 1)) throw new Error(`lsof failed: ${error?.message ?? status}`)
  const isWritable = new Map<bigint, boolean>()
  for (const [, access, inode = ''] of stdout.matchAll(/^a(.)\ni(\d+)$/gm)) {
    if (!isWritable.get(BigInt(inode))) isWritable.set(BigInt(inode), access === 'w' || access === 'u')
  }
  return { isWritable, hasHiddenProcesses: process.getuid?.() !== 0 }
}

/**
 * Windows does not report the access mode, and cannot replace an open file in any mode, so any open handle counts as
 * `writing`.
 */
function probeExclusiveOpen(path: string): OpenState {
  try {
    fs.closeSync(fs.openSync(path, fs.constants.O_RDONLY | UV_FS_O_EXLOCK))
    return 'closed'
  } catch (error) {
    return getErrorCode(error) === 'EBUSY' ? 'writing' : 'unknown'
  }
}

export function getOpenStates(paths: string[]): OpenState[] {
  if (process.platform === 'win32') {
    const states = paths.map(probeExclusiveOpen)
    if (!states.includes('writing')) return states
    sleepSync(WINDOWS_RECHECK_MS)
    return paths.map((path, index) =>
      states[index] === 'writing' ? probeExclusiveOpen(path) : (states[index] as OpenState),
    )
  }
  const { isWritable, hasHiddenProcesses } = process.platform === 'linux' ? readProc(paths) : readLsof(paths)
  return paths.map((path) => {
    const stats = statFile(path)
    if (stats && isWritable.has(stats.ino)) return isWritable.get(stats.ino) ? 'writing' : 'reading'
    // Another user's file may be open in one of that user's processes.
    return !stats || (hasHiddenProcesses && Number(stats.uid) !== process.geteuid?.()) ? 'unknown' : 'closed'
  })
}
