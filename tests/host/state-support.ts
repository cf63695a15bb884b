// Helpers for the tests of the host's state.
import { getDialogue, type Host, type Provider, type ProviderRequest, type Reply, waitUntil } from '../harness/index.ts'

export const APPROVER = new URL('../harness/plugins/approver.js', import.meta.url)

/** Returns a reply that calls the tool `name` with `input`. */
export const createToolReply = (name: string, input: object = {}): Reply => ({ tool: { name, input } })

/** Returns the dialogue of `request` as one string, including the content of tool calls and results. */
export const getRequestText = (request: ProviderRequest | undefined) =>
  getDialogue(request, { details: true }).join('\n')

export const getLastToolResult = (provider: Provider) =>
  getDialogue(provider.requests.at(-1), { details: true }).findLast((line) => line.includes('[tool_result]')) ?? ''

export const getProjection = async (host: Host, session: string, key: string) =>
  (await host.getProjections(session))[key]

/** For `provider.createTitle`: returns a title that names the animal in the question. */
export const createAnimalTitle = (request: ProviderRequest) =>
  `About ${/cats|dogs|mice/.exec(JSON.stringify(request.messages))}`

export const waitForTitle = (host: Host, session: string, title: string) =>
  waitUntil(async () => (await getProjection(host, session, 'title')) === title, title)

/** Creates a session, edits its question from cats to dogs, and waits for the title to be regenerated. */
export async function createRetitledSession(host: Host) {
  const session = await host.createSession()
  await host.runPrompt(session, 'Tell me of cats')
  await waitForTitle(host, session, 'About cats')
  await host.runAction('regenerate', session, { turn: 1, text: 'Tell me of dogs' })
  await waitForTitle(host, session, 'About dogs')
  return session
}

/** Wraps `reply` so that its stream does not end until `release` is called. `sent` resolves after its last delta. */
export function createBlockedReply(reply: Reply) {
  const sent = Promise.withResolvers<void>()
  const released = Promise.withResolvers<void>()
  function onSent() {
    sent.resolve()
    return released.promise
  }
  return { reply: { ...reply, onSent }, sent: sent.promise, release: released.resolve }
}
