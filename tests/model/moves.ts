// Chooses the next move of a random simulation.

import { interruptAction, killAtWrite, truncateAction } from './interrupt.ts'
import type { Action } from './model.ts'
import type { Simulation } from './simulation.ts'
import { FAILURES, HOST_EXITS, KILLS, type StepGenerator, SUCCESSES, steerTurn } from './step-generators.ts'
import { reportAfterTurn, reportAndSteer, reportInTurn } from './subagents.ts'
import { FILE_STEPS, presentPlan, writeTodos } from './tools.ts'

export interface Move {
  /** The features that it exercises, starting with the operation. */
  names: string[]
  detail?: object
  performMove(): Promise<unknown>
}

/** Picks one of the values, with a probability proportional to its weight. */
function pickWeighted<Value>({ random }: Simulation, weighted: [number, Value][]): Value {
  let point = random.nextFloat() * weighted.reduce((sum, [weight]) => sum + weight, 0)
  for (const [weight, value] of weighted) {
    point -= weight
    if (point < 0) return value
  }
}

/** Weighted steps that do not end a take. The first release did not assign a subagent's report to its take. */
function listIntermediateSteps(
  { model, isUnderOldRelease }: Simulation,
  isTriggered: boolean,
): [number, [string, StepGenerator]][] {
  const always = [
    ...Object.entries(FILE_STEPS).map((work) => [3, work]),
    [isTriggered ? 0 : 3, ['steer', steerTurn]], // a triggered turn has a steer of its own, below
    [3, ['to-dos', writeTodos]],
    [model.planChoice.active ? 6 : 0, ['plan', presentPlan]],
  ]
  if (isUnderOldRelease) return always
  return [
    ...always,
    [0.5, ['subagent', reportInTurn('subagent')]],
    [0.7, ['subagent_fork', reportInTurn('subagent_fork')]],
    [0.7, ['subagent that triggers a turn', reportAfterTurn('subagent')]],
    [0.3, ['subagent that triggers a turn with a steer', reportAndSteer]],
    [0.5, ['subagent_fork that triggers a turn', reportAfterTurn('subagent_fork')]],
  ]
}

function generateTurn(simulation: Simulation, endings): { names: string[]; generators: StepGenerator[] } {
  const { random } = simulation
  const selectedSteps = []
  const isTriggered = () => selectedSteps.some(([name]) => name.includes('triggers a turn'))
  while (random.nextBoolean(0.5))
    selectedSteps.push(pickWeighted(simulation, listIntermediateSteps(simulation, isTriggered())))
  selectedSteps.push(random.pickItem(Object.entries(endings ?? (random.nextBoolean(0.45) ? SUCCESSES : FAILURES))))
  return {
    names: selectedSteps.map(([name]) => name),
    generators: selectedSteps.map(([, generateStep]) => generateStep),
  }
}

function createQuestionMove(simulation: Simulation, endings?): Move {
  const { names, generators } = generateTurn(simulation, endings)
  const image = simulation.random.nextBoolean(0.1)
  return {
    names: [image ? 'ask with an image' : 'ask', ...names],
    performMove: () => simulation.askQuestion(generators, image),
  }
}

const KINDS = ['regenerate', 'edit', 'continue', 'discard', 'restore', 'restore', 'revise', 'undo', 'redo']

/** Prefers a recent take. Unless `mayBeRejected`, picks only a take for which the action is valid. */
function generateAction(simulation: Simulation, mayBeRejected: boolean, kinds = KINDS): [string, Action] | undefined {
  const { model, random } = simulation
  const kind = random.pickItem(kinds)
  const takes = [...model.takes.keys()]
  const fields = {
    route: kind === 'edit' ? 'regenerate' : kind,
    later: random.pickItem(['keep', 'drop']),
    text: kind === 'edit' || kind === 'revise' ? simulation.createText() : undefined,
    hint: kind === 'regenerate' && random.nextBoolean(0.2) ? simulation.createText() : undefined,
    attachments: kind === 'edit' && random.nextBoolean(0.3) ? [] : undefined,
    browsing: random.nextBoolean(0.1) ? [random.pickItem(takes)] : undefined,
  }
  if (simulation.isUnderOldRelease)
    Object.assign(fields, { hint: undefined, attachments: undefined, browsing: undefined })
  const candidates = takes.filter((take) => mayBeRejected || model.isAllowed({ ...fields, take }))
  if (candidates.length > 0)
    return [kind, { ...fields, take: random.pickItem(random.nextBoolean(0.6) ? candidates.slice(-3) : candidates) }]
}

