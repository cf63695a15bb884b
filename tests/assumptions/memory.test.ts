// The bundle's per-session state is reachable only from the host's objects, so it is garbage-collected with them.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startHarness, waitUntil } from '../harness/index.ts'

/** The web host never closes a session, so this plugin opens and closes one, and forces garbage collection. */
const SESSION_OWNER_PLUGIN = `
import v8 from 'node:v8'
import vm from 'node:vm'
export const inject = ['agents', 'agentDefaultModel', 'connection', 'sessionProjections']
export function apply(ctx) {
  let handle
  let weakRefs
  const routes = {
    async open({ sessionId }) {
      handle = await ctx.agents.resume({ resumeSessionId: sessionId, agentOptions: ctx.agentDefaultModel.currentSelection() })
    },
    async close() {
      const { session } = handle.agent
      weakRefs = { session: new WeakRef(session), takes: new WeakRef(ctx.sessionProjections.stateOf(session, 'retake').folded) }
      await handle.dispose()
      handle = undefined
    },
    collect() {
      v8.setFlagsFromString('--expose-gc')
      vm.runInNewContext('gc')()
      return Object.keys(weakRefs).filter((name) => weakRefs[name].deref())
    },
  }
  for (const [name, run] of Object.entries(routes)) {
    const fetch = async (request) => Response.json({ value: await run(await request.json()) })
    ctx.connection.fetch.register({ path: '/api/owner/' + name, methods: ['POST'], requestBody: 'buffered', fetch })
  }
}`

// The stock host also retains a session that has run a turn, so this test only opens and reads the session.
test('a closed session and its takes are garbage-collected', async (t) => {
  const { host, provider } = await startHarness(t, { plugins: [SESSION_OWNER_PLUGIN] })
  const sessionId = await host.createSession()
  provider.queueReplies({ text: 'Half', end: 'fatal' })
  await host.runPrompt(sessionId, 'Q1')
  await host.runAction('regenerate', sessionId, { turn: 1 })
  await host.restart()

  await host.postJson('/api/owner/open', { sessionId })
  assert.equal((await host.callRoute('context', { sessionId })).anchors.length, 2)
  assert.equal((await host.callRoute('inspect', { sessionId, turn: 1 })).question, 'Q1')
  await host.postJson('/api/owner/close', {})

  let retained
  const isCollected = async () => {
    retained = (await host.postJson('/api/owner/collect', {})).value
    return retained.length === 0
  }
  await waitUntil(isCollected, 'garbage collection').catch(() => {})
  assert.deepEqual(retained, [])
})
