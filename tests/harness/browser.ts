// The host's web app in a real Chromium.
import fs from 'node:fs'
import path from 'node:path'
import { type Browser, chromium, type Page } from 'playwright-core'
import { IS_TEST } from './home.ts'
import type { Scope } from './index.ts'

const LOCALES = { en: 'en-US', zh: 'zh-CN', ja: 'ja-JP' }

export interface PageOptions {
  /** The session to open. */
  session?: string
  language?: keyof typeof LOCALES
  theme?: 'light' | 'dark'
  viewport?: { width: number; height: number }
  deviceScaleFactor?: number
}

const FLAGS = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1']
/** A test's page is too short-lived to benefit from TurboFan or from frequent garbage collection. */
const TEST_FLAGS = ['--js-flags=--no-turbofan --min-semi-space-size=32 --max-semi-space-size=64']

export async function startBrowser(scope: Scope): Promise<Browser> {
  const candidatePaths = process.env.PATH?.split(path.delimiter).flatMap((directory) =>
    ['chromium', 'chromium-headless-shell'].map((name) => path.join(directory, name)),
  )
  const browser = await chromium.launch({
    executablePath: process.env.RIG_CHROMIUM ?? candidatePaths?.find((file) => fs.existsSync(file)),
    args: IS_TEST ? [...FLAGS, ...TEST_FLAGS] : FLAGS,
  })
  scope.after(() => browser.close())
  return browser
}

export const getDisplayOptions = ({ theme = 'light', viewport = { width: 1280, height: 860 } }: PageOptions) => ({
  colorScheme: theme,
  viewport,
})

/** Opens the web app in a new browser context. `await page.pageErrors()` lists its uncaught errors. */
export async function openPage(browser: Browser, host: { url: string }, options: PageOptions = {}): Promise<Page> {
  const { session, language = 'en' } = options
  const context = await browser.newContext({
    locale: LOCALES[language],
    ...getDisplayOptions(options),
    deviceScaleFactor: options.deviceScaleFactor,
    reducedMotion: IS_TEST ? 'reduce' : 'no-preference',
    permissions: ['clipboard-read', 'clipboard-write'],
  })
  // The app does not connect while `navigator.onLine` is false, as it is on a machine with only a loopback interface.
  await context.addInitScript(() => Object.defineProperty(navigator, 'onLine', { get: () => true }))
  const page = await context.newPage()
  await page.goto(host.url)
  if (session) await openSession(page, session)
  return page
}

/** Clicks a session in the sidebar, which lists it once it has a turn. A narrow window hides the sidebar. */
export async function openSession(page: Page, sessionId: string) {
  const viewport = page.viewportSize()
  const isNarrow = viewport !== null && viewport.width < 1100
  if (isNarrow) await page.setViewportSize({ ...viewport, width: 1280 })
  await page.locator(`[data-row-key="session:${sessionId}"]`).click()
  await page.locator(`[data-conversation-session="${sessionId}"]`).first().waitFor()
  if (isNarrow) await page.setViewportSize(viewport)
}

/** Types `text` into the composer, and presses Enter. */
export async function submitInComposer(page: Page, text: string) {
  await page.locator('[data-composer-input]').click()
  await page.keyboard.insertText(text)
  await page.keyboard.press('Enter')
}
