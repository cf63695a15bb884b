// One side of a comparison: a host, stock or with the bundle, and functions that time it externally.
import fs from 'node:fs'
import { createHome, type HostOptions, startHost, startProvider, waitUntil } from '../tests/harness/index.ts'

export type Side = Awaited<ReturnType<typeof startSide>>

export const SIDES = ['stock', 'ours'] as const
export type SideName = (typeof SIDES)[number]

/** Alternates the order of the sides by `round`, so that neither always runs first. */
export const getSideOrder = (round: number) => (round % 2 ? SIDES.toReversed() : SIDES)

export const createSideHome = (name: SideName) => createHome({ stock: name === 'stock' })

export interface SideOptions extends HostOptions {
  /** `cpu` measures the CPU time of the host's main thread. It requires Linux. */
  clock?: 'wall' | 'cpu'
}

const readMainThreadMs = (pid?: number) => Number.parseFloat(fs.readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e6

export async function startSide(home: string, { clock = 'wall', ...options }: SideOptions = {}) {
  const provider = await startProvider()
  const host = await startHost(home, provider, { ...options, plugins: [new URL('meter.js', import.meta.url)] })
  const callMeter = (name: string, body = {}) => host.postJson(`/api/meter/${name}`, body)
  const readClock = (wallMs: number) => (clock === 'cpu' ? readMainThreadMs(host.pid) : wallMs)

  /**
   * Measures the milliseconds from the start of `action`, which returns its session id, until the provider has the
   * whole request.
   */
  async function timeUntilRequest(action: () => Promise<string>) {
    let arrived: number | undefined
    provider.setFallbackReply(({ receivedAt }) => {
      arrived = readClock(receivedAt)
      return { text: 'An answer of a few words.' }
    })
    const started = readClock(performance.now())
    const sessionId = await action()
    const ms = (await waitUntil(() => arrived, 'the request', 300_000)) - started
    const { lastSeq } = await callMeter('waitForIdle', { sessionId })
    provider.requests.length = 0
    if (provider.rejectionReasons.length > 0)
      throw new Error(`the provider refused a request: ${provider.rejectionReasons}`)
    return { ms, lastSeq: lastSeq as number }
  }

  async function callAction(route: string, sessionId: string, turn: number, fields = {}) {
    const reply = await host.callRoute(route, { sessionId, turn, ...fields })
    if (!reply.ok) throw new Error(`${route} was refused: ${JSON.stringify(reply)}`)
    return sessionId
  }

  async function sendPrompt(sessionId: string) {
    await host.sendPrompt(sessionId, 'One more question, please.')
    return sessionId
  }

  return {
    host,
    provider,
    callMeter,
    callAction,
    timePrompt: (sessionId: string) => timeUntilRequest(() => sendPrompt(sessionId)),
    timeRegenerate: (sessionId: string, turn: number) =>
      timeUntilRequest(() => callAction('regenerate', sessionId, turn)),
    timeForkAndPrompt: (sessionId: string, atSeq: number) =>
      timeUntilRequest(async () => sendPrompt(await host.forkSession(sessionId, atSeq))),
    async close(signal: NodeJS.Signals = 'SIGKILL') {
      await host.stop(signal)
      provider.close()
    },
  }
}
