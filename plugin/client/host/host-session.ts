/** Queries and commands on one session of the host's client, for use outside React components. */

import type { Seq, Turn, View } from '../../generated/core.ts'
import { Composer } from './composer.ts'
import { isFeatureOn, requireService } from './features.ts'
import type { ModelSelection } from './services.ts'
import { sleep } from './sleep.ts'
import type { Block, Context, SessionEvent } from './types.ts'

export interface Model extends ModelSelection {
  name: string
  current: boolean
}

export interface ModelGroup {
  id: string
  name: string
  models: Model[]
}

/** The `definitionId` of the server's commands. */
export const COMMAND_DEFINITION_ID = 'dsh-retake'

const IDLE_POLL_INTERVAL_MS = 20
/** A no-request turn ends within a few milliseconds of the action's response. */
const MAX_IDLE_POLLS = 100
const MAX_CONSECUTIVE_RESYNCS = 3
const REFRESH_DELAYS_MS = [0, 500, 2000]

/** Appends or increments a numeric suffix, as the host does for a fork's title. */
function getNextTitle(title: string): string {
  const next = title.replace(/\d+(?=[)）]$)/, (number) => String(BigInt(number) + 1n))
  return /(\(\d+\)|（\d+）)$/.test(title) ? next : `${title} (1)`
}

export class HostSession {
  readonly id: string
  readonly composer: Composer
  readonly #ctx: Context
  #resyncCount = 0

  constructor(ctx: Context, id: string) {
    this.#ctx = ctx
    this.id = id
    this.composer = new Composer(ctx, id)
  }

  get #binding() {
    return this.#ctx.get('sessions')?.binding(this.id)
  }

  get #outline() {
    return this.#binding?.session.projections.get('turnOutline') ?? []
  }

  get #modelDirectory() {
    return isFeatureOn('modelMenu') ? requireService(this.#ctx, 'modelDirectories').directoryFor(this.id) : undefined
  }

  getView(): View | undefined {
    return this.#binding?.session.projections.get('retake') ?? undefined
  }

  /** False if the server part is off, and in a subagent's session. */
  acceptsActions(): boolean {
    return this.getView() !== undefined && this.#binding?.session.getSnapshot().subagent === null
  }

  /** Whether the page handles the command `name`. False if another plugin has registered that name. */
  handlesCommand(name: string): boolean {
    if (!isFeatureOn('pageCommands') || !this.acceptsActions()) return false
    const command = requireService(this.#ctx, 'commandUi').directory.resolve(this.id, name)
    return !command || command.definitionId === COMMAND_DEFINITION_ID
  }

  /** Resolves once the host has listed all server commands, which {@link handlesCommand} depends on. */
  async loadCommands() {
    await this.#ctx.get('commandUi')?.directory.ensureReady(this.id, new AbortController().signal)
  }

  getLatestTurn(): Turn {
    return this.#outline.at(-1)?.turn ?? 0
  }

  /** A prefix of each turn's first message. In a regenerated turn, that message can be a copy. */
  getOutlinePrompts(): Map<Turn, string> {
    return new Map(this.#outline.map(({ turn, prompt }) => [turn, prompt]))
  }

  /** A prefix of each question that the chat has loaded. */
  getLoadedPrompts(): Map<Turn, string> {
    const chat = requireService(this.#ctx, 'uiConversation').binding(this.id).target('chat')
    const railItems = chat.getSnapshot()?.navigation.items() ?? []
    return new Map(railItems.map(({ turn, prompt }) => [turn, prompt]))
  }

  listLoadedEvents(): SessionEvent[] {
    return this.#binding?.eventSource.getSnapshot().entries.map(({ event }) => event) ?? []
  }

  isRunning(): boolean {
    return this.#binding?.session.getSnapshot().running ?? false
  }

  async waitUntilIdle() {
    for (let poll = 0; poll < MAX_IDLE_POLLS && this.isRunning(); poll++) await sleep(IDLE_POLL_INTERVAL_MS)
  }

  /** Loads history back to the start of `turn`, and returns whether that turn is now loaded. */
  async loadTurn(turn: Turn): Promise<boolean> {
    const start = this.#outline.findLast((entry) => entry.turn === turn)
    return start !== undefined && this.loadThrough(start.seq)
  }

  /**
   * Loads history back to `seq`, and returns whether that event is now loaded.
   *
   * A reconnect replaces the loaded events with the newest page. If an older page was in flight, the host finds it
   * discontinuous, clears `hasMore` and loads nothing more until the session is resynchronized.
   */
  async loadThrough(seq: Seq): Promise<boolean> {
    const binding = this.#binding
    if (!binding) return false
    const { session, eventSource } = binding
    const isLoaded = () => (eventSource.getSnapshot().entries[0]?.event.seq ?? Number.POSITIVE_INFINITY) <= seq
    await session.loadThrough(seq)
    const { openState, hasMore } = session.getSnapshot()
    if (!isLoaded() && openState === 'open' && !hasMore && this.#resyncCount < MAX_CONSECUTIVE_RESYNCS) {
      this.#resyncCount++
      await session.resync?.()
      await session.loadThrough(seq)
    }
    if (isLoaded()) this.#resyncCount = 0
    return isLoaded()
  }

  /**
   * Fetches the view. The host pushes a projection only on change, so a session opened before the plugin loaded has
   * none.
   */
  async refreshView() {
    for (const delay of REFRESH_DELAYS_MS) {
      await sleep(delay)
      const remote = this.#ctx.get('remote:session') ?? this.#ctx.get('remote.session')
      const reply = await remote?.projections({ sessionId: this.id })
      const { values, asOfSeq } = (reply?.ok && reply.value) || {}
      if (!values?.retake || asOfSeq === undefined) continue
      return this.#binding?.session.projections.apply('retake', values.retake, asOfSeq)
    }
  }

  /** Opens the session again, after it failed to load. */
  async reopen() {
    const session = this.#binding?.session
    if (session?.resync) await session.resync()
    else location.reload()
  }

  getImageUrl({ attachment }: Block): Promise<string> {
    return requireService(this.#ctx, 'uiConversation').imageUrl(this.id, attachment)
  }

  async listModelGroups(): Promise<ModelGroup[]> {
    const catalog = await this.#modelDirectory?.load()
    return (catalog?.groups ?? []).map(({ id: provider, name, models }) => ({
      id: provider,
      name,
      models: models.map(({ id: model, name }) => {
        const current = catalog?.current?.provider === provider && catalog.current.model === model
        return { provider, model, name, current }
      }),
    }))
  }

  /** Selects a model as the composer's menu does. Returns a function that restores the previous selection. */
  async selectModel({ provider, model }: Model): Promise<(() => unknown) | undefined> {
    const directory = this.#modelDirectory
    const before = (await directory?.load())?.current
    if (!directory || (before?.provider === provider && before.model === model)) return undefined
    const result = await directory.select({ provider, model })
    if (!result.ok) throw new Error(result.error.message)
    return () => before && directory.select(before)
  }

  /** Names and opens a fork of this session, as the host's Branch does. */
  async openFork(fork: string) {
    const sessions = requireService(this.#ctx, 'sessions')
    const getListedSession = (id: string) => sessions.list.getSnapshot().byId[id]
    const title = getListedSession(this.id)?.title
    if (!getListedSession(fork)) await sessions.refresh()
    requireService(this.#ctx, 'uiWorkspace').openSession(fork)
    if (title) await sessions.binding(fork)?.session.rename(getNextTitle(title))
  }
}
