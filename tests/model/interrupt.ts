// Interrupts actions, and asserts that each is atomic.
import fs from 'node:fs'
import { armFault, disarmFault, rewriteLog, sleep, waitForIdle } from '../harness/index.ts'
import type { Action } from './model.ts'
import type { Simulation } from './simulation.ts'

/** Starts an action whose request, if it makes one, gets HTTP 401. Returns when the host is idle or has exited. */
export async function attemptAction(simulation: Simulation, action: Action) {
  const { host, session } = simulation
  host.provider.queueReplies({ status: 401 })
  try {
    await simulation.callActionRoute(action)
    await waitForIdle(host, session)
  } catch (error) {
    if (error.message !== 'fetch failed') throw error
  }
  host.provider.clearReplies()
}

/** The number of turns that failed with no plan and no message, between the latest question and the one before it. */
function countEmptyTurns({ host, session }: Simulation): number {
  const turns = []
  for (const event of host.readEvents(session)) {
    if (event.type === 'turn/start') turns.push([])
    turns.at(-1)?.push(event)
  }
  const isQuestion = ({ type, data }) => type === 'user/message' && data.source.kind === 'user'
  const hasPlan = (events) => events.some(({ type }) => type === 'plugin:dsh-retake/begin')
  const isEmpty = (events) =>
    !events.some(({ type }) => type.startsWith('assistant/')) &&
    !events.some(({ type, data }) => type === 'turn/end' && data.reason.kind === 'completed')
  turns.pop()
  const previousIndex = turns.findLastIndex((events) => !hasPlan(events) && events.some(isQuestion))
  return turns.slice(previousIndex + 1).filter((events) => !hasPlan(events) && isEmpty(events)).length
}

/**
 * Asks the next question, after checking the host's state if `checksStateFirst`. The provider must get the new path if
 * the log has more than `actionCount` actions, and otherwise the old one. The files must match that path, unless they
 * were written before the log was truncated.
 */
export async function assertAtomicOutcome(
  simulation: Simulation,
  action: Action,
  actionCount: number,
  { filesAreWritten = false, checksStateFirst = false } = {},
) {
  const { model } = simulation
  const turn = simulation.listActionTurns()[actionCount]
  if (turn !== undefined) {
    const take = model.applyAction(action)
    model.endTurn(take)
    if (['regenerate', 'continue', 'revise'].includes(action.route)) take.turns.push(turn)
  } else if (filesAreWritten) {
    const lost = model.clone(model.workspaceModel)
    lost.applyAction(action)
    for (const { name } of lost.written) model.workspaceModel.divergedFiles.add(name)
  }
  if (checksStateFirst) {
    // This makes the host resume the session, as opening it in a page does.
    if (simulation.bundle === 'on') await simulation.host.callRoute('context', { sessionId: simulation.session })
    await simulation.resumeSession()
    await simulation.assertState()
  }
  simulation.assertContext(await simulation.probeSession(simulation.session))
  for (let count = countEmptyTurns(simulation); count > 0; count--) model.addEmptyTurn()
  Object.assign(model.addQuestion('probe'), { isFailed: false, turns: [simulation.findLastQuestionTurn()] }).lines.push(
    'assistant: seen',
  )
}

/** If the fault injector pauses the action, disables the bundle and then resumes the action. */
async function disableWhilePaused(simulation: Simulation, attempted: Promise<void>) {
  const { host } = simulation
  const isPaused = async () => /^(before|after) /.test((await host.postJson('/api/fault-injector/state', {})).firedAt)
  while (!(await isPaused())) if (await Promise.race([attempted.then(() => true), sleep(10)])) return disarmFault(host)
  const disabled = host.setEnabled(false)
  await Promise.race([disabled, sleep(500)])
  const firedAt = await disarmFault(host)
  await disabled
  simulation.bundle = 'disabled'
  return firedAt
}

/** Stops the turn, kills the host or disables the bundle at `point`. Returns whether the action reached that point. */
export async function interruptAction(
  simulation: Simulation,
  action: Action,
  interruption: 'stop' | 'kill' | 'disable',
  point,
  checksStateFirst = false,
): Promise<boolean> {
  const { host, session } = simulation
  await simulation.resumeSession()
  const actionCount = simulation.listActionTurns().length
  await armFault(host, session, interruption === 'disable' ? 'pause' : interruption, point)
  const attempted = attemptAction(simulation, action)
  const pausedAt = interruption === 'disable' ? await disableWhilePaused(simulation, attempted) : undefined
  await attempted
  const firedAt = await disarmFault(host).catch(async (error) => {
    if (interruption !== 'kill') throw error
    await host.restart()
    return 'killed'
  })
  await assertAtomicOutcome(simulation, action, actionCount, { checksStateFirst })
  if (simulation.bundle === 'disabled') await simulation.setBundleState('on')
  return (pausedAt ?? firedAt) !== undefined
}

/** Kills the host at the first write to the workspace. `action` must have files to restore. */
export async function killAtWrite(simulation: Simulation, action: Action) {
  const { host } = simulation
  await simulation.resumeSession()
  const actionCount = simulation.listActionTurns().length
  const watcher = fs.watch(simulation.workspace, () => host.kill())
  await attemptAction(simulation, action).finally(() => watcher.close())
  await host.kill()
  await host.restart()
  await assertAtomicOutcome(simulation, action, actionCount)
}

/** Runs `action`, then truncates the events that it appended, as a power failure may. */
export async function truncateAction(simulation: Simulation, action: Action) {
  const { host, session, random } = simulation
  await simulation.resumeSession()
  const [before, actionCount] = [host.readEvents(session).length, simulation.listActionTurns().length]
  await attemptAction(simulation, action)
  await host.kill()
  rewriteLog(host.home, session, (events) => events.slice(0, before + random.nextInt(events.length - before)))
  await host.restart()
  await assertAtomicOutcome(simulation, action, actionCount, { filesAreWritten: true })
}
