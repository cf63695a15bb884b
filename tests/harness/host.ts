// The real host's web profile, driven through the same calls that its web app makes.
import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { BUNDLE, getProjectDirectory, toHostPath } from './home.ts'
import { type HostOptions, type HostProcess, launchHost, MODELS } from './launch.ts'
import { type Json, readStoredEvents } from './log.ts'
import type { Provider } from './provider.ts'
import { getDialogue } from './request.ts'
import { waitUntil } from './wait.ts'

export { type HostOptions, MODELS, ROUTES, writePatch } from './launch.ts'

/** A prompt: text, or a list of text, {@link IMAGE} and what {@link Host.uploadFile} returns. */
export type Prompt = string | (string | object)[]

/** A 16 by 16 blue PNG. */
export const IMAGE = {
  type: 'image',
  mediaType: 'image/png',
  name: 'blue.png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAIAAACQkWg2AAAAFklEQVR42mPwzf5HEmIY1TCqYfhqAAApUrYQhehSGgAAAABJRU5ErkJggg==',
}

export async function startHost(home: string, provider: Provider, options: HostOptions = {}) {
  return new Host(home, provider, options, await launchHost(home, provider, options))
}

export class Host {
  readonly home: string
  readonly provider: Provider
  /** If set, new sessions select this route's model instead of the default model. */
  route: HostOptions['route']
  #options: HostOptions
  #process: HostProcess
  #isBundleDisabled = false

  constructor(home: string, provider: Provider, options: HostOptions, hostProcess: HostProcess) {
    this.home = home
    this.provider = provider
    this.#options = options
    this.#process = hostProcess
  }

  /** The address to open in a browser, with its token. */
  get url() {
    return this.#process.url
  }

  get origin() {
    return new URL(this.url).origin
  }

  get port() {
    return Number(new URL(this.url).port)
  }

  get cookie() {
    return this.#process.cookie
  }

  get pid() {
    return this.#process.child.pid
  }

  /** Makes every write beyond `bytes` fail, to simulate a full disk. Linux only. */
  setFileSizeLimit(bytes: number | 'unlimited') {
    execFileSync('prlimit', [`--pid=${this.pid}`, `--fsize=${bytes}:unlimited`])
  }

  get exited() {
    return this.#process.exited
  }

  /** Returns the stdout and stderr of the current process so far. */
  getOutput() {
    return this.#process.getOutput()
  }

