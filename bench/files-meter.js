// A host plugin for bench/files.ts. It times the hooks that are registered between its calls of `wrap`.
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { getHeapStatistics } from 'node:v8'

export const inject = ['connection']

/**
 * The resident size without the main thread's heap, which varies by 150 MB with the host's own garbage. Files are
 * recorded on other threads.
 */
const getNonHeapMemory = () => process.memoryUsage.rss() - getHeapStatistics().total_physical_size

export function apply(ctx) {
  const delay = monitorEventLoopDelay({ resolution: 5 })
  let waited = 0
  let peak = 0
  const sampler = setInterval(() => {
    peak = Math.max(peak, getNonHeapMemory())
  }, 20)
  delay.enable()
  ctx.effect(() => () => clearInterval(sampler))

  const routes = {
    /** Hooks registered later run outermost, so the outer layer's time minus the inner layer's is the bundle's. */
    wrap({ sign }) {
      const timeHook = async (...all) => {
        const start = performance.now()
        try {
          return await all.at(-1)()
        } finally {
          waited += sign * (performance.now() - start)
        }
      }
      for (const hook of ['tools/execute', 'fs/write-intent', 'fs/edit-intent'])
        ctx.on(hook, timeHook, { prepend: true })
      ctx.on('agent/turn-stopping', () => {
        waited += sign * performance.now()
      })
      return {}
    },
    /** Returns the readings since the previous call, and resets them. */
    read() {
      const memory = getNonHeapMemory()
      const metrics = { waited, blocked: delay.max / 1e6, peak: Math.max(peak, memory), memory }
      waited = 0
      peak = 0
      delay.reset()
      return metrics
    },
  }
  for (const [name, handleRoute] of Object.entries(routes)) {
    const fetch = async (request) => Response.json(handleRoute(await request.json()))
    ctx.effect(() =>
      ctx.connection.fetch.register({ path: `/api/meter/${name}`, methods: ['POST'], requestBody: 'buffered', fetch }),
    )
  }
}
