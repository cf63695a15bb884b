// The host and the browser that the tests in this directory share.
import { after, afterEach } from 'node:test'
import { startApp } from '../chat.ts'

/** A plugin that blocks a turn before its first step until it is aborted, if the question contains "stall". */
const STALL_PLUGIN = `export function apply(ctx) {
  ctx.on('agent/pre-step', async (step, next) => {
    if (JSON.stringify(step.messages).includes('stall')) {
      await new Promise((done) => step.signal.addEventListener('abort', done))
    }
    return next()
  }, { prepend: true })
}`

export const app = await startApp({ after }, { plugins: [STALL_PLUGIN] })
afterEach(app.provider.reset)
