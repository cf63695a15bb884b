/** Positive evidence that the running host has a hook or a method. */
import type { Agent, Context } from './types.ts'

export class MissingApiError extends Error {
  readonly missing: string

  constructor(missing: string) {
    super(`this DSH has no ${missing}`)
    this.missing = missing
  }
}

export interface Probe {
  ctx: Context
  /** `undefined` until a session is open. No code that needs an agent can run before then. */
  agent: Agent | undefined
}

/** Returns the name of the missing hook or member, or `undefined` if the requirement is met. */
export type Requirement = (probe: Probe) => string | undefined

/** `path` is a dotted name whose first part is `agent`, `session` or a service, such as `agent.inbox.remove`. */
function resolvePath({ ctx, agent }: Probe, path: string): unknown {
  const [head = '', ...keys] = path.split('.')
  const owner: unknown = head === 'agent' ? agent : head === 'session' ? agent?.session : ctx.get(head as never)
  return keys.reduce((value, key) => (value ? Reflect.get(value, key) : undefined), owner)
}

/** Whether `path` starts at an agent or session while the probe has none. */
const needsMissingAgent = ({ agent }: Probe, path: string): boolean => !agent && /^(agent|session)\b(?!\w)/.test(path)

/** Requires that each of `paths` resolves to a method or property. */
export function requireMembers(...paths: string[]): Requirement {
  return (probe) => paths.find((path) => !needsMissingAgent(probe, path) && resolvePath(probe, path) === undefined)
}

/** Caches, by prototype, the string literals in a class's source that have the form of a hook name. */
const hookNamesByPrototype = new WeakMap<object, Set<string>>()

function getHookNames(prototype: object): Set<string> {
  let names = hookNamesByPrototype.get(prototype)
  if (!names) {
    const source = Function.prototype.toString.call(prototype.constructor)
    names = new Set(source.match(/(?<=["'])[a-z]+(?:\/[a-z-]+)+(?=["'])/g))
    hookNamesByPrototype.set(prototype, names)
  }
  return names
}

/**
 * Whether the class of `owner`, or a base class, contains `hook` as a string literal. Cordis accepts a listener for any
 * name and has no hook registry, so the dispatching code is the only evidence available before the hook fires.
 */
export function dispatchesHook(owner: unknown, hook: string): boolean {
  if (typeof owner !== 'object' || owner === null) return false
  for (let prototype = Object.getPrototypeOf(owner); prototype; prototype = Object.getPrototypeOf(prototype)) {
    if (getHookNames(prototype).has(hook)) return true
  }
  return false
}

/** Requires that the object at `ownerPath` dispatches each of `hooks`. */
export function requireHooks(ownerPath: string, ...hooks: string[]): Requirement {
  return (probe) => {
    if (needsMissingAgent(probe, ownerPath)) return undefined
    const owner = resolvePath(probe, ownerPath)
    return hooks.find((hook) => !dispatchesHook(owner, hook))
  }
}

export function requireAll(...requirements: Requirement[]): Requirement {
  return (probe) =>
    requirements
      .values()
      .map((requirement) => requirement(probe))
      .find((missing) => missing !== undefined)
}

/** For an API that differs between host versions. If neither requirement is met, the result is that of `current`. */
export function requireEither(current: Requirement, older: Requirement): Requirement {
  return (probe) => {
    const missing = current(probe)
    return missing && older(probe) && missing
  }
}

/** Applies `requirement` only if `path` resolves. For an optional service that a profile may omit. */
export function requireIfPresent(path: string, requirement: Requirement): Requirement {
  return (probe) => (resolvePath(probe, path) === undefined ? undefined : requirement(probe))
}
