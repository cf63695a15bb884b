import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { getBundleDirectory, startHarness } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import {
  createAnsweredSession,
  getView,
  listJournals,
  parseDialogue,
  reinstallBundle,
  waitForJournalDeletion,
} from './support.ts'

const FAILING_REPLY = { text: 'half', end: 'fatal', chunkSize: 1, deltaDelayMs: 50 }
const getPluginLogLines = (host, offset = 0) =>
  host
    .getOutput()
    .slice(offset)
    .match(/^dsh-retake: .*/gm) ?? []
const getHttpStatus = async (host, route) => (await host.postRequest(`/api/session-retry/${route}`, {})).status

/** A plugin whose route `/api/late` registers the command `/undo` on the first call, and disposes it on the second. */
const LATE_COMMAND_PLUGIN = `export const inject = ['connection']
  export function apply(ctx) {
    const undo = { name: 'undo', description: 'Theirs', handler: () => ({ kind: 'success', text: 'theirs' }) }
    let late
    const fetch = async () => {
      await ctx.inject(['commands'], (ctx) => {
        try {
          ctx.commands.register({ name: 'discard', description: 'It has no handler, so the host rejects it' })
        } catch {}
      })
      if (late) await late.dispose()
      else await (late = ctx.inject(['commands'], (ctx) => void ctx.commands.register(undo)))
      return Response.json({})
    }
    ctx.connection.fetch.register({ path: '/api/late', methods: ['POST'], requestBody: 'buffered', fetch })
  }`

/** A plugin that cancels a fork's first turn. `/api/stopped-fork` returns the fork's id, and whether it is archived. */
const FORK_CANCEL_PLUGIN = `export const inject = ['agents', 'connection', 'workspaceRegistry']
  export function apply(ctx) {
    let sessionId
    ctx.on('session/event', (session, { type }) => {
      if (type !== 'turn/start' || !session.header.isSeeded) return
      sessionId = session.id
      queueMicrotask(() => ctx.agents.get(session.id).cancel({ kind: 'user' }))
    })
    const fetch = async () => Response.json({ sessionId, isArchived: ctx.workspaceRegistry.archivedSessionIds.includes(sessionId) })
    ctx.connection.fetch.register({ path: '/api/stopped-fork', methods: ['POST'], requestBody: 'buffered', fetch })
  }`

const harness = await startSharedHarness({ plugins: [LATE_COMMAND_PLUGIN, FORK_CANCEL_PLUGIN] })
const { home, host, provider } = harness

test('disabling the plugin removes every registration, and enabling it restores them', async () => {
  const outputOffset = host.getOutput().length
  await waitForJournalDeletion(home)
  await host.setEnabled(false)
  const session = await createAnsweredSession(harness, {
    ...FAILING_REPLY,
    onSent: () => assert.deepEqual(listJournals(home), []),
  })
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 Q2'))
  assert.equal(await getView(host, session), undefined)
  assert.equal(await getHttpStatus(host, 'context'), 404)
  assert.equal(await host.runCommand(session, '/discard'), undefined)

  await host.setEnabled(true)
  assert.equal((await host.runCommand(session, '/discard')).kind, 'success')
  assert.deepEqual(
    await host.probeDialogue(await createAnsweredSession(harness, FAILING_REPLY), 'Q2'),
    parseDialogue('Q1 half Q2'),
  )
  assert.deepEqual(getPluginLogLines(host, outputOffset), [])
})

test('if another plugin owns a route and a command name, only those features are disabled', async (t) => {
  const otherPlugin = `export const inject = ['connection', 'commands']
    export function apply(ctx) {
      const fetch = async () => new Response('theirs', { status: 418 })
      ctx.connection.fetch.register({ path: '/api/session-retry/regenerate', methods: ['POST'], requestBody: 'buffered', fetch })
      ctx.commands.register({ name: 'continue', description: 'Theirs', handler: () => ({ kind: 'success' }) })
    }`
  const harness = await startHarness(t, { plugins: [otherPlugin] })
  const { host } = harness
  assert.deepEqual([await getHttpStatus(host, 'regenerate'), await getHttpStatus(host, 'context')], [418, 404])
  assert.equal(getPluginLogLines(host).length, 2)
  assert.match(host.getOutput(), /the buttons and the HTTP API are off.*session-retry\/regenerate.*already registered/)
  assert.match(host.getOutput(), /\/continue is off/)

  const session = await createAnsweredSession(harness, FAILING_REPLY)
  assert.equal(await getView(host, session), null)
  assert.deepEqual(await host.probeDialogue(session, 'Q2'), parseDialogue('Q1 half Q2'))
  assert.equal((await host.runCommand(session, '/discard')).kind, 'success')
})

test('a plugin that starts later takes over a command name of ours, until it is disposed', async () => {
  const outputOffset = host.getOutput().length
  const session = await createAnsweredSession(harness, FAILING_REPLY)
  await host.postJson('/api/late', {})
  assert.equal((await host.runCommand(session, '/undo')).text, 'theirs')
  assert.match(getPluginLogLines(host, outputOffset).join(), /^dsh-retake: \/undo is off/)
  assert.equal((await host.runCommand(session, '/discard')).kind, 'success')

  await host.setEnabled(false)
  assert.equal((await host.runCommand(session, '/undo')).text, 'theirs')
  assert.equal(await host.runCommand(session, '/discard'), undefined)
  await host.postJson('/api/late', {})
  assert.equal(await host.runCommand(session, '/undo'), undefined)
})

test('a cancelled Branch leaves no session in the list', async () => {
  const sessionId = await createAnsweredSession(harness, { text: 'A1' })
  provider.queueReplies({ text: 'A2' })
  await host.runPrompt(sessionId, 'Q2')
  await host.runAction('discard', sessionId, { turn: 1 })
  assert.equal((await host.callRoute('branch', { sessionId, turn: 2 })).code, 'busy')
  const fork = await host.postJson('/api/stopped-fork', {})
  assert.notEqual(fork.sessionId, sessionId)
  assert.equal(fork.isArchived, true)
})

test('on an incompatible host, the plugin logs one message and the host keeps working', async (t) => {
  t.after(() => reinstallBundle(harness))
  const entryFile = path.join(getBundleDirectory(home), 'lib/index.js')
  const source = fs.readFileSync(entryFile, 'utf8')
  // Redirect the bundle's import to a stub that simulates the session package of another host version.
  const hosts = [
    ['export const SESSION_FORMAT_VERSION = 5', /session format 5/],
    ['export const SESSION_FORMAT_VERSION = 4', /has no appendPluginRecord/],
  ]
  for (const [module, message] of hosts) {
    fs.writeFileSync(path.join(path.dirname(entryFile), 'other.js'), module)
    fs.writeFileSync(entryFile, source.replace(/\w+\("dsh-session(-store)?"\)/g, 'import("./other.js")'))
    await host.restart()
    assert.equal(getPluginLogLines(host).length, 1)
    assert.match(getPluginLogLines(host)[0], message)
    assert.equal(await getHttpStatus(host, 'context'), 404)
    const { features } = await host.callRoute('status', {})
    for (const { enabled, error, missing } of features)
      assert.match(`${enabled} ${error ?? `has no ${missing}`}`, new RegExp(`^false .*${message.source}`))
    assert.deepEqual(
      await host.probeDialogue(await createAnsweredSession(harness, FAILING_REPLY), 'Q2'),
      parseDialogue('Q1 Q2'),
    )
  }
})
