// Files on more than one drive, and drive letters in either case. DSH's home, with our store, is on drive Z.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import { createReadCall, createTempDirectory, createWriteCall, startHarness, toHostPath } from '../harness/index.ts'
import { getOutcomes, Project } from '../host/files-support.ts'

const harness = await startHarness({ after })

/** Creates a directory on drive C. Returns its path on this machine, and as `name` its path in the host. */
function createDirectoryOnC(t) {
  const directory = fs.mkdtempSync(path.join(process.env.RIG_WINE_ROOT, 'opt/prefix/drive_c/项目 '))
  t.after(() => fs.rmSync(directory, { recursive: true }))
  return { directory, name: `C:\\${path.basename(directory)}` }
}

test('one file under several spellings of its drive is restored once, to its state before the first write', async (t) => {
  const { directory, name } = createDirectoryOnC(t)
  const project = new Project(harness, directory, await harness.host.createSession({ cwd: name.replace('C:', 'c:') }))
  project.writeFile('a.txt', 'first')
  const turn = await project.runTake(
    createReadCall('a.txt'),
    createWriteCall(`${name}\\a.txt`, 'second'),
    createWriteCall(`${name.replace('C:\\', 'c:/')}/A.TXT`, 'third'),
  )
  assert.deepEqual(getOutcomes(await project.runAction('discard', { turn })), { 'a.txt': 'restored' })
  assert.deepEqual([fs.readdirSync(directory), project.readFile('a.txt')], [['a.txt'], 'first'])
  await project.runAction('undo')
  assert.equal(project.readFile('a.txt'), 'third')
})

test('a file on another drive than the workspace is restored, and is reported by its absolute path', async (t) => {
  const { directory, name } = createDirectoryOnC(t)
  const project = new Project(harness, directory, await harness.host.createSession({ cwd: name }))
  assert.equal((await harness.host.runCommand(project.session, '/permission danger-full-access')).kind, 'success')
  const externalFile = path.join(createTempDirectory(), 'a.txt')
  const turn = await project.runTake(
    createWriteCall('a.txt', 'on C'),
    createWriteCall(toHostPath(externalFile), 'on Z'),
  )
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), { 'a.txt': 'restored', [`Z:${externalFile}`]: 'restored' })
  assert.deepEqual([project.readFile('a.txt'), fs.existsSync(externalFile)], [undefined, false])
  await project.runAction('undo')
  assert.deepEqual([project.readFile('a.txt'), fs.readFileSync(externalFile, 'utf8')], ['on C', 'on Z'])
  assert.doesNotMatch(harness.host.getOutput(), /dsh-retake:/)
})
