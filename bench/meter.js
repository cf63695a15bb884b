// A host plugin for the benchmarks: POST /api/meter/NAME measures the host from inside. It adds no listener.
import inspector from 'node:inspector/promises'
import v8 from 'node:v8'
import vm from 'node:vm'

export const inject = ['agents', 'connection', 'sessions']

export function apply(ctx) {
  let profiler
  let monitor
  const routes = {
    /** Responds once the session's turn has ended and is flushed. */
    async waitForIdle({ sessionId }) {
      const agent = ctx.agents.get(sessionId)
      await agent.whenIdle()
      await ctx.sessions.flush(agent.session)
      return { lastSeq: agent.session.seq - 1 }
    },
    readCpuTime() {
      const { user, system } = process.cpuUsage()
      return { ms: (user + system) / 1000 }
    },
    measureMemory() {
      v8.setFlagsFromString('--expose-gc')
      vm.runInNewContext('gc')()
      const { heapUsed, external } = process.memoryUsage()
      return { live: heapUsed + external, peak: process.resourceUsage().maxRSS * 1024 }
    },
    /** Starts measuring the longest event-loop delay, with a 1 ms timer. */
    startDelayMonitor() {
      let last = performance.now()
      const recordDelay = () => {
        monitor.longest = Math.max(monitor.longest, performance.now() - last)
        last = performance.now()
      }
      monitor = { longest: 0, timer: setInterval(recordDelay, 1) }
      return {}
    },
    stopDelayMonitor() {
      clearInterval(monitor.timer)
      return { ms: monitor.longest }
    },
    async startProfiler() {
      profiler = new inspector.Session()
      profiler.connect()
      await profiler.post('Profiler.enable')
      await profiler.post('Profiler.setSamplingInterval', { interval: 200 })
      return profiler.post('Profiler.start')
    },
    async stopProfiler() {
      const { profile } = await profiler.post('Profiler.stop')
      profiler.disconnect()
      return profile
    },
  }
  for (const [name, handleRoute] of Object.entries(routes)) {
    const fetch = async (request) => Response.json(await handleRoute(await request.json()))
    ctx.effect(() =>
      ctx.connection.fetch.register({ path: `/api/meter/${name}`, methods: ['POST'], requestBody: 'buffered', fetch }),
    )
  }
}
