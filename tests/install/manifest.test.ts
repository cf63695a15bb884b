// What a plugin index and the host read from the package.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { ROOT, startHarness, waitUntil } from '../harness/index.ts'
import { copyWorkingTree } from './sources.ts'

const readJson = (file) => JSON.parse(fs.readFileSync(path.join(ROOT, file), 'utf8'))
const manifest = readJson('package.json')

test('the host accepts the bundle only on the release lines that it has been tested on', async (t) => {
  const admitted = ['0.2.1-rc.2', '0.2.1-rc.4', '0.2.1', '0.4.0-rc.2', '0.4.0-rc.10', '0.4.0']
  const refused = ['0.2.1-rc.1', '0.2.2-alpha.1', '0.3.0', '0.4.0-alpha.3', '0.4.0-rc.1', '0.4.1-alpha.1', '0.5.0']
  const plugin = `import { evaluatePluginCompatibility } from '@deepseek-ai/dsh-app-boot'
    export function apply() {
      const isAdmitted = (version) => !evaluatePluginCompatibility(${JSON.stringify(manifest)}, {}, version)
      console.error('admitted: ' + ${JSON.stringify([...admitted, ...refused])}.filter(isAdmitted) + ';')
    }`
  const { host } = await startHarness(t, { plugins: [plugin] })
  assert.equal(
    await waitUntil(() => /admitted: (.*);/.exec(host.getOutput())?.[1], 'the compatibility results'),
    admitted.join(),
  )
})

test('`npm publish --dry-run` has no warning, and packs a raster icon and every screenshot', () => {
  const options = ['--dry-run', '--json', '--offline', '--registry=http://127.0.0.1:0/']
  const { status, stdout, stderr } = spawnSync('npm', ['publish', ...options], {
    cwd: copyWorkingTree(),
    encoding: 'utf8',
  })
  assert.equal(status, 0, stderr)
  assert.deepEqual(
    stderr.split('\n').filter((line) => /warn|error/.test(line) && !line.includes('logged in')),
    [],
  )
  const report = JSON.parse(stdout)
  const packed = (report[manifest.name] ?? report).files.map((file) => file.path)

  const screenshots = readJson('screenshots.json')
  assert.ok(screenshots.length >= 1 && screenshots.length <= 8)
  const icon = path.posix.normalize(manifest.icon)
  for (const image of [icon, ...screenshots]) {
    assert.ok(packed.includes(image), image)
    assert.equal(fs.readFileSync(path.join(ROOT, image)).toString('latin1', 1, 4), 'PNG', image)
  }
  assert.ok(fs.statSync(path.join(ROOT, icon)).size <= 16 * 1024, 'an index inlines an icon of up to 16 KiB')
  assert.ok(packed.includes(readJson('locale/zh.json').meta.detail))
  assert.ok(manifest.keywords.includes('dsh-plugin'))
})
