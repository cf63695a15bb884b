/** Replaces the log that a forked subagent starts from. The host has no hook for that, so this patches one method. */
import type { ForkSeed } from '../../generated/core.ts'
import { requireEither, requireIfPresent, requireMembers } from './evidence.ts'
import { getEventAt } from './index.ts'
import { patchMethod } from './patch.ts'
import type { Context, Session, SessionEvent, SessionHeader } from './types.ts'

interface Seeding {
  seed?: readonly SessionEvent[]
  /** How many events of `seed` the child inherits. */
  inheritedEventCount?: number
}

interface SessionData {
  /** The store reads the inherited events from the parent's log. The seed's remaining events start with a marker. */
  create(header: SessionHeader | string, options?: Seeding & { parentSource?: object }, ...rest: unknown[]): unknown
}

/** 0.2.1. The whole seed counts as inherited, and the host appends the marker. */
interface SeedingAgents {
  create(options: Seeding & { meta?: SessionHeader }): unknown
}

/** `subagents.list` distinguishes 0.2.1 from the hosts whose `agents.create` takes no seed. */
const requireSeedingAgents = requireMembers('agents.create', 'subagents.list')

export const FORK_SEED_REQUIREMENT = requireIfPresent(
  'subagents',
  requireEither(requireMembers('sessionData.create'), requireSeedingAgents),
)

const INHERITED_MARKER = { type: 'session/end-seed', data: { inherited: true } }

function buildSeed(parent: Session, before: number, added: ForkSeed['closers']): SessionEvent[] {
  const inherited = Array.from({ length: before }, (_, seq) => getEventAt(parent, seq) as SessionEvent)
  return [...inherited, ...added.map((event, index) => ({ ...event, seq: before + index, time: Date.now() }))]
}

/**
 * `getCorrectedSeed` receives the number of events that the child would inherit, and returns `undefined` if that seed is
 * correct.
 */
export function interceptForkSeeds(
  ctx: Context,
  getCorrectedSeed: (parent: Session, inheritedCount: number) => ForkSeed | undefined,
): void {
  function findCorrection(lineage: SessionHeader | undefined, { inheritedEventCount }: Seeding) {
    if (lineage?.origin !== 'subagent' || !lineage.parentSession || !inheritedEventCount) return undefined
    const parent = ctx.agents.get(lineage.parentSession)?.session
    const seed = parent && getCorrectedSeed(parent, inheritedEventCount)
    return seed && { parent, ...seed }
  }

  ctx.inject(['sessionData' as never], (scope) => {
    const sessionData = scope.get('sessionData' as never) as unknown as SessionData
    scope.effect(() =>
      patchMethod(sessionData, 'create', (create, header, options, ...rest) => {
        const correction = typeof header === 'object' && options && findCorrection(header, options)
        if (!correction) return create(header, options, ...rest)
        const { parent, before, closers } = correction
        return create(header, {
          ...options,
          seed: buildSeed(parent, before, [INHERITED_MARKER, ...closers]),
          inheritedEventCount: before,
          parentSource: { sessionId: parent.id, endSeq: before },
        })
      }),
    )
  })

  ctx.inject(['subagents' as never], (scope) => {
    if (requireSeedingAgents({ ctx: scope, agent: undefined })) return
    scope.effect(() =>
      patchMethod(ctx.agents as unknown as SeedingAgents, 'create', (create, options) => {
        const correction = options && findCorrection(options.meta, options)
        if (!correction) return create(options)
        const seed = buildSeed(correction.parent, correction.before, correction.closers)
        return create({ ...options, seed, inheritedEventCount: seed.length })
      }),
    )
  })
}
