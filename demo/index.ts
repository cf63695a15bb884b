// `./x demo`: the real host in a temporary home, with this bundle and a scripted model.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs, styleText } from 'node:util'
import { createHome, getProjectDirectory, sleep, startHost, startProvider } from '../tests/harness/index.ts'
import { createDemoModel, FILES, KEYWORDS } from './model.ts'

const { port } = parseArgs({ options: { port: { type: 'string', default: '0' } } }).values
if (!/^\d+$/.test(port) || Number(port) > 65535) {
  console.error(`--port takes a number from 0 to 65535, not "${port}"`)
  process.exit(2)
}

const provider = await startProvider()
const host = await startHost(createHome(), provider, { port: Number(port) }).catch((error: Error) => {
  console.error(error.message)
  process.exit(2)
})
const workspace = getProjectDirectory(host.home)
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(workspace, name), text)
await host.createSession()

async function crashHost() {
  await sleep(500)
  await host.kill()
  console.log('Killed the host with SIGKILL. Starting it again...')
  await host.restart({ port: host.port })
  console.log(`It is back. Reload the page, or open ${host.url}`)
}
provider.setFallbackReply(createDemoModel(crashHost))

console.log(
  `DSH is running with dsh-retake and a scripted model. Open:\n\n  ${styleText('bold', host.url)}\n\nThen type:\n`,
)
for (const { en, zh, description } of KEYWORDS)
  console.log(`  ${styleText('bold', en.padEnd(6))} ${zh.padEnd(2, '　')}  ${description}`)
console.log(`\nIts files are in ${workspace}. Ctrl-C stops it and removes its scratch home.`)
