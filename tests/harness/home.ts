// Temporary DSH home directories, with or without this bundle.
import { execFile } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'

export const ROOT = path.resolve(import.meta.dirname, '../..')
export const DSH = process.env.RIG_DSH ?? 'dsh'
/** DSH 0.2.1-rc.2, the only host that earlier releases of the bundle run on. */
export const PINNED_DSH = process.env.RIG_PINNED_DSH ?? DSH
export const BUNDLE = 'dsh-retake'
/** True under `node --test`. Tests enable startup optimizations that benchmarks and the demo must not use. */
export const IS_TEST = process.env.NODE_TEST_CONTEXT !== undefined

/** Converts a local path to the host's form. Under Wine, the local file system is drive Z. */
export const toHostPath = (file: string) => (process.env.RIG_WINE_ROOT ? `Z:${file.replaceAll('/', '\\')}` : file)

const tempDirectories: string[] = []
process.on('exit', () => {
  if (process.env.RIG_KEEP) console.error(`kept ${tempDirectories.join(' ')}`)
  else for (const directory of tempDirectories) fs.rmSync(directory, { recursive: true, force: true, maxRetries: 3 })
})
// A signal skips exit handlers, which would leak host processes and temporary directories.
for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.on(signal, () => process.exit(128 + os.constants.signals[signal]))

/** Creates an empty directory, which is removed when this process exits unless RIG_KEEP is set. */
export function createTempDirectory(): string {
  const directory = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'dsh-harness-')))
  tempDirectories.push(directory)
  return directory
}

/** Returns the working directory of the sessions in `home`. */
export const getProjectDirectory = (home: string) => path.join(home, 'project')
export const getProfileDirectory = (home: string, profile = 'web') => path.join(home, 'profiles', profile)

export function createHome({ stock = false } = {}): string {
  const home = createTempDirectory()
  fs.mkdirSync(getProjectDirectory(home))
  fs.mkdirSync(path.join(home, 'tmp'))
  if (!stock) installBundle(home)
  return home
}

const PRELOADS = IS_TEST ? ['web-fix.cjs', 'quick-start.cjs'] : ['web-fix.cjs']

/** Returns the host's environment variables: `home`, telemetry disabled, and `provider` as the only model endpoint. */
export function getHostEnv(home: string, provider = { url: 'http://127.0.0.1:0' }): NodeJS.ProcessEnv {
  return {
    ...process.env,
    DSH_HOME: toHostPath(home),
    DSH_AGENTS_HOME: toHostPath(path.join(home, 'agents')),
    TMPDIR: path.join(home, 'tmp'), // a killed host leaves files there
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_BASE_URL: provider.url,
    DEEPSEEK_API_KEY: 'scripted',
    NODE_COMPILE_CACHE: undefined, // the cache is only for test code
    NODE_OPTIONS: PRELOADS.map((name) => `--require ${JSON.stringify(path.join(import.meta.dirname, name))}`).join(' '),
  }
}

/** Runs `dsh` with `args` in the project directory. On a nonzero exit code it rejects, with `stdout` and `stderr`. */
export function runDsh(home: string, args: string[], env = getHostEnv(home)) {
  const run = promisify(execFile)(DSH, args, { cwd: getProjectDirectory(home), env, maxBuffer: 2 ** 28 })
  run.child.stdin?.end()
  return run
}

function writeManifest(home: string, profile: string, added: string[]) {
  const app = profile === 'headless' ? 'dsh-headless' : `dsh-${profile}-app`
  const manifest = {
    name: `dsh-profile-${profile}`,
    private: true,
    dependencies: Object.fromEntries(added.map((name) => [name, `file:${ROOT}`])),
    dsh: { profile: { bundles: ['@deepseek-ai/dsh-base', `@deepseek-ai/${app}`, ...added] } },
  }
  fs.writeFileSync(path.join(getProfileDirectory(home, profile), 'package.json'), JSON.stringify(manifest))
}

/** Returns the directory of the bundle installed in `profile`. */
export const getBundleDirectory = (home: string, profile = 'web') =>
  path.join(getProfileDirectory(home, profile), 'node_modules', BUNDLE)

/** Returns the path of the file that marks the installed bundle as an earlier release. */
export const getReleaseMarker = (home: string) => path.join(getBundleDirectory(home), '.earlier-release')

/** Returns the host executable for `home`. If `RIG_DSH` is newer, upgrading the bundle thus also upgrades the host. */
export const getExecutable = (home: string) => (fs.existsSync(getReleaseMarker(home)) ? PINNED_DSH : DSH)

/**
 * Writes to `profile` (web, headless or sdk) the files that `dsh plugin add` would, without the cost of running pnpm.
 * It copies the built bundle, so run `./x build` first. tests/install runs the real command.
 */
export function installBundle(home: string, profile = 'web') {
  const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'))
  for (const name of ['package.json', ...manifest.files]) {
    const source = path.join(ROOT, name)
    if (fs.existsSync(source))
      fs.cpSync(source, path.join(getBundleDirectory(home, profile), name), { recursive: true })
  }
  if (process.env.RIG_ADMIT_HOST) {
    fs.writeFileSync(
      path.join(getBundleDirectory(home, profile), 'package.json'),
      JSON.stringify({ ...manifest, engines: {} }),
    )
  }
  fs.rmSync(getReleaseMarker(home), { force: true })
  writeManifest(home, profile, [BUNDLE])
}

/** Reverts {@link installBundle}. It takes effect at the host's next start. */
export function uninstallBundle(home: string, profile = 'web') {
  writeManifest(home, profile, [])
  fs.rmSync(getBundleDirectory(home, profile), { recursive: true })
}
