// `./x demo`, following the instructions that it prints.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { openPage, startBrowser, submitInComposer } from '../harness/browser.ts'
import { ROOT, waitUntil } from '../harness/index.ts'

test('the demo keeps a failed answer, regenerates one with its files, and recovers from a crash', async (t) => {
  const demo = spawn('./x', ['demo'], { cwd: ROOT, stdio: ['ignore', 'pipe', 'inherit'] })
  t.after(() => demo.kill())
  let output = ''
  demo.stdout.setEncoding('utf8').on('data', (text) => {
    output += text
  })
  const url = await waitUntil(() => /http:\S+token=[\w-]+/.exec(output)?.[0], 'the URL')
  const page = await openPage(await startBrowser(t), { url })
  const getVisibleText = (text) => page.getByText(text).filter({ visible: true })

  await getVisibleText('Workspace Write').waitFor() // until a session is open, the composer does not send
  await submitInComposer(page, 'fail')
  await getVisibleText('Content Exists Risk').waitFor()
  await getVisibleText('he filled eleven pages').waitFor()
  await page.getByRole('button', { name: 'Continue', exact: true }).click()
  await getVisibleText('without ever needing him').waitFor()

  await submitInComposer(page, 'hello')
  await getVisibleText('This is answer 3').waitFor()
  await page.locator('[data-chat-turn="3"]').getByRole('button', { name: 'Regenerate', exact: true }).click()
  await getVisibleText('This is answer 4').waitFor()
  assert.equal(await getVisibleText('This is answer 3').count(), 0)

  const workspace = /Its files are in (.*)\. Ctrl-C/.exec(output)[1]
  await submitInComposer(page, 'tool')
  await getVisibleText('This is answer 6').waitFor()
  await page.locator('[data-chat-turn="5"]').getByRole('button', { name: 'Regenerate', exact: true }).click()
  await page.getByRole('dialog').getByText('draft.txt').first().waitFor()
  await page.getByRole('dialog').getByRole('button', { name: 'Regenerate' }).click()
  await getVisibleText('This is answer 8').waitFor()
  assert.deepEqual(fs.readdirSync(workspace).sort(), ['note-7.txt', 'shopping.txt'])
  assert.equal(fs.readFileSync(path.join(workspace, 'shopping.txt'), 'utf8'), 'tea\nrice\nlamp oil\n7 candles\n')

  await submitInComposer(page, '崩溃')
  await waitUntil(() => output.includes('It is back'), 'the restart')
  await page.reload()
  await getVisibleText('一口气写了十一页').waitFor()

  demo.kill('SIGINT')
  await once(demo, 'exit')
  await assert.rejects(fetch(url))
})
