/**
 * Slash commands that are unregistered on a name conflict. The host has no API for that, so this patches
 * `commands.register`.
 */
import { patchMethod } from './patch.ts'
import type { Command, Context, Dispose } from './types.ts'

/**
 * Registers each of `definitions` whose name is unused. The host would fail to start a later plugin that registers one
 * of the names, so our command is then unregistered. `onConflict` is called for each command that is disabled for
 * either reason.
 */
export function registerLowPriorityCommands(
  ctx: Context,
  definitions: Command[],
  onConflict: (name: string, error: unknown) => void,
): void {
  const { commands } = ctx
  const registered = new Map<string, { command: Command; unregister: Dispose }>()
  for (const command of definitions) {
    try {
      registered.set(command.name, { command, unregister: commands.register(command) })
    } catch (error) {
      onConflict(command.name, error)
    }
  }

  function registerWithPriority(register: (command: Command) => Dispose, command: Command): Dispose {
    try {
      return register(command)
    } catch (error) {
      const ownRegistration = registered.get(command?.name)
      if (!ownRegistration) throw error
      ownRegistration.unregister()
      registered.delete(command.name)
      try {
        const unregister = register(command)
        onConflict(command.name, error)
        return unregister
      } catch {
        // Registration failed for a reason other than our name conflict; register our command again and rethrow.
        registered.set(command.name, { ...ownRegistration, unregister: commands.register(ownRegistration.command) })
        throw error
      }
    }
  }
  ctx.effect(() => patchMethod(commands, 'register', registerWithPriority))
}
