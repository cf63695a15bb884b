// The routes `file-history` and `file-content`.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createReadCall, createWriteCall, waitUntil } from '../../harness/index.ts'
import { createBashCall, Project } from '../files-support.ts'
import { harness } from './host.ts'

const NAME = `笔记 "1" (a).txt`

test('what a restore overwrote can be read, however many questions later', async () => {
  const project = await Project.create(harness, { [NAME]: 'first' })
  project.queueSteps(
    createReadCall(NAME),
    createWriteCall(NAME, 'by a tool'),
    createBashCall('touch began; until [ -e go ]; do sleep 0.02; done'),
  )
  const prompting = harness.host.runPrompt(project.session, 'Work')
  await waitUntil(() => project.readFile('began') === '', 'the command')
  project.writeFile(NAME, 'saved during the command')
  project.writeFile('go', '')
  await prompting
  await project.runAction('regenerate', { turn: 1 })
  await project.runTake()

  assert.deepEqual(await project.readVersions(`./${NAME}`), ['first', 'by a tool', 'saved during the command', 'first'])
  const versions = await project.listVersions(project.resolvePath(NAME))
  assert.deepEqual(
    versions.map(({ by, turn, step, replacedBy }) => [by, turn, step, replacedBy]),
    [
      [null, null, null, 'file-tool'],
      ['file-tool', 1, 2, 'command'],
      ['command', 1, 3, 'action'],
      ['action', null, null, null],
    ],
  )
  const { headers } = await project.downloadVersion(NAME, versions[0].version)
  assert.equal(
    headers.get('content-disposition'),
    "attachment; filename*=UTF-8''%E7%AC%94%E8%AE%B0%20%221%22%20%28a%29.txt",
  )
})

test("only a version of that file in this conversation's records is served", async () => {
  const project = await Project.create(harness, { a: 'old', untouched: 'secret' })
  const other = await Project.create(harness, {}, project.directory)
  await project.runTake(createBashCall('echo new > a'))
  await other.runTake(createBashCall('touch b'))
  const [{ version }] = await project.listVersions('a')
  assert.deepEqual([await other.listVersions('a'), await project.listVersions('untouched')], [[], []])
  const responses = [
    await project.downloadVersion('a', version),
    await (await project.forkSession()).downloadVersion('a', version),
    await other.downloadVersion('a', version),
    await project.downloadVersion('untouched', version),
    await project.downloadVersion('a', 1),
    await project.downloadVersion('', version),
  ]
  assert.deepEqual(
    responses.map(({ status }) => status),
    [200, 200, 404, 404, 400, 400],
  )
})
