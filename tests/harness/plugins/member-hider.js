// A host plugin that hides one of the host's methods or properties from the bundle. The host's own code still sees it.
export const inject = ['agents', 'connection']

/** Whether the property is read by the bundle, directly or through a Cordis proxy. */
function isReadByBundle() {
  const frames = new Error().stack.split('\n').slice(1)
  const caller = frames.find((frame) => !/plugin-\d+\.mjs|cordis[/\\](lib|src)|<anonymous>\)/.test(frame))
  return /node_modules[/\\]dsh-retake[/\\]/.test(caller)
}

function hideMember(owner, key) {
  let holder = Object.getPrototypeOf(owner)
  if (Object.hasOwn(owner, key)) holder = owner
  while (!Object.hasOwn(holder, key)) holder = Object.getPrototypeOf(holder)
  const descriptor = Object.getOwnPropertyDescriptor(holder, key)
  function get() {
    if (isReadByBundle()) return undefined
    return descriptor.get ? descriptor.get.call(this) : descriptor.value
  }
  Object.defineProperty(holder, key, { get, configurable: true })
  return () => Object.defineProperty(holder, key, descriptor)
}

export function apply(ctx) {
  let restoreMember
  async function fetch(request) {
    const { sessionId, path } = await request.json()
    restoreMember?.()
    restoreMember = undefined
    if (!path) return Response.json({})
    const agent = ctx.agents.get(sessionId)
    const [head, ...keys] = path.split('.')
    const getService = () => ctx.get('agentPresets').serviceFor(agent, head) ?? ctx.get(head)
    const root = { agent, session: agent.session }[head] ?? getService()
    const owner = keys.slice(0, -1).reduce((value, key) => value[key], root)
    restoreMember = hideMember(owner, keys.at(-1))
    return Response.json({})
  }
  ctx.connection.fetch.register({ path: '/api/hide-member', methods: ['POST'], requestBody: 'buffered', fetch })
}
