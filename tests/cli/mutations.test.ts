// Compares `check`, `context` and `repair` with the real host's loader, on seeded mutations.
// RETAKE_MUTANTS sets the number of mutants, and RETAKE_SEED the seed.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { isDeepStrictEqual } from 'node:util'
import { createRandom, createTempDirectory, loadWithStockHost, readLog } from '../harness/index.ts'
import { createCoercionMutants, mutateLog } from './mutations.ts'
import { listLogs, readSampleLog, runCli, runCliJson, writeLogFile } from './support.ts'

const MUTANT_COUNT = Number(process.env.RETAKE_MUTANTS ?? 300)
const random = createRandom(Number(process.env.RETAKE_SEED ?? 1))

/** Returns the sample log as forked in the middle of a tool call. */
function createForkedLog() {
  const [header, ...events] = readSampleLog()
  const callIndex = events.findIndex(({ type }) => type === 'tool/call')
  const { turn, step, callId } = events[callIndex].data
  const message = {
    id: `forked-tool-result-${callId}-${callIndex + 1}`,
    role: 'tool',
    toolCallId: callId,
    isError: true,
    source: { kind: 'tool', callId },
    content: [{ type: 'text', text: 'Not started.' }],
  }
  const error = { name: 'ToolNotStartedError', code: 'TOOL_NOT_STARTED' }
  const ownEvents = [
    { type: 'session/end-seed', data: { inherited: true } },
    { type: 'tool/result', data: { turn, step, message, error }, surfaceOp: 'append' },
    { type: 'step/end', data: { turn, step } },
    { type: 'turn/end', data: { turn, reason: { kind: 'forked' } } },
  ].map((event, index) => ({ ...event, seq: callIndex + index, time: events[callIndex].time }))
  return [
    { ...header, id: 'session-fork', parentSession: header.id, isSeeded: true },
    ...events.slice(0, callIndex),
    ...ownEvents,
  ]
}

function readPublicLogs() {
  const directory = process.env.RETAKE_LOGS && path.join(process.env.RETAKE_LOGS, 'public')
  if (!directory) return []
  return listLogs(directory).map(readLog)
}

const directory = createTempDirectory()
const mutants = []

before(async () => {
  const generateMutants = (count, originals) =>
    Array.from({ length: count }, () => mutateLog(random.pickItem(originals), random))
  // Mutants of the public logs are generated last, so they do not shift the random sequence of the others.
  const others = readPublicLogs()
  const all = [
    ...generateMutants(MUTANT_COUNT, [readSampleLog(), readSampleLog(), readSampleLog(), createForkedLog()]),
    ...createCoercionMutants(readSampleLog()),
    ...generateMutants(others.length && Math.round(MUTANT_COUNT / 4), others),
  ]
  for (const [index, { bytes, compressed, ...mutant }] of all.entries()) {
    const file = writeLogFile(directory, `${String(index).padStart(6, '0')}.jsonl${compressed ? '.zstd' : ''}`, bytes)
    mutants.push({ ...mutant, file })
  }
  const hostResults = await loadWithStockHost(
    mutants.map(({ file }) => file),
    { includeDerived: true },
  )
  const ours = await runCliJson(['check', directory])
  assert.equal(ours.length, all.length)
  for (const [index, mutant] of mutants.entries())
    Object.assign(mutant, { host: hostResults[index], ours: ours[index] })
})

const formatMutant = ({ file, description }) => `${path.basename(file)} (${description})`

/** Newer hosts write valid forks with no `parentSession`. DSH 0.2.1 rejects them. */
function isNewerFork({ log, host }) {
  return log?.[0]?.isSeeded && log[0].parentSession === undefined && /names the wrong Session/.test(host.error)
}

/**
 * `check` applies the rules of both hosts. 0.2.1 ignores a turn's reason, and 0.4 ignores `working-directory/change`.
 */
function isRuleOfOtherHost({ host, ours }) {
  const { code, message = '' } = ours.problems[0] ?? {}
  return host.loader === 'seed' ? code === 'missing-reason' : message.startsWith('working-directory/change sets')
}

test('check agrees with the host on whether each mutant loads', (t) => {
  const comparable = mutants.filter(
    (mutant) => mutant.ours.problems[0]?.code !== 'older-format' && !isNewerFork(mutant),
  )
  const mismatches = comparable.filter(
    ({ host, ours }) => host.loads !== ours.loads && !isRuleOfOtherHost({ host, ours }),
  )
  assert.deepEqual(
    mismatches.map(
      (mutant) => `${formatMutant(mutant)}: host: ${mutant.host.error}; we: ${mutant.ours.problems[0]?.message}`,
    ),
    [],
  )
  const loadableCount = comparable.filter(({ host }) => host.loads).length
  t.diagnostic(`${loadableCount} of ${comparable.length} load`)
  assert.ok(
    loadableCount > MUTANT_COUNT / 10 && loadableCount < comparable.length * 0.9,
    'loadable and unloadable mutants are both common',
  )
})

test('context gives the messages of the host for every mutant that loads', async () => {
  const mismatches = []
  for (const mutant of mutants.filter(({ host, ours }) => host.loads && ours.loads)) {
    if (!isDeepStrictEqual(await runCliJson(['context', mutant.file]), mutant.host.derived))
      mismatches.push(formatMutant(mutant))
  }
  assert.deepEqual(mismatches, [])
})

/** Returns the text of every user, assistant and tool message in rows that have a `surfaceOp`. */
function getMessageTexts(log) {
  const messages = log.filter((row) => row?.surfaceOp).map(({ data }) => data?.message ?? data)
  const blocks = messages.flatMap((message) => (Array.isArray(message?.content) ? message.content : []))
  return new Set(blocks.flatMap((block) => (typeof block?.text === 'string' ? [block.text.toWellFormed()] : [])))
}

test('the host loads every repaired mutant, no message is lost, and a second repair is a no-op', async (t) => {
  // Repair rewrites logs in place, and the other tests read the originals.
  const copyDirectory = createTempDirectory()
  fs.cpSync(directory, copyDirectory, { recursive: true })
  const copies = mutants.map((mutant) => ({ ...mutant, file: path.join(copyDirectory, path.basename(mutant.file)) }))
  const repaired = copies.filter(({ ours }) => ours.repairable)
  const refused = copies.filter(({ ours }) => ours.repairable === false)
  const before = refused.map(({ file }) => fs.readFileSync(file))
  assert.equal((await runCli(['repair', '--write', copyDirectory])).stderr.includes('failed its check'), false)
  t.diagnostic(`${repaired.length} repaired, ${refused.length} refused`)
  assert.ok(repaired.length > MUTANT_COUNT / 10, 'repairs are common')
  assert.deepEqual(
    refused.map(({ file }) => fs.readFileSync(file)),
    before,
  )

  const loadResults = await loadWithStockHost(repaired.map(({ file }) => file))
  const mismatches = repaired.flatMap((mutant, index) => {
    if (isNewerFork({ ...mutant, host: loadResults[index] })) return []
    if (!loadResults[index].loads) return [`${formatMutant(mutant)}: ${loadResults[index].error}`]
    const lost = getMessageTexts(mutant.log ?? []).difference(getMessageTexts(readLog(mutant.file)))
    return lost.size ? [`${formatMutant(mutant)} lost ${[...lost]}`] : []
  })
  assert.deepEqual(mismatches, [])
  assert.deepEqual(
    (await runCliJson(['repair', copyDirectory])).filter(({ outcome }) => outcome !== 'refused'),
    [],
  )
})
