/**
 * Tracks which features are enabled. A feature is disabled unless there is positive evidence for all its requirements.
 */
import { getErrorMessage } from '../errors.ts'
import { hasHostContinue } from './continuation.ts'
import { MissingApiError, type Requirement } from './evidence.ts'
import { getRootContext } from './index.ts'
import { REQUIREMENTS } from './requirements.ts'
import type { Agent, Context } from './types.ts'

export type FeatureId = keyof typeof REQUIREMENTS | 'files' | 'repair'

export const FEATURE_IDS = [...Object.keys(REQUIREMENTS), 'files', 'repair'] as FeatureId[]

/** `missing` names a hook or method that the host lacks. `error` is any other cause. */
export type DisabledReason = { missing: string } | { error: string }

export type FeatureStatus = { id: FeatureId; enabled: boolean; missing?: string; error?: string }

export const describeReason = (reason: DisabledReason): string =>
  'missing' in reason ? `this DSH has no ${reason.missing}` : reason.error

export class Features {
  readonly #ctx: Context
  readonly #requirements = new Map<FeatureId, Requirement>(Object.entries(REQUIREMENTS) as [FeatureId, Requirement][])
  readonly #disabled = new Map<FeatureId, DisabledReason>()

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /** `requirement` is evaluated at each use, since services can be registered and disposed at runtime. */
  setRequirement(id: FeatureId, requirement: Requirement): void {
    this.#requirements.set(id, requirement)
  }

  /** Disables feature `id` until `enable`. If `cause` is a `MissingApiError`, the status reports its `missing` name. */
  disable(id: FeatureId, cause: unknown): void {
    this.#disabled.set(
      id,
      cause instanceof MissingApiError ? { missing: cause.missing } : { error: getErrorMessage(cause) },
    )
  }

  /** Reverses `disable`. The feature's requirement still applies. */
  enable(id: FeatureId): void {
    this.#disabled.delete(id)
  }

  /** Returns `undefined` if the feature is enabled. Without `agent`, the first open session's agent is probed. */
  getDisabledReason(id: FeatureId, agent?: Agent): DisabledReason | undefined {
    const disabled = this.#disabled.get(id)
    if (disabled) return disabled
    try {
      // An action's turn may continue after the plugin's own context is disposed.
      const ctx = getRootContext(this.#ctx)
      const missing = this.#requirements.get(id)?.({ ctx, agent: agent ?? ctx.get('agents')?.list?.()[0] })
      return missing ? { missing } : undefined
    } catch (error) {
      return { error: getErrorMessage(error) }
    }
  }

  isEnabled(id: FeatureId, agent?: Agent): boolean {
    return this.getDisabledReason(id, agent) === undefined
  }

  listStatuses(): FeatureStatus[] {
    const ids = FEATURE_IDS.filter((id) => id !== 'hostContinue' || hasHostContinue(this.#ctx))
    return ids.map((id) => {
      const reason = this.getDisabledReason(id)
      return { id, enabled: !reason, ...reason }
    })
  }
}
