// Every action, with the log truncated during it.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { encodeFrame, findLogPath, readLog } from '../harness/index.ts'
import { snapshotDirectory } from './disk.ts'
import { assertAtomicOutcome, attemptAction } from './interrupt.ts'
import { assertRestorable, interruptEachAction } from './interruption-cases.ts'

/** Copies the first `length` events of a session's log to a new session id, which the host has not loaded. */
function copyLogPrefix(home: string, session: string, length: number): string {
  const [id, file] = [`${session}-${length}`, findLogPath(home, session)]
  const rows = JSON.parse(JSON.stringify(readLog(file).slice(0, 1 + length)).replaceAll(session, id))
  fs.mkdirSync(path.dirname(file.replace(session, id)))
  fs.writeFileSync(
    file.replace(session, id),
    Buffer.concat([encodeFrame(rows.slice(0, 1)), encodeFrame(rows.slice(1))]),
  )
  return id
}

test('a log truncated after any event of an action loads, and the action is atomic', (t) =>
  interruptEachAction(t, async (t, { simulation, action, reset, getPoint, saveSession }) => {
    await reset()
    const { host, session, model } = simulation
    const [before, actionCount] = [host.readEvents(session).length, simulation.listActionTurns().length]
    await attemptAction(simulation, action)
    const resetToWritten = snapshotDirectory(simulation.workspace)
    const totalCount = host.readEvents(session).length
    const getLength = (cut: number) => before + 1 + getPoint(cut)
    let cuts = 0
    for (; getLength(cuts) < totalCount; cuts++) {
      simulation.session = copyLogPrefix(host.home, session, getLength(cuts))
      simulation.model = model.clone()
      resetToWritten()
      await assertAtomicOutcome(simulation, action, actionCount, { filesAreWritten: true })
      await assertRestorable(simulation, action)
      saveSession()
    }
    t.diagnostic(`${cuts} cuts`)
    assert.ok(cuts > 0 && totalCount - before > 10, 'the action wrote a whole turn, and that was cut')
  }))
