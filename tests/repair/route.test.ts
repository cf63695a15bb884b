// The repair route, in a running host that rejects the logs.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import { DAMAGE } from '../cli/damage.ts'
import { encodeFrames, NEWER_EVENT_TYPES, renumberEvents, runCli, writeLogFile } from '../cli/support.ts'
import {
  createHome,
  createTempDirectory,
  findLogPath,
  getProjectDirectory,
  getProjectionCachePath,
  installBundle,
  readLog,
  startHarness,
  startHost,
} from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { IS_HOST_0_2_1, skipOnHost021 } from '../harness/versions.ts'
import { createIntactSession, INTACT_DIALOGUE, writeDamagedCopy } from './support.ts'

/** A plugin that registers one more event type, to simulate a newer host. */
const FUTURE_TYPE_PLUGIN = `
  import { KNOWN_SESSION_EVENT_TYPES } from '@deepseek-ai/dsh-session'
  export function apply() { KNOWN_SESSION_EVENT_TYPES.add('future/thing') }`

const { home, host, provider } = await startSharedHarness({ stock: true })
const callRepair = (sessionId, write) => host.callRoute('repair', { sessionId, write })
const listSiblings = (file) => fs.readdirSync(path.dirname(file)).filter((name) => name !== 'session.lock')
const appendEvent = (type) => (log) => [...log, { type, seq: log.length - 1, time: 0, data: { cwd: home } }]
const setOrigin = (origin) => (log) => log.with(0, { ...log[0], origin })
const encodeWithZeroTail = (log) => [...encodeFrames(log), Buffer.alloc(64)]

let original
let cached
const writeCopy = (id, createFrames) => writeDamagedCopy(home, original, id, createFrames)

before(async () => {
  original = await createIntactSession(host)
  cached = await createIntactSession(host)
  await host.stop()
  // The repair reinserts the missing row, so the event count matches the cache while the title differs.
  writeDamagedCopy(home, cached, cached, (log) => {
    log.findLast(({ type }) => type === 'session/title').data.title = 'From the log'
    const stepEnd = log.findIndex(({ type }) => type === 'step/end')
    return encodeFrames(renumberEvents(log.toSpliced(stepEnd, 1)))
  })
  installBundle(home)
  await host.restart({ plugins: [FUTURE_TYPE_PLUGIN] })
})

for (const [index, [name, { createFrames, loads, getExpectedDialogue = (lines) => lines }]] of Object.entries(
  DAMAGE,
).entries()) {
  test(`${loads ? 'a loadable log is not modified' : 'a session repaired without a restart runs a turn'}: ${name}`, async () => {
    const id = `damaged-${index}`
    const file = writeCopy(id, createFrames)
    const bytes = fs.readFileSync(file)
    const planned = await callRepair(id)
    if (loads) assert.deepEqual([planned.code, (await callRepair(id, true)).code], ['nothing-to-do', 'nothing-to-do'])
    assert.deepEqual([fs.readFileSync(file), listSiblings(file)], [bytes, [path.basename(file)]])
    if (loads) return

    const cliOutputPath = path.join(createTempDirectory(), 'copy.jsonl.zstd')
    await runCli(['repair', file, '--out', cliOutputPath, '--ignore-type', 'my-plugin/note'])
    assert.ok(planned.changes.length > 0)
    assert.deepEqual(await callRepair(id, true), { ok: true, changes: planned.changes, backup: `${file}.bak` })
    assert.deepEqual(fs.readFileSync(`${file}.bak`), bytes)
    assert.deepEqual(readLog(file), readLog(cliOutputPath))
    assert.deepEqual(await host.probeDialogue(id, 'Q5'), [...getExpectedDialogue(INTACT_DIALOGUE), 'user: Q5'])
    assert.deepEqual(host.readEvents(id, 'turn/end').at(-1).data.reason, { kind: 'completed' })
  })
}

test('a repair invalidates the projection cache', async () => {
  assert.ok(fs.existsSync(getProjectionCachePath(home, cached)))
  assert.equal((await callRepair(cached, true)).ok, true)
  assert.equal((await host.getProjections(cached)).title, 'From the log')
})

test('replaced, copied and discarded answers can be restored after a repair has shifted every seq', async () => {
  const session = await createIntactSession(host)
  provider.queueReplies({ text: 'B1' })
  await host.runAction('regenerate', session, { turn: 1, later: 'drop' })
  await host.runAction('restore', session, { turn: 1, later: 'drop' })
  await host.runAction('discard', session, { turn: 2 })
  // Replacing the first `step/end` makes the repair insert one, which shifts every later seq.
  writeDamagedCopy(home, session, 'acted', (log) => {
    Object.assign(
      log.find(({ type }) => type === 'step/end'),
      { type: 'plugin:none', ignorable: true },
    )
    return encodeFrames(log)
  })
  assert.equal((await callRepair('acted', true)).ok, true)
  assert.deepEqual((await host.getProjections('acted')).retake, (await host.getProjections(session)).retake)
  await host.runAction('undo', 'acted')
  provider.queueReplies({ text: 'A5' })
  assert.deepEqual(await host.probeDialogue('acted', 'Q5'), [
    ...INTACT_DIALOGUE.slice(0, 7),
    'assistant: partial',
    ...INTACT_DIALOGUE.slice(7),
    'user: Q5',
  ])
  await host.runAction('restore', 'acted', { turn: 5, later: 'drop' })
  assert.deepEqual(await host.probeDialogue('acted', 'Q6'), ['user: Q1', 'assistant: B1', 'user: Q6'])
})

