/** The routes `file-history` and `file-content`: every stored version of a file, overwritten ones included. */
import { basename, resolve } from 'node:path'
import { ActionError } from '../core.ts'
import type { RequestFields } from '../executor/participant.ts'
import type { Agent } from '../host/index.ts'
import { requireFeature } from '../plugin.ts'
import { isPath } from './choice.ts'
import { type FilesContext, getWorkspace, hasStore } from './context.ts'
import { getRealLocation } from './paths.ts'
import type { FileQuery } from './protocol.ts'
import { getSessionReference } from './records.ts'

/** Returns undefined if the session cannot have a record. */
function readQuery(files: FilesContext, agent: Agent, { path }: RequestFields): FileQuery | undefined {
  requireFeature(files.plugin, 'files', agent)
  if (!isPath(path)) throw new ActionError('bad-request', '"path" must be the path of a file.')
  const reference = hasStore(files) ? getSessionReference(files.plugin.ctx, agent.session) : undefined
  return (
    reference && {
      conversation: reference.conversation,
      path: getRealLocation(resolve(getWorkspace(files, agent), path)),
    }
  )
}

/** RFC 8187 requires escaping some characters that `encodeURIComponent` does not escape. */
const encodeFileName = (name: string): string =>
  encodeURIComponent(name).replace(/['()*]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)

export function addHistoryRoutes(files: FilesContext): void {
  files.plugin.addRoute('file-history', async (agent, _request, fields) => {
    const query = readQuery(files, agent, fields)
    return { versions: query ? await files.worker.request('listVersions', query) : [] }
  })

  files.plugin.addRoute('file-content', async (agent, _request, fields) => {
    const query = readQuery(files, agent, fields)
    const { version } = fields
    if (typeof version !== 'string')
      throw new ActionError('bad-request', '"version" must be one that file-history gave.')
    const bytes = query && (await files.worker.request('readVersion', { ...query, version }))
    if (!query || !bytes) throw new ActionError('not-found', 'This conversation has no such version of that file.')
    const headers = {
      'content-type': 'application/octet-stream',
      'content-disposition': `attachment; filename*=UTF-8''${encodeFileName(basename(query.path))}`,
      'x-content-type-options': 'nosniff',
    }
    return new Response(bytes as Uint8Array<ArrayBuffer>, { headers })
  })
}
