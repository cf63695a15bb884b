/** Patches a method for which the host has no hook. */

import type { Dispose } from './types.ts'

const UNWRAPPED = Symbol.for('cordis.original')

/**
 * Replaces `wrappedTarget[key]` with the result of `createReplacement`. The feature's requirements must list the
 * method.
 */
export function overrideMethod<Target extends object, Key extends keyof Target>(
  wrappedTarget: Target,
  key: Key,
  createReplacement: (stock: Target[Key]) => Target[Key],
): Dispose {
  // A service is a proxy, whose methods would run in this plugin's scope instead of the service's own.
  const target = (wrappedTarget as { [UNWRAPPED]?: Target })[UNWRAPPED] ?? wrappedTarget
  const original = target[key] as (...args: unknown[]) => unknown
  const isInherited = !Object.hasOwn(target, key)
  const stock = original.bind(target)
  let current = createReplacement(stock as Target[Key]) as typeof stock
  const wrapper = ((...args: unknown[]) => current(...args)) as Target[Key]
  target[key] = wrapper
  return () => {
    // If another plugin has wrapped `wrapper`, it stays in the chain and delegates to the original.
    current = stock
    if (target[key] !== wrapper) return
    if (isInherited) delete target[key]
    else target[key] = original as Target[Key]
  }
}
