// Seeded simulations over a real directory: two sessions, every action, the user's edits, kills during a restore, and random scripts.
//
//   FILES_SEED=100 FILES_STEPS=400 ./x test tests/host/files-model.test.ts
import assert from 'node:assert/strict'
import fs from 'node:fs'
import { after, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import {
  DEFAULT_SELECTION,
  isSelected,
  selectFiles,
  toRequestFields,
} from '../../plugin/client/features/files/selection.ts'
import { createRandom, FAULT_INJECTOR, startHarness, waitForIdle } from '../harness/index.ts'
import {
  type Change,
  diffTrees,
  EditGenerator,
  findUserLines,
  killAtWrite,
  readFiles,
  replayChanges,
  type Tree,
} from './files-edit-generator.ts'
import { INITIAL_FILES, ScriptGenerator } from './files-script-generator.ts'
import { addGitIdentity, createBashCall, hasGit, Project } from './files-support.ts'

const SEED = Number(process.env.FILES_SEED ?? 1)
const STEPS = Number(process.env.FILES_STEPS ?? 30)
const STEPS_BETWEEN_KILLS = 18
const ROUTES = ['regenerate', 'regenerate', 'discard', 'discard', 'restore', 'restore', 'revise']

const harness = await startHarness({ after }, { plugins: [FAULT_INJECTOR] })
const { host } = harness

interface SessionModel {
  project: Project
  /** The path prefix of the files that its takes change. */
  prefix: string
  start: Tree
  /** The changes of each turn, in turn order. */
  changesByTurn: Map<number, Change[]>
}

const getLatestTurn = ({ session }: Project): number => host.readEvents(session, 'turn/start').at(-1)?.data.turn ?? 0

/** The keys of `changesByTurn` that are on the session's path, oldest first. */
async function getPathTurns({
  project,
  changesByTurn,
}: Pick<SessionModel, 'project' | 'changesByTurn'>): Promise<number[]> {
  const { screen } = (await host.getProjections(project.session)).retake
  const showsTurn = (row, turn: number) =>
    row.kind === 'turns'
      ? row.from <= turn && turn <= (row.to ?? turn)
      : row.kind === 'take' && row.turns.includes(turn)
  return [...changesByTurn.keys()].filter((turn) => screen.some((row) => showsTurn(row, turn)))
}

async function runSimulation(seed: number, userEdits: boolean) {
  const random = createRandom(seed)
  const generator = new EditGenerator(random)
  const first = await Project.create(harness)
  const projects = [first, await Project.create(harness, {}, first.directory)]
  // Without user edits, each session writes only its own subdirectory, which must then equal the replay of its path.
  const models = projects.map((project, index): SessionModel => {
    const prefix = userEdits ? '' : `side-${index}/`
    for (const name of ['a', 'b', 'src/c']) project.writeFile(prefix + name, generator.createText())
    return { project, prefix, start: readFiles(project, prefix), changesByTurn: new Map() }
  })
  const eventCounts = new Map<string, number>()
  const countEvent = (eventName: string) => eventCounts.set(eventName, (eventCounts.get(eventName) ?? 0) + 1)
  let nextKillStep = 8

  /** Returns whether the action was committed. */
  async function sendAction({ project }: SessionModel, route: string, fields: object, kill: boolean): Promise<boolean> {
    const countPathRecords = () => host.readEvents(project.session, 'plugin:dsh-retake/path').length
    const before = countPathRecords()
    const cancelKill = kill ? killAtWrite(project, random.pickItem([5, 15, 500, 500])) : undefined
    const body = { sessionId: project.session, files: 'restore', ...fields }
    const reply = await host.callRoute(route, body).catch((error) => assert.ok(kill, error))
    if (reply && !reply.ok) assert.match(reply.code, /nothing-to-do|no-question|not-found/, reply.message)
    if (!cancelKill) return waitForIdle(host, project.session).then(() => reply.ok)
    await host.kill()
    cancelKill()
    await host.restart()
    await host.callRoute('context', { sessionId: project.session })
    await waitForIdle(host, project.session)
    countEvent(reply ? 'kill after the reply' : 'kill')
    return countPathRecords() > before || reply?.ok === true
  }

  async function checkAction(model: SessionModel, step: number, route: string) {
    const { project, prefix, changesByTurn } = model
    const [path, before] = [await getPathTurns(model), readFiles(project)]
    const inactiveTurns = [...changesByTurn.keys()].filter((turn) => !path.includes(turn))
    const turn =
      route === 'continue' ? path.at(-1) : random.pickItem((route === 'restore' ? inactiveTurns : path).slice(-4))
    if (turn === undefined) return
    const sendsRequest = route === 'regenerate' || route === 'continue'
    const kill = step >= nextKillStep && (route === 'discard' || route === 'restore')
    if (kill) nextKillStep = step + STEPS_BETWEEN_KILLS
    const fields = {
      turn,
      later: random.pickItem(['keep', 'drop']),
      text: route === 'revise' ? `Edited ${step}` : undefined,
    }
    const [ownTurn, changes] = [getLatestTurn(project) + 1, generator.scriptTurn(project, prefix, {})]
    if (!(await sendAction(model, route, fields, kill))) {
      return assert.deepEqual(readFiles(project), before, `${route} did not happen, yet changed files`)
    }
    countEvent(route)
    if (sendsRequest) changesByTurn.set(ownTurn, changes)

    const now = readFiles(project)
    const remaining = findUserLines(Object.values(now))
    const lost = [...findUserLines(Object.values(before))].filter((line) => !remaining.has(line))
    const takeChanges = models.flatMap(({ changesByTurn }) => [...changesByTurn.values()].flat())
    const touchedLines = findUserLines(takeChanges.flatMap(({ before, after }) => [before, after]))
    assert.ok(
      lost.every((line) => touchedLines.has(line)),
      `${route} dropped ${lost}, which no take had touched`,
    )

    const pathChanges = (await getPathTurns(model)).flatMap((turn) => changesByTurn.get(turn) ?? [])
    const expected = userEdits ? undefined : replayChanges(model.start, pathChanges)
    if (expected) {
      const others = Object.entries(before).filter(([name]) => !name.startsWith(prefix))
      assert.deepEqual(
        now,
        { ...Object.fromEntries(others), ...expected },
        `the directory is not the path's after ${route}`,
      )
      countEvent('exact')
    }
    // `expected` is undefined if a take on the path depends on a removed one. Undo then restores a replayable state.
    if (lost.length > 0 || (!userEdits && !expected) || random.nextBoolean(0.25)) {
      assert.ok(await sendAction(model, 'undo', {}, false))
      assert.deepEqual(readFiles(project), before, `Undo of ${route} is not exact`)
      countEvent(isDeepStrictEqual(now, before) ? 'idle undo' : 'undo')
    }
  }

  for (let step = 0; step < STEPS; step++) {
    const model = random.pickItem(models)
    try {
      if (userEdits && random.nextBoolean(0.6)) generator.editAsUser(model.project)
      if (model.changesByTurn.size > 1 && random.nextBoolean(0.65)) {
        await checkAction(model, step, random.pickItem(ROUTES))
        continue
      }
      const fails = random.nextBoolean(0.3)
      const changes = generator.scriptTurn(model.project, model.prefix, { userMayEdit: userEdits, fails })
      await host.runPrompt(model.project.session, `Step ${step}`)
      model.changesByTurn.set(getLatestTurn(model.project), changes)
      if (fails && random.nextBoolean(0.7)) await checkAction(model, step, 'continue')
    } catch (cause) {
      throw new Error(`Step ${step} of FILES_SEED=${SEED} failed`, { cause })
    }
  }
  return eventCounts
}

for (const userEdits of [false, true]) {
  const name = userEdits
    ? 'no byte that the user wrote is unrecoverable'
    : "with no edits by the user, the directory is the path's"
  test(name, async (t) => {
    const eventCounts = await runSimulation(SEED * 2 + Number(userEdits), userEdits)
    t.diagnostic([...eventCounts].map(([eventName, times]) => `${eventName}: ${times}`).join(', '))
    assert.ok(eventCounts.has('undo') && eventCounts.has('regenerate') && (userEdits || eventCounts.has('exact')))
  })
}

/** What a restore may change: the files, each path's entries in git's index, and the commit. */
function readWorkspace(project: Project) {
  const [head = '', ...lines] = hasGit
    ? project.runScript('git rev-parse HEAD; git ls-files -s').trim().split('\n')
    : []
  const index: Tree = {}
  for (const [entry, name] of lines.map((line) => line.split('\t'))) index[name] = `${index[name] ?? ''}${entry};`
  return { files: readFiles(project), index, head }
}

type Workspace = ReturnType<typeof readWorkspace>

/** Whether a row of a dialog or a reply is the file `name` or one of its ancestors. */
const isCoveredByRow = ({ path, from }, name: string) =>
  [path, from].some((row) => name === row || name.startsWith(`${row}/`))

async function assertNoByteIsLost(project: Project, before: Workspace, after: Workspace) {
  const getBytes = (file = '') => file.slice(file.indexOf(' ') + 1)
  const remaining = Object.values(after.files).map(getBytes)
  for (const { path, before: file } of diffTrees(before.files, after.files)) {
    if (file === undefined || remaining.includes(getBytes(file))) continue
    assert.ok((await project.readVersions(path, 'latin1')).includes(getBytes(file)), `the bytes of ${path} are lost`)
  }
  if (before.head !== after.head) assert.ok(project.runScript('git reflog --format=%H').includes(before.head))
}

function assertOnlyListedIsWritten(listed, movesHead: boolean, before: Workspace, after: Workspace) {
  const written = [...diffTrees(before.files, after.files), ...diffTrees(before.index, after.index)].map(
    ({ path }) => path,
  )
  assert.deepEqual(
    written.filter((name) => !listed.some((row) => isCoveredByRow(row, name))),
    [],
    'written but not listed',
  )
  assert.deepEqual(
    listed.filter((row) => row.effect !== 'move' && !written.includes(row.path)),
    [],
    'listed but not written',
  )
  assert.equal(before.head !== after.head, movesHead)
}

/** `transitions` lead from the old path's files to the new path's. */
function assertDifferencesAreNamed(reply, transitions: Change[], before: Tree, after: Tree) {
  const reportedFiles = [...reply.files.filter(({ outcome }) => outcome !== 'restored'), ...reply.filesKept]
  for (const [name, fileTransitions] of Map.groupBy(transitions, ({ path }) => path)) {
    const expected = replayChanges({ [name]: before[name] }, fileTransitions)
    const isAsExpected = expected
      ? after[name] === expected[name]
      : [
          fileTransitions.at(-1)?.after,
          ...(fileTransitions[0].before === fileTransitions.at(-1)?.after ? [before[name]] : []),
        ].includes(after[name]) || reply.files.some((row) => isCoveredByRow(row, name))
    assert.ok(
      isAsExpected || reportedFiles.some((row) => isCoveredByRow(row, name)),
      `${name} differs, and ${JSON.stringify(reply)} does not say so`,
    )
  }
}

test('with random scripts, no byte is lost, what is listed is what is written, and every difference is named', async (t) => {
  const random = createRandom(SEED)
  const project = await Project.create(harness, INITIAL_FILES)
  const sideBranch = 'git switch -qc side && echo side >> notes.txt && git commit -qam side && git switch -q main'
  if (hasGit) project.runScript(`git init -q -b main && git add -A && git commit -qm first && ${sideBranch}`)
  harness.provider.setFallbackReply(() => ({ text: 'Done' }))
  const scriptGenerator = new ScriptGenerator(random, project)
  t.after(() => scriptGenerator.stopServer())
  const changesByTurn = new Map<number, Change[]>()
  const seen = new Set<string>()

  async function runTake() {
    const scripts = Array.from({ length: 1 + random.nextInt(2) }, () => scriptGenerator.pickScript())
    const before = readFiles(project)
    const turn = await project.runTake(...scripts.map(([, script]) => createBashCall(addGitIdentity(script))))
    changesByTurn.set(turn, diffTrees(before, readFiles(project)))
    for (const [kind] of scripts) seen.add(kind)
    return scripts
  }

  async function runAction() {
    const oldPath = await getPathTurns({ project, changesByTurn })
    const inactive = [...changesByTurn.keys()].filter((turn) => !oldPath.includes(turn))
    const route = random.pickItem(['discard', 'discard', 'regenerate', 'restore'])
    const turn = random.pickItem((route === 'restore' ? inactive : oldPath).slice(random.nextBoolean(0.7) ? -1 : -3))
    const fields = { turn, later: random.pickItem(['keep', 'drop']) }
    const { ok, files: inspected } = await host.callRoute('inspect', {
      sessionId: project.session,
      action: route,
      ...fields,
    })
    if (!ok) return undefined
    const toggled = inspected.files.filter((file) => !file.database && random.nextBoolean(0.1))
    const selection = selectFiles(
      { ...DEFAULT_SELECTION, restoresCommits: random.nextBoolean(0.8) },
      toggled,
      random.nextBoolean(0.5),
    )
    const request = toRequestFields(inspected, selection)
    const openFiles = [...scriptGenerator.openInodes].filter(
      ([name, inode]) => fs.statSync(project.resolvePath(name), { throwIfNoEntry: false })?.ino === inode,
    )

    const before = readWorkspace(project)
    const reply = await project.runAction(route, { ...fields, ...request })
    const [after, newPath] = [readWorkspace(project), await getPathTurns({ project, changesByTurn })]
    await assertNoByteIsLost(project, before, after)
    for (const [name, inode] of openFiles)
      assert.equal(fs.statSync(project.resolvePath(name)).ino, inode, `${name} was open`)
    const listed = inspected.files.filter((file) => isSelected(inspected, selection, file))
    assertOnlyListedIsWritten(listed, request.commits === 'restore', before, after)
    const getChanges = (turns: number[], others: number[]) =>
      turns.filter((turn) => !others.includes(turn)).flatMap((turn) => changesByTurn.get(turn) ?? [])
    const undone = getChanges(oldPath, newPath).map(({ path, before, after }) => ({
      path,
      before: after,
      after: before,
    }))
    assertDifferencesAreNamed(reply, [...undone.reverse(), ...getChanges(newPath, oldPath)], before.files, after.files)
    for (const { effect, hold } of inspected.files) seen.add(hold ?? effect)
    if (before.head !== after.head) seen.add('commits')

    if (random.nextBoolean(0.3)) {
      const undoReply = await project.runAction('undo')
      assert.ok(
        isDeepStrictEqual(readWorkspace(project), before),
        `Undo is not exact: ${JSON.stringify([reply, undoReply])}`,
      )
    }
    return [route, fields]
  }

  const log: unknown[] = []
  for (let step = 0; step < STEPS; step++) {
    try {
      if (random.nextBoolean(0.15)) await scriptGenerator.toggleServer()
      log.push(await runTake())
      if (random.nextBoolean(0.25)) {
        const [, script] = scriptGenerator.pickScript()
        log.push(['user', script])
        project.runScript(script)
      }
      if (random.nextBoolean(0.75)) log.push(await runAction())
    } catch (cause) {
      throw new Error(`Step ${step} of FILES_SEED=${SEED} failed, after ${JSON.stringify(log.slice(-6))}`, { cause })
    }
  }
  t.diagnostic([...seen].sort().join(', '))
  assert.ok(seen.has('restore') && seen.has('delete'))
})
