// Shared by the tests of interrupted actions: a session, the actions, and the interruption points.
import assert from 'node:assert/strict'
import { MODELS, ROUTES, waitForIdle } from '../harness/index.ts'
import { snapshotDirectory } from './disk.ts'
import { assertStored, type Simulation, startSimulation } from './simulation.ts'
import { FAILURES, SUCCESSES, steerTurn } from './step-generators.ts'
import { FILE_STEPS } from './tools.ts'

/**
 * Creates a session with takes 0, 1 (replaced by 2), 2, 3 (failed) and 4. Injected context splits take 0 into two runs.
 * Returns a function that switches the simulation to a new fork of it.
 */
export async function prepareSession(simulation: Simulation, route) {
  simulation.host.route = route
  await simulation.startSession()
  const tools = FILE_STEPS['write files']
  await simulation.askQuestion([tools, SUCCESSES.reasoning])
  await simulation.askQuestion([tools, steerTurn, SUCCESSES.answer])
  await simulation.runAction({ route: 'regenerate', take: 1 }, [tools, SUCCESSES.answer])
  await simulation.askQuestion([tools, FAILURES['fatal error']])
  await simulation.askQuestion([SUCCESSES.answer])
  assert.equal(simulation.host.provider.requests[0].model, MODELS[route].model)
  const { session, model } = simulation
  const resetFiles = snapshotDirectory(simulation.workspace)
  return async function resetSession() {
    simulation.session = await simulation.host.forkSession(session)
    simulation.model = model.clone()
    resetFiles()
    await waitForIdle(simulation.host, simulation.session)
  }
}

export const ACTIONS = {
  'Edit only this turn': { route: 'regenerate', take: 2, text: 'Edited' },
  Rewind: { route: 'discard', take: 0, later: 'drop' },
  'Use this answer': { route: 'restore', take: 1 },
  Continue: { route: 'continue', take: 3 },
}

/** Asserts that the target take of `action` can be restored, whether or not the action was committed. */
export async function assertRestorable(simulation: Simulation, action) {
  const restore = { route: 'restore', take: action.take } as const
  if (simulation.model.isAllowed(restore)) await simulation.runAction(restore, [])
  await simulation.assertMatchesModel()
}

/**
 * A plan has many similar events, and the core's tests truncate it at each one. So by default the routes share every
 * fifth point, and in a long run every point.
 */
export const SPACING = process.env.MODEL_STEPS ? 1 : 5

/** The interruption point at the zero-based index `count` among those assigned to `route`. */
const getRoutePoint = (route, count: number) => SPACING * (ROUTES.indexOf(route) + ROUTES.length * count)

/**
 * Runs `interrupt` as a subtest for each action on each route. It must call `saveSession` after each interruption. The
 * stock host then loads all saved sessions.
 */
export async function interruptEachAction(t, interrupt) {
  const simulation = await startSimulation(t, ROUTES[0], 1)
  const saved = []
  const saveSession = () => saved.push({ ...simulation })
  for (const route of ROUTES) {
    const reset = await prepareSession(simulation, route)
    const getPoint = (count: number) => getRoutePoint(route, count)
    for (const [name, action] of Object.entries(ACTIONS))
      await t.test(`${name} (${route})`, (t) => interrupt(t, { simulation, action, reset, getPoint, saveSession }))
  }
  await simulation.host.stop()
  await assertStored(saved)
}
