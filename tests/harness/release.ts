// Earlier releases of the bundle, from this repository's history.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import { getBundleDirectory, getReleaseMarker, ROOT } from './home.ts'

/** The commit of 0.1.0, which wrote format 1. */
export const FIRST_RELEASE = '113af17'

/** The commit of 0.2.0, which wrote format 2, and format 1 of the file store. */
export const SECOND_RELEASE = 'b462fa4'

/** Replaces the bundle in `home` with the one from `commit`. The next start uses DSH 0.2.1-rc.2. */
export function installRelease(home: string, commit: string) {
  const runGit = (...args: string[]) => execFileSync('git', args, { cwd: ROOT, maxBuffer: 2 ** 28 })
  const { files } = JSON.parse(`${runGit('show', `${commit}:package.json`)}`)
  fs.rmSync(getBundleDirectory(home), { recursive: true })
  fs.mkdirSync(getBundleDirectory(home))
  execFileSync('tar', ['-x', '-C', getBundleDirectory(home)], {
    input: runGit('archive', commit, 'package.json', ...files),
  })
  fs.writeFileSync(getReleaseMarker(home), commit)
}
