// Each agent preset mounts its own hooks, tools and compaction.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { getDialogue } from '../harness/index.ts'
import { startSharedHarness } from '../harness/shared.ts'

const { host, provider } = await startSharedHarness()

for (const agentPreset of ['standard', 'ptc', 'minimal', 'cordis']) {
  test(`every action works under the ${agentPreset} preset`, async () => {
    const session = await host.createSession({ agentPreset })
    provider.queueReplies({ text: 'Half', end: 'fatal' }, { text: 'the rest' }, { text: 'A1 again' })
    await host.runPrompt(session, 'Q1')
    await host.runAction('continue', session, { turn: 1 })
    const [, , instruction] = getDialogue(provider.requests.at(-1))
    await host.runAction('regenerate', session, { turn: 1 })
    assert.deepEqual(getDialogue(provider.requests.at(-1)), ['user: Q1'])
    await host.runAction('discard', session, { turn: 3 })
    await host.runAction('restore', session, { turn: 1 })
    const expectedDialogue = ['user: Q1', 'assistant: Half', instruction, 'assistant: the rest']
    assert.deepEqual(await host.probeDialogue(session, 'Q2'), [...expectedDialogue, 'user: Q2'])
  })
}
