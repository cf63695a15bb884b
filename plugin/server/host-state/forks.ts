/** Seeds a forked subagent with the current path. */
import { interceptForkSeeds } from '../host/forks.ts'
import type { Plugin } from '../plugin.ts'
import { planForkSeed } from './rules.ts'

export function seedForksFromPath({ ctx, features, warnOnce }: Plugin): void {
  interceptForkSeeds(ctx, (parent, inheritedCount) => {
    try {
      const isEnabled = features.isEnabled('forkedSubagents', ctx.agents.get(parent.id))
      return (isEnabled && planForkSeed(parent, inheritedCount)) || undefined
    } catch (error) {
      warnOnce('a forked subagent was not given the path', error)
      return undefined
    }
  })
}
