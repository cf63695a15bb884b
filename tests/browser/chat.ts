// A page object for one session in the web app.
import assert from 'node:assert/strict'
import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { ConsoleMessage, Locator, Page } from 'playwright-core'
import { openSession, type PageOptions, startBrowser, submitInComposer } from '../harness/browser.ts'
import { getDialogue, type Host, type Reply, type Scope, startHarness, waitUntil } from '../harness/index.ts'
import { TabPool } from './tabs.ts'

/** Excludes the rows of prerendered takes, which are in the DOM but hidden. */
const NOT_HIDDEN = ':not([data-retake-hidden], [data-retake-hidden] *)'

/** The placeholder for a continuation instruction in {@link Chat.getRequestDialogue}. */
export const CONTINUED = 'user: [continued]'

/** The display name of the default model in the host's model menu. */
export const DEEPSEEK_MODEL_NAME = 'DeepSeek-V4.1-Flash'

interface ChatOptions extends PageOptions {
  expectPageErrors?: boolean
  /** Opens a new browser profile that no other test uses. */
  isolated?: boolean
}

/** Starts a host, a provider and a browser for the tests that share `scope`. */
export async function startApp(scope: Scope, options: Parameters<typeof startHarness>[1] = {}) {
  const starting = [startHarness(scope, options), startBrowser(scope)] as const
  // If one fails, the other must have started before `scope` ends, or its cleanup would not be registered.
  await Promise.allSettled(starting)
  const [{ home, host, provider }, browser] = await Promise.all(starting)

  /**
   * Creates a session with one turn for each of `turns`, asked as Q1, Q2… A string is a reply's text, and an array has
   * one reply for each step.
   */
  async function createSessionWithReplies(...turns: (string | Reply | Reply[])[]) {
    provider.clearReplies()
    const session = await host.createSession()
    for (const [index, turn] of turns.entries()) {
      provider.queueReplies(...[typeof turn === 'string' ? { text: turn } : turn].flat())
      await host.runPrompt(session, `Q${index + 1}`)
    }
    return session
  }

  const tabs = new TabPool(browser, host)
  const openChat = (test: Scope, session: string, page: ChatOptions = {}) => Chat.open(test, tabs, host, session, page)
  return { home, host, provider, browser, createSessionWithReplies, openChat }
}

/** Polls `readValue` until it equals `expected`, and fails with the difference after `timeoutMs`. */
export async function waitUntilEqual<Value>(
  readValue: () => Value | Promise<Value>,
  expected: Value,
  timeoutMs = 20_000,
) {
  let actual: Value | undefined
  const isMatch = async () => {
    actual = await readValue()
    return isDeepStrictEqual(actual, expected)
  }
  try {
    await waitUntil(isMatch, 'the page', timeoutMs)
  } catch (error) {
    assert.deepEqual(actual, expected)
    throw error
  }
}

export class Chat {
  readonly page: Page
  readonly host: Host
  readonly session: string
  /** False once the tab has a permanent modification, such as an init script. */
  #isReusable = true

  constructor(page: Page, host: Host, session: string) {
    this.page = page
    this.host = host
    this.session = session
  }