  /** Sends `signal` to the process and waits for it to exit. For the Stop button, see {@link cancelTurn}. */
  async stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.#process.child.kill(signal)
    await this.exited
  }

  kill() {
    return this.stop('SIGKILL')
  }

  /** Stops the host if it is running, and starts it with `changes` applied. An open page needs `port: host.port`. */
  async restart(changes: HostOptions = {}) {
    await this.stop()
    this.#options = { ...this.#options, ...changes }
    this.#process = await launchHost(this.home, this.provider, this.#options)
  }

  /** Enables or disables the bundle in the running host, as its plugin page does. The setting survives a restart. */
  setEnabled(enabled: boolean) {
    this.#isBundleDisabled = !enabled
    return this.callRpc('pluginManager/setBundleEnabled', { name: BUNDLE, enabled })
  }

  /** Restarts the host if it has exited, and enables the bundle if {@link setEnabled} has disabled it. */
  async ensureReady() {
    if (!this.#process.isAlive()) await this.restart()
    if (this.#isBundleDisabled) await this.setEnabled(true)
  }

  postRequest(route: string, body: unknown, type = 'application/json') {
    const headers = { cookie: this.cookie, 'content-type': type }
    const text = typeof body === 'string' ? body : JSON.stringify(body)
    return fetch(this.origin + route, { method: 'POST', headers, body: text })
  }

  async postJson(route: string, body: unknown): Promise<Json> {
    const response = await this.postRequest(route, body)
    const text = await response.text()
    if (!text.startsWith('{')) throw new Error(`${route}: HTTP ${response.status} ${text}`)
    return JSON.parse(text)
  }

  /** Calls one of the bundle's routes, such as `regenerate`. */
  callRoute(route: string, body: object): Promise<Json> {
    return this.postJson(`/api/session-retry/${route}`, body)
  }

  /** Calls an action's route, and waits for its turn and any reconcile turn to end. Throws if the reply is an error. */
  async runAction(route: string, sessionId: string, fields: object = {}): Promise<Json> {
    const accepted = await this.runTurn(sessionId, async () => {
      const reply = await this.callRoute(route, { sessionId, ...fields })
      if (!reply.ok) throw new Error(`${route} failed: ${JSON.stringify(reply)}`)
      return reply
    })
    const [{ data: { parked, role } = {} } = {}] = this.readEvents(sessionId, 'plugin:dsh-retake/path').slice(-1)
    if (parked || role === 'continue')
      await this.waitForTurnEnd(sessionId, (await this.callRoute('context', { sessionId })).latestTurn)
    return accepted
  }

  async callRpc(method: string, args: object): Promise<Json> {
    const call = { type: 'client-request', rpcId: randomUUID(), method, payload: { args } }
    const reply = await this.postJson(`/api/${method}`, call)
    if (!reply.result?.ok) throw new Error(`${method}: ${JSON.stringify(reply.result?.error ?? reply)}`)
    return reply.result.value
  }

  /** Creates a session in the project's workspace, where the web app lists it, unless `request` has a `cwd`. */
  async createSession(request: object = {}): Promise<string> {
    const { workspace } = await this.callRpc('workspace/create', {
      request: { path: toHostPath(getProjectDirectory(this.home)) },
    })
    const workspaceFields = 'cwd' in request ? {} : { workspaceId: workspace.workspaceId }
    const { sessionId } = await this.callRpc('session/create', { request: { ...workspaceFields, ...request } })
    const { route: defaultRoute = 'deepseek' } = this.#options
    if (this.route && this.route !== defaultRoute) await this.selectModel(sessionId, MODELS[this.route])
    return sessionId
  }

  /** Opens a stored session, as the web app does. Any call that names an agent resumes it. */
  async resumeSession(sessionId: string) {
    await this.callRpc('commands/list', { agentId: sessionId })
  }

  async forkSession(sessionId: string, atSeq?: number): Promise<string> {
    return (await this.callRpc('session/fork', { request: { sessionId, atSeq } })).sessionId
  }

  /** Uploads a file, and returns the part of a prompt that attaches it. */
  async uploadFile(sessionId: string, name: string, text: string): Promise<object> {
    const route = `/api/session/uploadFileBinary?${new URLSearchParams({ sessionId, name })}`
    const reply: Json = await (await this.postRequest(route, text, 'application/octet-stream')).json()
    if (!reply.ok) throw new Error(`upload: ${JSON.stringify(reply.error)}`)
    return { type: 'file', receiptId: reply.value.receiptId }
  }

  sendPrompt(sessionId: string, prompt: Prompt, mode: 'queue' | 'steer' = 'queue') {
    const content = [prompt].flat().map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part))
    return this.callRpc('session/prompt', { request: { requestId: randomUUID(), sessionId, mode, content } })
  }

  /** Sends a prompt and waits for its turn to end. */
  runPrompt(sessionId: string, prompt: Prompt) {
    return this.runTurn(sessionId, () => this.sendPrompt(sessionId, prompt))
  }

  /** Runs `prompt`, and returns the {@link getDialogue} of the first provider request that it causes. */
  async probeDialogue(sessionId: string, prompt: Prompt) {
    const index = this.provider.requests.length
    await this.runPrompt(sessionId, prompt)
    return getDialogue(this.provider.requests[index])
  }

  /** Cancels the running turn, as the Stop button does. */
  cancelTurn(sessionId: string) {
    return this.callRpc('session/cancel', { request: { sessionId } })
  }

  /** Runs a slash command, such as `/compact`, and returns its `{ kind, text }`. */
  async runCommand(sessionId: string, line: string): Promise<Json> {
    return (await this.callRpc('commands/execute', { agentId: sessionId, line, submittedAttachments: [] }))?.result
  }

  /** Selects the session's model, usually one of {@link MODELS}. */
  selectModel(sessionId: string, model: { provider: string; model: string }) {
    return this.callRpc('session/selectModel', { request: { sessionId, ...model } })
  }

  /** Returns the projections that the web app would receive, by key. It does not resume a cold session. */
  async getProjections(sessionId: string): Promise<Json> {
    return (await this.callRpc('session/projections', { request: { sessionId } }))?.values
  }

  /** Reads the session's stored events, filtered by `type` if it is given. */
  readEvents(sessionId: string, type?: string) {
    return readStoredEvents(this.home, sessionId).filter((event) => !type || event.type === type)
  }

  /** Returns the turn number of the last stored `turn/end` event, or 0. */
  getLastEndedTurn(sessionId: string): number {
    return this.readEvents(sessionId, 'turn/end').at(-1)?.data.turn ?? 0
  }

  /** Waits until the `turn/end` event of `turn`, or of a later turn, is on disk. */
  async waitForTurnEnd(sessionId: string, turn: number) {
    await waitUntil(() => {
      if (this.getLastEndedTurn(sessionId) >= turn) return true
      if (!this.#process.isAlive()) throw new Error(`the host exited:\n${this.getOutput()}`)
    }, `turn ${turn} to end`)
  }

  /**
   * Calls `trigger`, then waits until the `turn/end` event of a new turn is on disk. Returns the result of `trigger`.
   */
  async runTurn<T>(sessionId: string, trigger: () => T | Promise<T>): Promise<T> {
    const lastStartedTurn = this.readEvents(sessionId, 'turn/start').at(-1)?.data.turn ?? 0
    const value = await trigger()
    await this.waitForTurnEnd(sessionId, lastStartedTurn + 1)
    return value
  }
}
