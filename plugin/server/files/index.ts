/** Installs the files feature, which records and restores each take's file changes. See docs/files.md. */
import { dirname } from 'node:path'
import { FILES_REQUIREMENT, importSchemastery, type Settings } from '../host/files.ts'
import type { Plugin } from '../plugin.ts'
import { WorkerConnection } from './connection.ts'
import type { FilesContext } from './context.ts'
import { addHistoryRoutes } from './history-routes.ts'
import { STORE_DIRECTORY } from './layout.ts'
import { createParticipant } from './participant.ts'
import { finishPendingRestores } from './pending.ts'
import { prepareForCommands } from './prepare.ts'
import { recordCalls } from './recorder.ts'
import { installRetention } from './retention.ts'
import { loadUnrestored } from './unrestored.ts'

async function createSettingsSchema(): Promise<unknown> {
  const schema = await importSchemastery()
  const description = 'Keep copies of workspace files, ignored ones such as .env included, so that they can be restored'
  return schema.object({ recordFiles: schema.boolean().default(true).description(description).volatile() })
}

/** On a host without this schema library, the setting can still be made in the profile's patch file. */
export const Config = await createSettingsSchema().catch(() => undefined)

export function installFiles(plugin: Plugin, config: unknown): void {
  const { ctx } = plugin
  const { recordFiles = true }: Settings = config ?? {}
  const store = plugin.getHomePath(...STORE_DIRECTORY)
  const script = new URL('files-worker.js', import.meta.url)
  const reportWarning = (cause: unknown): void => plugin.warnOnce('some changes to files are not recorded', cause)
  const files: FilesContext = {
    plugin,
    store,
    worker: new WorkerConnection(script, { store, dshHome: dirname(plugin.getHomePath()) }, reportWarning),
    isRecording: () => (typeof recordFiles === 'object' ? recordFiles.get() : recordFiles) !== false,
    running: new Set(),
    unrestored: new Map(),
  }
  plugin.features.setRequirement('files', FILES_REQUIREMENT)
  ctx.effect(() => () => files.worker.stopWorker())
  recordCalls(files)
  prepareForCommands(files)
  installRetention(files)
  addHistoryRoutes(files)
  plugin.participants.push({
    ...createParticipant(files),
    recoverAtStartup: () => finishPendingRestores(files).then(() => loadUnrestored(files).catch(reportWarning)),
  })
}