function createActionMove(simulation: Simulation, endings?, kinds = KINDS): Move | undefined {
  const [kind, action] =
    generateAction(simulation, !simulation.isUnderOldRelease && simulation.random.nextBoolean(0.1), kinds) ?? []
  if (!action) return
  if (!simulation.model.isAllowed(action))
    return { names: ['rejected action'], detail: action, performMove: () => simulation.assertRejected(action) }
  const makesRequest = action.route === 'regenerate' || action.route === 'continue'
  const { names, generators } = makesRequest ? generateTurn(simulation, endings) : { names: [], generators: [] }
  return { names: [kind, ...names], detail: action, performMove: () => simulation.runAction(action, generators) }
}

function createBranchMove(simulation: Simulation): Move {
  const action = { route: 'branch', take: simulation.random.nextInt(simulation.model.takes.length) } as const
  return { names: ['branch'], detail: action, performMove: () => simulation.assertBranchContext(action) }
}

function createInterruptionMove(
  simulation: Simulation,
  interruption: 'stop' | 'kill' | 'disable' | 'tear',
): Move | undefined {
  const [, action] = generateAction(simulation, false) ?? []
  if (!action) return
  const skip = simulation.random.nextInt(interruption === 'disable' ? 8 : 40)
  if (interruption === 'tear')
    return { names: ['log torn in an action'], detail: action, performMove: () => truncateAction(simulation, action) }
  const checksStateFirst = simulation.random.nextBoolean(0.5)
  return {
    names: [`${interruption} in an action`],
    detail: { ...action, skip, checksStateFirst },
    performMove: () => interruptAction(simulation, action, interruption, { skip }, checksStateFirst),
  }
}

function createKillDuringRestoreMove(simulation: Simulation): Move | undefined {
  for (let attempt = 0; attempt < 20; attempt++) {
    const [, action] = generateAction(simulation, false) ?? []
    const model = simulation.model.clone()
    if (action) model.applyAction(action)
    if (action && model.written.length > 0)
      return {
        names: ['kill while files are restored'],
        detail: action,
        performMove: () => killAtWrite(simulation, action),
      }
  }
}

const createSimpleMove = (name: string, performMove: () => Promise<unknown>) => () => ({ names: [name], performMove })

/** The weighted moves. Those that restart the host have low weights, since a restart takes seconds. */
function listMoveChoices(simulation: Simulation): [number, () => Move | undefined][] {
  const { host } = simulation
  const always = [
    [25, () => createQuestionMove(simulation)],
    [0.4, () => createQuestionMove(simulation, simulation.bundle === 'on' ? HOST_EXITS : KILLS)],
    [simulation.isUnderOldRelease ? 0 : 3, createSimpleMove('/plan', () => simulation.togglePlanMode())],
    [simulation.sibling ? 3 : 0, createSimpleMove('go to the other fork', () => simulation.switchToSibling())],
    [2.5, createSimpleMove('/compact', () => simulation.compactSession())],
    [2, createSimpleMove('fork', () => simulation.forkSession())],
    [0.2, createSimpleMove('restart', () => host.restart())],
    [0.2, createSimpleMove('kill -9', () => host.kill().then(() => host.restart()))],
  ]
  if (simulation.bundle !== 'on') {
    return [
      ...always,
      [
        12,
        createSimpleMove(simulation.bundle === 'disabled' ? 'enable' : 'install', () =>
          simulation.setBundleState('on'),
        ),
      ],
    ]
  }
  const withAnyRelease = [
    ...always,
    [60, () => createActionMove(simulation)],
    [0.5, () => createActionMove(simulation, HOST_EXITS)],
    [1.5, createSimpleMove('disable', () => simulation.setBundleState('disabled'))],
  ]
  if (simulation.isUnderOldRelease) {
    const hasHistory = simulation.model.actions >= 4
    return [...withAnyRelease, [hasHistory ? 15 : 0, createSimpleMove('upgrade', () => simulation.upgradeBundle())]]
  }
  return [
    ...withAnyRelease,
    // Without this weight, an Undo would seldom be followed by a second one or by a Redo.
    [simulation.model.redoStack.length > 0 ? 150 : 5, () => createActionMove(simulation, undefined, ['undo', 'redo'])],
    [2, () => createBranchMove(simulation)],
    [6, () => createInterruptionMove(simulation, 'stop')],
    [1, () => createInterruptionMove(simulation, 'disable')],
    [0.4, () => createInterruptionMove(simulation, 'kill')],
    [0.4, () => createInterruptionMove(simulation, 'tear')],
    [0.4, () => createKillDuringRestoreMove(simulation)],
    [0.2, createSimpleMove('uninstall', () => simulation.setBundleState('uninstalled'))],
  ]
}

export function generateMove(simulation: Simulation): Move {
  if (simulation.model.takes.length === 0) return createQuestionMove(simulation)
  return pickWeighted(simulation, listMoveChoices(simulation))() ?? generateMove(simulation)
}
