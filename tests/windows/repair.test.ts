// Repair on the host's Windows build, whose lock is a named semaphore.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { before, test } from 'node:test'
import { DAMAGE } from '../cli/damage.ts'
import { encodeFrames } from '../cli/support.ts'
import { installBundle, ROOT, startHost, toHostPath, waitUntil } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'
import { createIntactSession, INTACT_DIALOGUE, writeDamagedCopy } from '../repair/support.ts'

const { home, host, provider } = await startSharedHarness({ stock: true })
const callRepair = (sessionId) => host.callRoute('repair', { sessionId, write: true })
let original

before(async () => {
  original = await createIntactSession(host)
  await host.stop()
  installBundle(home)
  await host.restart()
})

for (const [index, name] of ['a step was left open', 'the log was decompressed and saved by Notepad'].entries()) {
  test(`a session repaired without a restart runs a turn: ${name}`, async () => {
    const id = `damaged-${index}`
    const file = writeDamagedCopy(home, original, id, DAMAGE[name].createFrames)
    const damaged = fs.readFileSync(file)
    assert.equal((await callRepair(id)).backup, toHostPath(`${file}.bak`))
    assert.deepEqual(fs.readFileSync(`${file}.bak`), damaged)
    assert.deepEqual(await host.probeDialogue(id, 'Q5'), [...INTACT_DIALOGUE, 'user: Q5'])
  })
}

/** Creates session `id`, opens it in a second host, and appends zero bytes to its log. */
async function createLockedDamagedLog(t, id) {
  const other = await startHost(home, provider)
  t.after(() => other.kill())
  const file = writeDamagedCopy(home, original, id, encodeFrames)
  await other.runPrompt(id, 'Q5')
  fs.appendFileSync(file, Buffer.alloc(64))
  const damaged = fs.readFileSync(file)
  const assertUntouched = () =>
    assert.deepEqual([fs.readFileSync(file), fs.readdirSync(path.dirname(file))], [damaged, [path.basename(file)]])
  return { other, file, damaged, assertUntouched }
}

test('a log locked by another host is repaired only after that host is killed', async (t) => {
  const { other, assertUntouched } = await createLockedDamagedLog(t, 'held')
  assert.equal((await callRepair('held')).code, 'busy')
  assertUntouched()

  await other.kill()
  await waitUntil(async () => (await callRepair('held')).ok, 'Wine to release the lock')
  assert.equal((await host.probeDialogue('held', 'Q6')).length, INTACT_DIALOGUE.length + 3)
})

/** Runs the Windows build of the CLI, and returns its exit code. */
const runWindowsCli = (...args) =>
  spawnSync(path.join(ROOT, 'tests/windows/wine'), ['/opt/dsh-retake.exe', ...args], { stdio: 'ignore' }).status

test("the CLI respects a host's lock, and repairs the log after that host is killed", async (t) => {
  const { other, file, damaged, assertUntouched } = await createLockedDamagedLog(t, 'held-from-cli')
  assert.notEqual(runWindowsCli('repair', '--write', toHostPath(file)), 0)
  assertUntouched()

  await other.kill()
  await waitUntil(() => runWindowsCli('repair', '--write', toHostPath(file)) === 0, 'Wine to release the lock')
  assert.deepEqual(fs.readFileSync(`${file}.bak`), damaged)
  assert.equal((await host.probeDialogue('held-from-cli', 'Q6')).length, INTACT_DIALOGUE.length + 3)
})
