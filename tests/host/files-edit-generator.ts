// Random edits by the model and the user in one directory. The expected changes come from reading the directory around
// each call.
import fs from 'node:fs'
import { createReadCall, createWriteCall, type Random, type Reply, sleep, type ToolCall } from '../harness/index.ts'
import { createBashCall, createEditCall, type Project } from './files-support.ts'

/** Files and links, in the format of `readTree`. */
export type Tree = Record<string, string | undefined>

export interface Change {
  path: string
  before: string | undefined
  after: string | undefined
}

export const readFiles = (project: Project, prefix = ''): Tree =>
  Object.fromEntries(
    Object.entries(project.readTree('.git')).filter(([path]) => path.startsWith(prefix) && !path.endsWith('/')),
  )

export function diffTrees(before: Tree, after: Tree): Change[] {
  const paths = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path])
  return paths.map((path) => ({ path, before: before[path], after: after[path] }))
}

/** Applies `changes` to `start`. Returns undefined if a change's `before` does not match the tree. */
export function replayChanges(start: Tree, changes: Change[]): Tree | undefined {
  const tree = { ...start }
  for (const { path, before, after } of changes) {
    if (tree[path] !== before) return undefined
    if (after === undefined) delete tree[path]
    else tree[path] = after
  }
  return tree
}

export const findUserLines = (texts: (string | undefined)[]) => new Set(texts.join('\n').match(/user-\d+/g))

export class EditGenerator {
  readonly #random: Random
  #serial = 0

  constructor(random: Random) {
    this.#random = random
  }

  createText() {
    return Array.from({ length: 8 }, () => `line-${this.#serial++}.\n`).join('')
  }

  #createName(prefix: string) {
    return `${prefix}${this.#random.pickItem(['', '', 'src/', 'src/深/'])}f${this.#serial++}`
  }

  #pickFile(project: Project, prefix: string): string | undefined {
    const names = Object.keys(readFiles(project, prefix))
    const single = names.filter((name) => !name.includes('bulk'))
    return this.#random.pickItem(single.length > 0 && this.#random.nextBoolean(0.9) ? single : names)
  }

  /** Returns the tool calls of one random edit below `prefix`. */
  createCalls(project: Project, prefix: string): ToolCall[] {
    const [file, name] = [this.#pickFile(project, prefix), this.#createName(prefix)]
    const line = this.#random.pickItem(project.readFile(file ?? '?')?.match(/line-\d+\./g) ?? [undefined])
    const newLine = `line-${this.#serial++}.`
    const creating = [
      [createWriteCall(name, this.createText())],
      [createBashCall(`mkdir -p $(dirname ${name}) && printf '${this.createText()}' > ${name}`)],
      [createBashCall(`mkdir -p ${name}-bulk && for n in $(seq 40); do echo ${newLine} $n > ${name}-bulk/$n; done`)],
    ]
    if (!file || !line) return this.#random.pickItem(creating)
    return this.#random.pickItem([
      ...creating,
      [createReadCall(file), createEditCall(file, line, newLine)],
      [createReadCall(file), createWriteCall(file, this.createText())],
      [createBashCall(`sed -i.bak s/${line}/${newLine}/ ${file} && rm ${file}.bak`)],
      [createBashCall(`echo ${newLine} >> ${file}`)],
      [createBashCall(`rm ${file}`)],
      [createBashCall(`mkdir -p $(dirname ${name}) && mv ${file} ${name}`)],
      [createBashCall(`chmod ${this.#random.pickItem(['755', '600', '644'])} ${file}`)],
    ])
  }

  /** Inserts a user's line into an existing or new file. */
  editAsUser(project: Project) {
    const name = (this.#random.nextBoolean(0.8) && this.#pickFile(project, '')) || this.#createName('')
    const lines = (project.readFile(name) ?? this.createText()).split('\n')
    lines.splice(this.#random.nextInt(lines.length), 0, `user-${this.#serial++}`)
    project.writeFile(name, lines.join('\n'))
  }

  /** Scripts the provider for one turn. Returns an array that is filled with the turn's changes as it runs. */
  scriptTurn(project: Project, prefix: string, { userMayEdit = false, fails = false }): Change[] {
    const changes: Change[] = []
    let remainingEdits = 1 + this.#random.nextInt(3)
    let calls: ToolCall[] = []
    let before: Tree | undefined
    project.provider.setFallbackReply((): Reply => {
      if (before) changes.push(...diffTrees(before, readFiles(project)))
      const edits = userMayEdit && before !== undefined && calls.length === 0 && this.#random.nextBoolean(0.3)
      if (calls.length === 0 && remainingEdits-- > 0) calls = this.createCalls(project, prefix)
      const tool = calls.shift()
      before = undefined
      if (!tool) return { text: 'Done', end: fails ? 'fatal' : 'ok' }
      const onSent = async () => {
        if (edits) await sleep(100).then(() => this.editAsUser(project))
        before = readFiles(project)
      }
      return { tool, onSent, chunkSize: 1000 }
    })
    return changes
  }
}

/** Kills the host at its next write to the directory, or after `afterMs`. Returns a function that cancels the kill. */
export function killAtWrite(project: Project, afterMs: number): () => void {
  const directories = ['', ...Object.keys(project.readTree()).filter((path) => path.endsWith('/'))]
  const watchers = directories.map((directory) => fs.watch(project.resolvePath(directory), () => project.host.kill()))
  const timer = setTimeout(() => project.host.kill(), afterMs)
  return () => {
    clearTimeout(timer)
    for (const watcher of watchers) watcher.close()
  }
}
