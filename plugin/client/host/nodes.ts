/** The node types that the plugin adds to the host's chat, and the events that it hides from the chat. */

import { requireService, runWhileOn } from './features.ts'
import { overrideMethod } from './override.ts'
import type { ChatNode, Context, EventRoute, NodeContext, NodeDefinition, SessionEvent } from './types.ts'

export const PLACEHOLDER_NODE = 'retake-place'

/** These nodes render only from their matched events, so they have no state. */
const STATELESS = { target: 'chat', start: () => ({}), update: () => ({}) } as const

function createNode(context: NodeContext, kind: string, fields: Partial<ChatNode>): ChatNode {
  const { key, id, matches } = context
  const { event, location } = matches[0]
  return { key, id, kind, target: 'chat', anchorSeq: event.seq, location, visibility: 'visible', data: {}, ...fields }
}

/** A hidden node in every turn. It is rendered as a collapsed row at the position of removed takes. */
const placeholderDefinition: NodeDefinition = {
  ...STATELESS,
  kind: PLACEHOLDER_NODE,
  match: {
    'turn/start': (event) => ({ id: String(event.data.turn), role: 'start' }),
    'turn/end': (event) => ({ id: String(event.data.turn), role: 'update' }),
  },
  buildLocationData: ({ id, key }, scope, previous) =>
    scope === 'turn' ? (previous ?? { kind: 'turn', turn: Number(id), key: PLACEHOLDER_NODE, value: key }) : null,
  buildViewNode: (context) => createNode(context, PLACEHOLDER_NODE, { visibility: 'hidden', groupTree: 'turn' }),
}

const COPIED_TYPES = ['user/message', 'developer/message', 'assistant/message', 'tool/call', 'tool/result']

function isCopy({ data }: SessionEvent): boolean {
  return (data.retakeCopy ?? data.source?.retakeCopy ?? data.message?.source?.retakeCopy) !== undefined
}

/**
 * Hides copies, whose originals are rendered, hints, which are rendered under their question, and continuation
 * instructions.
 */
function isHiddenEvent(event: SessionEvent): boolean {
  return isCopy(event) || event.data.source?.kind === 'retake'
}

const claimEvent = (event: SessionEvent) => ({ id: String(event.seq), role: 'start', exclusive: true }) as const

const hiddenEventDefinition: NodeDefinition = {
  ...STATELESS,
  kind: 'retake-undrawn',
  match: Object.fromEntries(
    COPIED_TYPES.map((type) => [type, (event) => (isHiddenEvent(event) ? claimEvent(event) : null)]),
  ),
  publication: () => 'none',
  buildViewNode: () => null,
}

/**
 * An exclusive match does not affect definitions without a `target`, such as those of a turn's file and reminder cards.
 */
function excludeCopies(route: EventRoute): EventRoute {
  if (route.definition.target !== undefined) return route
  return { ...route, match: (event) => (isCopy(event) ? null : route.match(event)) }
}

export function installNodes(ctx: Context) {
  const getEvents = () => requireService(ctx, 'uiConversation').events
  const filteredRoutes = new WeakMap<Iterable<EventRoute>, EventRoute[]>()
  runWhileOn(ctx, 'hiddenCopies', () =>
    overrideMethod(getEvents(), 'forEvent', (stock) => (type) => {
      const routes = stock(type)
      if (!COPIED_TYPES.includes(type)) return routes
      if (!filteredRoutes.has(routes)) filteredRoutes.set(routes, [...routes].map(excludeCopies))
      return filteredRoutes.get(routes) ?? routes
    }),
  )
  runWhileOn(ctx, 'hiddenCopies', () => getEvents().register(hiddenEventDefinition))
  runWhileOn(ctx, 'folding', () => getEvents().register(placeholderDefinition))
}
