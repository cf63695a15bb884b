import { FAULT_INJECTOR } from '../../harness/index.ts'
import { startSharedHarness } from '../../harness/shared.ts'

/** A plugin that blocks a tool call on slow.txt until the turn is cancelled. */
const SLOW_TOOL_PLUGIN = `export function apply(ctx) {
  ctx.on('tools/execute', async (call, next) => {
    if (call.arguments?.file_path !== 'slow.txt') return next()
    console.log('the slow tool runs')
    await new Promise((stopped) => call.signal.addEventListener('abort', stopped))
    call.signal.throwIfAborted()
  })
}`

export const MAX_RETRIES = 2

export const harness = await startSharedHarness({
  maxRetries: MAX_RETRIES,
  plugins: [FAULT_INJECTOR, SLOW_TOOL_PLUGIN],
})