  /** Opens `session`. When `scope` ends, releases the tab, and fails if the app threw or one of its slots crashed. */
  static async open(scope: Scope, tabs: TabPool, host: Host, session: string, options: ChatOptions = {}) {
    const page = await tabs.acquireTab({ ...options, session }, !options.isolated)
    const chat = new Chat(page, host, session)
    chat.#isReusable = !options.isolated
    const pageErrors: unknown[] = []
    const onError = (error: Error) => pageErrors.push(error)
    const onMessage = (message: ConsoleMessage) =>
      message.text().includes('crashed') && pageErrors.push(message.text().slice(0, 300))
    page.on('pageerror', onError).on('console', onMessage)
    scope.after(async () => {
      page.off('pageerror', onError).off('console', onMessage)
      const closeContext = () => page.context().close()
      // `releaseTab` throws if the browser has already closed.
      await (chat.#isReusable ? tabs.releaseTab(page, options).catch(closeContext) : closeContext())
      if (!options.expectPageErrors) assert.deepEqual(pageErrors, [])
    })
    await chat.#waitForRows()
    return chat
  }

  get rows() {
    return this.page.locator(`[data-chat-turn]${NOT_HIDDEN}`)
  }

  get dialog() {
    return this.page.getByRole('dialog')
  }

  get editor() {
    return this.rows.locator('.retake-editor textarea')
  }

  get composer() {
    return this.page.locator('[data-composer-input]')
  }

  get collapsedRows() {
    return this.rows.locator('.retake-row')
  }

  get commandRows() {
    return this.page.locator('[data-chat-flow-kind="command"]')
  }

  get toast() {
    return this.page.getByRole('alert').filter({ hasNotText: /^(Working…|正在处理…)$/ })
  }

  getTurn(turn: number) {
    return this.page.locator(`[data-chat-turn="${turn}"]${NOT_HIDDEN}`)
  }

  /** The last button named `name` in the chat, or in `turn`. */
  getButton(name: string, turn?: number): Locator {
    return this.getButtons(name, turn).last()
  }

  getButtons(name: string, turn?: number): Locator {
    return (turn === undefined ? this.rows : this.getTurn(turn)).getByRole('button', { name, exact: true })
  }

  /**
   * Runs `trigger`, and waits until the next turn (the current one if `hasStarted`) and `extraTurns` more have ended,
   * on the host and in the page.
   */
  async runTurn(trigger: () => Promise<unknown>, { hasStarted = false, extraTurns = 0 } = {}) {
    const turn = this.host.readEvents(this.session, 'turn/start').length + (hasStarted ? 0 : 1)
    await trigger()
    await this.host.waitForTurnEnd(this.session, turn + extraTurns)
    await this.page.locator('[data-chat-running]').waitFor({ state: 'detached' })
  }

  /** Clicks a button that starts a turn, and waits for its end. */
  clickAndWaitForTurn(name: string, turn?: number) {
    return this.runTurn(() => this.getButton(name, turn).click())
  }

  confirmDialog(name: string, { extraTurns = 0 } = {}) {
    return this.runTurn(() => this.dialog.getByRole('button', { name, exact: true }).click(), { extraTurns })
  }

  /** Selects "Only this turn" and confirms. After a request turn, a no-request turn restores the later turns. */
  async confirmOnlyThisTurn(name: string, { extraTurns = 1 } = {}) {
    await this.dialog.getByRole('radio', { name: /Only this turn/ }).check()
    await this.confirmDialog(name, { extraTurns })
  }

  /** Pass `extraTurns: 1` if an inactive take is selected, since switching to it takes a turn. */
  sendPrompt(text: string, { extraTurns = 0 } = {}) {
    return this.runTurn(() => submitInComposer(this.page, text), { extraTurns })
  }

  /** Types `text` into the composer, with one key event for each character. */
  async typeText(text: string) {
    await this.composer.click()
    await this.page.keyboard.type(text)
  }

  async enterCommand(command: string) {
    await this.typeText(command)
    if (!command.includes(' '))
      await this.page.getByRole('option', { selected: true }).getByText(command.slice(1)).first().waitFor()
    await this.page.keyboard.press('Enter')
  }

  /** The composer applies a selection asynchronously, so one attempt may delete nothing. */
  async clearComposer() {
    await waitUntil(async () => {
      await this.composer.press('ControlOrMeta+A')
      await this.composer.press('Backspace')
      return (await this.composer.textContent()) === ''
    }, 'an empty composer')
  }

  clickUndo() {
    return this.runTurn(() => this.toast.getByRole('button', { name: 'Undo', exact: true }).click())
  }

  /**
   * Sends one more question, and asserts that the provider's request equals the visible dialogue plus that question.
   */
  async assertRequestMatchesScreen({ extraTurns = 0 } = {}) {
    const onScreen = await this.getVisibleDialogue()
    await this.sendPrompt('And next?', { extraTurns })
    assert.deepEqual(this.getRequestDialogue(), [...onScreen, 'user: And next?'])
  }

  async reload() {
    await this.page.reload()
    await openSession(this.page, this.session)
    await this.#waitForRows()
  }

  /** Needed for shortcuts, since the host rejects letter keys in a browser on Linux. */
  async emulateWindows() {
    this.#isReusable = false
    await this.page.addInitScript(() => Object.defineProperty(navigator, 'platform', { get: () => 'Win32' }))
    await this.reload()
  }

  /** Opens the host's list of shortcuts, waits until its text matches `expected`, and closes it. */
  async assertShortcutList(expected: RegExp) {
    await this.page.keyboard.press('Control+/')
    await this.dialog.filter({ hasText: expected }).waitFor()
    await this.page.keyboard.press('Escape')
    await this.dialog.waitFor({ state: 'detached' })
  }

  /** Also moves the pointer off the sidebar, where it would open a hover card over the chat. */
  async #waitForRows() {
    await this.page.mouse.move(0, 0)
    await this.rows.first().waitFor({ state: 'attached' })
  }

  async openSettings(pluginsLabel = 'Plugins', title = 'Retake') {
    await this.page.getByRole('button', { name: pluginsLabel }).first().click()
    const status = this.page.locator('.retake-status')
    const link = this.page.getByText(title, { exact: true }).filter({ visible: true }).first()
    await status.or(link).first().waitFor()
    if (!(await status.isVisible())) await link.click()
    await status.waitFor()
    return status
  }

