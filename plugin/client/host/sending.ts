import { requireService, runWhileOn } from './features.ts'
import { overrideMethod } from './override.ts'
import type { Context } from './types.ts'

/** The host's commands that send the conversation to the model. */
const SENDING_COMMAND = /^\/(compact(\s|$)|(plan|goal)\s+\S)/

/**
 * Calls `prepareToSend` before each message from the composer. If it resolves to false, the message stays in the
 * composer, and a command fails with the result of `getErrorText`.
 */
export function interceptSending(
  ctx: Context,
  prepareToSend: (sessionId: string) => Promise<boolean>,
  getErrorText: () => string,
) {
  runWhileOn(ctx, 'sendFromPaged', () =>
    overrideMethod(requireService(ctx, 'conversation').input, 'sink', (send) => async (session, text, ids, ...rest) => {
      // The host's Continue sends an empty message. It retries the active failed turn, regardless of the selected
      // takes.
      const isRetry = text === '' && ids.length === 0
      return isRetry || (await prepareToSend(session.sessionId)) ? send(session, text, ids, ...rest) : { kind: 'error' }
    }),
  )
  runWhileOn(ctx, 'sendFromPaged', () =>
    overrideMethod(
      requireService(ctx, 'commandUi'),
      'execute',
      (execute) =>
        async (session, line, ...rest) =>
          !SENDING_COMMAND.test(line) || (await prepareToSend(session.sessionId))
            ? execute(session, line, ...rest)
            : { kind: 'error', text: getErrorText() },
    ),
  )
}
