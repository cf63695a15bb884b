/** The server of dsh-retake: it passes the host's events to the core, and performs the core's plans and effects. */

import { installAnswers } from './answer/index.ts'
import { addCommandRoute, registerCommands } from './api/commands.ts'
import { addRoutes } from './api/handlers.ts'
import { registerRoutes, registerStatusRoute } from './api/routes.ts'
import * as core from './core.ts'
import { Executor } from './executor/index.ts'
import { recoverAtStartup, recoverSessionsWithIntent } from './executor/recovery.ts'
import { installFiles } from './files/index.ts'
import { describeReason, FEATURE_IDS, type FeatureId, Features } from './host/features.ts'
import { importHost } from './host/imports.ts'
import type { Context, Services } from './host/index.ts'
import { HOST_STATE_FEATURES, installHostState } from './host-state/index.ts'
import { watchEndings } from './journal/endings.ts'
import { installJournals } from './journal/index.ts'
import { tapStreams } from './journal/stream-tap.ts'
import { createPlugin, logWarning, type Plugin } from './plugin.ts'
import { registerProjection } from './projection/index.ts'
import { installRepair } from './repair/index.ts'

export { Config } from './files/index.ts'

export const name = 'dsh-retake'
export const inject = ['agents', 'llm', 'sessions', 'sessionProjections', 'sessionPersistence']

function watchStreams(plugin: Plugin): void {
  const journalFor = installJournals(plugin)
  const endings = watchEndings(plugin)
  tapStreams(plugin.ctx, {
    onAttemptStart(at) {
      endings.onAttemptStart(at)
      const journal = plugin.features.isEnabled('crashRecovery', at.agent) ? journalFor(at) : undefined
      return (chunk) => {
        journal?.appendChunk(chunk)
        if (chunk.name) for (const listener of plugin.toolListeners) listener.onToolNamed(at.agent, chunk.name)
        if (chunk.type === 'finish') for (const listener of plugin.toolListeners) listener.onStreamFinished(at.agent)
      }
    },
    onStartFailure: endings.onStartFailure,
  })
}

/**
 * Calls `register` after every other plugin has started, so that in a name conflict our registration is the one that
 * fails.
 */
function registerLast(root: Context, services: (keyof Services)[], register: (ctx: Context) => void): void {
  root.inject(services, (ctx) => {
    let isActive = true
    ctx.effect(() => () => {
      isActive = false
    })
    const registerIfActive = (): unknown => isActive && register(ctx)
    Promise.resolve(ctx.get('loader')?.await()).then(registerIfActive, registerIfActive)
  })
}

async function installFeatures(plugin: Plugin, config: unknown): Promise<void> {
  const installers: [string, FeatureId[], () => unknown][] = [
    ['restoring files', ['files'], () => installFiles(plugin, config)],
    ["restoring the host's state", HOST_STATE_FEATURES, () => installHostState(plugin)],
    ['repair', ['repair'], () => installRepair(plugin)],
  ]
  installAnswers(plugin)
  for (const [description, ids, install] of installers) {
    try {
      await install()
    } catch (error) {
      for (const id of ids) plugin.features.disable(id, error)
      logWarning(plugin.ctx, `${description} is off`, error)
    }
  }
}

/** A profile with no page has no settings, so this writes to stderr if one of the main features is off. */
function warnOfDisabledFeatures({ ctx, features, warnOnce }: Plugin): void {
  const descriptions = { keptText: 'keeping text', crashRecovery: 'crash recovery', executor: 'every action' } as const
  const stopListening = ctx.on('agent/created', async ({ agent }) => {
    stopListening()
    for (const [id, description] of Object.entries(descriptions)) {
      const reason = features.getDisabledReason(id as FeatureId, agent)
      if (reason) warnOnce(`${description} is off`, describeReason(reason))
    }
  })
}

export async function apply(ctx: Context, config: unknown): Promise<void> {
  const features = new Features(ctx)
  registerLast(ctx, ['connection'], (ctx) => registerStatusRoute(ctx, features))
  let plugin: Plugin
  let isRouted = false
  try {
    plugin = createPlugin(ctx, features, await importHost(ctx))
    await core.loadCore()
    if (features.isEnabled('actions')) await registerProjection(plugin, () => isRouted)
  } catch (error) {
    for (const id of FEATURE_IDS) features.disable(id, error)
    return logWarning(ctx, 'the plugin is off', error)
  }
  warnOfDisabledFeatures(plugin)
  watchStreams(plugin)
  await installFeatures(plugin, config)

  const executor = new Executor(plugin)
  addRoutes(plugin, executor)
  addCommandRoute(plugin)
  registerLast(ctx, ['commands'], (ctx) => {
    if (features.isEnabled('slashCommands')) registerCommands(plugin, executor, ctx)
  })
  registerLast(ctx, ['connection', 'sessionController'], (ctx) => {
    features.enable('httpApi')
    try {
      isRouted = features.isEnabled('httpApi')
      if (isRouted) registerRoutes(plugin, ctx)
    } catch (error) {
      isRouted = false
      features.disable('httpApi', error)
      plugin.warnOnce('the buttons and the HTTP API are off, and failed answers are still kept', error)
    }
    void recoverSessionsWithIntent(plugin, executor)
  })
  await recoverAtStartup(plugin, executor)
}
