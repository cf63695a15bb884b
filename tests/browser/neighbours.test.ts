// The client together with other plugins, when disabled, and in a read-only session.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { after, afterEach, test } from 'node:test'
import { createHome, getDialogue, getProfileDirectory } from '../harness/index.ts'
import { IS_HOST_0_2_1 } from '../harness/versions.ts'
import { startApp, waitUntilEqual } from './chat.ts'

const PLUGIN_ELEMENTS = '[class*="retake-"]'

/** Creates a home with a second bundle, whose client runs the source `apply` with `ctx` and `h` in scope. */
function createHomeWithPlugin(apply, serverSource) {
  const home = createHome()
  const name = 'neighbour'
  const directory = path.join(getProfileDirectory(home), 'node_modules', name)
  const files = {
    'package.json': JSON.stringify({
      name,
      version: '1.0.0',
      type: 'module',
      exports: { '.': './index.js', './client': './client.js', './package.json': './package.json' },
      dsh: { bundle: { patch: './patch.yml' }, client: { platform: 'web', inject: [] } },
    }),
    'patch.yml': JSON.stringify([{ insert: [{ id: name, name }] }]),
    'index.js': serverSource,
    'client.js': `window.__ModuleLoader__.load({ id: '${name}', factory(require) {
      const h = require('react').createElement
      return { inject: ['slots', 'shortcuts'], apply(ctx) { ${apply} } }
    } })`,
  }
  fs.mkdirSync(directory)
  for (const [file, text] of Object.entries(files)) fs.writeFileSync(path.join(directory, file), text)
  const manifestFile = path.join(getProfileDirectory(home), 'package.json')
  const manifest = JSON.parse(fs.readFileSync(manifestFile, 'utf8'))
  manifest.dependencies[name] = `file:${directory}`
  manifest.dsh.profile.bundles.splice(-1, 0, name)
  fs.writeFileSync(manifestFile, JSON.stringify(manifest))
  return home
}

const CONFLICTING_BUTTON = `
  const name = 'conversation.chat.assistant-actions'
  ctx.slots.inject(name, () => ctx.slots.register({ name, id: 'session-retry', order: 20 }, () => h('button', {}, 'Rival')))`

const CONFLICTING_SHORTCUT = `
  ctx.shortcuts.register({
    id: 'rival.go', label: () => 'Rival', aliases: [], regions: ['page', 'editable'], modals: [],
    defaults: { 'web:windows': { code: 'KeyG', modifiers: ['primary', 'shift'] } },
    resolve: () => ({ status: 'handled', run: () => console.log('the rival ran') }),
  })`

const WRAPPED_QUESTION = `
  const node = 'conversation.chat.node'
  const findStockEntry = () => ctx.slots.entries(node).find(({ options }) => options.key === 'user' && !options.priority)
  const Wrapper = (props) => h('div', {}, h(findStockEntry().component, { renderSlot: () => null, renderSlotChain: () => null, ...props }), h('button', {}, 'Neighbour'))
  ctx.slots.inject(node, () => ctx.slots.register({ name: node, key: 'user', priority: -10, locale: 'chat' }, Wrapper))`

/** Another plugin's command, whose name conflicts with `/rewind`. */
const CONFLICTING_REWIND = `export const inject = ['commands']
  export function apply(ctx) {
    ctx.commands.register({ name: 'rewind', description: 'Theirs', handler: () => ({ kind: 'success', text: 'The rival ran' }) })
  }`

const defaultApp = await startApp({ after })
const appWithOtherPlugin = await startApp(
  { after },
  { home: createHomeWithPlugin(CONFLICTING_BUTTON + CONFLICTING_SHORTCUT + WRAPPED_QUESTION, CONFLICTING_REWIND) },
)

afterEach(defaultApp.provider.reset)

test('another plugin’s command of the same name still runs, and its row is shown', async (t) => {
  const chat = await appWithOtherPlugin.openChat(t, await appWithOtherPlugin.createSessionWithReplies('A1'))
  await chat.enterCommand('/rewind')
  const row = chat.commandRows.getByText('The rival ran').first()
  await row.waitFor()
  await chat.reload()
  await row.waitFor()
})

test('a plugin that wraps the user’s message keeps its addition, and Edit still works', async (t) => {
  const chat = await appWithOtherPlugin.openChat(t, await appWithOtherPlugin.createSessionWithReplies('A1'))
  await chat.getButton('Neighbour').waitFor()
  await chat.getButton('Edit').click()
  assert.equal(await chat.editor.inputValue(), 'Q1')
})

