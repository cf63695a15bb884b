// Files on a host that deletes sessions, stores them in SQLite, has environments, or lacks a required API.
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { after, test } from 'node:test'
import {
  createTempDirectory,
  createWriteCall,
  FAULT_INJECTOR,
  getProjectDirectory,
  skipOnHost021,
  startHarness,
  waitForIdle,
  waitUntil,
} from '../harness/index.ts'
import { createBashCall, getEffects, getOutcomes, getStoreDirectory, Project, storeContains } from './files-support.ts'

/** Runs code inside the host, with `ctx` in scope. */
const EVALUATOR = `export const inject = ['connection']
  export function apply(ctx) {
    const fetch = async (request) => {
      await new Function('ctx', (await request.json()).code)(ctx)
      return Response.json({ ok: true })
    }
    ctx.effect(() => ctx.connection.fetch.register({ path: '/api/evaluate', methods: ['POST'], requestBody: 'buffered', fetch }))
  }`

const harness = await startHarness({ after }, { plugins: [EVALUATOR, FAULT_INJECTOR] })
const { host, home } = harness
const evaluateInHost = (code: string) => host.postJson('/api/evaluate', { code })
const getStatus = async () => (await host.callRoute('status', {})).features.find(({ id }) => id === 'files')

test('without a method or a hook that it needs, the feature is off, reports the missing one, and writes nothing', async () => {
  // Start with no store and no evidence of any hook.
  await host.setEnabled(false)
  fs.rmSync(getStoreDirectory(home), { recursive: true, force: true })
  await host.setEnabled(true)
  const project = await Project.create(harness)
  const muteHook = (hook: string) =>
    `const hooks = ctx.events._hooks, all = hooks['${hook}']
     hooks['${hook}'] = all.filter(({ ctx }) => ctx.fiber.name !== 'dsh-retake')
     globalThis.undo = () => (hooks['${hook}'] = all)`
  const removals = {
    'tools/execute': muteHook('tools/execute'),
    'fs/write-intent': muteHook('fs/write-intent'),
    'sessionPersistence.stat': `const service = ctx.get('sessionPersistence'), { stat } = Object.getPrototypeOf(service)
      service.stat = undefined
      globalThis.undo = () => void (service.stat = stat)`,
  }
  for (const [missing, code] of Object.entries(removals)) {
    await evaluateInHost(code)
    const writes = missing === 'tools/execute' ? [] : [createWriteCall(randomUUID())]
    const turn = await project.runTake(...writes, createBashCall('touch by-command'))
    assert.deepEqual(await getStatus(), { id: 'files', enabled: false, missing })
    const tree = project.readTree()
    const inspection = await host.callRoute('inspect', { sessionId: project.session, turn, action: 'discard' })
    assert.deepEqual(inspection.incomplete, ['files'])
    assert.deepEqual((await project.runAction('discard', { turn })).filesGaps, ['missing'])
    assert.deepEqual([project.readTree(), fs.existsSync(`${getStoreDirectory(home)}/conversations`)], [tree, false])
    await evaluateInHost('globalThis.undo()')
    // The feature is enabled again once the hook fires.
    await project.runTake({ name: 'glob', input: { pattern: '*' } })
  }
  await project.runTake(createWriteCall('a'))
  assert.deepEqual(await getStatus(), { id: 'files', enabled: true })
})

test('what a run_code program writes is recorded, by whichever tool', skipOnHost021('ptc preset'), async () => {
  const directory = createTempDirectory()
  const project = new Project(harness, directory, await host.createSession({ cwd: directory, agentPreset: 'ptc' }))
  const outside = path.join(createTempDirectory(), 'outside')
  const code = `await tools.write({ file_path: '${outside}', content: 'a' })
    await tools.write({ file_path: 'by-tool', content: 'a' })
    await tools.bash({ command: 'echo a > by-shell; echo b >> by-tool', description: 'Write' })`
  const turn = await project.runTake({ name: 'run_code', input: { code, description: 'Write files' } })
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), { [outside]: 'restored', 'by-shell': 'restored', 'by-tool': 'restored' })
  assert.deepEqual([project.readTree(), reply.filesGaps], [{}, []])
})

test("the other directories of a session's environment are recorded", skipOnHost021('environments'), async () => {
  const [main, other] = [getProjectDirectory(home), createTempDirectory()]
  const project = new Project(harness, main, await host.createSession())
  await evaluateInHost(`const registry = ctx.get('workspaceRegistry')
    const resources = ${JSON.stringify([main, other])}.map((path) => ({ kind: 'dir', path }))
    return registry.environments.setResources(registry.list()[0].defaultEnvironmentId, resources)`)
  const turn = await project.runTake(createBashCall(`touch here ${other}/there`))
  assert.deepEqual(getEffects(await project.inspectFiles(turn)), { here: 'delete', [`${other}/there`]: 'delete' })
})

test('deleting a session erases its copies, unless a fork still needs them', skipOnHost021('deletion'), async () => {
  const [secret, unsharedSecret] = [randomUUID(), randomUUID()]
  const [parent, single] = [
    await Project.create(harness, { [secret]: 'a' }),
    await Project.create(harness, { [unsharedSecret]: 'a' }),
  ]
  for (const project of [parent, single]) await project.runTake(createBashCall('rm *'))
  const fork = await parent.forkSession()
  await host.restart()
  const deleteSession = ({ session }) =>
    evaluateInHost(`return ctx.get('workspaceRegistry').deleteSession('${session}')`)
  await deleteSession(parent)
  await deleteSession(single)
  await waitUntil(() => !storeContains(home, unsharedSecret), 'the erasure')
  assert.ok(storeContains(home, secret))
  await deleteSession(fork)
  await waitUntil(() => !storeContains(home, secret), 'the erasure')
})

test('on the SQLite store, only a session that was deleted is erased', skipOnHost021('SQLite store'), async (t) => {
  t.after(() => host.restart({ patch: [] }))
  const [secret, inJsonl] = [randomUUID(), randomUUID()]
  await (await Project.create(harness, { [inJsonl]: 'a' })).runTake(createBashCall('rm *'))
  const root = createTempDirectory()
  const sqlite = { id: 'sqlite', name: '@deepseek-ai/dsh-session-persistence-sqlite', config: { root } }
  await host.restart({ patch: [{ id: 'session-persistence-jsonl', disabled: true }, { insert: [sqlite] }] })
  // There is no log file to watch.
  t.mock.method(host, 'runTurn', async (session, startTurn) => {
    const result = await startTurn()
    await waitForIdle(host, session)
    return result
  })
  const project = await Project.create(harness, { [secret]: 'a' })
  project.queueSteps(createBashCall('rm *'))
  await host.runPrompt(project.session, 'Work')
  await host.restart()
  const reply = await host.callRoute('discard', { sessionId: project.session, turn: 1, files: 'restore' })
  assert.deepEqual(getOutcomes(reply), { [secret]: 'restored' })

  await host.stop()
  fs.rmSync(root, { recursive: true })
  await host.restart()
  await waitUntil(() => !storeContains(home, secret), 'the erasure')
  assert.ok(storeContains(home, inJsonl), "another store's session is kept")
})
