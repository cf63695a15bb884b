// The host that the tests of this directory share. It has no git.
import fs from 'node:fs'
import path from 'node:path'
import { after } from 'node:test'
import { createTempDirectory, DIRECTORY_TOOL, READ_BEFORE_WRITE, startHarness } from '../../harness/index.ts'

/** A directory with every program on PATH but git. */
function createPathWithoutGit() {
  // Not under /tmp, which the sandbox hides.
  const bin = fs.mkdtempSync('/var/tmp/dsh-harness-')
  after(() => fs.rmSync(bin, { recursive: true }))
  for (const directory of `${process.env.PATH}`.split(path.delimiter).filter(fs.existsSync)) {
    for (const name of fs.readdirSync(directory).filter((name) => !name.startsWith('git'))) {
      if (!fs.lstatSync(path.join(bin, name), { throwIfNoEntry: false })) {
        fs.symlinkSync(path.resolve(directory, name), path.join(bin, name))
      }
    }
  }
  return bin
}

export const userHome = createTempDirectory()
export const harness = await startHarness(
  { after },
  { env: { PATH: createPathWithoutGit(), HOME: userHome }, plugins: [DIRECTORY_TOOL], patch: [READ_BEFORE_WRITE] },
)
