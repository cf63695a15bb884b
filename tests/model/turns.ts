// Runs a take's turns in the model, and then on the real host. Each request must equal the model's lines at that point.
import assert from 'node:assert/strict'
import * as harness from '../harness/index.ts'
import { parseLines } from './lines.ts'
import { INSTRUCTION, type Take } from './model.ts'
import type { Simulation } from './simulation.ts'
import type { Step, StepContext, StepGenerator } from './step-generators.ts'

function applyStep({ model, bundle, recordsFiles }: Simulation, take: Take, step: Step) {
  take.lines.push(...(step.lines ?? []))
  if (step.steered) take.question.push(step.steered)
  if (step.kept && bundle === 'on') take.lines.push(`assistant: ${step.kept}`)
  else if (step.kept && !step.exitsHost) take.lost = step.kept
  take.longer = step.longer
  take.isFailed = !step.isComplete
  if (step.todos) take.todos = step.todos
  if (step.approved) take.approved = model.planChoice.number
  for (const [name, content] of Object.entries(step.files ?? {})) model.changeFile(take, name, content, recordsFiles)
}

/** Applies each step to the model. Returns the steps, their expected requests, and the take of each triggered turn. */
function simulateSteps(simulation: Simulation, take: Take, generators: StepGenerator[]) {
  const { model, host, session, random, createText, nextId, waitUntilStored } = simulation
  const completedLines = model.listLines(model.getPathThrough(take).slice(0, take.turns.length === 0 ? -1 : undefined))
  if (take.lines.at(-1) === INSTRUCTION) completedLines.pop()
  const context: StepContext = {
    model,
    host,
    session,
    random,
    createText,
    nextId,
    waitUntilStored,
    take,
    completedLines,
  }
  const [steps, requests, triggeredTakes] = [[], [], []]
  for (const generateStep of generators) {
    // After 0.2.1 a fork also has the earlier steps of its turn, without the messages queued for the current step.
    if (steps.length > 0 && !harness.IS_HOST_0_2_1 && steps.at(-1).replies.length > 0) {
      const lines = model.listLines(model.getPathThrough(context.take))
      context.completedLines = lines.slice(0, lines.findLastIndex((line) => !/^user: (?!\[tool_result)/.test(line)) + 1)
    }
    for (const step of [generateStep(createText(), context)].flat()) {
      if (step.triggerTurn) {
        context.completedLines = model.listLines()
        const trigger = context.take
        const holder = step.startsQuestion ? trigger : model.addTriggeredTurn(trigger)
        holder.lines.push(...step.report)
        context.take = step.startsQuestion ? Object.assign(model.addQuestion(''), { question: [], lines: [] }) : holder
        triggeredTakes.push(context.take)
      }
      const path = model.getPathThrough(context.take)
      steps.push(step)
      requests.push(...step.replies.map(() => ({ lines: model.listLines(path), planning: model.isPlanning(path) })))
      applyStep(simulation, context.take, step)
    }
  }
  model.endTurn(take)
  return { steps, requests, triggeredTakes }
}

/** `startFirstTurn` starts the first turn. Returns false if the host exited during the turns. */
export async function runTurns(
  simulation: Simulation,
  take: Take,
  generators: StepGenerator[],
  startFirstTurn: () => Promise<unknown>,
): Promise<boolean> {
  const { host, session } = simulation
  const { provider } = host
  const operationCount = simulation.model.undoStack.length
  const { steps, requests, triggeredTakes } = simulateSteps(simulation, take, generators)
  const { exitsHost } = steps.at(-1)

  // The order of requests between a parent and its subagents is not deterministic, so each has a separate reply queue.
  const children = steps.flatMap(({ child }) => child ?? [])
  const findChild = (request) => children.find(({ task }) => parseLines(request).includes(`user: ${task}`))
  const replies = steps.flatMap((step) => step.replies)
  provider.setFallbackReply((request) => (findChild(request)?.replies ?? replies).shift() ?? { text: 'unscripted' })
  provider.requests.length = 0

  for (const step of steps) await step.before?.()
  await startFirstTurn()
  const triggeredTurns = []
  for (const { triggerTurn } of steps.filter((step) => step.triggerTurn)) {
    await harness.waitForIdle(host, session)
    triggeredTurns.push(host.getLastEndedTurn(session) + 1)
    await triggerTurn()
  }
  if (exitsHost) {
    await Promise.race([host.exited, harness.sleep(60_000, undefined, { ref: false })])
    await host.restart()
    await simulation.resumeSession()
  } else await harness.waitForIdle(host, session)

  const listRequests = (child) => provider.requests.filter((request) => findChild(request) === child)
  const describeRequest = (request) => ({ lines: parseLines(request), planning: harness.isPlanModeRequest(request) })
  assert.deepEqual(listRequests(undefined).map(describeRequest), requests)
  for (const child of children) assert.deepEqual(listRequests(child).map(parseLines), child.requests)
  take.turns.push(
    take.turns.length === 0 ? simulation.findLastQuestionTurn(triggeredTurns[0]) : simulation.listActionTurns().at(-1),
  )
  for (const [index, turn] of triggeredTurns.entries()) triggeredTakes[index].turns.push(turn)
  // A question in a triggered turn saved the takes before their turn numbers were known.
  for (const { takes, path } of simulation.model.undoStack.slice(operationCount)) {
    for (const index of path) takes[index].turns = [...simulation.model.takes[index].turns]
  }
  return !exitsHost
}
