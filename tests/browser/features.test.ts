// The page with one required host member hidden from the plugin. The host still has it, as after a rename.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { openSession } from '../harness/browser.ts'
import { HOST_VERSION } from '../harness/versions.ts'
import { startApp, waitUntilEqual } from './chat.ts'

const { host, provider, createSessionWithReplies, openChat } = await startApp({ after })

/** Runs in the page. Defines `remount(hidden)`, which loads the plugin again with the member `hidden` undefined. */
function instrumentBundle({ inject, apply }, primitives) {
  const hidePath = (target, [key, ...rest]) =>
    new Proxy(target, {
      get: (_, name) => (name !== key ? target[name] : rest.length > 0 ? hidePath(target[name], rest) : undefined),
    })

  function createFilteredContext(ctx, hidden) {
    const [service, ...path] = hidden.split('.')
    const isShown = (slot) => (entry) => hidden !== `${slot}[${entry.options.id ?? entry.options.key}]`
    const getCommandSources = ({ sources }) => sources.filter(({ name }) => name !== 'command')
    return {
      effect: (...args) => ctx.effect(...args),
      inject: (...args) => ctx.inject(...args),
      locale: ctx.locale,
      get(name) {
        const value = ctx.get(name)
        if (name !== service) return value
        if (hidden.endsWith('[command]'))
          return Object.create(value, { live: { value: { sources: getCommandSources(value.live) } } })
        return path.length > 0 ? hidePath(value, path) : undefined
      },
      slots: {
        register: (...args) => ctx.slots.register(...args),
        subscribe: (...args) => ctx.slots.subscribe(...args),
        inject: (slot, start) => ctx.slots.inject(slot, slot === hidden ? () => () => {} : start),
        spec: (slot) => (slot === hidden ? undefined : ctx.slots.spec(slot)),
        entries: (slot) => ctx.slots.entries(slot).filter(isShown(slot)),
      },
    }
  }

  return {
    inject,
    apply(ctx) {
      let fiber
      window.pluginContext = ctx
      window.remount = async (hidden) => {
        await fiber?.dispose()
        primitives.hidden = hidden.replace('ui-primitives.', '')
        fiber = ctx.plugin({ inject, apply: (scope) => apply(createFilteredContext(scope, hidden)) })
        await fiber
      }
      void window.remount('')
    },
  }
}

