// A host plugin for ../reference-loader.ts: it runs the stages of a resume on each log in $LOADER_JOB, then exits.
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Context } from '@deepseek-ai/cordis'
import * as sessionLibrary from '@deepseek-ai/dsh-session'
import * as jsonl from '@deepseek-ai/dsh-session-persistence-jsonl'

export const inject = ['sessions', 'sessionProjections', 'sessionController']

const getMessageText = ({ content }) =>
  content.map((block) => (block?.type === 'text' ? block.text : `[${block?.type}]`)).join('')

/** The restore and projection stages of DSH 0.2.1, whose store builds a session from an event array. */
const createSeedLoader = ({ sessions, sessionProjections }) => ({
  name: 'seed',
  restoreSession: ({ header, inheritedEventCount }, seed, eventState) =>
    sessions.prepare(header.id, { seed, meta: structuredClone(header), inheritedEventCount, eventState }),
  foldProjections({ header, inheritedEventCount }, seed) {
    sessionProjections.restore({}, seed, 0, header, inheritedEventCount)
  },
})

/** The same stages of a host with the `sessionData` service, whose projections return an error instead of throwing. */
async function createDataLoader(ctx) {
  const { ArraySessionData } = await import('@deepseek-ai/dsh-session-data')
  let data
  return {
    name: 'data',
    restoreSession({ header, inheritedEventCount }, seed, eventState) {
      const { checkSessionLog } = sessionLibrary
      const log = checkSessionLog(header.id, structuredClone(header), seed, inheritedEventCount, eventState)
      data = new ArraySessionData(log, ctx.get('sessionData'))
      return ctx.sessions.prepare(data, { mode: 'restore' })
    },
    foldProjections() {
      const projections = ctx.sessionProjections.getProjections(data.readonlyView())
      if ('error' in projections) throw projections.error
    },
  }
}

async function loadLog(loader, { file, source, root, id, cwd, fileName, compression }, includeDerived) {
  const scope = new Context() // a private store for each file, since ids may repeat
  const backend = await scope.plugin(jsonl, { root, compression })
  const store = scope.get('sessionPersistence')
  const copy = path.join(path.dirname(store.locate({ id, cwd }).path), fileName)
  fs.mkdirSync(path.dirname(copy), { recursive: true })
  fs.copyFileSync(source, copy)
  fs.chmodSync(copy, 0o600)

  const loadResult = { file, loader: loader.name, loads: false, error: null, events: null, messages: null, ms: 0 }
  const started = performance.now()
  const cpu = process.cpuUsage()
  let stage = 'open'
  let handle
  try {
    // An older format is migrated in memory: this build of the host lacks the worker that stores a migration.
    handle = await store.open(id, fileName.includes('.v4.') ? 'write' : 'read')
    const { events, eventState } = await handle.read()
    stage = 'restore'
    const seed = [...events, ...sessionLibrary.interruptedTurnClosers(events)]
    const session = loader.restoreSession(handle, seed, eventState)
    stage = 'derive'
    const derived = session.deriveMessages()
    const { user, system } = process.cpuUsage(cpu)
    loadResult.ms = Math.round(performance.now() - started)
    loadResult.cpuMs = Math.round((user + system) / 1000)
    stage = 'project' // the web host folds its projections before it shows or resumes a session
    loader.foldProjections(handle, seed)
    const messages = derived.map((message) => ({ role: message.role, text: getMessageText(message) }))
    Object.assign(loadResult, { loads: true, events: events.length, closers: seed.length - events.length, messages })
    if (includeDerived) loadResult.derived = derived
  } catch (error) {
    loadResult.stage = stage
    loadResult.error = `${error.name}: ${error.message}`.replaceAll(copy, '<log>').replaceAll(root, '<root>')
  }
  await handle?.close()
  await backend.dispose()
  return { ...loadResult, peakRssMb: Math.round(process.resourceUsage().maxRSS / 1024) }
}

async function runJob(ctx) {
  const { logs, outputPath, includeDerived, startupDelayMs } = JSON.parse(
    fs.readFileSync(process.env.LOADER_JOB, 'utf8'),
  )
  await ctx.get('loader').await() // the result depends on every plugin's projections
  await sleep(startupDelayMs)
  const loader = ctx.get('sessionData') ? await createDataLoader(ctx) : createSeedLoader(ctx)
  const loadResults = []
  for (const log of logs) loadResults.push(await loadLog(loader, log, includeDerived))
  fs.writeFileSync(outputPath, JSON.stringify(loadResults))
}

export function apply(ctx) {
  setTimeout(async () => {
    try {
      await runJob(ctx)
    } catch (error) {
      console.error(error)
      process.exit(1)
    }
    process.exit(0)
  })
}
