// Damaged copies of one session that the real host wrote.
import fs from 'node:fs'
import path from 'node:path'
import { writeLogFile } from '../cli/support.ts'
import { createReadCall, findLogPath, getProjectDirectory, type Host, type Json, readLog } from '../harness/index.ts'

/** The dialogue of the session that {@link createIntactSession} creates. */
export const INTACT_DIALOGUE = [
  ...['user: Q1', 'assistant: A1'],
  ...['user: Q2', 'assistant: [tool_use]', 'user: [tool_result]', 'assistant: A2'],
  ...['user: Q3', 'user: Q4', 'assistant: A4'],
]

/** Creates the session that tests/cli/damage.ts expects. `host` must not have the plugin. */
export async function createIntactSession(host: Host): Promise<string> {
  fs.writeFileSync(path.join(getProjectDirectory(host.home), 'a.txt'), 'alpha')
  host.provider.queueReplies(
    { text: 'A1' },
    { tool: createReadCall('a.txt') },
    { text: 'A2' },
    { text: 'partial', end: 'fatal' },
  )
  host.provider.queueReplies({ text: 'A4' })
  const session = await host.createSession()
  for (const question of ['Q1', 'Q2', 'Q3', 'Q4']) await host.runPrompt(session, question)
  return session
}

/** Writes `createFrames` of the rows of session `original` as session `id`, which may be the same. Returns the path. */
export function writeDamagedCopy(
  home: string,
  original: string,
  id: string,
  createFrames: (log: Json[]) => Buffer[],
): string {
  const file = findLogPath(home, original) as string
  const log = JSON.parse(JSON.stringify(readLog(file)).replaceAll(original, id))
  return writeLogFile(path.join(file, '../..', id), path.basename(file), createFrames(log))
}
