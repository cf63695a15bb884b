// Seeded random simulations. MODEL_SEED is the first seed and MODEL_STEPS the total step count; see
// docs/development.md.
import assert from 'node:assert/strict'
import { after, test } from 'node:test'
import { ROUTES } from '../harness/index.ts'
import { generateMove } from './moves.ts'
import { OldConversation } from './old-release.ts'
import { assertStored, startSimulation } from './simulation.ts'

const FIRST_SEED = Number(process.env.MODEL_SEED ?? 1)
const STEPS_PER_SIMULATION = process.env.MODEL_STEPS ? 250 : 60
const STEPS = Number(process.env.MODEL_STEPS ?? ROUTES.length * STEPS_PER_SIMULATION)
const STEPS_PER_SESSION = 50
assert.ok(Number.isInteger(FIRST_SEED) && FIRST_SEED >= 0 && STEPS > 0, 'MODEL_SEED and MODEL_STEPS take whole numbers')

const moveCounts = { steps: 0 }
after(() => console.log(`Passed: ${JSON.stringify(moveCounts)}`))

for (let seed = FIRST_SEED, remaining = STEPS; remaining > 0; seed++, remaining -= STEPS_PER_SIMULATION) {
  const route = ROUTES[seed % ROUTES.length]
  const steps = Math.min(remaining, STEPS_PER_SIMULATION)
  test(`the provider gets the context of the reference model, through ${steps} steps of seed ${seed} (${route})`, async (t) => {
    const simulation = await startSimulation(t, route, seed, { underOldRelease: true })
    await simulation.startSession(new OldConversation())
    const moveLog = []
    const sessions = []
    try {
      while (moveLog.length < steps) {
        const { names, detail, performMove } = generateMove(simulation)
        moveLog.push(`${moveLog.length + 1}. ${names.join(', ')} ${JSON.stringify(detail) ?? ''}`)
        await performMove()
        await simulation.assertMatchesModel()
        for (const name of ['steps', ...names]) moveCounts[name] = (moveCounts[name] ?? 0) + 1
        if (moveLog.length % STEPS_PER_SESSION === 0 || moveLog.length === steps)
          sessions.push(await simulation.startNextSession())
      }
      await simulation.host.stop()
      await assertStored(sessions)
    } catch (error) {
      t.diagnostic(`MODEL_SEED=${seed} MODEL_STEPS=${moveLog.length}, ${simulation.session} in ${simulation.host.home}`)
      for (const line of moveLog.slice(-8)) t.diagnostic(line)
      t.diagnostic(error.message)
      throw error
    }
  })
}
