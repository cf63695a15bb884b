// Spawns and terminates the host process.
import { type ChildProcess, spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { getExecutable, getHostEnv, getProfileDirectory, getProjectDirectory, toHostPath } from './home.ts'
import { waitUntil } from './wait.ts'

export const ROUTES = ['deepseek', 'openai'] as const

export interface HostOptions {
  /** The default model's route. The other route is also configured, for `selectModel`. */
  route?: (typeof ROUTES)[number]
  /** The delay before each retry of a failed request; 10 by default. */
  retryDelayMs?: number
  /** The retry limit for a failed request; 5 by default, as in the host. */
  maxRetries?: number
  /** More entries for the host's patch list, such as `{ id, disabled: true }` or `{ id, config }`. */
  patch?: object[]
  /** Plugins to load after the bundle: each an ES module's source, or its file. They may import the host's packages. */
  plugins?: (string | URL)[]
  env?: NodeJS.ProcessEnv
  port?: number
}

export const MODELS = {
  deepseek: { provider: 'deepseek-official', model: 'deepseek-flash' },
  openai: { provider: 'relay', model: 'relay-1' },
}

/** Writes `options` as a patch file for `dsh PROFILE --patch FILE`, and returns its path in the host's form. */
export function writePatch(home: string, provider: { url: string }, options: HostOptions, profile = 'web'): string {
  const { route = 'deepseek', retryDelayMs = 10, maxRetries = 5, patch = [], plugins = [] } = options
  const backoff = { initialDelayMs: retryDelayMs, maxDelayMs: retryDelayMs }
  const retryPolicy = { mode: 'normal', maxRetries, backoff }
  const models = [{ id: MODELS.openai.model, input: ['text', 'image'], contextWindow: 1_000_000 }]
  const relay = { api: 'openai-completions', baseURL: `${provider.url}/v1`, apiKeyEnv: 'DEEPSEEK_API_KEY', models }

  // Only a file inside the profile can import the host's packages.
  fs.mkdirSync(getProfileDirectory(home, profile), { recursive: true })
  const patchDirectory = fs.mkdtempSync(path.join(getProfileDirectory(home, profile), 'harness-'))
  const insert = plugins.map((plugin, index) => {
    const name = path.join(patchDirectory, `plugin-${index}.mjs`)
    fs.writeFileSync(name, typeof plugin === 'string' ? plugin : fs.readFileSync(plugin))
    return { id: `harness-plugin-${index}`, name: toHostPath(name) }
  })
  const entries = [
    { id: 'llm-deepseek', config: { retryPolicy } },
    { id: 'llm-pi-ai', config: { providers: { relay: { ...relay, retryPolicy } } } },
    { id: 'agent-default-model', config: MODELS[route] },
    { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } }, // skips the first-run dialog
    { insert },
    ...patch,
  ]
  const file = path.join(patchDirectory, 'patch.yml')
  fs.writeFileSync(file, JSON.stringify(entries))
  return toHostPath(file)
}

const runningProcesses = new Set<ChildProcess>()
process.prependListener('exit', () => {
  for (const child of runningProcesses) child.kill('SIGKILL')
})

export type HostProcess = Awaited<ReturnType<typeof launchHost>>

/** Starts `dsh web`, and exchanges its token for a session cookie. */
export async function launchHost(home: string, provider: { url: string }, options: HostOptions) {
  const args = ['web', '--patch', writePatch(home, provider, options), '--no-open', '--port', `${options.port ?? 0}`]
  const child = spawn(getExecutable(home), args, {
    cwd: getProjectDirectory(home),
    env: { ...getHostEnv(home, provider), ...options.env },
  })
  runningProcesses.add(child)
  let output = ''
  const appendOutput = (text: unknown) => {
    output += text
    if (process.env.RIG_VERBOSE) process.stderr.write(`${text}`)
  }
  child.stdout.setEncoding('utf8').on('data', appendOutput)
  child.stderr.setEncoding('utf8').on('data', appendOutput)
  const exited = new Promise<void>((resolve) => {
    child.on('exit', () => resolve())
    child.on('error', (error) => resolve(appendOutput(error)))
  }).then(() => void runningProcesses.delete(child))

  try {
    const url = await waitUntil(() => {
      if (!runningProcesses.has(child)) throw new Error('the process exited')
      return /(http:\/\/127\.0\.0\.1:\d+\/\?token=\S+)\s/.exec(output)?.[1]
    }, 'the URL in its output')
    const [cookie = ''] = (await fetch(url, { redirect: 'manual' })).headers.get('set-cookie')?.split(';') ?? []
    return { child, exited, url, cookie, getOutput: () => output, isAlive: () => runningProcesses.has(child) }
  } catch (cause) {
    child.kill('SIGKILL')
    throw new Error(`the host did not start:\n${output}`, { cause })
  }
}
