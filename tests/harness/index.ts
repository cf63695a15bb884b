// The test harness: the real DSH host in a temporary home, and a scripted model provider, both on loopback.
//
//   test('an answer reaches the next request', async (t) => {
//     const { host, provider } = await startHarness(t, { route: 'openai' })
//     const session = await host.createSession()
//     provider.queueReplies({ text: 'A1' })
//     await host.runPrompt(session, 'Q1')
//     assert.deepEqual(await host.probeDialogue(session, 'Q2'), ['user: Q1', 'assistant: A1', 'user: Q2'])
//   })
//
// Chromium is in ./browser.ts, so that other tests do not load Playwright.
import { createHome } from './home.ts'
import { type HostOptions, startHost } from './host.ts'
import { startProvider } from './provider.ts'
import { installRelease } from './release.ts'

export * from './fault-injector.ts'
export * from './home.ts'
export * from './host.ts'
export * from './log.ts'
export * from './log-generator.ts'
export * from './provider.ts'
export * from './random.ts'
export * from './reference-loader.ts'
export * from './release.ts'
export * from './request.ts'
export * from './versions.ts'
export * from './wait.ts'

/** A test's context, or `{ after }` from node:test for a whole file. */
export interface Scope {
  after(cleanup: () => unknown): void
}

/** A scope for scripts, which have no test context. Disposal runs the cleanup functions in reverse order. */
export class ScriptScope extends AsyncDisposableStack implements Scope {
  after(cleanup: () => unknown) {
    this.defer(async () => void (await cleanup()))
  }
}

export interface StartOptions extends HostOptions {
  /** Do not install the bundle. */
  stock?: boolean
  /** Install the bundle from this commit. */
  release?: string
  /** Use this existing home directory instead of creating one. */
  home?: string
}

export type Harness = Awaited<ReturnType<typeof startHarness>>

/** Creates a home with the bundle, and starts a provider and a host. Both stop when `scope` ends. */
export async function startHarness(
  scope: Scope,
  { stock, release, home = createHome({ stock }), ...options }: StartOptions = {},
) {
  if (release) installRelease(home, release)
  const provider = await startProvider()
  scope.after(provider.close)
  const host = await startHost(home, provider, options)
  scope.after(() => host.kill())
  return { home, provider, host }
}
