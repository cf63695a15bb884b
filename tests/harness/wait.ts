import { setTimeout as sleep } from 'node:timers/promises'

export { sleep }

type Falsy = undefined | null | false | 0 | ''

/** Polls `getValue` until it returns a truthy value, and returns that value. Throws after `timeoutMs`. */
export async function waitUntil<T>(
  getValue: () => T | Falsy | Promise<T | Falsy>,
  description: string,
  timeoutMs = 60_000,
): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(10)) {
    const value = await getValue()
    if (value) return value
  }
  throw new Error(`timed out waiting for ${description}`)
}
