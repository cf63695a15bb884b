/**
 * Keeps a no-request turn on the route of the last request. A newly selected model then takes effect in the next
 * request turn, where the host adds its model-switch notice.
 */
import type { Agent, CallConfig, Context } from './types.ts'

/** Returns the route of the last request, if it differs from `selected` and still resolves. */
async function findLoggedRoute(root: Context, agent: Agent, selected: CallConfig): Promise<CallConfig | undefined> {
  const { config, adapterDefaults = {} } = agent.session.requestHeader() ?? { config: selected }
  if (config.provider === selected.provider && config.model === selected.model) return undefined
  const explicitFields = Object.entries(config).filter(([key]) => !(key in adapterDefaults))
  const logged = { provider: config.provider, model: config.model, ...Object.fromEntries(explicitFields) }
  try {
    await root.get('llm')?.resolveCallConfig(logged)
    return logged
  } catch {
    return undefined
  }
}

/** For `agent/request`, which may change the route only on 0.2.1. */
export async function keepRouteInRequest(root: Context, agent: Agent, selected: CallConfig): Promise<CallConfig> {
  return agent.model ? selected : ((await findLoggedRoute(root, agent, selected)) ?? selected)
}

/**
 * Hosts after 0.2.1 read the selected model when a turn starts. Returns a function that runs `startTurn` with the
 * logged route selected.
 */
export async function prepareTurnOnLoggedRoute(root: Context, agent: Agent): Promise<(startTurn: () => void) => void> {
  const selected = agent.model?.current()
  const logged = selected && (await findLoggedRoute(root, agent, selected))
  return (startTurn) => {
    const current = agent.model?.current()
    if (logged) agent.model?.select(logged)
    startTurn()
    if (logged && current) agent.model?.select(current)
  }
}
