// A session in a real directory, for the files tests.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import {
  createTempDirectory,
  type Host,
  type Provider,
  type Reply,
  type ToolCall,
  toHostPath,
} from '../harness/index.ts'

export const createBashCall = (command: string, more: object = {}): ToolCall => ({
  name: 'bash',
  input: { command, description: 'Change files', ...more },
})

export const createEditCall = (file_path: string, old_string: string, new_string: string): ToolCall => ({
  name: 'edit',
  input: { file_path, old_string, new_string },
})

/** Maps each path below `directory` to a file's mode and bytes, a link's target, or a directory's mode. */
export function readTree(directory: string, skipped: string[] = []): Record<string, string> {
  const tree: Record<string, string> = {}
  const visitDirectory = (relative: string) => {
    for (const name of fs.readdirSync(path.join(directory, relative)).sort()) {
      const inner = path.posix.join(relative, name)
      const full = path.join(directory, inner)
      const stats = fs.lstatSync(full, { throwIfNoEntry: false })
      if (!stats || skipped.includes(name)) continue
      const mode = (stats.mode & 0o777).toString(8)
      if (stats.isSymbolicLink()) tree[inner] = `-> ${fs.readlinkSync(full)}`
      else if (stats.isFile()) tree[inner] = `${mode} ${fs.readFileSync(full, 'latin1')}`
      else tree[`${inner}/`] = mode
      if (stats.isDirectory()) visitDirectory(inner)
    }
  }
  visitDirectory('')
  return tree
}

/** A reply's `files`, as `{path: outcome}`. */
export const getOutcomes = (reply) => Object.fromEntries(reply.files.map(({ path, outcome }) => [path, outcome]))

/** The files of an inspection, as `{path: effect}`, with the skip reason appended if there is one. */
export const getEffects = ({ files }) =>
  Object.fromEntries(files.map(({ path, effect, hold }) => [path, hold ? `${effect}: ${hold}` : effect]))

export const getStoreDirectory = (home: string) => path.join(home, 'retake/files/v1')

/** Whether the store's database has this text, such as a file's name, anywhere in its bytes. */
export const storeContains = (home: string, text: string) =>
  fs.globSync(`${getStoreDirectory(home)}/store.sqlite{,-wal}`).some((file) => fs.readFileSync(file).includes(text))

const GIT_IDENTITY = '-c user.name=a -c user.email=a@localhost -c commit.gpgSign=false -c maintenance.auto=false'

/** Prefixes `script` with a `git` function that needs no configuration. */
export const addGitIdentity = (script: string) => `git() { command git ${GIT_IDENTITY} "$@"; }; ${script}`

export const hasGit = spawnSync('git', ['--version']).status === 0

type Harness = { host: Host; provider: Provider }

export class Project {
  readonly host: Host
  readonly provider: Provider
  readonly directory: string
  readonly session: string

  constructor({ host, provider }: Harness, directory: string, session: string) {
    this.host = host
    this.provider = provider
    this.directory = directory
    this.session = session
  }

  /** Creates a session in `directory`, and writes `files` there. */
  static async create(
    harness: Harness,
    files: Record<string, string | Buffer> = {},
    directory = createTempDirectory(),
  ) {
    const project = new Project(harness, directory, await harness.host.createSession({ cwd: toHostPath(directory) }))
    for (const [name, content] of Object.entries(files)) project.writeFile(name, content)
    harness.provider.clearReplies()
    return project
  }

  async forkSession() {
    return new Project(this, this.directory, await this.host.forkSession(this.session))
  }

  resolvePath(name: string) {
    return path.join(this.directory, name)
  }

  /** Writes a file outside any tool call, as the user would. */
  writeFile(name: string, content: string | Buffer) {
    fs.mkdirSync(path.dirname(this.resolvePath(name)), { recursive: true })
    fs.writeFileSync(this.resolvePath(name), content)
  }

  /** Returns undefined if the file does not exist. */
  readFile(name: string) {
    return fs.existsSync(this.resolvePath(name)) ? fs.readFileSync(this.resolvePath(name), 'utf8') : undefined
  }

  /** Runs a script as the user does, and returns its output. */
  runScript(script: string) {
    return execFileSync('bash', ['-c', addGitIdentity(script)], {
      cwd: this.directory,
      encoding: 'utf8',
      stdio: 'pipe',
    })
  }

  async listVersions(name: string) {
    const reply = await this.host.callRoute('file-history', { sessionId: this.session, path: name })
    assert.ok(reply.ok, JSON.stringify(reply))
    return reply.versions
  }

  downloadVersion(name: string, version: unknown) {
    return this.host.postRequest('/api/session-retry/file-content', { sessionId: this.session, path: name, version })
  }

  /** Every stored version of a file, oldest first. */
  async readVersions(name: string, encoding: BufferEncoding = 'utf8') {
    const downloadBytes = async ({ version }) =>
      Buffer.from(await (await this.downloadVersion(name, version)).arrayBuffer())
    return (await Promise.all((await this.listVersions(name)).map(downloadBytes))).map((bytes) =>
      bytes.toString(encoding),
    )
  }

  readTree(...skipped: string[]) {
    return readTree(this.directory, skipped)
  }

  /** Queues one step for each call or reply, and then an answer. */
  queueSteps(...steps: (ToolCall | Reply)[]) {
    this.provider.queueReplies(...steps.map((step) => ('name' in step ? { tool: step } : step)), { text: 'Done' })
  }

  /** Runs a turn of these steps, whose calls must all succeed, and returns its number. */
  async runTake(...steps: (ToolCall | Reply)[]) {
    this.queueSteps(...steps)
    await this.host.runPrompt(this.session, 'Work')
    return this.checkLastTurn()
  }

  checkLastTurn() {
    const turn = this.host.getLastEndedTurn(this.session)
    const results = this.host.readEvents(this.session, 'tool/result').filter(({ data }) => data.turn === turn)
    for (const { data } of results) {
      const text = JSON.stringify(data.message.content)
      assert.ok(!data.message.isError && !/exit code: [1-9]/.test(text), text)
    }
    return turn
  }

  /** Runs an action with `files: "restore"`, unless `fields` overrides that. */
  runAction(route: string, fields: object = {}) {
    return this.host.runAction(route, this.session, { files: 'restore', ...fields })
  }

  async inspectFiles(turn: number, action = 'discard', fields: object = {}) {
    const reply = await this.host.callRoute('inspect', { sessionId: this.session, turn, action, ...fields })
    assert.ok(reply.ok, JSON.stringify(reply))
    return reply.files
  }
}