  async loadFullHistory() {
    // After 0.2.1 the button stays, disabled, at the start of the history.
    const earlier = this.page.locator(
      '[class$="_older"] button:is([data-chat-history] > :enabled, :not([data-chat-history]) > *)',
    )
    await waitUntil(async () => {
      if ((await earlier.count()) === 0) return true
      await earlier.evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
    }, 'all of the history')
  }

  async getConsoleMessages(pattern: RegExp) {
    return (await this.page.consoleMessages()).map((message) => message.text()).filter((text) => pattern.test(text))
  }

  /** The visible messages, including collapsed steps, in the format of the harness's `getDialogue`. */
  getVisibleDialogue(): Promise<string[]> {
    return this.page.locator(`[data-chat-flow-kind]${NOT_HIDDEN}`).evaluateAll((rows: HTMLElement[]) =>
      rows.flatMap((row) => {
        const queryAll = (selector: string) => [...row.querySelectorAll(selector)]
        switch (row.dataset.chatFlowKind) {
          case 'user':
          case 'steering':
            return [
              ...queryAll('[data-message-attachments] img').map(() => 'user: [image]'),
              ...queryAll('[class$="_bubble"]:not([role="tooltip"])').map((bubble) => `user: ${bubble.textContent}`),
            ]
          case 'assistant-step':
            if (row.dataset.chatGroupPart === 'reasoning') return ['assistant: [thinking]']
            return queryAll('p').map((paragraph) => `assistant: ${paragraph.textContent}`)
          case 'tool-call':
            return ['assistant: [tool_use]', 'user: [tool_result]']
          default:
            return []
        }
      }),
    )
  }

  assertDialogue(...lines: string[]) {
    return waitUntilEqual(() => this.getVisibleDialogue(), lines)
  }

  /** The turn, height, text and button labels of each row with a non-zero height. */
  getRowSnapshots(): Promise<string[]> {
    return this.page.locator('[data-slot="conversation.chat.flow"] > *').evaluateAll((rows: HTMLElement[]) =>
      rows
        .filter((row) => row.offsetHeight > 0)
        .map((row) => {
          const buttons = [...row.querySelectorAll('button[aria-label]')].map((button) => button.ariaLabel)
          // biome-ignore lint/performance/useDomNodeTextContent: only rendered text is compared
          return `${row.dataset.chatTurn} ${row.offsetHeight}px ${row.innerText.replace(/\s+/g, ' ')} ${buttons}`
        }),
    )
  }

  async assertSameAfterReload() {
    // Hover or focus would keep a tooltip open.
    await this.page.mouse.move(0, 0)
    await this.page.locator(':focus').evaluateAll(([element]) => element?.blur())
    await this.loadFullHistory()
    const other = new Chat(await this.page.context().newPage(), this.host, this.session)
    await other.page.goto(this.host.url)
    await openSession(other.page, this.session)
    await other.#waitForRows()
    await other.loadFullHistory()
    await waitUntilEqual(async () => {
      const [live, fresh] = [await this.getRowSnapshots(), await other.getRowSnapshots()]
      const findMissingRows = (rows: string[], from: string[]) => rows.filter((row) => !from.includes(row))
      return (
        isDeepStrictEqual(live, fresh) || {
          onlyLive: findMissingRows(live, fresh),
          onlyFresh: findMissingRows(fresh, live),
        }
      )
    }, true)
    await other.page.close()
  }

  /** The dialogue of the provider's latest request, without the caption that the host adds to each image. */
  getRequestDialogue(): string[] {
    const instructions = this.host
      .readEvents(this.session, 'user/message')
      .filter(({ data }) => data.source.kind === 'retake' && !data.source.hint)
      .map(({ data }) => `user: ${data.content[0]?.text}`)
    return getDialogue(this.host.provider.requests.at(-1))
      .filter((line) => !line.startsWith('user: Image "'))
      .map((line) => (instructions.includes(line) ? CONTINUED : line))
  }

  /** The turn numbers of the rendered items of the turn rail. */
  async getRailTurns(): Promise<number[]> {
    const marks = this.page.getByRole('navigation', { name: 'Turn navigation' }).getByRole('button')
    return marks.evaluateAll((buttons) => buttons.map((button) => Number(button.ariaLabel?.match(/\d+/))))
  }

  /** Saves a screenshot if RETAKE_SHOTS names an output directory. Disabling `animations` also fades out a toast. */
  async takeScreenshot(name: string, animations: 'allow' | 'disabled' = 'disabled') {
    const directory = process.env.RETAKE_SHOTS
    if (directory) await this.page.screenshot({ path: path.join(directory, `${name}.png`), animations })
  }

  isInViewport(locator: Locator): Promise<boolean> {
    return locator.evaluate((element) => {
      const { top, bottom } = element.getBoundingClientRect()
      return top >= 0 && bottom <= innerHeight
    })
  }

  getFocusedLabel(): Promise<string | undefined> {
    return this.page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent)
  }
}
