/** Imports from the host's packages. Each package is an optional peer dependency in package.json. */
import { MissingApiError } from './evidence.ts'
import { getRootContext } from './index.ts'
import type { Context, Session } from './types.ts'

export interface Imports {
  appendPluginRecord(session: Session, type: string, data: unknown): number
  dshHomePath(...segments: string[]): string
}

const SESSION_FORMAT = 4

export const importPackage = <Exports = Record<string, unknown>>(name: string): Promise<Exports> =>
  import(`@deepseek-ai/${name}`)

/** Throws an error that names the cause if the host lacks an API that every feature requires. */
export async function importHost(ctx: Context): Promise<Imports> {
  const [session, { dshHomePath }] = await Promise.all([importPackage('dsh-session'), importPackage('dsh-home-paths')])
  const format = session.SESSION_FORMAT_VERSION
  if (format !== SESSION_FORMAT) {
    throw new Error(`this DSH writes session format ${format}, and dsh-retake knows only format ${SESSION_FORMAT}`)
  }
  // 0.2.1 has no dsh-session-store.
  const { appendPluginRecord } = session.appendPluginRecord
    ? session
    : await importPackage('dsh-session-store').catch(() => session)
  const imports = { appendPluginRecord, dshHomePath }
  const missing = Object.entries(imports).find(([, value]) => typeof value !== 'function')
  if (missing) throw new MissingApiError(missing[0])
  if (!getRootContext(ctx)) throw new MissingApiError('root context')
  return imports as Imports
}

export async function getHostVersion(): Promise<string | null> {
  try {
    const { getDshRuntimeVersion } = await importPackage('dsh-app-boot')
    return (getDshRuntimeVersion as () => string)()
  } catch {
    return null
  }
}
