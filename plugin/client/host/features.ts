/** Runs each feature of the page only while the host meets its requirements, and records why the others are off. */

import { Store, useStore } from '../state/store.ts'
import { type OffReason, PAGE_FEATURES, type PageFeature, REQUIRED_SERVICES, REQUIREMENTS } from './requirements.ts'
import type { Services } from './services.ts'
import { SLOTS } from './slot-names.ts'
import type { Context, Dispose } from './types.ts'

/** A feature that is on has no reason. */
export const offReasons = new Store<Partial<Record<PageFeature, OffReason>>>({})

export function isFeatureOn(feature: PageFeature): boolean {
  return offReasons.state[feature] === undefined
}

export function useIsFeatureOn(feature: PageFeature): boolean {
  return useStore(offReasons, () => isFeatureOn(feature))
}

/** For a member of the host that can only be checked when it is used, such as a component's prop. */
export class MissingMemberError extends Error {
  readonly member: string

  constructor(member: string) {
    super(`this DSH has no ${member}`)
    this.member = member
  }
}

function logDisabled(name: string, cause: unknown) {
  console.warn(`dsh-retake: ${name} is off: ${cause instanceof Error ? cause.message : cause}`)
}

/** Catches and logs an exception from `start`. An exception from a plugin's `apply` would crash the whole app. */
export function runGuarded<Result>(name: string, start: () => Result): Result | undefined {
  try {
    return start()
  } catch (error) {
    logDisabled(name, error)
    return undefined
  }
}

interface Activation {
  feature: PageFeature
  start(): Dispose
  /** Set while it runs. */
  stop?: Dispose
}

class FeatureRegistry {
  readonly #ctx: Context
  readonly #activations: Activation[] = []
  readonly #availableServices = new Set<keyof Services>()
  /** A feature that has thrown stays off until the plugin is loaded again. */
  readonly #failures = new Map<PageFeature, OffReason>()
  #state: 'idle' | 'updating' | 'disposed' = 'idle'
  #isStale = false

  constructor(ctx: Context) {
    this.#ctx = ctx
    const update = () => this.#updateFeatures()
    ctx.effect(() => () => this.#dispose(), 'dsh-retake: features')
    for (const name of REQUIRED_SERVICES) {
      const trackService = () => {
        this.#availableServices.add(name)
        update()
        return () => {
          this.#availableServices.delete(name)
          update()
        }
      }
      ctx.inject([name], (scope) => scope.effect(trackService, `dsh-retake: ${name}`))
    }
    for (const slot of Object.values(SLOTS)) {
      ctx.effect(() => ctx.slots.subscribe(slot, update), `dsh-retake: ${slot}`)
      ctx.slots.inject(slot, () => {
        update()
        return () => queueMicrotask(update)
      })
    }
  }

  addActivation(activation: Activation) {
    this.#activations.push(activation)
    this.#updateFeatures()
  }

  recordFailure(feature: PageFeature, error: unknown) {
    if (this.#failures.has(feature)) return
    logDisabled(feature, error)
    const message = error instanceof Error ? error.message : String(error)
    this.#failures.set(feature, error instanceof MissingMemberError ? { missing: error.member } : { error: message })
    // The caller may be inside React's commit phase, where slots must not change.
    queueMicrotask(() => this.#updateFeatures())
  }

  readonly #getOffReason = (feature: PageFeature): OffReason | undefined => {
    const environment = {
      slots: this.#ctx.slots,
      getService: (name: keyof Services) => (this.#availableServices.has(name) ? this.#ctx.get(name) : undefined),
      getOffReason: this.#getOffReason,
    }
    try {
      for (const requirement of REQUIREMENTS[feature]) {
        const reason = requirement(environment)
        if (reason) return reason
      }
    } catch (error) {
      this.recordFailure(feature, error)
    }
    return this.#failures.get(feature)
  }

  /** Starting a feature changes slots, which calls this again. */
  #updateFeatures() {
    this.#isStale = true
    if (this.#state !== 'idle') return
    this.#state = 'updating'
    while (this.#isStale) {
      this.#isStale = false
      this.#publishReasons()
      this.#stopWhere(({ feature }) => !isFeatureOn(feature))
      for (const activation of this.#activations) {
        if (isFeatureOn(activation.feature) && !this.#failures.has(activation.feature))
          this.#startActivation(activation)
      }
    }
    this.#state = 'idle'
  }

  #publishReasons() {
    const reasons = Object.fromEntries(PAGE_FEATURES.map((feature) => [feature, this.#getOffReason(feature)]))
    for (const feature of PAGE_FEATURES) {
      const reason = reasons[feature]
      if (JSON.stringify(reason) === JSON.stringify(offReasons.state[feature])) continue
      if (reason?.conflict) logDisabled(feature, `another plugin has ${reason.conflict}`)
      offReasons.set({ [feature]: reason })
    }
  }

  #startActivation(activation: Activation) {
    try {
      activation.stop ??= activation.start()
    } catch (error) {
      this.recordFailure(activation.feature, error)
    }
  }

  #stopWhere(predicate: (activation: Activation) => boolean) {
    for (const activation of this.#activations.filter(predicate).reverse()) {
      const { stop, feature } = activation
      activation.stop = undefined
      if (stop) runGuarded(feature, stop)
    }
  }

  #dispose() {
    this.#state = 'disposed'
    this.#stopWhere(() => true)
  }
}

const registries = new WeakMap<Context, FeatureRegistry>()

function getRegistry(ctx: Context): FeatureRegistry {
  const registry = registries.get(ctx) ?? new FeatureRegistry(ctx)
  registries.set(ctx, registry)
  return registry
}

/** Calls `start` whenever `feature` turns on, and the function that it returns whenever `feature` turns off. */
export function runWhileOn(ctx: Context, feature: PageFeature, start: () => Dispose) {
  getRegistry(ctx).addActivation({ feature, start })
}

/** Turns off `feature`, and each feature that requires it. */
export function failFeature(ctx: Context, feature: PageFeature, error: unknown) {
  getRegistry(ctx).recordFailure(feature, error)
}

/** For a service that the running feature's requirements name. */
export function requireService<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const service = ctx.get(name)
  if (!service) throw new MissingMemberError(name)
  return service
}
