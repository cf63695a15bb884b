// The server's slash commands, as used by a front end that has no dialogs.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createWriteCall, waitForIdle } from '../../harness/index.ts'
import { getStoreDirectory, Project } from '../files-support.ts'
import { harness } from './harness.ts'

test('/undo and /redo reverse a command, and a command reports unrecorded file changes', async () => {
  const project = await Project.create(harness)
  async function runCommand(line: string) {
    const { text } = await harness.host.runCommand(project.session, line)
    await waitForIdle(harness.host, project.session)
    return text
  }
  await project.runTake(createWriteCall('a'))
  assert.deepEqual([await runCommand('/rewind'), project.readFile('a')], ['Rewound (restored: a)', undefined])
  const undone = ['Undid the rewind of turn 1 (restored: a)', 'text']
  assert.deepEqual([await runCommand('/undo'), project.readFile('a')], undone)
  assert.deepEqual(
    [await runCommand('/redo'), project.readFile('a')],
    ['Redid the rewind of turn 1 (restored: a)', undefined],
  )
  assert.deepEqual([await runCommand('/undo'), project.readFile('a')], undone)

  fs.rmSync(path.dirname(getStoreDirectory(harness.home)), { recursive: true })
  assert.equal(await runCommand('/discard'), 'Discarded (some changes to files were not recorded, and stay)')
  assert.equal(project.readFile('a'), 'text')
})
