// kill -9 of the host in the middle of a repair.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { writeLogFile } from '../cli/support.ts'
import { generateSession, getProjectionCachePath, readLog, startHarness } from '../harness/index.ts'

test('a host killed during a repair leaves the old log or the new one, and never the new with the old cache', async (t) => {
  const { home, host } = await startHarness(t)
  const { id, file } = generateSession(home, { turns: 100 })
  const [directory, name, cachePath] = [path.dirname(file), path.basename(file), getProjectionCachePath(home, id)]
  const [rows, damagedLog] = [readLog(file), Buffer.concat([fs.readFileSync(file), Buffer.alloc(512)])]

  // By kill point, a predicate on the names that have changed in the directory so far.
  const killPoints = {
    'the new log is being written': (names) => names.filter((changedName) => changedName.endsWith('.tmp')).length === 1,
    'the backup is being written': (names) => names.filter((changedName) => changedName.endsWith('.tmp')).length === 2,
    'the backup exists': (names) => names.includes(`${name}.bak`),
    'the log has been replaced': (names) => names.includes(name),
  }
  const outcomes = []
  for (const [killPoint, isReached] of Object.entries(killPoints)) {
    fs.rmSync(directory, { recursive: true })
    writeLogFile(directory, name, damagedLog)
    writeLogFile(path.dirname(cachePath), path.basename(cachePath), Buffer.from('{}'))
    const names = new Set()
    const watcher = fs.watch(directory, (_, changed) => isReached([...names.add(changed)]) && host.kill())
    await host.callRoute('repair', { sessionId: id, write: true }).catch(() => {})
    await host.exited
    watcher.close()

    const isOld = fs.readFileSync(file).equals(damagedLog)
    outcomes.push(isOld ? 'old' : 'new')
    if (!isOld) assert.ok(fs.readFileSync(`${file}.bak`).equals(damagedLog) && !fs.existsSync(cachePath), killPoint)
    await host.restart()
    const retryReply = await host.callRoute('repair', { sessionId: id, write: true })
    assert.equal(retryReply.code, isOld ? undefined : 'nothing-to-do', killPoint)
    assert.deepEqual(readLog(file), rows, killPoint)
  }
  assert.deepEqual([outcomes[0], outcomes.at(-1)], ['old', 'new'])
  assert.ok((await host.probeDialogue(id, 'A new question')).includes('user: A new question'))
})
