// Repair in Chromium, from the host's load error to a working chat.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { after, before, test } from 'node:test'
import { DAMAGE } from '../cli/damage.ts'
import { encodeFrames } from '../cli/support.ts'
import { openPage, openSession, startBrowser, submitInComposer } from '../harness/browser.ts'
import { findLogPath, getDialogue, getProjectionCachePath, installBundle } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createIntactSession, INTACT_DIALOGUE, writeDamagedCopy } from './support.ts'

const { home, host, provider } = await startSharedHarness({ stock: true })
const browser = await startBrowser({ after })

const MARKUP = '<img src=x onerror=alert(1)>'
const FRAME_FACTORIES = {
  valid: encodeFrames,
  open: DAMAGE['a tool call was left open'].createFrames,
  unknown: (log) => [
    ...encodeFrames([...log, { type: MARKUP, seq: log.length - 1, time: 0, data: {} }]),
    Buffer.alloc(64),
  ],
  replaced: DAMAGE['a retry plugin hid an answer while the session was idle'].createFrames,
  gap: (log) => encodeFrames(log.filter(({ type }) => type !== 'tool/result')),
}
const ids = {}

before(async () => {
  for (const name of Object.keys(FRAME_FACTORIES)) ids[name] = await createIntactSession(host)
  await host.stop()
  for (const [name, createFrames] of Object.entries(FRAME_FACTORIES))
    writeDamagedCopy(home, ids[name], ids[name], createFrames)
  // Simulates a log copied from another machine, which has no projection cache.
  fs.rmSync(getProjectionCachePath(home, ids.unknown))
  installBundle(home)
  await host.restart()
})

async function openTestPage(t, options) {
  const page = await openPage(browser, host, options)
  t.after(async () => {
    assert.deepEqual(await page.pageErrors(), [])
    await page.context().close()
  })
  return page
}

test('Repair shows what would change, and one click opens the session for a new question', async (t) => {
  const file = findLogPath(home, ids.open)
  const damaged = fs.readFileSync(file)
  const page = await openTestPage(t, { session: ids.open })
  await page.getByText('Failed to load history').waitFor()
  const card = page.getByRole('region', { name: 'This session can be repaired' })
  await card.getByText('Close a turn, a tool call or a compaction that was left open').waitFor()
  await card.getByText('Details').click()
  await card.getByText(/Line \d+: give the tool call .* an interrupted result/).waitFor()
  assert.deepEqual(fs.readFileSync(file), damaged)

  await card.getByRole('button', { name: 'Repair' }).click()
  await page.getByText('A4', { exact: true }).waitFor()
  assert.deepEqual([await card.count(), await page.getByText('Failed to load history').count()], [0, 0])
  provider.queueReplies({ text: 'An answer after the repair' })
  await submitInComposer(page, 'Q5')
  await page.getByText('An answer after the repair').waitFor()
  assert.deepEqual(getDialogue(provider.requests.at(-1)), [...INTACT_DIALOGUE, 'user: Q5'])
  assert.deepEqual(fs.readFileSync(`${file}.bak`), damaged)
})

test('a failed check can be retried, and an answer that another plugin replaced is tagged', async (t) => {
  const page = await openTestPage(t, {})
  await page.route('**/session-retry/repair', (route) => route.abort(), { times: 1 })
  await openSession(page, ids.replaced)
  await page.getByRole('region', { name: 'could not be checked' }).getByRole('button', { name: 'Try again' }).click()
  await page.getByRole('button', { name: 'Repair', exact: true }).click()
  await page.locator('[data-chat-turn="1"]').getByText('Not in use').waitFor()
  assert.equal(await page.getByText('Not in use').count(), 1)
})

test('in Chinese, an unknown event type is shown as text before it is ignored', async (t) => {
  const page = await openTestPage(t, { session: ids.unknown, language: 'zh', theme: 'dark' })
  const card = page.getByRole('region', { name: '此会话可以修复' })
  await card.getByText('请改为升级 DSH').waitFor()
  await card.getByText(MARKUP).waitFor()
  await card.getByRole('button', { name: '修复会话' }).click()
  await page.getByText('A4', { exact: true }).waitFor()
})

test('an unrepairable log shows the reason and can be saved as Markdown, and a valid log shows no card', async (t) => {
  const page = await openTestPage(t, { session: ids.gap })
  const card = page.getByRole('region', { name: 'This session can’t be repaired' })
  await card.getByText('Part of its log is missing or garbled').waitFor()
  const downloading = page.waitForEvent('download')
  await card.getByRole('button', { name: 'Save as Markdown' }).click()
  const download = await downloading
  assert.equal(download.suggestedFilename(), `${ids.gap}.md`)
  assert.match(
    fs.readFileSync(await download.path(), 'utf8'),
    /^# A title.*## Turn 1.*Q1.*A1.*Q2.*A2.*Q3.*partial.*Q4.*A4/s,
  )

  await openSession(page, ids.valid)
  await page.getByText('A4', { exact: true }).waitFor()
  assert.equal(await page.locator('.retake-repair').count(), 0)
})
