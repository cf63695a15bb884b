// Tests that share their restarts, since starting a host costs more than most tests.
import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setImmediate } from 'node:timers/promises'

/** By stage name, the transition into that stage, such as a restart. */
type Stages = Record<string, () => unknown>

/** By stage name, what a case does in that stage. Later steps receive the result of its first step. */
type Steps = Record<string, (fixture) => unknown>

/** Runs each stage's transition, then each case's step for it. Returns the error of each failed case, by name. */
async function runStages(stages: Stages, cases: Map<string, Steps>) {
  const fixtures = new Map<string, unknown>()
  const errors = new Map<string, Error>()
  for (const [stage, enterStage] of Object.entries(stages)) {
    await enterStage()
    for (const [name, steps] of cases) {
      if (!(stage in steps) || errors.has(name)) continue
      try {
        const result = await steps[stage](fixtures.get(name))
        if (!fixtures.has(name)) fixtures.set(name, result)
      } catch (cause) {
        errors.set(name, new Error(`failed in stage "${stage}": ${cause}`, { cause }))
      }
    }
  }
  return errors
}

/**
 * Defines one test for each case. The tests that a run selects pass through `stages` together, so each transition
 * runs once. Within a stage, their steps run sequentially, in the order of `cases`.
 */
export function describeStages(stages: Stages, cases: Record<string, Steps>) {
  const selectedCases = new Map<string, Steps>()
  let pendingErrors: ReturnType<typeof runStages> | undefined

  // With `concurrency`, every selected test starts, and registers its case, before the next turn of the event loop.
  describe(`stages: ${Object.keys(stages).join(', ')}`, { concurrency: true }, () => {
    for (const [name, steps] of Object.entries(cases)) {
      test(name, async () => {
        for (const stage of Object.keys(steps)) assert.ok(stage in stages, `unknown stage "${stage}"`)
        assert.ok(!pendingErrors, 'the stages started before this case was registered')
        selectedCases.set(name, steps)
        await setImmediate()
        pendingErrors ??= runStages(stages, selectedCases)
        const error = (await pendingErrors).get(name)
        if (error) throw error
      })
    }
  })
}
