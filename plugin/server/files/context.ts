/** The state that this feature's modules share on the main thread. */
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { getFileSystem, getWorkingDirectory, isOnOtherMachine } from '../host/files.ts'
import type { Agent } from '../host/index.ts'
import type { Plugin } from '../plugin.ts'
import type { WorkerConnection } from './connection.ts'
import { getDatabasePath } from './layout.ts'

export interface FilesContext {
  plugin: Plugin
  /** The store's directory. */
  store: string
  worker: WorkerConnection
  /** The user's setting. */
  isRecording(): boolean
  /** For each call that is being recorded, its record name and a promise that resolves when it ends. */
  running: Set<{ record: string; ended: Promise<unknown> }>
  /**
   * By session id, the paths that crash recovery could not restore. An entry is deleted once the model has the note.
   */
  unrestored: Map<string, string[]>
}

/** The directory that paths in replies are relative to. */
export const getWorkspace = ({ plugin }: FilesContext, { session }: Agent): string =>
  session.header.cwd ?? getWorkingDirectory(plugin.root, session)

export const hasStore = ({ store }: FilesContext): boolean => existsSync(getDatabasePath(store))

/** Whether the agent's file system is not this machine's. */
export function isRemote(files: FilesContext, agent: Agent): boolean {
  const fs = getFileSystem(files.plugin.ctx, agent)
  const workspace = resolve(getWorkspace(files, agent))
  return fs !== undefined && fs.processPathFromHostPath?.(workspace) !== workspace
}

/** Why recording is off for `agent`, or null if it is on. */
export function getOffReason(files: FilesContext, agent: Agent): 'remote' | 'setting' | null {
  if (isRemote(files, agent) || isOnOtherMachine(files.plugin.root, agent.session)) return 'remote'
  return files.isRecording() ? null : 'setting'
}

export const isEnabled = ({ plugin }: FilesContext, agent?: Agent): boolean => plugin.features.isEnabled('files', agent)
