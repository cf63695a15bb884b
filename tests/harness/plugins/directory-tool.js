// A host plugin with a tool that moves its session to another directory, as the host's worktree tools do.
import { defineTool } from '@deepseek-ai/dsh-tools'

export const inject = ['tools', 'workingDirectory']

export function apply(ctx) {
  const tool = defineTool({
    name: 'change_directory',
    description: 'Enters a directory.',
    parameters: { path: { type: 'string', required: true, description: 'The directory.' } },
    output: { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] },
    execute: ({ path }, { agent, signal }) => ctx.workingDirectory.set(agent, path, signal),
  })
  ctx.tools.register(tool)
}
