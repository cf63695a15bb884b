// Each hook that the bundle relies on is renamed in turn, throughout the real host.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  createHome,
  createReadCall,
  getHostEnv,
  IS_HOST_0_2_1,
  RETRY_DECISION_HOOK,
  startHarness,
} from '../harness/index.ts'
import { createAnsweredSession } from '../host/support.ts'
import { assertFeaturesAreOff } from './missing-support.ts'

const MAIN_FEATURES = ['keptText', 'crashRecovery', 'actions']

const FEATURES_BY_HOOK = {
  [RETRY_DECISION_HOOK]: ['keptText'],
  'session/event': MAIN_FEATURES,
  'agent/request': MAIN_FEATURES,
  'llm/stream': MAIN_FEATURES,
  'agent/created': ['crashRecovery', 'actions'],
  'agent/pre-step': ['actions'],
  'agent/turn-stopping': ['actions'],
  'agent/inbox/claimed': ['actions'],
  'agent/inbox/inserted': ['backgroundWork'],
  'fs/observed': ['readMarks'],
  // 0.2.1 has a method that stops a subagent and waits for it.
  ...(!IS_HOST_0_2_1 && { 'subagent/start': ['backgroundWork'], 'subagent/end': ['backgroundWork'] }),
}

for (const [hook, features] of Object.entries(FEATURES_BY_HOOK)) {
  test(`without ${hook}, these features are disabled: ${features.join(', ')}`, async (t) => {
    const home = createHome()
    const preload = JSON.stringify(`${import.meta.dirname}/../harness/rename-hook.cjs`)
    const env = { RIG_RENAMED_HOOK: hook, NODE_OPTIONS: `${getHostEnv(home).NODE_OPTIONS} --require ${preload}` }
    const harness = await startHarness(t, { home, env })
    await createAnsweredSession(harness, { tool: createReadCall(import.meta.filename) }, { text: 'A1' })
    // The status route reports the hook by its name in the newest host.
    await assertFeaturesAreOff(harness, hook.replace('request-error', 'request-finish'), features)
    assert.deepEqual(harness.provider.rejectionReasons, [])
  })
}
