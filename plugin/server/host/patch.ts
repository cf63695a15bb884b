/** Every replacement of a host method goes through this module. docs/hosts.md lists each patch. */
import type { Dispose } from './types.ts'

type Method = (...args: never[]) => unknown

/**
 * Routes calls of `target[key]` through `wrapper`, whose `original` is bound to the caller's `this`. The returned
 * disposer preserves another plugin's wrapper, whether it was installed before or after ours. In the second case ours
 * remains installed and only delegates. If `target[key]` is not a function, nothing is patched.
 */
export function patchMethod<Key extends string, Target extends Record<Key, Method>>(
  target: Target,
  key: Key,
  wrapper: (original: Target[Key], ...args: Parameters<Target[Key]>) => ReturnType<Target[Key]>,
): Dispose {
  if (typeof target[key] !== 'function') return () => {}
  // Reading `target[key]` on a service would return a proxy of the method.
  const getOwnDescriptor = (): PropertyDescriptor | undefined => Object.getOwnPropertyDescriptor(target, key)
  const previous = getOwnDescriptor()
  let isActive = true
  function callPatchedMethod(this: unknown, ...args: Parameters<Target[Key]>): unknown {
    const original = (previous?.value ?? Object.getPrototypeOf(target)[key]).bind(this)
    return isActive ? wrapper(original, ...args) : original(...args)
  }
  Reflect.set(target, key, callPatchedMethod)
  return () => {
    isActive = false
    if (getOwnDescriptor()?.value !== callPatchedMethod) return
    if (previous) Object.defineProperty(target, key, previous)
    else Reflect.deleteProperty(target, key)
  }
}
