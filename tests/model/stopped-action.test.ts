// Every action, interrupted by Stop at each point.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { interruptAction } from './interrupt.ts'
import { assertRestorable, interruptEachAction, SPACING } from './interruption-cases.ts'

test('Stop at any point of an action leaves it atomic', (t) =>
  interruptEachAction(t, async (t, { simulation, action, reset, getPoint, saveSession }) => {
    let attemptCount = 0
    for (let reached = true; reached; attemptCount++) {
      await reset()
      reached = await interruptAction(simulation, action, 'stop', { skip: getPoint(attemptCount) })
      await assertRestorable(simulation, action)
      saveSession()
    }
    t.diagnostic(`${attemptCount - 1} points`)
    assert.ok(attemptCount * SPACING > 5)
  }))
