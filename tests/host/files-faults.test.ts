// Files with approvals, kills, a broken store, and hosts on which recording is off.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { after, beforeEach, test } from 'node:test'
import {
  createReadCall,
  createTempDirectory,
  createWriteCall,
  sleep,
  startHarness,
  startHost,
  waitUntil,
} from '../harness/index.ts'
import { createBashCall, getEffects, getOutcomes, getStoreDirectory, Project, storeContains } from './files-support.ts'

/**
 * Counts worker threads, answers approval requests in place of the user, and can make the file system appear remote.
 */
const PROBE = `
  import { writeFileSync } from 'node:fs'
  export const inject = ['connection', 'fs']
  export function apply(ctx) {
    let workers = 0
    let options = {}
    process.on('worker', () => workers++)
    ctx.on('approval/request', async () => {
      await new Promise((resolve) => setTimeout(resolve, 200))
      writeFileSync(options.editWhenAsked, 'mine')
      while (options.outcome === 'pending') await new Promise((resolve) => setTimeout(resolve, 20))
      return options.outcome ?? 'allowed-once'
    }, { prepend: true })
    const local = ctx.fs.processPathFromHostPath
    ctx.fs.processPathFromHostPath = (path) => (options.remote ? undefined : local(path))
    const fetch = async (request) => ((options = await request.json()), Response.json({ workers }))
    ctx.effect(() => ctx.connection.fetch.register({ path: '/api/probe', methods: ['POST'], requestBody: 'buffered', fetch }))
  }`

const harness = await startHarness({ after }, { plugins: [PROBE] })
const { host, provider, home } = harness
const callProbe = (options = {}) => host.postJson('/api/probe', options)
const store = getStoreDirectory(home)
const ESCALATION = { sandbox_permissions: 'danger-full-access', justification: 'Test' }

// Reloading the bundle stops its worker. It also registers our approval hook outside the probe's, as it is outside the page's.
beforeEach(async () => {
  await host.ensureReady()
  await host.setEnabled(false)
  fs.rmSync(store, { recursive: true, force: true })
  await host.setEnabled(true)
  await callProbe()
})

test('until a tool may write, no worker starts and there is no store', async () => {
  const project = await Project.create(harness, { a: 'old' })
  const { workers } = await callProbe()
  const turn = await project.runTake(createReadCall('a'))
  await project.inspectFiles(turn)
  assert.deepEqual((await project.runAction('discard', { turn })).files, [])
  assert.deepEqual([await callProbe(), fs.existsSync(store)], [{ workers }, false])
})

test("on another machine's files, nothing is recorded or written, and the reply reports it", async () => {
  const project = await Project.create(harness)
  await callProbe({ remote: true })
  const turn = await project.runTake(createBashCall('echo new > a'))
  const { off, gaps } = await project.inspectFiles(turn)
  await project.runAction('discard', { turn })
  assert.deepEqual([off, gaps, project.readFile('a'), fs.existsSync(store)], ['remote', ['missing'], 'new\n', false])
})

test("a store that can't be written fails no call, and the reply reports it", async () => {
  fs.mkdirSync(path.dirname(store), { recursive: true })
  fs.writeFileSync(store, 'not a directory')
  const outputLength = host.getOutput().length
  const project = await Project.create(harness)
  const turn = await project.runTake(createBashCall('echo new > a'), createWriteCall('b'))
  assert.deepEqual((await project.inspectFiles(turn)).gaps, ['failed'])
  fs.rmSync(store)
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual([reply.files, reply.filesGaps, project.readFile('a')], [[], ['failed'], 'new\n'])
  assert.equal(
    host
      .getOutput()
      .slice(outputLength)
      .match(/some changes to files are not recorded/g)?.length,
    1,
  )
})

test('a nearly full disk is not filled, and a full one changes no file', async (t) => {
  fs.mkdirSync(store, { recursive: true })
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=300m', 'tmpfs', store]).status !== 0) {
    fs.rmdirSync(store)
    return t.skip('mounting a small disk needs root')
  }
  t.after(() => execFileSync('umount', ['--lazy', store]))
  const fillDisk = (bytes: number) => execFileSync('fallocate', ['-l', `${bytes}`, path.join(store, `filler-${bytes}`)])
  const project = await Project.create(harness, { a: 'old' })
  const recorded = await project.runTake(createBashCall('echo new > a'))
  fillDisk(100e6)
  const unrecorded = await project.runTake(createBashCall('echo new > b'))
  assert.deepEqual((await project.inspectFiles(unrecorded)).gaps, ['failed'])

  await sleep(1500)
  const { bavail, bsize } = fs.statfsSync(store)
  fillDisk(bavail * bsize)
  await project.runTake(createBashCall('echo new > c'), createWriteCall('d'))
  assert.deepEqual(getOutcomes(await project.runAction('discard', { turn: recorded })), { a: 'failed' })
  assert.deepEqual(Object.keys(project.readTree()), ['a', 'b', 'c', 'd'])
})

test('what the user does while a command awaits approval is not attributed to the take', async () => {
  const project = await Project.create(harness)

  await callProbe({ editWhenAsked: project.resolvePath('mine') })
  const turn = await project.runTake(createBashCall('echo new > a', ESCALATION))
  assert.equal(project.readFile('mine'), 'mine')
  assert.deepEqual(getOutcomes(await project.runAction('discard', { turn })), { a: 'restored' })
})

