// Each way of installing the bundle, with the real `dsh plugin` command and no Rust on PATH.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { createHome, getHostEnv, ROOT, runDsh, startHost, startProvider } from '../harness/index.ts'
import { copyWorkingTree, createRepository, env, packTarball } from './sources.ts'

const SOURCES = {
  'a git URL': () => `git+${pathToFileURL(createRepository())}`,
  'a packed tarball': () => packTarball().tarball,
  'a directory': copyWorkingTree,
}

for (const [source, createSource] of Object.entries(SOURCES)) {
  const isRemoved = source === 'a git URL' // removal does not depend on the source
  test(`installed from ${source}, it keeps a failed answer${isRemoved ? ', which persists after removal' : ''}`, async (t) => {
    const home = createHome({ stock: true })
    const runPluginCommand = (...args) =>
      runDsh(home, ['plugin', '--profile', 'web', ...args], { ...getHostEnv(home), ...env })
    await runPluginCommand('add', createSource())

    const provider = await startProvider()
    t.after(provider.close)
    const host = await startHost(home, provider, { env })
    t.after(() => host.kill())
    const session = await host.createSession()
    provider.queueReplies({ text: 'Half an answer', end: 'fatal' }, { text: 'A2' })
    await host.runPrompt(session, 'Q1')
    const kept = ['user: Q1', 'assistant: Half an answer', 'user: Q2']
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), kept)
    if (!isRemoved) return

    await host.stop()
    await runPluginCommand('remove', 'dsh-retake')
    await host.restart()
    assert.equal((await host.postRequest('/api/session-retry/context', { sessionId: session })).status, 404)
    assert.deepEqual(await host.probeDialogue(session, 'Q3'), [...kept, 'assistant: A2', 'user: Q3'])
  })
}

test('the packed bundle is under 2 MB, and contains every file that it needs', (t) => {
  const { tarball, files } = packTarball()
  const { size } = fs.statSync(tarball)
  t.diagnostic(`${size} bytes`)
  assert.ok(size < 2_000_000, `${size} bytes`)
  const requiredFiles = [
    'lib/index.js',
    'lib/client.js',
    'lib/core.wasm',
    'locale/en.json',
    'locale/zh.json',
    'icon.png',
  ]
  const lazyFiles = ['lib/files.wasm', 'lib/files-worker.js', 'lib/repair.wasm', 'lib/repair-worker.js']
  for (const file of [...requiredFiles, ...lazyFiles, 'cordis.patch.yml', 'LICENSE'])
    assert.ok(files.includes(file), file)
})

test('installing fetches nothing else and runs no script', () => {
  const manifest = JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'))
  assert.deepEqual({ ...manifest.dependencies, ...manifest.optionalDependencies }, {})
  const scripts = Object.keys(manifest.scripts ?? {}).filter((name) => /install|prepare|pack|publish/.test(name))
  assert.deepEqual(scripts, [])
  for (const peer of Object.keys(manifest.peerDependencies)) assert.ok(manifest.peerDependenciesMeta[peer].optional)
})