test('a plugin with the same row id or shortcut keeps it, with one message, and the other features work', async (t) => {
  const chat = await appWithOtherPlugin.openChat(t, await appWithOtherPlugin.createSessionWithReplies('A1'))
  await chat.emulateWindows()
  await chat.assertShortcutList(/Regenerate the last answer\s*No shortcut/)
  await chat.page.keyboard.press('Control+Shift+G')
  await waitUntilEqual(() => chat.getConsoleMessages(/the rival/), ['the rival ran'])
  await chat.getButton('Rival').waitFor()
  assert.equal(await chat.getButtons('Regenerate').count(), 0)
  assert.deepEqual(
    [...new Set(await chat.getConsoleMessages(/dsh-retake/))],
    ['dsh-retake: regenerateButton is off: another plugin has conversation.chat.assistant-actions[session-retry]'],
  )
  await chat.clickAndWaitForTurn('Discard')
  await chat.assertDialogue()
})

test('if another plugin has registered the routes, nothing is rendered', async (t) => {
  const routes = `export const inject = ['connection']
    export function apply(ctx) {
      for (const route of ['context', 'regenerate']) {
        ctx.effect(() => ctx.connection.fetch.register({
          path: '/api/session-retry/' + route, methods: ['POST'], requestBody: 'buffered',
          fetch: async () => Response.json({ ok: true }),
        }))
      }
    }`
  const app = await startApp(t, { home: createHomeWithPlugin(CONFLICTING_BUTTON, routes) })
  const chat = await app.openChat(t, await app.createSessionWithReplies({ text: 'Half', end: 'fatal' }))
  await chat.getButton('Rival').waitFor()
  await chat.assertDialogue('user: Q1', 'assistant: Half')
  assert.equal(await chat.page.locator(PLUGIN_ELEMENTS).count(), 0)
})

test('if folding fails, the chat shows every take and tags the inactive ones', async (t) => {
  const session = await defaultApp.createSessionWithReplies('first')
  defaultApp.provider.queueReplies({ text: 'second' })
  await defaultApp.host.runAction('regenerate', session, { turn: 1 })
  const chat = await defaultApp.openChat(t, session, { expectPageErrors: true, isolated: true })
  // Simulates a host whose row groups have a different shape.
  await chat.page.route(/dsh-retake/, async (route) => {
    const response = await route.fetch()
    const body = (await response.text()).replace(
      'function groupRowsByTurn(',
      '$&) { throw new Error("no such rows") }\nfunction _(',
    )
    await route.fulfill({ response, body })
  })
  await chat.reload()
  await chat.assertDialogue('user: Q1', 'assistant: first', 'user: Q1', 'assistant: second')
  assert.ok(await chat.getTurn(1).getByText('Not in use').isVisible())
  assert.deepEqual(await chat.getConsoleMessages(/^dsh-retake/), ['dsh-retake: folding is off: no such rows'])
  await chat.sendPrompt('Q2')
  assert.deepEqual(chat.getRequestDialogue(), ['user: Q1', 'assistant: second', 'user: Q2'])
})

test('switching the plugin off leaves the stock page, and switching it on restores the controls', async (t) => {
  const chat = await defaultApp.openChat(t, await defaultApp.createSessionWithReplies('first'))
  defaultApp.provider.queueReplies({ text: 'second' })
  await chat.clickAndWaitForTurn('Regenerate')

  await defaultApp.host.setEnabled(false)
  await chat.assertDialogue('user: Q1', 'assistant: first', 'user: Q1', 'assistant: second')
  await waitUntilEqual(() => chat.page.locator(`${PLUGIN_ELEMENTS}, style[data-plugin="dsh-retake"]`).count(), 0)
  await chat.assertSameAfterReload()

  // A page that was loaded with the plugin disabled has never received the view.
  await chat.reload()
  await defaultApp.host.setEnabled(true)
  await chat.assertDialogue('user: Q1', 'assistant: second')
  defaultApp.provider.queueReplies({ text: 'third' })
  await chat.clickAndWaitForTurn('Regenerate')
  await chat.assertDialogue('user: Q1', 'assistant: third')
  assert.deepEqual(await chat.getConsoleMessages(/^dsh-retake/), [])
})

test('a subagent’s failed turn shows its kept text, and no button that could not work', async (t) => {
  const delegate = { name: 'subagent', input: { description: 'Helper', prompt: 'Help me' } }
  defaultApp.provider.setFallbackReply((request) =>
    getDialogue(request).join().includes('Help me') ? { text: 'Half', end: 'fatal' } : { text: 'A1' },
  )
  const chat = await defaultApp.openChat(t, await defaultApp.createSessionWithReplies({ tool: delegate }))
  const { page } = chat
  if (IS_HOST_0_2_1) {
    await page
      .getByRole('button', { name: /subagent/i })
      .first()
      .click()
    await page.getByRole('treeitem', { name: /Helper/ }).click()
  } else {
    const toggle = page.locator('[data-session-panel-toggle]')
    if ((await toggle.getAttribute('aria-expanded')) !== 'true') await toggle.click()
    await page
      .locator('[data-session-panel] [data-activity-row] button')
      .filter({ hasText: /Helper/i })
      .click()
  }
  await chat.page.getByText('Kept 4 characters').waitFor()
  assert.equal(await chat.page.locator(`button${PLUGIN_ELEMENTS}`).count(), 0)
})
