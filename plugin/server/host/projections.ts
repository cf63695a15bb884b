/** Registers our projection, and reads the host's. */
import type { Context, ProjectionDefinition, Projections, Session } from './types.ts'

/** Returns the function that reads a session's state. It must not be called once the plugin is disabled. */
export async function registerProjectionUnit<State, View>(
  { sessionProjections }: Context,
  definition: ProjectionDefinition<State, View>,
): Promise<(session: Session) => State | undefined> {
  const handle = await sessionProjections.register(definition)
  if (typeof handle !== 'function') return (session) => handle.stateOf(session)
  return (session) => sessionProjections.stateOf?.(session, definition.key) as State | undefined
}

export function readProjection<Key extends keyof Projections>(
  ctx: Context,
  session: Session,
  key: Key,
): Projections[Key] {
  const projections = ctx.get('sessionProjections')
  return (projections?.getProjections ?? projections?.snapshot)?.call(projections, session, [key]).values[key]
}
