import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createReadCall, getProjectDirectory, MODELS } from '../../harness/index.ts'
import { DEEPSEEK_MODEL_NAME, startApp, waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { home, host, provider, createSessionWithReplies, openChat } = app

async function regenerateTurn(session, turn, ...answers) {
  for (const text of answers) {
    provider.queueReplies({ text })
    await host.runAction('regenerate', session, { turn })
  }
}

test('the pager browses takes, names each model, and marks those that the model does not see', async (t) => {
  const session = await createSessionWithReplies('first')
  await host.selectModel(session, MODELS.openai)
  await regenerateTurn(session, 1, 'second')
  t.after(() => host.selectModel(session, MODELS.deepseek))
  const chat = await openChat(t, session)
  const events = host.readEvents(session).length
  const model = chat.rows.locator('.retake-model')
  assert.equal(await model.innerText(), MODELS.openai.model)
  assert.ok(await chat.getButton('Next answer').isDisabled())
  assert.equal(await chat.rows.getByText('Not in use').count(), 0)

  await chat.getButton('Previous answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: first')
  assert.match(await chat.page.getByRole('group', { name: 'Answer 1 of 2' }).innerText(), /^1\/2$/m)
  await waitUntilEqual(() => model.innerText(), DEEPSEEK_MODEL_NAME)
  assert.ok(await chat.rows.getByText('Not in use').isVisible())
  assert.ok(await chat.rows.getByText('The model does not see').isVisible())
  assert.equal(host.readEvents(session).length, events)

  await chat.getButton('Next answer').click()
  await chat.assertDialogue('user: Q1', 'assistant: second')
  assert.equal(await chat.rows.getByText('Not in use').count(), 0)
})

test('paging shows a take with its own later turns, and the pager stays under the pointer', async (t) => {
  const createList = (lines) => Array.from({ length: lines }, (_, line) => `- line ${line}`).join('\n')
  const session = await createSessionWithReplies(`old\n\n${createList(30)}`, `A2\n\n${createList(40)}`)
  provider.queueReplies({ text: `middle\n\n${createList(3)}` })
  await host.runAction('regenerate', session, { turn: 1, later: 'drop' })
  await regenerateTurn(session, 1, `new\n\n${createList(40)}`)
  const chat = await openChat(t, session)
  const previous = chat.getButton('Previous answer')
  const { x, y } = await previous.boundingBox()

  for (const screen of [['assistant: middle'], ['assistant: old', 'user: Q2', 'assistant: A2']]) {
    await chat.page.mouse.click(x + 10, y + 10)
    await chat.assertDialogue('user: Q1', ...screen)
    await chat.page.waitForTimeout(300)
    assert.ok(Math.abs((await previous.boundingBox()).y - y) < 2)
  }
  await waitUntilEqual(() => chat.getRailTurns(), [1, 2])
  await chat.page.getByRole('button', { name: 'Jump to turn 2' }).click()
  await waitUntilEqual(() => chat.isInViewport(chat.getTurn(2).first()), true)
})

test('prerendered takes cannot be focused, found by search or selected', async (t) => {
  const session = await createSessionWithReplies('hidden pear')
  await regenerateTurn(session, 1, 'shown plum')
  const chat = await openChat(t, session)
  await chat.getButton('Previous answer').focus()
  const hiddenRows = chat.page.locator('[data-retake-hidden]')
  await hiddenRows.getByText('hidden pear').waitFor({ state: 'attached' })

  const isFocusable = await hiddenRows.locator('button').evaluateAll((buttons) =>
    buttons.map((button) => {
      button.focus()
      return document.activeElement === button
    }),
  )
  assert.deepEqual([...new Set(isFocusable)], [false])
  const visibility = await chat.page.evaluate(() => {
    getSelection().selectAllChildren(document.querySelector('[data-conversation-scroll]'))
    const selected = getSelection().toString()
    return ['hidden pear', 'shown plum'].map((text) => {
      getSelection().removeAllRanges()
      return { selected: selected.includes(text), found: window.find(text) }
    })
  })
  assert.deepEqual(visibility, [
    { selected: false, found: false },
    { selected: true, found: true },
  ])
})

test('in a short chat, two clicks on Previous move by two takes', async (t) => {
  const session = await createSessionWithReplies('first')
  await regenerateTurn(session, 1, 'second\n\n- with\n- a\n- list', 'third')
  const chat = await openChat(t, session)
  const { x, y } = await chat.getButton('Previous answer').boundingBox()
  await chat.page.mouse.dblclick(x + 10, y + 10, { delay: 40 })
  await chat.assertDialogue('user: Q1', 'assistant: first')
})

test('paging traverses 12 takes in both directions', async (t) => {
  const answers = Array.from({ length: 12 }, (_, index) => `take ${index + 1}`)
  const session = await createSessionWithReplies(answers[0])
  await regenerateTurn(session, 1, ...answers.slice(1))
  const chat = await openChat(t, session)
  for (const [name, expected] of [
    ['Previous answer', answers.toReversed()],
    ['Next answer', answers],
  ]) {
    await chat.getButton(name).focus()
    for (const answer of expected.slice(1)) {
      await chat.page.keyboard.press('Enter')
      await chat.assertDialogue('user: Q1', `assistant: ${answer}`)
    }
  }
  await chat.assertSameAfterReload()
})

test('Use this answer shows the take as it was, including its cards, with no request and no tool run', async (t) => {
  fs.writeFileSync(path.join(getProjectDirectory(home), 'notes.md'), 'notes')
  const todos = { name: 'todo_write', input: { todos: [{ content: 'Read the notes', status: 'completed' }] } }
  const session = await createSessionWithReplies([
    { reasoning: 'Plan', text: 'Reading it', tool: createReadCall('notes.md') },
    { reasoning: 'Check', tool: todos },
    { reasoning: 'Done', text: 'All read', end: 'fatal' },
  ])
  const chat = await openChat(t, session)
  const getRowsWithoutTail = async () => (await chat.getRowSnapshots()).slice(0, -1)
  const [original, originalRows] = [await chat.getVisibleDialogue(), await getRowsWithoutTail()]
  assert.match(originalRows.join(), /Failed.*Content Exists Risk/)
  await regenerateTurn(session, 1, 'Nothing read')
  const requests = provider.requests.length

  await chat.getButton('Previous answer').click()
  await chat.clickAndWaitForTurn('Use this answer')
  await waitUntilEqual(() => chat.rows.getByText('Not in use').count(), 0)
  await chat.page.getByRole('group', { name: 'Answer 1 of 2' }).waitFor()
  await chat.assertDialogue(...original)
  await waitUntilEqual(getRowsWithoutTail, originalRows)
  assert.equal(provider.requests.length, requests)
  await chat.assertSameAfterReload()

  // The Trajectory tab shows the whole log, where a copy has the id of its original call.
  await chat.page.getByRole('tab', { name: 'Trajectory' }).click()
  await chat.page.getByText('Nothing read').first().waitFor()
})

test('paging, restoring and discarding work by keyboard alone', async (t) => {
  const session = await createSessionWithReplies('first')
  await regenerateTurn(session, 1, 'second', 'third')
  const chat = await openChat(t, session)
  const { keyboard } = chat.page
  async function tabBackTo(name) {
    for (let presses = 0; (await chat.getFocusedLabel()) !== name; presses++) {
      assert.ok(presses < 30, `${name} is not in the tab order`)
      await keyboard.press('Shift+Tab')
    }
  }

  await chat.page.locator('[data-composer-input]').focus()
  await tabBackTo('Previous answer')
  for (const answer of ['second', 'first']) {
    await keyboard.press('Enter')
    await chat.assertDialogue('user: Q1', `assistant: ${answer}`)
    assert.equal(await chat.getFocusedLabel(), 'Previous answer')
  }
  await tabBackTo('Use this answer')
  await chat.runTurn(() => keyboard.press('Enter'))
  await chat.page.locator('[data-composer-input]:focus').waitFor()

  await tabBackTo('Discard')
  await chat.runTurn(() => keyboard.press('Space'))
  await chat.page.locator('[data-composer-input]:focus').waitFor()
  await chat.assertDialogue()
  await tabBackTo('Show')
  await keyboard.press('Enter')
  await chat.assertDialogue('user: Q1', 'assistant: first')
  assert.equal(await chat.getFocusedLabel(), 'Hide')
})

test('a second tab updates without a request, and pages independently', async (t) => {
  const session = await createSessionWithReplies('first')
  const [firstTab, secondTab] = [await openChat(t, session), await openChat(t, session)]
  const calls = []
  secondTab.page.on('request', (request) => request.url().includes('session-retry') && calls.push(request.url()))
  provider.queueReplies({ text: 'second' })
  await firstTab.clickAndWaitForTurn('Regenerate')
  await secondTab.assertDialogue('user: Q1', 'assistant: second')
  await secondTab.getButton('Previous answer').click()
  await secondTab.assertDialogue('user: Q1', 'assistant: first')
  await firstTab.assertDialogue('user: Q1', 'assistant: second')
  assert.deepEqual(calls, [])
})

test('in Chinese, in a 400 px viewport, every control has a label and none overflows', async (t) => {
  const session = await createSessionWithReplies('A1', 'A2', { text: 'Half', end: 'fatal' })
  await host.runAction('discard', session, { turn: 1 })
  provider.queueReplies({ text: 'Half again', end: 'fatal' })
  await host.runAction('regenerate', session, { turn: 3 })
  const chat = await openChat(t, session, { language: 'zh', theme: 'dark', viewport: { width: 400, height: 800 } })
  for (const name of [
    '重新回答',
    '重试',
    '编辑',
    '继续',
    '丢弃',
    '上一个回答',
    '下一个回答',
    '恢复',
    '换个方式回答',
    '回退到此处',
  ]) {
    await chat.getButton(name).waitFor()
  }
  const listOverflowingElements = () =>
    chat.page
      .locator('[data-turn-tail] button, [class*="retake-"]')
      .evaluateAll((elements) =>
        elements
          .filter((element) => element.getBoundingClientRect().right > innerWidth)
          .map(({ outerHTML }) => outerHTML),
      )
  await waitUntilEqual(listOverflowingElements, [])
  await chat.getButton('上一个回答').click()
  await chat.rows.getByText('看不到这个回答').waitFor()
  await waitUntilEqual(listOverflowingElements, [])
})

test('takes are the same in the open page after the host restarts, and still work', async (t) => {
  const session = await createSessionWithReplies('first')
  await regenerateTurn(session, 1, 'second')
  const chat = await openChat(t, session)
  await chat.page.evaluate(() => {
    const recordHiddenTake = () => {
      window.sawHiddenTake ||= document.querySelector('[data-chat-turn="1"]') !== null
    }
    new MutationObserver(recordHiddenTake).observe(document.body, { childList: true, subtree: true })
  })
  await host.restart({ port: host.port })
  await chat.assertSameAfterReload()
  assert.equal(await chat.page.evaluate(() => window.sawHiddenTake), false)
  await chat.getButton('Previous answer').click()
  await chat.clickAndWaitForTurn('Use this answer')
  await waitUntilEqual(() => chat.rows.getByText('Not in use').count(), 0)
  await chat.assertDialogue('user: Q1', 'assistant: first')
})

test('paging and restoring work when the chat shows all work and collapses it late', async (t) => {
  const verbose = await startApp(t, {
    patch: [{ id: 'ui-chat', config: { transcriptView: 'verbose', collapseTiming: 'next-input' } }],
  })
  const chat = await verbose.openChat(
    t,
    await verbose.createSessionWithReplies([{ text: 'Reading', tool: createReadCall('a.md') }, { text: 'first' }]),
  )
  const original = await chat.getVisibleDialogue()
  verbose.provider.queueReplies({ text: 'second' })
  await verbose.host.runAction('regenerate', chat.session, { turn: 1 })
  await chat.getButton('Previous answer').click()
  await chat.rows.getByText('Reading', { exact: true }).waitFor()
  await chat.clickAndWaitForTurn('Use this answer')
  await waitUntilEqual(() => chat.rows.getByText('Not in use').count(), 0)
  await chat.assertDialogue(...original)
  await chat.assertSameAfterReload()
})
