// Sample logs with the host's recorded load results. RETAKE_LOGS is the parent of damaged/, public/ and upstream/.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createTempDirectory, loadWithStockHost, readLog } from '../harness/index.ts'
import { downgradeLog, encodeFrames, listLogs, runCli, runCliJson, toTextMessage, writeLogFile } from './support.ts'

const LOGS_DIRECTORY = process.env.RETAKE_LOGS ?? ''
const skip = !LOGS_DIRECTORY && 'RETAKE_LOGS is not set'

/** The recorded results are from DSH 0.2.1. These logs have a different result on the newest release. */
const CURRENT_RESULTS = { 'turn-end-reason-null.jsonl.zstd': { loads: false, messages: null } }

function readExpectedResults(logSet) {
  const lines = fs
    .readFileSync(path.join(LOGS_DIRECTORY, logSet, 'expected.jsonl'), 'utf8')
    .trim()
    .split('\n')
  return lines
    .map((line) => JSON.parse(line))
    .map((log) => ({ ...log, path: path.join(LOGS_DIRECTORY, logSet, log.file), ...CURRENT_RESULTS[log.file] }))
}

for (const logSet of ['damaged', 'public']) {
  test(`check and context agree with the host on every ${logSet} log`, { skip }, async () => {
    const logs = readExpectedResults(logSet)
    const results = await runCliJson(['check', ...logs.map((log) => log.path)])
    assert.deepEqual(
      results.map(({ path, loads }) => [path, loads]),
      logs.map(({ path, loads }) => [path, loads]),
    )
    for (const log of logs) {
      assert.deepEqual((await runCliJson(['context', log.path])).map(toTextMessage), log.messages ?? [], log.file)
    }
  })
}

test('repair makes each damaged log loadable, and rejects only logs with missing rows', { skip }, async () => {
  const [directory, copies, refused] = [createTempDirectory(), [], []]
  for (const log of readExpectedResults('damaged')) {
    const copy = path.join(directory, log.file)
    if ((await runCli(['repair', log.path, '--out', copy, '--ignore-type', 'my-plugin/note'])).status === 0)
      copies.push(copy)
    else refused.push(path.basename(log.file, '.jsonl.zstd'))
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
  assert.deepEqual(
    (await loadWithStockHost(copies)).filter(({ loads }) => !loads),
    [],
  )
})

test('every upstream log is valid, and context equals the messages that the host derives', { skip }, async (t) => {
  const files = listLogs(path.join(LOGS_DIRECTORY, 'upstream'))
  assert.deepEqual(
    (await runCliJson(['check', ...files])).map(({ path, loads, problems }) => [path, loads, problems]),
    files.map((file) => [file, true, []]),
  )
  assert.deepEqual(await runCliJson(['repair', ...files]), [])
  const { status, stderr } = await runCli(['show', ...files])
  assert.deepEqual([status, stderr], [0, ''])

  // For each log that DSH 0.2.1 rejects, the result for a downgraded copy is used.
  const directory = createTempDirectory()
  const copies = files.map((file) =>
    writeLogFile(directory, path.basename(file), encodeFrames(downgradeLog(readLog(file)), 100)),
  )
  const results = await loadWithStockHost([...files, ...copies], { includeDerived: true })
  t.diagnostic(
    `the host loads ${results.slice(0, files.length).filter(({ loads }) => loads).length} of ${files.length}`,
  )
  for (const [index, file] of files.entries()) {
    const { error, derived } =
      results[results[index].loader === 'data' || results[index].loads ? index : files.length + index]
    assert.equal(error, null, file)
    assert.deepEqual(await runCliJson(['context', file]), derived, file)
  }
})
