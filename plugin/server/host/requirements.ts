/** Each feature's requirements of the host. Those of `files` and `repair` are in files.ts and repair.ts. */
import {
  type Requirement,
  requireAll,
  requireEither,
  requireHooks,
  requireIfPresent,
  requireMembers,
} from './evidence.ts'
import { FORK_SEED_REQUIREMENT } from './forks.ts'
import { getAgentService } from './state.ts'

const requireLogAccess = requireAll(
  requireHooks('session', 'session/event'),
  requireMembers('session.eventAt', 'session.append', 'session.deriveEventMessage', 'session.surface.nodes'),
)

const requireStreamHooks = requireAll(requireHooks('agent', 'agent/request'), requireHooks('llm', 'llm/stream'))

const requireAgentRegistry = requireAll(
  requireHooks('agents', 'agent/created'),
  requireMembers('agents.list', 'agents.get'),
)

const requireProjectionAccess = requireEither(
  requireMembers('sessionProjections.getProjections'),
  requireMembers('sessionProjections.snapshot'),
)

const actions = requireAll(
  requireLogAccess,
  requireStreamHooks,
  requireAgentRegistry,
  requireHooks('agent', 'agent/pre-step', 'agent/turn-stopping'),
  requireHooks('agent.inbox', 'agent/inbox/claimed'),
  requireMembers('session.requestHeader', 'sessions.flush', 'sessionProjections.register'),
  requireMembers('agent.followup', 'agent.runMaintenance', 'agent.cancel', 'agent.whenIdle'),
  requireMembers('agent.inbox.nextTurn', 'agent.inbox.nextStep', 'agent.inbox.prepend', 'agent.inbox.remove'),
  requireIfPresent('agent.model', requireMembers('agent.model.current', 'agent.model.select')),
  requireIfPresent('tokenMeter', requireMembers('tokenMeter.measure', 'tokenMeter.estimateMessage')),
)

/**
 * An agent's preset may provide `service` or omit it. If it is omitted, there is no state to synchronize and the
 * requirement is met.
 */
function requirePresetService(service: 'planMode' | 'goals', methods: string[]): Requirement {
  return ({ ctx, agent }) => {
    const instance = agent && getAgentService(ctx, agent, service)
    const missing = instance && methods.find((method) => Reflect.get(instance, method) === undefined)
    return missing && `${service}.${missing}`
  }
}

export const REQUIREMENTS = {
  keptText: requireAll(
    requireLogAccess,
    requireStreamHooks,
    requireMembers('agents.get'),
    requireEither(requireHooks('agent', 'agent/request-finish'), requireHooks('agent', 'agent/request-error')),
  ),
  crashRecovery: requireAll(
    requireLogAccess,
    requireStreamHooks,
    requireAgentRegistry,
    requireMembers('sessions.flush', 'sessionPersistence.open'),
  ),
  actions,
  httpApi: requireMembers('connection.fetch.register', 'sessionController.resolveAgent'),
  branch: requireAll(actions, requireMembers('sessionController.fork')),
  slashCommands: requireAll(actions, requireMembers('commands.register')),
  hostContinue: requireAll(actions, requireProjectionAccess),
  planMode: requireAll(requireProjectionAccess, requirePresetService('planMode', ['get', 'set'])),
  goal: requireAll(
    requireMembers('agents.withInitiator'),
    requirePresetService('goals', ['get', 'create', 'edit', 'pause', 'complete', 'block', 'clear']),
  ),
  title: requireMembers(
    'sessionTitle.get',
    'sessionTitle.stateFor',
    'sessionTitle.supersede',
    'sessionTitle.appendFallback',
    'sessionTitle.validateResult',
  ),
  // No class dispatches `fs/observed`, so reads.ts checks it on each call of the `read` tool.
  readMarks: requireLogAccess,
  backgroundWork: requireAll(
    requireHooks('agent.inbox', 'agent/inbox/inserted'),
    requireIfPresent('jobs', requireMembers('jobs.list', 'jobs.kill', 'jobs.wait')),
    requireIfPresent(
      'subagents',
      requireEither(
        requireAll(
          requireMembers('subagents.interrupt'),
          requireHooks('subagents.manager', 'subagent/start', 'subagent/end'),
        ),
        requireMembers('subagents.drainChildren'),
      ),
    ),
  ),
  forkedSubagents: requireAll(requireLogAccess, FORK_SEED_REQUIREMENT),
  reminders: requireMembers('schedule.catalog'),
} satisfies Record<string, Requirement>
