// A pool of browser tabs, since loading the web app takes as long as the rest of a test.
import type { Browser, Page } from 'playwright-core'
import { getDisplayOptions, openPage, openSession, type PageOptions } from '../harness/browser.ts'

export class TabPool {
  readonly #browser: Browser
  readonly #host: { url: string }
  /** Keyed by the options that cannot be changed in an open tab. */
  readonly #idleTabs = new Map<string, Page[]>()
  /** The URL that each tab was loaded from. It changes with each start of the host. */
  readonly #loadedFrom = new WeakMap<Page, string>()

  constructor(browser: Browser, host: { url: string }) {
    this.#browser = browser
    this.#host = host
  }

  #getIdleTabs({ language = 'en', deviceScaleFactor }: PageOptions): Page[] {
    const key = `${language} ${deviceScaleFactor}`
    const pages = this.#idleTabs.get(key) ?? []
    this.#idleTabs.set(key, pages)
    return pages
  }

  /** Returns a tab that shows `options.session`. A reused tab switches to it through the sidebar. */
  async acquireTab(options: PageOptions, canReuse: boolean): Promise<Page> {
    const idleTab = canReuse ? this.#getIdleTabs(options).pop() : undefined
    const page = idleTab ?? (await openPage(this.#browser, this.#host, options))
    if (idleTab) await this.#resetTab(idleTab, options)
    this.#loadedFrom.set(page, this.#host.url)
    return page
  }

  async #resetTab(page: Page, options: PageOptions) {
    const { colorScheme, viewport } = getDisplayOptions(options)
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize(viewport)
    await page.clearConsoleMessages()
    const isLive = this.#loadedFrom.get(page) === this.#host.url
    const leftoverState = page.locator(
      `[role="dialog"], [role="menu"], [data-conversation-session="${options.session}"]`,
    )
    if (!isLive || (await leftoverState.count()) > 0) await page.goto(this.#host.url)
    if (options.session) await openSession(page, options.session)
  }

  async releaseTab(page: Page, options: PageOptions) {
    await page.unrouteAll({ behavior: 'ignoreErrors' })
    await page.mouse.move(0, 0)
    // A toast stays for seconds, and would match the next test's locator.
    await page.getByRole('alert').evaluateAll((toasts) => {
      for (const toast of toasts) toast.style.display = 'none'
    })
    this.#getIdleTabs(options).push(page)
  }
}
