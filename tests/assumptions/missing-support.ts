// Assertions for a host that lacks a hook or a method.
import assert from 'node:assert/strict'
import { createAnsweredSession, listJournals, parseDialogue } from '../host/support.ts'

/** Maps the id of each disabled feature to the `missing` field that the status route reports. */
export async function getDisabledFeatures(host) {
  const { features } = await host.callRoute('status', {})
  return Object.fromEntries(features.filter(({ enabled }) => !enabled).map(({ id, missing }) => [id, missing]))
}

/** By feature, an assertion that it writes nothing and that the context equals the stock host's. */
const DISABLED_ASSERTIONS = {
  async keptText(harness) {
    const retried = await createAnsweredSession(harness, { text: 'half', end: 'overloaded' }, { text: 'A1' })
    assert.deepEqual(await harness.host.probeDialogue(retried, 'Q2'), parseDialogue('Q1 A1 Q2'))
    assert.deepEqual(
      await harness.host.probeDialogue(await createAnsweredSession(harness, { text: 'half', end: 'fatal' }), 'Q2'),
      parseDialogue('Q1 Q2'),
    )
  },
  async crashRecovery(harness) {
    const earlierJournals = listJournals(harness.home)
    const journalsWhileStreaming = Promise.withResolvers<string[]>()
    await createAnsweredSession(harness, {
      text: 'slow',
      chunkSize: 1,
      deltaDelayMs: 60,
      onSent: () => journalsWhileStreaming.resolve(listJournals(harness.home)),
    })
    assert.deepEqual([...new Set(await journalsWhileStreaming.promise).difference(new Set(earlierJournals))], [])
  },
  async actions(harness, missing) {
    const { host } = harness
    const sessionId = await createAnsweredSession(harness, { text: 'A1' })
    for (const action of ['discard', 'regenerate']) {
      const { code, message } = await host.callRoute(action, { sessionId, turn: 1 })
      assert.deepEqual([code, message], ['unsupported', `This is off: this DSH has no ${missing}.`])
    }
    assert.deepEqual(await host.probeDialogue(sessionId, 'Q2'), parseDialogue('Q1 A1 Q2'))
    assert.equal(host.getLastEndedTurn(sessionId), 2)
  },
}

/**
 * Asserts that each of `features` is disabled with reason `missing` and has no effect, and that the others are enabled.
 */
export async function assertFeaturesAreOff(harness, missing, features) {
  const disabled = await getDisabledFeatures(harness.host)
  for (const feature of features) {
    assert.equal(disabled[feature], missing, feature)
    await DISABLED_ASSERTIONS[feature]?.(harness, missing)
  }
  const enabledFeatures = Object.keys(DISABLED_ASSERTIONS).filter((feature) => !features.includes(feature))
  for (const feature of enabledFeatures) assert.equal(feature in disabled, false, feature)
}
