// A host plugin that injects a fault at an exact point of a turn. See ../fault-injector.ts.
export const inject = ['agents', 'connection', 'sessions']

const QUEUED = { id: 'queued', role: 'user', content: [{ type: 'text', text: 'queued' }], source: { kind: 'user' } }

export function apply(ctx) {
  let fault
  let streamed = ''

  /** Returns whether the armed fault fires at `point`, an event type or a hook name, and records it in `firedAt`. */
  function shouldFire(sessionId, point) {
    if (fault?.sessionId !== sessionId || fault.firedAt) return false
    if (fault.at ? fault.at !== point : fault.skip-- > 0) return false
    fault.firedAt = point
    return true
  }

  function injectFault(sessionId) {
    if (fault.action === 'kill') process.kill(process.pid, 'SIGKILL')
    else if (fault.action === 'queue') queueMicrotask(() => ctx.agents.get(sessionId).followup(QUEUED))
    else ctx.agents.get(sessionId).cancel({ kind: 'user' }, { keepInbox: true }) // as the Stop button does
  }

  ctx.on('session/event', (session, event) => {
    // Event listeners are synchronous, so a `pause` fault can fire only in a hook.
    if (fault?.action !== 'pause' && shouldFire(session.id, event.type)) injectFault(session.id)
  })

  for (const hook of ['agent/pre-step', 'agent/request']) {
    const wrapHook = async ({ agent }, next) => {
      const visitPoint = async (point) => {
        if (!shouldFire(agent.id, point)) return
        const { action, replaced } = fault
        await ctx.sessions.flush(agent.session) // so that every event before a kill is on disk
        if (action === 'pause') await replaced.promise
        else injectFault(agent.id)
      }
      await visitPoint(`before ${hook}`)
      const result = await next()
      await visitPoint(`after ${hook}`)
      return result
    }
    ctx.on(hook, wrapHook, { prepend: true })
  }

  ctx.on('agent/assistant-stream', ({ frame }) => {
    if (frame.type === 'start') streamed = ''
    else if (frame.chunk?.type === 'text-delta') streamed += frame.chunk.text
  })

  ctx.on('llm/stream', async function* (_, next) {
    for await (const chunk of next()) {
      if (chunk.text === '<throw>') throw new Error('stream middleware threw')
      yield chunk
    }
  })

  const routes = {
    arm(request) {
      const firedAt = fault?.firedAt
      fault?.replaced.resolve()
      fault = { ...request, replaced: Promise.withResolvers() }
      return { firedAt }
    },
    state: () => ({ streamed, firedAt: fault?.firedAt }),
    derive: ({ sessionId }) => ({ messages: ctx.sessions.get(sessionId).deriveMessages() }),
    async idle({ sessionId }) {
      const agent = ctx.agents.get(sessionId)
      if (!agent) return {}
      // Another turn may start immediately, so repeat until the agent stays idle.
      do {
        await agent.whenIdle()
        await ctx.sessions.flush(agent.session)
        await new Promise((resolve) => setTimeout(resolve, 5))
      } while (agent.status !== 'idle')
      await ctx.sessions.flush(agent.session)
      return {}
    },
  }
  for (const [name, handleRequest] of Object.entries(routes)) {
    const fetch = async (request) => Response.json(await handleRequest(await request.json()))
    ctx.effect(() =>
      ctx.connection.fetch.register({
        path: `/api/fault-injector/${name}`,
        methods: ['POST'],
        requestBody: 'buffered',
        fetch,
      }),
    )
  }
}