test('a command that awaits approval, or was rejected, did not run, and hides nothing that did', async () => {
  const project = await Project.create(harness)
  await callProbe({ editWhenAsked: project.resolvePath('mine'), outcome: 'pending' })
  project.queueSteps(createBashCall('echo new > a'), createBashCall('rm -r a', ESCALATION))
  const prompting = host.runPrompt(project.session, 'Work')
  await waitUntil(() => project.readFile('mine'), 'the request for approval')
  const summarizeInspection = ({ files, commands, gaps }) => [
    getEffects({ files }),
    commands.map(({ summary }) => summary),
    gaps,
  ]
  const expected = [{ a: 'delete' }, ['echo new > a'], []]
  assert.deepEqual(summarizeInspection(await project.inspectFiles(1, 'regenerate')), expected)
  await callProbe({ outcome: 'rejected' })
  await prompting
  assert.deepEqual(summarizeInspection(await project.inspectFiles(1)), expected)
})

test('calls of another host on the same home count as overlapping', async (t) => {
  const other = await startHost(home, provider)
  t.after(() => other.kill())
  const firstProject = await Project.create(harness)
  const secondProject = await Project.create({ host: other, provider }, {}, firstProject.directory)
  provider.queueReplies({ tool: createBashCall('echo 1 > early; until [ -e go ]; do sleep 0.05; done') })
  const waiting = host.runPrompt(firstProject.session, 'Work')
  await waitUntil(() => firstProject.readFile('early'), 'the command to start')
  await secondProject.runTake(createWriteCall('by-tool'))
  firstProject.writeFile('go', '')
  await waiting
  assert.equal(getEffects(await firstProject.inspectFiles(1))['by-tool'], 'delete: overlap')
})

test('after a kill during a command, nothing of the commands is restored', async () => {
  const project = await Project.create(harness)
  provider.queueReplies({ tool: createBashCall('echo 1 > a') }, { tool: createBashCall('echo 2 > b; sleep 2') })
  await host.sendPrompt(project.session, 'Work')
  await waitUntil(() => project.readFile('b'), 'the second command')
  await host.kill()
  await host.restart()
  const { files, gaps } = await project.inspectFiles(1)
  assert.deepEqual([files, gaps], [[], ['interrupted']])
})

test('a kill during a restore is recovered at the next start, and Undo is exact', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 1500 }, (_, index) => [`file-${index}`, `old ${index}\n\n\nend\n`]),
  )
  const project = await Project.create(harness, files)
  const start = project.readTree()
  const turn = await project.runTake(
    createBashCall('sed -i.bak s/old/new/ file-*; rm *.bak; mkdir made; echo new > made/file'),
  )
  const changed = project.readTree()

  const watcher = fs.watch(project.directory, (_, name) => name === 'file-1' && host.kill())
  await assert.rejects(project.runAction('discard', { turn }))
  watcher.close()
  await host.exited
  assert.notDeepEqual(project.readTree(), start, 'the kill came too late to test anything')
  // Format 1, which a later release must be able to finish.
  const [pending] = fs
    .globSync(path.join(store, 'pending/*.json'))
    .map((file) => JSON.parse(fs.readFileSync(file, 'utf8')))
  const { owner, records, choice } = pending.request
  assert.deepEqual(
    [pending, pending.request, owner, records[0], choice].map((part) => Object.keys(part).sort().join()),
    [
      'id,pid,request,v',
      'choice,owner,records,workspace',
      'conversation,log,record,sessionId',
      'calls,direction,record',
      'include,leave,restore,restoreCommits',
    ],
  )
  project.writeFile('file-999', 'mine')
  project.writeFile('file-998', `${project.readFile('file-998')}mine\n`)
  await host.restart()
  assert.deepEqual((await project.inspectFiles(turn, 'restore')).unrestored, ['file-999'])
  const addUsersEdits = (tree) => ({ ...tree, 'file-998': `${tree['file-998']}mine\n`, 'file-999': '644 mine' })
  assert.deepEqual(project.readTree(), addUsersEdits(start))
  assert.deepEqual(fs.readdirSync(path.join(store, 'pending')), [])
  await project.runAction('undo')
  assert.deepEqual(project.readTree(), addUsersEdits(changed))
  await project.runTake()
  assert.match(JSON.stringify(provider.requests.at(-1)), /not changed to match: 1 file in the workspace/)
  assert.equal((await project.inspectFiles(turn)).unrestored, undefined)
})

test("a deleted session's copies are erased at the next start", async () => {
  const secret = randomUUID()
  const [deleted, surviving] = [
    await Project.create(harness, { [secret]: 'a' }),
    await Project.create(harness, { a: 'old' }),
  ]
  await deleted.runTake(createBashCall('rm *'))
  const turn = await surviving.runTake(createBashCall('rm a'))
  await host.restart()
  assert.ok(storeContains(home, secret))
  await host.kill()
  for (const directory of fs.globSync(`${home}/sessions/*/${deleted.session}`))
    fs.rmSync(directory, { recursive: true })
  await host.restart()
  await waitUntil(() => !storeContains(home, secret), 'the erasure')
  assert.deepEqual(getOutcomes(await surviving.runAction('discard', { turn })), { a: 'restored' })
})

test('the setting turns recording off, and earlier records stay usable', async (t) => {
  t.after(() => host.restart({ patch: [] }))
  const project = await Project.create(harness, {}, createTempDirectory())
  const recorded = await project.runTake(createWriteCall('a'))
  await host.restart({ patch: [{ id: 'dsh-retake', config: { recordFiles: false } }] })
  const turn = await project.runTake(createBashCall('echo new > b'))
  const { off, gaps, files } = await project.inspectFiles(turn)
  assert.deepEqual([off, gaps, files], ['setting', ['missing'], []])
  await project.runAction('regenerate', { turn: recorded, later: 'drop' })
  assert.deepEqual(Object.keys(project.readTree()), ['b'])
  assert.match(JSON.stringify(provider.requests.at(-1)), /some changes to files were not recorded/)
})
