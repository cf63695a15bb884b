// Actions combined with compaction.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { getProjectDirectory, waitForStreamedText } from '../../harness/index.ts'
import { describeEachRoute } from '../routes.ts'
import {
  assertCompactionExcludes,
  createAnsweredSession,
  createCompactableSession,
  parseDialogue,
  queueStalledReply,
  repeatWord,
  truncateToFirstWord,
} from '../support.ts'
import { harness } from './harness.ts'

const { host, provider } = harness

describeEachRoute(harness, () => {
  test('Stop, regenerate, /compact', async () => {
    const session = await createAnsweredSession(harness, { text: repeatWord('A1'), chunkSize: 1000 })
    void queueStalledReply(provider, { text: 'OLD' })
    await host.sendPrompt(session, 'Q2')
    await waitForStreamedText(host, 'OLD')
    await host.cancelTurn(session)
    await host.waitForTurnEnd(session, 2)
    await host.runAction('regenerate', session, { turn: 2 })
    await assertCompactionExcludes(harness, session, 'OLD')
  })

  test('a discard persists through an immediate /compact, and can still be undone', async () => {
    const session = await createCompactableSession(harness)
    await host.runAction('discard', session, { turn: 2 })
    await assertCompactionExcludes(harness, session, 'OLD')
    await host.runAction('restore', session, { turn: 2 })
    assert.deepEqual(
      truncateToFirstWord(await host.probeDialogue(session, 'Q4')).slice(-5),
      parseDialogue('Q2 OLD Q3 ok Q4'),
    )
  })
})

test('AGENTS.md is sent once after an action undoes the compaction that had replaced it', async (t) => {
  const file = path.join(getProjectDirectory(harness.home), 'AGENTS.md')
  fs.writeFileSync(file, 'PROJECT-RULES')
  t.after(() => fs.rmSync(file))
  const countRules = () => JSON.stringify(provider.requests.at(-1).messages).split('PROJECT-RULES').length - 1
  for (const action of ['regenerate', 'discard']) {
    const session = await createCompactableSession(harness)
    for (const question of ['Q3', 'Q4']) await host.runPrompt(session, question)
    assert.equal((await host.runCommand(session, '/compact')).kind, 'success')
    if (action === 'discard') await host.runPrompt(session, 'Q5')
    await host.runAction(action, session, { turn: 2, later: 'drop' })
    assert.equal(countRules(), 1, action)
    assert.deepEqual(truncateToFirstWord(await host.probeDialogue(session, 'Q6')).slice(0, 2), parseDialogue('Q1 A1'))
    assert.equal(countRules(), 1, action)
  }
})
