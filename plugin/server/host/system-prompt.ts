/** After 0.2.1 the host logs a changed prompt as an update in the middle of the context, which only it may remove. */
import { randomUUID } from 'node:crypto'
import type { Session, StepPayload } from './types.ts'

/**
 * An update that follows a removed message would expose the removed take to the model, such as "Plan mode is inactive".
 * A system message with no sections makes the host clear every update and write the current prompt at the head of the
 * context. `planStart` is the seq of the first event of the plan that was just appended.
 */
export function clearOrphanedPromptUpdates(session: Session, { turn, step }: StepPayload, planStart: number): void {
  const { nodes, systemNodes = [] } = session.surface
  const followsRemoval = (seq: number): boolean => (nodes[nodes.indexOf(seq) - 1] ?? -1) >= planStart
  if (!systemNodes.some(({ seq, isEmpty }) => !isEmpty && followsRemoval(seq))) return
  const message = { id: randomUUID(), role: 'system', content: [], source: { kind: 'system-prompt' } }
  session.append('system/message', { turn, step, message }, { surfaceOp: 'append' })
}
