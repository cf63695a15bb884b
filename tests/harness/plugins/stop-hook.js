// A host plugin that simulates a blocking Stop hook: after the prompt "Never stop", it steers each turn once more.
import { randomUUID } from 'node:crypto'

export function apply(ctx) {
  const lastBlockedTurns = new WeakMap()
  ctx.on('agent/turn-stopping', ({ agent, turn }) => {
    const isEnabled = agent.session.deriveMessages().some(({ content }) => content[0]?.text === 'Never stop')
    if (!isEnabled || lastBlockedTurns.get(agent) === turn) return
    lastBlockedTurns.set(agent, turn)
    agent.steer({
      id: randomUUID(),
      role: 'user',
      content: [{ type: 'text', text: 'Go on' }],
      source: { kind: 'hook' },
    })
  })
}
