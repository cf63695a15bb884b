// Installation as the README describes it for the app: on the Plugins page, from a URL.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { after, test } from 'node:test'
import { openPage, openSession, startBrowser } from '../harness/browser.ts'
import { startHarness } from '../harness/index.ts'
import { createRepository, env, packTarball } from './sources.ts'

const browser = await startBrowser({ after })

/**
 * pnpm must be online to fetch a URL. Registry requests and probes are disabled, since the bundle must not need them.
 */
const NO_REGISTRY = 'http://127.0.0.1:0/'
const LOOPBACK_ONLY = {
  env: { ...env, npm_config_offline: 'false', npm_config_registry: NO_REGISTRY, npm_config_update_notifier: 'false' },
  patch: [
    { id: 'plugin-manager', config: { registry: NO_REGISTRY, fallbackRegistries: [] } },
    { id: 'ui-plugin-manager', config: { registryProbeEnabled: false } },
  ],
}

/** Serves the file that `resolveFile` returns for each URL path, on loopback. Returns the server's origin. */
async function serveFiles(t, resolveFile) {
  const server = http.createServer(({ url }, response) => {
    fs.readFile(resolveFile(url.split('?')[0]), (error, bytes) => response.writeHead(error ? 404 : 200).end(bytes))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

const CASES = {
  'a git URL, in English': {
    language: 'en',
    labels: ['Plugins', 'Add plugin', 'Package name or address', 'Install', 'Enable now'],
    regenerate: 'Regenerate',
    async serveSource(t) {
      const directory = createRepository()
      execFileSync('git', ['update-server-info'], { cwd: directory })
      return `${await serveFiles(t, (url) => path.join(directory, url.replace('/owner/dsh-retake', '')))}/owner/dsh-retake.git`
    },
  },
  'a tarball URL, in Chinese': {
    language: 'zh',
    labels: ['插件', '添加插件', '包名或地址', '安装', '立即启用'],
    regenerate: '重新回答',
    async serveSource(t) {
      const { tarball } = packTarball()
      return `${await serveFiles(t, () => tarball)}/dsh-retake.tgz`
    },
  },
}

for (const [name, { language, labels, regenerate, serveSource }] of Object.entries(CASES)) {
  test(`installed on the Plugins page from ${name}, it works with no restart`, async (t) => {
    const { host, provider } = await startHarness(t, { stock: true, ...LOOPBACK_ONLY })
    const session = await host.createSession()
    await host.runPrompt(session, 'Q1')
    const page = await openPage(browser, host, { language, session })
    t.after(() => page.context().close())

    const [plugins, add, address, install, enable] = labels
    const getButton = (label) => page.getByRole('button', { name: label, exact: true })
    await getButton(plugins).click()
    await getButton(add).click()
    await page.getByLabel(address).fill(await serveSource(t))
    await getButton(install).click()
    await getButton(enable).click({ timeout: 60_000 })

    await openSession(page, session)
    await getButton(regenerate).waitFor()
    provider.queueReplies({ text: 'Half an answer', end: 'fatal' })
    await host.runPrompt(session, 'Q2')
    assert.deepEqual((await host.probeDialogue(session, 'Q3')).slice(-2), ['assistant: Half an answer', 'user: Q3'])
  })
}
