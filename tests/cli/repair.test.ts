// Applies every kind of damage to a session that the real host wrote, repairs it, and runs a new turn in it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { findLogPath, loadWithStockHost, readLog } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createIntactSession, INTACT_DIALOGUE } from '../repair/support.ts'
import { DAMAGE } from './damage.ts'
import { runCli, runCliJson, writeLogFile } from './support.ts'

const { home, host, provider } = await startSharedHarness({ stock: true })

const cases = Object.entries(DAMAGE).map(([name, damage], index) => ({ ...damage, name, id: `damaged-${index}` }))

before(async () => {
  const session = await createIntactSession(host)
  await host.stop()

  const original = findLogPath(home, session)
  const log = JSON.stringify(readLog(original))
  for (const testCase of cases) {
    const bytes = testCase.createFrames(JSON.parse(log.replaceAll(session, testCase.id)))
    testCase.file = writeLogFile(path.join(original, '../..', testCase.id), path.basename(original), bytes)
    testCase.bytes = fs.readFileSync(testCase.file)
    ;[testCase.loadResult] = await runCliJson(['check', testCase.id], home)
  }
  for (const [index, loadResult] of (await loadWithStockHost(cases.map(({ file }) => file))).entries())
    cases[index].host = loadResult
  assert.equal((await runCli(['repair', '--write', '--ignore-type', 'my-plugin/note'], home)).status, 0)
  await host.restart()
})

for (const testCase of cases) {
  test(`after a repair the session answers again: ${testCase.name}`, async () => {
    const { id, file, bytes, loadResult, code, loads = false, getExpectedDialogue = (dialogue) => dialogue } = testCase
    assert.equal(testCase.host.loads, loads, testCase.host.error)
    assert.deepEqual([loadResult.loads, loadResult.problems[0].code], [loads, code])
    assert.deepEqual(fs.readFileSync(`${file}.bak`), bytes)

    const repaired = fs.readFileSync(file)
    assert.deepEqual(await runCliJson(['repair', '--write', id], home), [])
    assert.deepEqual(fs.readFileSync(file), repaired)

    provider.queueReplies({ text: 'A5' })
    assert.deepEqual(await host.probeDialogue(id, 'Q5'), [...getExpectedDialogue(INTACT_DIALOGUE), 'user: Q5'])
    assert.deepEqual(host.readEvents(id, 'turn/end').at(-1).data.reason, { kind: 'completed' })
    assert.deepEqual((await runCliJson(['check', id], home))[0].problems, [])
  })
}
