/**
 * Runs the user's git, to restore an index and to move a branch.
 *
 * The agent can write a repository's hooks and configuration from inside its sandbox, and we run outside it. So only
 * plumbing commands are used, and nothing that the repository names may run: no hook, fsmonitor, filter or transport.
 */
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import type { Write } from '../../../generated/files.ts'
import { LIMITS } from '../limits.ts'
import { getRealPath, isWithinDirectory, joinPath } from '../paths.ts'
import { runOrDefault, statPath } from './read.ts'

const SAFE_ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: 'none',
  GIT_COMMITTER_EMAIL: 'dsh-retake@localhost',
  GIT_COMMITTER_NAME: 'dsh-retake',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_TERMINAL_PROMPT: '0',
}

const SAFE_CONFIG = ['core.hooksPath=/dev/null', 'core.fsmonitor=', 'core.logAllRefUpdates=true']
const SUBMODULE_MODE = '160000'

/**
 * Searches only the absolute `PATH` entries, since Windows would try the current directory first. Skips any git inside
 * `repository`.
 */
function findGit(repository: string): string {
  const name = process.platform === 'win32' ? 'git.exe' : 'git'
  // A worker's copy of the environment is case-sensitive on Windows too.
  const [, searchPath = ''] = Object.entries(process.env).find(([key]) => key.toUpperCase() === 'PATH') ?? []
  const candidates = searchPath.split(delimiter).filter(isAbsolute)
  const found = candidates
    .map((directory) => join(directory, name))
    .find((path) => fs.existsSync(path) && !isWithinDirectory(getRealPath(path), repository))
  if (!found) throw new Error('git is not on PATH')
  return found
}

interface Invocation {
  repository: string
  /** Must have `GIT_DIR`. */
  variables: Record<string, string>
  input?: string
}

function runGit(args: string[], { repository, variables, input }: Invocation): string {
  const inherited = Object.entries(process.env).filter(([key]) => !key.toUpperCase().startsWith('GIT_'))
  const options = ['--no-pager', ...SAFE_CONFIG.flatMap((setting) => ['-c', setting])]
  const { error, status, stdout, stderr } = spawnSync(findGit(repository), [...options, ...args], {
    cwd: repository,
    env: { ...Object.fromEntries(inherited), ...SAFE_ENVIRONMENT, ...variables },
    input,
    encoding: 'utf8',
    timeout: LIMITS.subprocessMs,
    maxBuffer: LIMITS.metadataBytes,
    windowsHide: true,
  })
  if (error || status !== 0) throw new Error(`git ${args[0]} failed: ${error?.message ?? stderr.trim()}`)
  return stdout
}

function requireObjectId(id: string): string {
  if (!/^[0-9a-f]{40}([0-9a-f]{24})?$/.test(id)) throw new Error(`${JSON.stringify(id)} is not an object id`)
  return id
}

/**
 * Runs `write`, which changes `names` below `directory`. Throws if one is reached through a link. As root, it then
 * gives them the owner of `directory`.
 */
function writeGitFiles(directory: string, names: string[], write: () => void): void {
  const paths = names.map((name) => joinPath(getRealPath(directory), name))
  const redirected = paths.find(
    (path) => getRealPath(path) !== path || runOrDefault(false, () => fs.lstatSync(path).isSymbolicLink()),
  )
  if (redirected) throw new Error(`${redirected} is reached through a link`)
  write()
  const owner = statPath(directory)
  if (typeof owner === 'string' || process.getuid?.() !== 0) return
  for (const path of paths) runOrDefault(undefined, () => fs.lchownSync(path, owner.uid, owner.gid))
}

/** Throws if git cannot be run, even for no commits. */
export function isAnyPushed(gitDirectory: string, commits: string[]): boolean {
  const invocation = { repository: dirname(gitDirectory), variables: { GIT_DIR: gitDirectory } }
  const filters = commits.map((id) => `--contains=${requireObjectId(id)}`)
  const refs = runGit(['for-each-ref', '--count=1', '--format=%(refname)', ...filters, 'refs/remotes'], invocation)
  return commits.length > 0 && refs !== ''
}

