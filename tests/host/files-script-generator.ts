// Random scripts after which a restore could destroy data: open files, databases, ignored paths, oversized files and
// git.
import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import type { Random } from '../harness/index.ts'
import { readFiles } from './files-edit-generator.ts'
import { hasGit, type Project } from './files-support.ts'

const OPEN_DATABASE = `d = new (require('node:sqlite').DatabaseSync)('app.db');
  d.exec('PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS t (n); INSERT INTO t VALUES (random())')`
const OPEN_FILES = ['app.db', 'app.db-wal', 'job.csv']

export const INITIAL_FILES = {
  '.gitignore': '.env\n*.bin\nuploads/\nnode_modules/\n',
  '.env': 'KEY=0\n',
  'job.csv': '',
  'notes.txt': 'notes\n',
  'dir-0/a.txt': 'a\n',
  'dir-0/.env': 'KEY=1\n',
  'dir-0/uploads/photo': 'photo\n',
  'uploads/scan': 'scan\n',
  'uploads/2026/01/first': 'first\n',
  'dir-0/uploads/2026/01/first': 'first\n',
  'node_modules/a/lib/index.js': 'index\n',
}

/** Generates shell scripts, which both the take and the user run. */
export class ScriptGenerator {
  readonly #random: Random
  readonly #project: Project
  #serial = 0
  #server: ChildProcess | undefined
  /** By name, the inode of each file that the server has open. */
  openInodes = new Map<string, number>()

  constructor(random: Random, project: Project) {
    this.#random = random
    this.#project = project
  }

  /** Returns a random category, and a script from it. */
  pickScript(): [string, string] {
    const [random, id] = [this.#random, ++this.#serial]
    const names = Object.keys(readFiles(this.#project))
    const pickName = (pattern: RegExp, fallback: string) =>
      random.pickItem([...names.filter((name) => pattern.test(name)), fallback])
    const directory = pickName(/^dir-\d+\//, 'dir-0/').split('/')[0]
    const [text, large] = [pickName(/\.txt$/, `${id}.txt`), pickName(/\.(bin|iso)$/, `${id}.bin`)]
    const uploads = random.pickItem(['uploads', `${directory}/uploads`])
    const ignoredFile = pickName(/(^|\/)uploads\//, 'uploads/scan')
    const createGrowScript = (name: string, mebibytes: number) =>
      `echo ${id} > ${name}; dd if=/dev/null of=${name} bs=1048576 seek=${mebibytes}`
    const scriptsByKind = {
      text: [`echo ${id} >> ${text}`, `rm ${text}`, `mkdir -p ${directory}; echo ${id} > ${directory}/${id}.txt`],
      'ignored file': [`echo KEY=${id} > .env`, `rm ${directory}/.env`, `mv .env ${directory}/.env`],
      'ignored directory': [
        `tar czf ${id}.tgz ${uploads} && rm -r ${uploads}`,
        `mkdir -p ${uploads}; echo ${id} > ${uploads}/${id}`,
      ],
      'inside an ignored directory': [
        `echo ${id} >> ${ignoredFile}`,
        `rm ${ignoredFile}`,
        `mkdir -p ${uploads}/2026/01; echo ${id} > ${uploads}/2026/01/${id}`,
        `echo ${id} >> ${uploads}/2026/01/first; mv ${directory} dir-${id}`,
      ],
      'inside a generated directory': [
        `echo ${id} >> node_modules/a/lib/index.js`,
        `echo ${id} > node_modules/a/lib/${id}.js`,
      ],
      rename: [`mv ${directory} dir-${id}`],
      oversized: [
        createGrowScript(`${directory}/${id}.bin`, 2),
        createGrowScript('disk.iso', 17),
        `gzip ${large}`,
        `mv ${large} ${id}.bin`,
      ],
      database: [`${process.execPath} --no-warnings -e "${OPEN_DATABASE}; d.close()"`],
      'open file': [`echo ${id} >> job.csv`],
      ...(hasGit && {
        'git add': [`echo ${id} >> ${text}; git add -A -- . ':!*.iso'`, `git mv ${text} ${id}.txt`],
        'git commit': [`echo ${id} >> ${text}; git add -A -- . ':!*.iso'; git commit -m ${id}`],
        'git stash': [`echo ${id} >> notes.txt; git stash`, 'git stash pop'],
        'git switch': ['git switch side', 'git switch main', `git switch -c branch-${id}`],
        'git merge': ['git merge --no-edit side', 'git merge --abort'],
      }),
    }
    const [kind, scripts] = random.pickItem(Object.entries(scriptsByKind))
    return [kind, `(${random.pickItem(scripts)}) >/dev/null 2>&1; :`]
  }

  /** Starts or stops a process that keeps a database and a file open for writing. */
  async toggleServer() {
    if (this.#server) return this.stopServer()
    const script = `${OPEN_DATABASE}; fs.openSync('job.csv', 'a'); console.log(); process.stdin.on('end', () => d.close()).resume()`
    const server = spawn(process.execPath, ['--no-warnings', '-e', script], { cwd: this.#project.directory })
    // Git may have left the database unusable.
    const hasStarted = await Promise.race([
      once(server.stdout, 'data').then(() => true),
      once(server, 'exit').then(() => false),
    ])
    if (!hasStarted) return
    this.#server = server
    this.openInodes = new Map(OPEN_FILES.map((name) => [name, fs.statSync(this.#project.resolvePath(name)).ino]))
  }

  async stopServer() {
    const server = this.#server
    this.#server = undefined
    this.openInodes.clear()
    server?.stdin?.end()
    if (server) await once(server, 'exit')
  }
}