test('an unrepairable log is not modified, and the routes return the reason and its text', async () => {
  const file = writeCopy('gap', (log) => encodeFrames(log.filter(({ type }) => type !== 'tool/result')))
  const bytes = fs.readFileSync(file)
  const { ok, code, message, problem } = await callRepair('gap', true)
  assert.deepEqual([ok, code, problem.code], [false, 'unsupported', 'seq-gap'])
  assert.match(message, /are missing, and may have been messages/)
  assert.deepEqual([fs.readFileSync(file), listSiblings(file)], [bytes, [path.basename(file)]])
  assert.match(
    (await host.callRoute('readable', { sessionId: 'gap' })).markdown,
    /Q1.*A1.*Q2.*A2.*Q3.*partial.*Q4.*A4/s,
  )
})

test('a valid log from a newer host is never rewritten', async () => {
  const convertToFork = ([header, ...events]) => {
    const receipt = { sessionId: 'parent', throughSeq: 1, sessionFormatVersion: 4 }
    const inherited = [{ type: 'session-log-deepseek/delivery-accepted', time: 0, data: receipt }]
    const end = { type: 'session/end-seed', time: 0, data: { inherited: true } }
    return renumberEvents([{ ...header, isSeeded: true }, ...events, ...inherited, end])
  }
  const edits = [convertToFork, setOrigin('side'), setOrigin('rewind'), ...NEWER_EVENT_TYPES.map(appendEvent)]
  for (const [index, edit] of edits.entries()) {
    const file = writeCopy(`newer-${index}`, (log) => encodeFrames(edit(log)))
    const bytes = fs.readFileSync(file)
    const { code, problem } = await callRepair(`newer-${index}`, true)
    assert.equal(problem?.code ?? code, IS_HOST_0_2_1 ? 'newer-format' : 'nothing-to-do')
    assert.equal((await runCli(['repair', '--write', file])).status, 0)
    assert.deepEqual([fs.readFileSync(file), listSiblings(file)], [bytes, [path.basename(file)]])
  }
})

test('a log with an unknown origin is reported as possibly newer, even if it is damaged too', async () => {
  for (const [index, encode] of [encodeFrames, encodeWithZeroTail].entries()) {
    const file = writeCopy(`origin-${index}`, (log) => encode(setOrigin('future')(log)))
    const bytes = fs.readFileSync(file)
    assert.equal((await callRepair(`origin-${index}`, true)).problem.code, 'newer-format')
    assert.deepEqual(fs.readFileSync(file), bytes)
    fs.rmSync(path.dirname(file), { recursive: true })
  }
})

const getRepairStatus = async (host) => (await host.callRoute('status', {})).features.find(({ id }) => id === 'repair')

test('without a required method, Repair is disabled and names the method', async (t) => {
  assert.deepEqual(await getRepairStatus(host), { id: 'repair', enabled: true })
  const plugin = `export const inject = ['sessionPersistence']
    export function apply(ctx) { Object.getPrototypeOf(ctx.sessionPersistence).acquireLease = undefined }`
  const other = (await startHarness(t, { plugins: [plugin] })).host
  await other.setEnabled(false)
  await other.setEnabled(true)
  const missing = 'sessionPersistence.acquireLease'
  assert.deepEqual(await getRepairStatus(other), { id: 'repair', enabled: false, missing })
  assert.equal(
    (await other.callRoute('repair', { sessionId: 'any' })).message,
    `Repair is off: this DSH has no ${missing}.`,
  )
})

test('Repair and the CLI report that the SQLite store is unsupported', skipOnHost021('SQLite store'), async (t) => {
  const sqliteHome = createHome()
  const config = { root: path.join(sqliteHome, 'sessions') }
  const store = { id: 'session-persistence-sqlite', name: '@deepseek-ai/dsh-session-persistence-sqlite', config }
  const patch = [{ id: 'session-persistence-jsonl', disabled: true }, { insert: [store] }]
  const other = (await startHarness(t, { home: sqliteHome, patch })).host
  const sessionId = await other.createSession()
  assert.match((await getRepairStatus(other)).error, /stores sessions in SQLite/)
  assert.match((await other.callRoute('repair', { sessionId })).message, /stores sessions in SQLite/)
  for (const args of [['list'], ['show', sessionId]])
    assert.match((await runCli(args, sqliteHome)).stderr, /SQLite database/)
})

