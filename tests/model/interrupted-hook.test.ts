// Actions that are interrupted while the host waits in a hook, by kill -9 or by disabling the bundle.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { interruptAction } from './interrupt.ts'
import { ACTIONS, assertRestorable, prepareSession } from './interruption-cases.ts'
import { assertStored, startSimulation } from './simulation.ts'

const simulation = await startSimulation({ after }, 'deepseek', 1)

test('a disable at any hook of "Only this turn" leaves it atomic', async () => {
  const reset = await prepareSession(simulation, 'deepseek')
  for (const at of ['before agent/pre-step', 'after agent/pre-step', 'before agent/request', 'after agent/request']) {
    await reset()
    assert.ok(
      await interruptAction(simulation, ACTIONS['Edit only this turn'], 'disable', { at }),
      `it never reached ${at}`,
    )
  }
})

// A kill between two flushes is equivalent to a truncated log, so the host is killed only at points where it waits.
test('kill -9 while an action waits in a hook leaves it atomic', async () => {
  const reset = await prepareSession(simulation, 'openai')
  const points = {
    'Edit only this turn': ['before agent/pre-step', 'after agent/request', 'plugin:dsh-retake/path', 'turn/end'],
    'Use this answer': ['after agent/request', 'tool/call'],
  }
  const saved = []
  for (const [name, names] of Object.entries(points)) {
    for (const at of names) {
      await reset()
      assert.ok(await interruptAction(simulation, ACTIONS[name], 'kill', { at }), `${name} never reached ${at}`)
      await assertRestorable(simulation, ACTIONS[name])
      saved.push({ ...simulation })
    }
  }
  await assertStored(saved)
})
