// Files on the host's Windows build. Wine has no PowerShell, so a plugin's tool replaces the shell.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { createReadCall, createWriteCall, startHarness, toHostPath } from '../harness/index.ts'
import { createEditCall, getOutcomes, Project } from '../host/files-support.ts'

const TOOL = `
  import fs from 'node:fs'
  import path from 'node:path'
  import { defineTool } from '@deepseek-ai/dsh-tools'
  export const inject = ['tools']
  export function apply(ctx) {
    ctx.tools.register(defineTool({
      name: 'script',
      description: 'Runs JavaScript',
      parameters: { command: { type: 'string', required: true } },
      output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
      async execute({ command }, { agent }) {
        new Function('fs', 'resolvePath', command)(fs, (name) => path.join(agent.session.header.cwd, name))
        return 'ok'
      },
    }))
  }`
const createScriptCall = (command: string) => ({ name: 'script', input: { command } })
/** In two steps, since Wine ignores a rename that changes only case. */
const createRenameCode = (from: string, to: string) =>
  `fs.renameSync(resolvePath('${from}'), resolvePath('-')); fs.renameSync(resolvePath('-'), resolvePath('${to}'))`
/** Opens a file as most Windows programs do, so that no other can replace it. */
const UV_FS_O_EXLOCK = 0x10000000

const harness = await startHarness({ after }, { plugins: [TOOL] })

test('files are restored and undone, with renames that change only case, and read-only files', async () => {
  const project = await Project.create(harness, {
    'Readme.md': 'r\r\n',
    'Src/代码.txt': 'one\r\ntwo\r\n',
    locked: 'old',
  })
  const start = project.readTree()
  const turn = await project.runTake(
    createReadCall('src\\代码.TXT'),
    createEditCall('src\\代码.TXT', 'two', 'TWO'),
    createWriteCall(toHostPath(project.resolvePath('new/made.txt'))),
    createScriptCall(`${createRenameCode('Readme.md', 'README.md')}; ${createRenameCode('Src', 'src')}`),
    createScriptCall(`fs.writeFileSync(resolvePath('locked'), 'new'); fs.chmodSync(resolvePath('locked'), 0o444)`),
  )
  const getBytes = (tree) => Object.entries(tree).map(([name, value]) => [name, `${value}`.slice(4)])
  const changed = project.readTree()
  const names = ['README.md', 'Readme.md', 'Src/代码.txt', 'locked', 'new/made.txt', 'src/代码.txt']
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), Object.fromEntries(names.map((name) => [name, 'restored'])))
  assert.deepEqual(getBytes(project.readTree()), getBytes(start))
  await project.runAction('undo')
  assert.deepEqual(getBytes(project.readTree()), getBytes(changed))
  assert.doesNotMatch(harness.host.getOutput(), /dsh-retake:/)
})

test('a file that is held open is named, and the others are restored', async () => {
  const project = await Project.create(harness, { a: 'old', held: 'old', z: 'old' })
  const turn = await project.runTake(
    createScriptCall(`for (const name of ['a', 'held', 'z']) fs.writeFileSync(resolvePath(name), 'new')`),
  )
  await project.runTake(createScriptCall(`fs.openSync(resolvePath('held'), ${UV_FS_O_EXLOCK})`))
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), { a: 'restored', held: 'failed', z: 'restored' })
  assert.deepEqual(Object.keys(project.readTree()), ['a', 'held', 'z'])
  assert.deepEqual([project.readFile('a'), project.readFile('held')], ['old', 'new'])
})

test('a file that is open with sharing is in use too, and an ignored directory moves back with its parent', async () => {
  const project = await Project.create(harness, {
    '.gitignore': 'Uploads/\r\n',
    'web/uploads/a': 'a',
    'app.db': 'old',
    Left: 'old',
  })
  const turn = await project.runTake(
    createScriptCall(
      `fs.renameSync(resolvePath('web'), resolvePath('site')); for (const name of ['app.db', 'Left']) fs.writeFileSync(resolvePath(name), 'new')`,
    ),
    createScriptCall(`fs.openSync(resolvePath('app.db'), 'r+')`),
  )
  const reply = await project.runAction('discard', { turn, leaveFiles: ['.\\LEFT'] })
  assert.deepEqual(reply.files, [
    { path: 'app.db', outcome: 'failed', hold: 'in-use' },
    { path: 'web/uploads', outcome: 'restored', from: 'site/uploads' },
  ])
  assert.deepEqual(
    ['web/uploads/a', 'app.db', 'Left'].map((name) => project.readFile(name)),
    ['a', 'new', 'new'],
  )
})
