// A take's subagents, jobs and reminders, in the page.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { getProjectDirectory } from '../../harness/index.ts'
import { createReminderCall } from '../../harness/versions.ts'
import { app } from './app.ts'

const { home, host, provider, createSessionWithReplies, openChat } = app

const createJobCall = (command) => ({ name: 'bash', input: { command, description: 'A job', run_in_background: true } })

test('a turn that a job triggered has Regenerate, and the dialog lists the stopped jobs and the kept reminders', async (t) => {
  const reminder = createReminderCall('Stretch', 3600)
  const tool = [createJobCall('until [ -e go ]; do sleep 0.05; done'), createJobCall('sleep 600'), reminder]
  const session = await createSessionWithReplies([{ tool }, { text: 'Waiting' }])
  const chat = await openChat(t, session)
  provider.queueReplies({ text: 'Final' })
  await chat.runTurn(async () => fs.writeFileSync(path.join(getProjectDirectory(home), 'go'), ''))

  await chat.getButton('Regenerate', 2).click()
  await chat.dialog.getByText('Stretch', { exact: true }).waitFor()
  assert.match(await chat.dialog.innerText(), /stopped.*sleep 600/s)
  provider.queueReplies({ text: 'Again' })
  await chat.confirmDialog('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: Again')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1'])
  assert.equal(host.readEvents(session, 'job/settled').at(-1).data.status, 'killed')
})
