// Applies each move to a session on the real host and to the model, and asserts that the two match.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import * as harness from '../harness/index.ts'
import { APPROVER } from '../host/state-support.ts'
import { areCommandsRecorded, isInJournal, readFiles } from './disk.ts'
import { parseDerivedLines, parseLines, summaries } from './lines.ts'
import { type Action, Conversation } from './model.ts'
import { OldConversation } from './old-release.ts'
import { MAX_RETRIES, type StepGenerator, SUCCESSES } from './step-generators.ts'
import { runTurns } from './turns.ts'

const TEXT_SUFFIXES = ['', ' 你好', ' 😀', ' "quoted" \\', '\nsecond line']

/** Starts a host. The returned simulation has no session yet. */
export async function startSimulation(scope: harness.Scope, route, seed: number, { underOldRelease = false } = {}) {
  const { host } = await harness.startHarness(scope, {
    route,
    release: underOldRelease ? harness.FIRST_RELEASE : undefined,
    maxRetries: MAX_RETRIES,
    plugins: [APPROVER, harness.FAULT_INJECTOR],
  })
  return new Simulation(host, harness.createRandom(seed))
}

export class Simulation {
  host: harness.Host
  random: harness.Random
  session: string
  /** The session's working directory, which its forks share. */
  workspace: string
  model: Conversation
  /** The other session of the latest fork. */
  sibling?: { session: string; model: Conversation }
  bundle: 'on' | 'disabled' | 'uninstalled' = 'on'
  #count = 0
  #requested = false

  constructor(host: harness.Host, random: harness.Random) {
    this.host = host
    this.random = random
  }

  get isUnderOldRelease() {
    return this.model instanceof OldConversation
  }

  get recordsFiles() {
    return this.bundle === 'on' && !this.isUnderOldRelease
  }

  nextId = () => ++this.#count
  createText = () => `text-${this.nextId()}${this.random.pickItem(TEXT_SUFFIXES)}`

  waitUntilStored = async (text: string) => {
    if (this.bundle !== 'on') return
    const { home } = this.host
    await harness.waitUntil(
      () => isInJournal(home, text) && areCommandsRecorded(home),
      'the journal and the file store',
    )
  }

  async startSession(model = new Conversation()) {
    this.workspace = harness.createTempDirectory()
    this.session = await this.host.createSession({ cwd: this.workspace })
    this.model = model
    this.sibling = undefined
  }

  /** The latest turn with a question, before `beforeTurn` if that is given. */
  findLastQuestionTurn(beforeTurn?: number): number {
    const all = this.host.readEvents(this.session)
    const end = all.findIndex(({ type, data }) => type === 'turn/start' && data.turn === beforeTurn)
    const events = end < 0 ? all : all.slice(0, end)
    const index = events.findLastIndex(
      ({ type, data }) => type === 'user/message' && data.source.kind === 'user' && !data.source.retakeCopy,
    )
    return events.slice(0, index + 1).findLast(({ type }) => type === 'turn/start')?.data.turn
  }

  /** The turns of the committed actions. */
  listActionTurns(): number[] {
    const events = this.host.readEvents(this.session)
    const isAction = ({ type, data }) => /^plugin:dsh-retake\/(path|done)$/.test(type) && data.role !== 'mend'
    const getTurn = ({ seq }) => events.slice(0, seq).findLast(({ type }) => type === 'turn/start').data.turn
    return events.filter(isAction).map(getTurn)
  }

  async resumeSession() {
    await this.host.resumeSession(this.session)
    await harness.waitForIdle(this.host, this.session)
  }

  async askQuestion(generators: StepGenerator[], image = false) {
    const text = this.createText()
    const sendPrompt = () => this.host.sendPrompt(this.session, image ? [harness.IMAGE, text] : text)
    this.#requested = await runTurns(this, this.model.addQuestion(text, image), generators, sendPrompt)
  }

  /** Calls the action's route. Like the page, it requests a file restore with every action except Branch. */
  callActionRoute({ route, take, browsing, ...fields }: Action) {
    const pickTurn = (index: number) => this.random.pickItem(this.model.takes[index].turns)
    return this.host.callRoute(route, {
      sessionId: this.session,
      turn: pickTurn(take),
      browsing: browsing?.map(pickTurn),
      files: route === 'branch' ? undefined : 'restore',
      ...fields,
    })
  }

