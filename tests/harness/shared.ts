// One harness for many tests, with no state carried from one test to the next.
import assert from 'node:assert/strict'
import { after, afterEach, beforeEach } from 'node:test'
import { type Harness, type StartOptions, startHarness } from './index.ts'

/**
 * Registers hooks on the enclosing suite or file. Each test starts with the host running, the bundle enabled and no
 * replies queued. A test fails if the provider rejected one of its requests as invalid.
 */
export function isolateTests(getHarness: () => Harness) {
  beforeEach(() => getHarness().host.ensureReady())
  afterEach(() => {
    const { provider } = getHarness()
    provider.reset()
    assert.deepEqual(provider.rejectionReasons.splice(0), [])
  })
}

/** Starts a harness for all the tests of this process, and applies {@link isolateTests} to them. */
export async function startSharedHarness(options?: StartOptions) {
  const harness = await startHarness({ after }, options)
  isolateTests(() => harness)
  return harness
}