async function openInstrumentedChat(t, session) {
  const chat = await openChat(t, session, { isolated: true })
  await chat.page.route(/dsh-retake/, async (route) => {
    const response = await route.fetch()
    const body = (await response.text()).replace(
      /(?<="dsh-retake", factory: \(require\) => \{\s*"use strict";)(.*?)return module\.exports;/s,
      (_, bundle) => `const hiding = {};
        const requireStock = require;
        require = (name) => name.endsWith('ui-primitives') ? { ...requireStock(name), __esModule: true,
          get Modal() { return hiding.hidden === 'Modal' ? undefined : requireStock(name).Modal } } : requireStock(name);
        ${bundle} return (${instrumentBundle})(module.exports, hiding);`,
    )
    await route.fulfill({ response, body })
  })
  await chat.reload()
  return { chat, remount: (hidden) => chat.page.evaluate((hidden) => window.remount(hidden), hidden) }
}

const FOLDING = ['folding', 'sendFromPaged', 'branch']
const BUTTONS = ['buttons', 'regenerateButton', 'modelMenu', ...FOLDING]
const DIALOG = ['dialog', 'editing', 'pageCommands', 'shortcuts', 'questionToComposer', ...BUTTONS]

/** For each hidden member, the features that must be off. */
const CASES = {
  'shell.overlay': DIALOG,
  'ui-primitives.Modal': DIALOG,
  sessions: [...DIALOG, 'joinedAnswers', 'repair'],
  'sessions.binding': [...DIALOG, 'joinedAnswers', 'repair'],
  'sessions.scope': DIALOG,
  'sessions.refresh': ['branch'],
  'sessions.list.getSnapshot': ['branch'],
  uiConversation: [...DIALOG, 'hiddenCopies'],
  'uiConversation.binding': DIALOG,
  'uiConversation.imageUrl': ['editing', 'questionToComposer'],
  'uiConversation.events.register': [...FOLDING, 'hiddenCopies'],
  'uiConversation.events.forEvent': ['hiddenCopies'],
  'conversation.chat.assistant-actions': BUTTONS,
  'conversation.chat.turnTail': BUTTONS,
  'conversation.chat.node': [...FOLDING, 'editing', 'joinedAnswers'],
  'conversation.chat.node[user]': ['editing'],
  'conversation.chat.node[assistant-step]': ['joinedAnswers'],
  'conversation.chat.node[turn-process]': ['joinedAnswers'],
  'conversation.chat.node[turn-tail]': ['joinedAnswers'],
  'conversation.view': FOLDING,
  'conversation.view[chat]': FOLDING,
  'conversation.input.dock': ['repair'],
  conversation: ['sendFromPaged', 'questionToComposer'],
  'conversation.input.sink': ['sendFromPaged'],
  'conversation.input.for': ['questionToComposer'],
  'conversation.createDrafts': ['questionToComposer'],
  'conversation.releaseDraftAttachment': ['questionToComposer'],
  commandUi: ['sendFromPaged', 'pageCommands', 'shortcuts'],
  'commandUi.execute': ['sendFromPaged', 'pageCommands'],
  'commandUi.decorate': ['pageCommands'],
  'commandUi.popupFor': ['pageCommands', 'shortcuts'],
  'commandUi.directory.resolve': ['pageCommands'],
  'commandUi.directory.ensureReady': ['pageCommands'],
  inputTriggers: ['pageCommands'],
  'inputTriggers.registerSource': ['pageCommands'],
  'inputTriggers.live.sources[command]': ['pageCommands'],
  shortcuts: ['shortcuts'],
  'shortcuts.register': ['shortcuts'],
  modelDirectories: ['modelMenu'],
  'modelDirectories.directoryFor': ['modelMenu'],
  uiWorkspace: ['branch'],
  'uiWorkspace.openSession': ['branch'],
}

const listOffFeatures = (status) =>
  status
    .locator('li:has(small)')
    .evaluateAll((rows) => rows.map((row) => `${row.dataset.feature}: ${row.lastChild.textContent}`).sort())

test('with each requirement hidden in turn, the settings say which features are off, and the host works', async (t) => {
  const session = await createSessionWithReplies('first')
  provider.queueReplies({ text: 'second' })
  await host.runAction('regenerate', session, { turn: 1 })
  const { chat, remount } = await openInstrumentedChat(t, session)

  const status = await chat.openSettings()
  assert.ok((await status.innerText()).includes(`DSH ${HOST_VERSION} · Every feature is on`), await status.innerText())
  for (const [hidden, features] of Object.entries(CASES)) {
    await remount(hidden)
    await waitUntilEqual(() => listOffFeatures(status), features.map((id) => `${id}: This DSH has no ${hidden}`).sort())
  }

  await openSession(chat.page, session)
  const readChat = async () => {
    const names = ['Regenerate', 'Discard', 'Edit', 'Previous answer']
    const present = await Promise.all(names.map(async (name) => (await chat.getButtons(name).count()) > 0))
    return { conversation: await chat.getVisibleDialogue(), buttons: names.filter((_, index) => present[index]) }
  }
  const CONTROLS = { Regenerate: 'buttons', Discard: 'buttons', Edit: 'editing', 'Previous answer': 'folding' }
  // One case for each set of features.
  for (const [, [[hidden, features]]] of Map.groupBy(Object.entries(CASES), ([, features]) => features.join())) {
    await remount(hidden)
    const inactiveTake = features.includes('folding') ? ['user: Q1', 'assistant: first'] : []
    await waitUntilEqual(readChat, {
      conversation: [...inactiveTake, 'user: Q1', 'assistant: second'],
      buttons: Object.keys(CONTROLS).filter((name) => !features.includes(CONTROLS[name])),
    })
  }

  await remount('commandUi')
  await chat.getButton('Previous answer').click()
  await chat.rows.getByText('The model does not see this answer.', { exact: true }).waitFor()
  provider.queueReplies({ text: 'A2' })
  await chat.sendPrompt('Q2')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: second', 'user: Q2'])
  await chat.runTurn(() => chat.enterCommand('/discard'))
  await chat.assertDialogue('user: Q1', 'assistant: second')
  assert.equal(await chat.toast.count(), 0, 'the server ran the command')
  assert.deepEqual(await chat.getConsoleMessages(/^dsh-retake/), [])

  // Another plugin wraps a method after us, and keeps its wrapper when we are removed.
  await remount('')
  await chat.page.evaluate(() => {
    const { input } = window.pluginContext.get('conversation')
    const sink = input.sink.bind(input)
    input.sink = (session, text, ...rest) => sink(session, `${text}, wrapped`, ...rest)
  })
  await remount('conversation')
  await chat.sendPrompt('Q3')
  assert.equal(chat.getRequestDialogue().at(-1), 'user: Q3, wrapped')
})

test('in Chinese, the settings and the dialog name the features that are off on the server', async (t) => {
  const chat = await openChat(t, await createSessionWithReplies('A1'), { language: 'zh' })
  const overrideResponse = (route, fields) =>
    chat.page.route(`**/session-retry/${route}`, async (request) => {
      await request.fulfill({ json: { ...(await (await request.fetch()).json()), ...fields } })
    })
  await overrideResponse('inspect', { incomplete: ['goal'] })
  await chat.getButton('丢弃').click()
  assert.match(await chat.dialog.innerText(), /此操作将不完整.*恢复目标/s)
  await chat.page.keyboard.press('Escape')

  await overrideResponse('status', {
    features: [
      { id: 'keptText', enabled: false, missing: 'agent/request-finish' },
      { id: 'repair', enabled: false, error: 'the store is SQLite' },
      { id: '<future>', enabled: true },
    ],
  })
  const status = await chat.openSettings('插件', '重新回答')
  assert.deepEqual(await listOffFeatures(status), [
    'keptText: 当前 DSH 缺少 agent/request-finish',
    'repair: 原因：the store is SQLite',
  ])
  assert.match(await status.innerText(), /有 2 项功能已关闭.*<future>\s+已开启/s)
})
