// Keeping text, on the host's Windows build.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { findLogPath, readLog, startHarness } from '../harness/index.ts'
import {
  assertDialoguesPersist,
  createAnsweredSession,
  listJournals,
  parseDialogue,
  queueStalledReply,
  waitForJournalText,
} from '../host/support.ts'

const harness = await startHarness({ after })
const { home, host, provider } = harness

test('the text of a failed or killed turn persists across a restart and an uninstall', async () => {
  const failed = await createAnsweredSession(harness, { text: '半个😀', end: 'fatal' })
  assert.match(readLog(findLogPath(home, failed))[0].cwd, /^Z:\\/)

  const killed = await host.createSession()
  void queueStalledReply(provider, { text: 'cut-off' })
  await host.sendPrompt(killed, 'Q1')
  await waitForJournalText(home, 'cut-off')
  await host.kill()
  await host.restart()
  assert.deepEqual(listJournals(home), [])
  await assertDialoguesPersist(harness, [failed, parseDialogue('Q1 半个😀')], [killed, parseDialogue('Q1 cut-off')])
  assert.doesNotMatch(host.getOutput(), /dsh-retake:/)
})