/**
 * Writing an index runs the clean filter of any racy entry. So git is given an empty git directory under
 * `scratchDirectory`, with the repository's index and objects but none of its configuration.
 */
export function updateIndex(write: Write & { kind: 'index' }, scratchDirectory: string): void {
  const { repository, gitDirectory, commonDirectory, changes } = write
  const [, sampleId = ''] = changes.flatMap(({ before, after }) => [...before, ...after])[0]?.split(' ') ?? []
  const emptyDirectory = fs.mkdtempSync(join(scratchDirectory, 'git-'))
  try {
    fs.mkdirSync(join(emptyDirectory, 'refs'))
    fs.writeFileSync(join(emptyDirectory, 'HEAD'), 'ref: refs/heads/main\n')
    const sha256Config = '[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n'
    fs.writeFileSync(join(emptyDirectory, 'config'), sampleId.length === 64 ? sha256Config : '')
    const variables = {
      GIT_DIR: emptyDirectory,
      GIT_INDEX_FILE: join(gitDirectory, 'index'),
      GIT_OBJECT_DIRECTORY: join(commonDirectory, 'objects'),
      GIT_WORK_TREE: repository,
    }
    const blobs = changes.flatMap(({ after }) => after).filter((entry) => !entry.startsWith(SUBMODULE_MODE))
    const ids = blobs.map((entry) => `${requireObjectId(entry.split(' ')[1] ?? '')}\n`).join('')
    if (ids && runGit(['cat-file', '--batch-check'], { repository, variables, input: ids }).includes(' missing')) {
      throw new Error('git no longer has the content that was staged')
    }
    // Mode 0 removes every stage of a path.
    const removal = `0 ${'0'.repeat(sampleId.length)} 0`
    const input = changes
      .flatMap(({ path, after }) =>
        [removal, ...after].map((entry) => `${entry}\t${path.slice(joinPath(repository, '').length)}\0`),
      )
      .join('')
    writeGitFiles(gitDirectory, ['index'], () =>
      runGit(['update-index', '-z', '--index-info'], { repository, variables, input }),
    )
  } finally {
    fs.rmSync(emptyDirectory, { recursive: true, force: true })
  }
}

/** Newer versions of git also run hooks that the configuration defines. These variables turn each of them off. */
function getHookOverrides(invocation: Invocation): Record<string, string> {
  const keys = runGit(['config', '--list', '--name-only', '-z'], invocation).split('\0')
  const hooks = keys.flatMap((key) => /^(hook\..+)\.(?:command|event)$/s.exec(key)?.[1] ?? [])
  const settings = hooks.flatMap((hook) => [
    [`${hook}.event`, ''],
    [`${hook}.enabled`, 'false'],
  ])
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return { GIT_CONFIG_COUNT: `${settings.length}`, ...Object.fromEntries(variables) }
}

/** Throws unless `HEAD` is still at the commit in `change.before`. */
export function moveHead({ gitDirectory, commonDirectory, change }: Write & { kind: 'head' }): void {
  const { repository, before, after } = change
  const invocation = { repository, variables: { GIT_DIR: gitDirectory } }
  const variables = { ...invocation.variables, ...getHookOverrides(invocation) }
  const oldId = before?.commit ? requireObjectId(before.commit) : ''
  const update = after?.commit ? ['HEAD', requireObjectId(after.commit), oldId] : ['-d', 'HEAD', oldId]
  const branchFiles = before?.branch ? [before.branch, `logs/${before.branch}`] : []
  const updateRef = (): unknown =>
    runGit(['update-ref', '-m', 'dsh-retake: restore', ...update], { repository, variables })
  writeGitFiles(gitDirectory, ['HEAD', 'logs/HEAD'], () => writeGitFiles(commonDirectory, branchFiles, updateRef))
}
