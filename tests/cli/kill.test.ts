// kill -9 in the middle of a repair.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createHome, generateSession, getProjectionCachePath } from '../harness/index.ts'
import { CLI, runCli, runCliJson, writeLogFile } from './support.ts'

test('a killed repair leaves the old log or the new one, and never the new one with the old cache', async () => {
  const home = createHome({ stock: true })
  const { id, file } = generateSession(home, { turns: 15 })
  const [directory, cachePath] = [path.dirname(file), getProjectionCachePath(home, id)]
  const damagedLog = Buffer.concat([fs.readFileSync(file), Buffer.alloc(512)])
  const resetFiles = () => {
    fs.rmSync(directory, { recursive: true })
    writeLogFile(directory, path.basename(file), damagedLog)
    writeLogFile(path.dirname(cachePath), path.basename(cachePath), Buffer.from('{}'))
  }
  resetFiles()
  await runCli(['repair', '--write'], home)
  const repaired = fs.readFileSync(file)
  assert.equal(repaired.equals(damagedLog), false)

  // Iteration N kills the CLI at its Nth change to the directory, until one run exits normally.
  let killCount = 0
  for (let hasFinished = false; !hasFinished; killCount++) {
    resetFiles()
    let changeCount = 0
    const watcher = fs.watch(directory, () => changeCount++ === killCount && child.kill('SIGKILL'))
    const child = spawn(CLI, ['repair', '--write'], { env: { DSH_HOME: home }, stdio: 'ignore' })
    const [status] = await once(child, 'exit')
    watcher.close()
    hasFinished = status === 0
    const currentLog = fs.readFileSync(file)
    if (!currentLog.equals(damagedLog)) {
      assert.ok(
        currentLog.equals(repaired),
        `iteration ${killCount} left a log that is neither the old nor the repaired one`,
      )
      assert.ok(fs.readFileSync(`${file}.bak`).equals(damagedLog))
      assert.equal(fs.existsSync(cachePath), false)
    }
    assert.equal((await runCli(['repair', '--write'], home)).status, 0)
    assert.deepEqual(
      (await runCliJson(['check'], home)).map(({ problems }) => problems),
      [[]],
    )
  }
  assert.ok(killCount > 1, 'no repair was killed')
})
