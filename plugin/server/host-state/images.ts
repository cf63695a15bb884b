/** The host validates a prompt's images only in its composer's route, which a resubmitted question bypasses. */
import { ActionError } from '../core.ts'
import type { Agent, Context, Message } from '../host/index.ts'
import { readProjection } from '../host/projections.ts'
import { getStateContext } from '../host/state.ts'

export async function assertImageSupport(ctx: Context, agent: Agent, question: Message): Promise<void> {
  if (!question.content.some(({ type }) => type === 'image')) return
  const host = getStateContext(ctx)
  const route =
    readProjection(ctx, agent.session, 'modelSelection')?.next ??
    agent.session.requestHeader()?.config ??
    host.get('agentDefaultModel')?.currentSelection()
  // If the model lookup fails, skip the check: the turn then fails with the host's own error.
  const info =
    route &&
    (await host
      .get('llm')
      ?.resolveModelInfo(route.provider, route.model)
      .catch(() => undefined))
  if (route && info?.inputModalities?.includes('image') === false) {
    throw new ActionError(
      'no-images',
      `The question has an image, and the model "${route.model}" does not take images.`,
    )
  }
}
