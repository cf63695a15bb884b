/** Adds to the host's list of keyboard shortcuts, where users can see and change them. */

import { openPicker, type Picker } from './commands.ts'
import { requireService, runGuarded, runWhileOn } from './features.ts'
import { HostSession } from './host-session.ts'
import { findSessionId } from './page.ts'
import type { ShortcutCommand } from './services.ts'
import type { Context, Dispose } from './types.ts'

export interface Shortcut {
  id: `retake.${string}`
  /** Candidate keys, combined with Ctrl or ⌘ and Shift. The first unbound one is the default. */
  codes: readonly `Key${string}`[]
  label(): string
  run: Picker | ((sessionId: string) => unknown)
}

/** `web:linux` is omitted, since the host rejects letter keys there. */
const PLATFORMS = ['desktop:macos', 'desktop:windows', 'desktop:linux', 'web:macos', 'web:windows']

/** If two plugins register the same default, the later call throws, so registration waits for other plugins to load. */
const REGISTRATION_DELAY_MS = 1000

export function installShortcuts(ctx: Context, definitions: readonly Shortcut[]) {
  runWhileOn(ctx, 'shortcuts', () => {
    const shortcuts = requireService(ctx, 'shortcuts')
    function registerShortcut({ id, codes, label, run }: Shortcut): Dispose {
      const resolve: ShortcutCommand['resolve'] = ({ target }) => {
        const sessionId = findSessionId(target)
        if (sessionId === undefined || !new HostSession(ctx, sessionId).acceptsActions()) return { status: 'pass' }
        const name = id.replace('retake.', '')
        return {
          status: 'handled',
          run: () => (typeof run === 'function' ? run(sessionId) : openPicker(ctx, sessionId, name, run)),
        }
      }
      const command = { id, label, aliases: ['retake'], regions: ['page', 'editable'], modals: [], resolve } as const
      for (const code of codes) {
        const binding = { code, modifiers: ['primary', 'shift'] }
        try {
          return shortcuts.register({ ...command, defaults: Object.fromEntries(PLATFORMS.map((on) => [on, binding])) })
        } catch {
          // The host or another plugin has bound `code`; try the next one.
        }
      }
      return shortcuts.register({ ...command, defaults: {} })
    }

    let registered: (Dispose | undefined)[] = []
    const timer = setTimeout(() => {
      registered = definitions.map((shortcut) =>
        runGuarded(`the shortcut "${shortcut.id}"`, () => registerShortcut(shortcut)),
      )
    }, REGISTRATION_DELAY_MS)
    return () => {
      clearTimeout(timer)
      for (const unregister of registered) unregister?.()
    }
  })
}
