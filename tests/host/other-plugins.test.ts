// Other plugins that use the same hooks and services.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { FAILURE_IN_PAYLOAD, RETRY_DECISION_HOOK } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createAnsweredSession, createSessionWithTurns, parseDialogue } from './support.ts'

/** A plugin that wraps `tokenMeter.measure`. Its command `/wrapped` reports whether the wrapper is still installed. */
const WRAPPER_PLUGIN = `export const inject = ['commands', 'tokenMeter']
  export function apply(ctx) {
    const { tokenMeter } = ctx
    const measure = tokenMeter.measure
    const theirs = function (...args) { return measure.apply(this, args) }
    tokenMeter.measure = theirs
    const handler = () => ({ kind: 'success', text: String(Object.getOwnPropertyDescriptor(tokenMeter, 'measure')?.value === theirs) })
    ctx.commands.register({ name: 'wrapped', description: 'Theirs', handler })
  }`

const HOOKS = ['agent/request', 'llm/stream']

/** A plugin that throws from `HOOKS[N]` during the host's Nth retry. */
const THROWING_PLUGIN = `export function apply(ctx) {
    const hooks = ${JSON.stringify(HOOKS)}
    let [retries, throwing] = [0, undefined]
    ctx.on('session/event', (_, { type }) => {
      if (type === 'llm/retry-started') throwing = hooks[retries++]
      if (type === 'turn/end') throwing = undefined
    })
    for (const hook of hooks) {
      ctx.on(hook, (payload, next) => {
        if (hook === throwing && !payload.purpose) throw new Error(hook)
        return next()
      })
    }
  }`

const RETRY_PLUGIN = `export function apply(ctx) {
    ctx.on('agent/created', ({ agent }) => {
      const decideRetry = async (payload, next) => (await next()) ?? (${FAILURE_IN_PAYLOAD}?.message.includes('retry me') ? { kind: 'retry' } : undefined)
      agent.ctx.on('${RETRY_DECISION_HOOK}', decideRetry, { prepend: true })
    })
  }`

const harness = await startSharedHarness({ plugins: [WRAPPER_PLUGIN, THROWING_PLUGIN, RETRY_PLUGIN] })

test("another plugin's token meter wrapper is still installed after a Regenerate", async () => {
  const session = await createSessionWithTurns(harness, 1)
  assert.equal((await harness.host.runCommand(session, '/wrapped')).text, 'true')
  await harness.host.runAction('regenerate', session, { turn: 1 })
  assert.equal((await harness.host.runCommand(session, '/wrapped')).text, 'true')
})

test('text is kept if a plugin throws before a retry starts', async () => {
  for (const hook of HOOKS) {
    const session = await createAnsweredSession(harness, { text: 'seen', end: 'overloaded' })
    assert.equal(harness.host.readEvents(session, 'turn/end')[0].data.reason.error.message, hook)
    assert.deepEqual(await harness.host.probeDialogue(session, 'Q2'), parseDialogue('Q1 seen Q2'))
  }
})

test("no text is kept if a plugin's retry succeeds after the host's last attempt", async () => {
  const session = await createAnsweredSession(
    harness,
    { text: 'failed', end: 'fatal', message: 'retry me' },
    { text: 'A1' },
  )
  assert.deepEqual(await harness.host.probeDialogue(session, 'Q2'), parseDialogue('Q1 A1 Q2'))
})