  /** Call this after applying `action` to the model. The reply must list each file that is written or skipped. */
  #createCheckedCall(action: Action) {
    const { written, conflicts } = this.model
    const outcomes = [...written.map(({ name }) => `${name} restored`), ...conflicts.map((name) => `${name} conflict`)]
    return async () => {
      const reply = await this.callActionRoute(action)
      assert.ok(reply.ok, JSON.stringify(reply))
      if (this.isUnderOldRelease) return
      assert.deepEqual(reply.filesKept, [])
      assert.deepEqual(reply.files.map(({ path, outcome }) => `${path} ${outcome}`).sort(), outcomes.sort())
    }
  }

  async assertRejected(action: Action) {
    const countTurns = () => this.host.readEvents(this.session, 'turn/start').length
    const before = countTurns()
    const { code } = await this.callActionRoute(action)
    assert.equal(code, action.route === 'regenerate' ? 'no-question' : 'nothing-to-do')
    await harness.waitForIdle(this.host, this.session)
    assert.equal(countTurns(), before)
  }

  /** `generators` produce the steps of a Regenerate or a Continue. */
  async runAction(action: Action, generators: StepGenerator[]) {
    const take = this.model.applyAction(action)
    const sendAction = this.#createCheckedCall(action)
    if (action.route === 'regenerate' || action.route === 'continue') {
      this.#requested = await runTurns(this, take, generators, sendAction)
      return
    }
    const { provider } = this.host
    provider.requests.length = 0
    await sendAction()
    await harness.waitForIdle(this.host, this.session)
    assert.deepEqual(provider.requests, [])
    if (action.route === 'revise') take.turns.push(this.listActionTurns().at(-1))
  }

  async compactSession() {
    const { host, model, session } = this
    const name = `summary-${summaries.size}`
    let read: string[] = []
    host.provider.createSummary = (request) => {
      read = parseLines(request).slice(0, -1)
      return name
    }
    // After a mode change the request may end with a system message, and the provider treats it as an ordinary request.
    host.provider.setFallbackReply((request) => ({ text: host.provider.createSummary(request) }))
    await host.runCommand(session, '/compact') // it declines when there is too little
    await harness.waitForIdle(host, session)
    assert.deepEqual(read, model.listLines().slice(0, read.length), 'what the summary was made from')
    summaries.set(name, read)
    if (model instanceof OldConversation) model.compacted.push(...model.path)
  }

  async togglePlanMode() {
    const active = !this.model.isPlanning()
    await this.host.runCommand(this.session, active ? '/plan' : '/plan off')
    await harness.waitForIdle(this.host, this.session)
    this.model.choosePlanMode(active)
  }

  async forkSession() {
    const { session, model } = this
    this.session = await this.host.forkSession(session)
    if (this.isUnderOldRelease) return
    this.sibling = { session, model: model.clone(model.workspaceModel) }
    // The host ends a fork where the first notice after the last turn was queued, so the fork lacks any later `/plan`.
    await harness.waitForIdle(this.host, this.session)
    const [forkCount, parentCount] = [session, this.session].map(
      (each) => this.host.readEvents(each, 'plan/mode').length,
    )
    for (let missingCount = forkCount - parentCount; missingCount > 0; missingCount--) model.forgetPlanChoice()
  }

  /** Switches to the other session of the fork. The shared workspace keeps this session's changes. */
  async switchToSibling() {
    const { session, model, sibling } = this
    Object.assign(this, sibling, { sibling: { session, model } })
    const [actual, replayed] = [
      model.workspaceModel.files,
      model.workspaceModel.replayChanges(this.model.listChanges()),
    ]
    for (const name of Object.keys({ ...actual, ...replayed }))
      if (actual[name] !== replayed[name]) model.workspaceModel.divergedFiles.add(name)
  }

  async upgradeBundle() {
    await this.host.stop()
    harness.uninstallBundle(this.host.home)
    harness.installBundle(this.host.home)
    await this.host.restart()
    this.model = (this.model as OldConversation).toCurrentModel()
  }

  /** Runs Branch, and asserts the context of the fork. */
  async assertBranchContext(action: Action) {
    const { sessionId } = await this.callActionRoute(action)
    assert.deepEqual((await this.probeSession(sessionId)).lines, this.model.getBranchLines(action))
  }

  async setBundleState(bundle: Simulation['bundle']) {
    const { host } = this
    if ([this.bundle, bundle].includes('uninstalled')) {
      await host.stop()
      if (bundle === 'uninstalled') harness.uninstallBundle(host.home)
      else harness.installBundle(host.home)
      await host.restart()
    } else await host.setEnabled(bundle === 'on')
    this.bundle = bundle
  }

  /**
   * Asks a question in a session. Returns the lines that the provider got before it, and the path that the bundle
   * reports.
   */
  async probeSession(sessionId: string) {
    const { host } = this
    host.provider.requests.length = 0
    host.provider.queueReplies({ text: 'seen' })
    await host.sendPrompt(sessionId, 'probe')
    await harness.waitForIdle(host, sessionId)
    assert.deepEqual(host.provider.rejectionReasons, [])
    assert.equal(host.provider.requests.length, 1)
    const lines = parseLines(host.provider.requests[0])
    assert.equal(lines.pop(), 'user: probe')
    return { lines, path: (await this.#fetchPath(sessionId))?.slice(0, -1) }
  }

  async #fetchPath(sessionId: string): Promise<number[] | undefined> {
    if (this.bundle !== 'on') return
    return (await this.host.callRoute('context', { sessionId })).path
  }

  /**
   * Call this after each move. If the move's requests were already compared, only the host's derived messages are
   * checked. Otherwise a fork sends a request, which leaves the session unchanged.
   */
  async assertMatchesModel() {
    const { host, session } = this
    const seen = this.#requested
      ? {
          lines: parseDerivedLines(await harness.getDerivedMessages(host, session)),
          path: await this.#fetchPath(session),
        }
      : await this.probeSession(await host.forkSession(session))
    this.#requested = false
    this.assertContext(seen)
    this.assertFiles()
    await this.assertState()
  }

  assertFiles() {
    const { model } = this
    const files = readFiles(this.workspace)
    assert.deepEqual(files, model.workspaceModel.files)
    assert.deepEqual(files, model.workspaceModel.replayChanges(model.listChanges()))
  }

  async assertState() {
    const { todos, plan } = await this.host.getProjections(this.session)
    assert.deepEqual(
      { todos, planning: plan.active },
      { todos: this.model.getTodos(), planning: this.model.isPlanning() },
    )
  }

  assertContext({ lines, path }: { lines: string[]; path?: number[] }) {
    const { model } = this
    assert.deepEqual(lines, model.listLines())
    if (path)
      assert.deepEqual(
        path,
        model.path.map((index) => model.takes[index].turns[0]),
      )
  }

  /** Starts another session. Returns the finished one, for {@link assertStored}. */
  async startNextSession() {
    await this.askQuestion([SUCCESSES.answer])
    await this.assertMatchesModel()
    const ended = { ...this }
    if (this.isUnderOldRelease) await this.upgradeBundle()
    await this.startSession()
    return ended
  }
}

/** The stock host must load each log and derive the model's lines, and the CLI must print the same messages. */
export async function assertStored(simulations: Pick<Simulation, 'host' | 'session' | 'model'>[]) {
  const files = simulations.map(({ host, session }) => harness.findLogPath(host.home, session))
  for (const [index, { file, error, derived }] of (
    await harness.loadWithStockHost(files, { includeDerived: true })
  ).entries()) {
    assert.equal(error, null)
    assert.deepEqual(parseDerivedLines(derived), simulations[index].model.listLines())
    const printed = execFileSync(process.env.RETAKE_CLI ?? 'dsh-retake', ['context', '--json', file], {
      encoding: 'utf8',
    })
    const pickRoleAndContent = ({ role, content }) => ({ role, content })
    assert.deepEqual(
      printed
        .trim()
        .split('\n')
        .map((row) => pickRoleAndContent(JSON.parse(row))),
      derived.map(pickRoleAndContent),
    )
  }
}
