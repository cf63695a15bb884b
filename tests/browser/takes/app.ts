// The host and the browser that the tests in this directory share.
import { after, afterEach } from 'node:test'
import { startApp } from '../chat.ts'

/**
 * Keeps an open page working across a restart. The single-file host resets its files' mtimes at each start, so the page
 * would hot-reload every module and go blank, with or without the plugin.
 */
const NO_HOT_RELOAD = { patch: [{ id: 'client-hmr', disabled: true }] }

export const app = await startApp({ after }, NO_HOT_RELOAD)
afterEach(app.provider.reset)
