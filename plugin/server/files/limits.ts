/** The limits of recording. docs/files.md states each. */
const MIB = 1024 * 1024

export const LIMITS = {
  /** Files and directories in a workspace, apart from the contents of ignored directories. */
  paths: 250_000,
  workspaceBytes: 2048 * MIB,
  fileBytes: 16 * MIB,
  ignoredFileBytes: MIB,
  /** An ignore file, or a file of git's such as its index. */
  metadataBytes: 128 * MIB,
  storeBytes: 4096 * MIB,
  /** Recording stops before it leaves less than this free on the store's disk. */
  minFreeBytes: 256 * MIB,
  /** The timeout of a command's wait for its scan. */
  commandWaitMs: 10_000,
  /** The timeout of a workspace's first walk, which runs with a cold file system cache. */
  firstWalkMs: 60_000,
  /** The timeout of a file tool's wait for the read of its file, before the write and again after it. */
  fileToolWaitMs: 1000,
  /** The timeout of one git or lsof process. */
  subprocessMs: 10_000,
}