test('an event type that the running host knows stays required in a repaired log', async () => {
  const file = writeCopy('future', (log) => encodeWithZeroTail(appendEvent('future/thing')(log)))
  assert.deepEqual(
    (await callRepair('future', true)).changes.map(({ code }) => code),
    ['bad-frame'],
  )
  assert.equal(readLog(file).at(-1).ignorable, undefined)
})

test('a session that is open in this or another host is not modified', async (t) => {
  const other = await startHost(home, provider)
  t.after(() => other.kill())
  const file = writeCopy('held', encodeFrames)
  await other.runPrompt('held', 'Q5')
  fs.appendFileSync(file, Buffer.alloc(64))
  assert.equal((await other.callRoute('repair', { sessionId: 'held', write: true })).code, 'nothing-to-do')
  assert.equal((await callRepair('held', true)).code, 'busy')
  assert.deepEqual(listSiblings(file), [path.basename(file)])

  await other.kill()
  const replies = await Promise.all([callRepair('held', true), callRepair('held', true)])
  assert.deepEqual(replies.map(({ code }) => code).sort(), ['nothing-to-do', undefined])
  assert.equal((await host.probeDialogue('held', 'Q6')).length, INTACT_DIALOGUE.length + 3)
})

test('a failed write leaves the old log, no temporary file and no lock', async () => {
  const file = writeCopy('blocked', encodeWithZeroTail)
  const [bytes, cache] = [fs.readFileSync(file), getProjectionCachePath(home, 'blocked')]
  fs.mkdirSync(cache)
  const { ok, message } = await callRepair('blocked', true)
  assert.ok(!ok && message.includes(cache), message)
  assert.deepEqual([fs.readFileSync(file), listSiblings(file).filter((name) => name.endsWith('.tmp'))], [bytes, []])
  fs.rmdirSync(cache)
  assert.equal((await callRepair('blocked', true)).backup, `${file}.2.bak`)
})

test('the reply to a bad request names the cause', async () => {
  const replies = []
  for (const body of ['[', { sessionId: 7 }, { sessionId: 'a', write: 'yes' }, { sessionId: '../nobody' }]) {
    const response = await host.postRequest('/api/session-retry/repair', body)
    replies.push([response.status, (await response.json()).message])
  }
  assert.deepEqual(replies, [
    [400, 'The body must be a JSON object.'],
    [400, 'sessionId must be a string.'],
    [400, 'write must be true or false.'],
    [404, 'There is no stored session with this id.'],
  ])
})

const DAMAGED_LOGS_DIRECTORY = process.env.RETAKE_LOGS && path.join(process.env.RETAKE_LOGS, 'damaged')
const SAMPLE_SESSION_ID = 'session-a78c99c1-823f-4ad1-803b-db426a2be5e7'

/**
 * Rewrites the header's `cwd` to the project directory and its id to `id`, if the first frame can be read. The host
 * runs turns only in an existing directory, and caches each resumed session by id.
 */
function rewriteHeader(bytes, id) {
  try {
    const { buffer, engine } = zstdDecompressSync(bytes, { info: true })
    const text = buffer.toString().replace(/"cwd":".*?"/, `"cwd":${JSON.stringify(getProjectDirectory(home))}`)
    return [zstdCompressSync(text.replace(SAMPLE_SESSION_ID, id)), bytes.subarray(engine.bytesWritten)]
  } catch {
    return bytes
  }
}

test('each repairable log of RETAKE_LOGS answers a new question', {
  skip: !DAMAGED_LOGS_DIRECTORY && 'RETAKE_LOGS is not set',
}, async () => {
  const logs = fs
    .readFileSync(path.join(DAMAGED_LOGS_DIRECTORY, 'expected.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse)
  const project = path.join(findLogPath(home, original), '../..')
  const refused = []
  for (const { file: name, error } of logs.filter(({ loads }) => !loads)) {
    const ownId = `session-${path.basename(name, '.jsonl.zstd')}`
    const id = /session "(session-copy)"/.exec(error)?.[1] ?? ownId
    writeLogFile(
      path.join(project, id),
      'session.v4.jsonl.zstd',
      rewriteHeader(fs.readFileSync(path.join(DAMAGED_LOGS_DIRECTORY, name)), ownId),
    )
    if (!(await callRepair(id, true)).ok) {
      refused.push(path.basename(name, '.jsonl.zstd'))
      fs.rmSync(path.join(project, id), { recursive: true })
      continue
    }
    provider.queueReplies({ text: `An answer for ${name}` })
    await host.runPrompt(id, 'A new question')
    assert.equal(host.readEvents(id, 'assistant/message').at(-1).data.message.content[0].text, `An answer for ${name}`)
  }
  assert.deepEqual(refused.sort(), [
    'bad-checksum-middle',
    'bad-header-frame',
    'empty-file',
    'header-future-version',
    'seq-gap',
    'torn-then-appended',
    'unparsable-line',
  ])
})
