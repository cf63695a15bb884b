// Steps in which a take calls tools to change files, write the to-do list or present a plan.
import { createReadCall, createWriteCall, type ToolCall } from '../harness/index.ts'
import { type Step, type StepContext, type StepGenerator, toAssistantLines } from './step-generators.ts'

/** A step that makes `calls`, each paired with its result in the shortened form of lines.ts. */
export function createToolStep(calls: [ToolCall, string][], text?: string): Step {
  return {
    replies: [{ text, tool: calls.map(([call]) => call) }],
    lines: [
      ...(text ? toAssistantLines(text) : []),
      ...calls.map(([{ name, input }]) => `assistant: [tool_use] ${name} ${JSON.stringify(input)}`),
      ...calls.map(([, result]) => `user: [tool_result] ${result}`),
    ],
  }
}

const createFileName = ({ nextId }: StepContext) => `file-${nextId()}`
const createFileContent = ({ nextId }: StepContext) => `content-${nextId()}`

/** Prefers a recent file, so that several takes change the same one. */
function pickExistingName({ model, random }: StepContext): string | undefined {
  const names = Object.keys(model.workspaceModel.files)
  return random.pickItem(random.nextBoolean(0.7) ? names.slice(-2) : names)
}

const writeFiles: StepGenerator = (text, context) => {
  const { random } = context
  const files = Array.from({ length: 1 + random.nextInt(2) }, () => [
    createFileName(context),
    createFileContent(context),
  ])
  const calls = files.map(([name, content]) => [createWriteCall(name, content), name])
  return { ...createToolStep(calls, random.nextBoolean(0.5) ? text : undefined), files: Object.fromEntries(files) }
}

const changeFile: StepGenerator = (text, context) => {
  const [name, content] = [pickExistingName(context), createFileContent(context)]
  if (!name) return writeFiles(text, context)
  const input = { file_path: name, old_string: context.model.workspaceModel.files[name], new_string: content }
  const change = context.random.pickItem([{ name: 'edit', input }, createWriteCall(name, content)])
  return { ...createToolStep([createReadCall(name), change].map((call) => [call, name])), files: { [name]: content } }
}

const runCommand: StepGenerator = (text, context) => {
  const [old, name, content] = [pickExistingName(context), createFileName(context), createFileContent(context)]
  const creates = [`printf ${content} > ${name}`, { [name]: content }]
  const changes = [
    [`printf ${content} > ${old}`, { [old]: content }],
    [`rm ${old}`, { [old]: undefined }],
    [`mv ${old} ${name}`, { [old]: undefined, [name]: context.model.workspaceModel.files[old] }],
  ]
  const [command, files] = old ? context.random.pickItem([creates, ...changes]) : creates
  return { ...createToolStep([[{ name: 'bash', input: { command, description: text } }, '(no output)']]), files }
}

export const FILE_STEPS = { 'write files': writeFiles, 'change a file': changeFile, 'shell command': runCommand }

export const writeTodos: StepGenerator = (content) => {
  const todos = [{ content, status: 'pending' }]
  const result = 'Updated todo list: 1 pending, 0 in progress, 0 completed.'
  return { ...createToolStep([[{ name: 'todo_write', input: { todos } }, result]]), todos }
}

/** The user approves every plan. Outside plan mode, the host rejects the call. */
export const presentPlan: StepGenerator = (text, { model, take }) => {
  const approved = model.isPlanning(model.getPathThrough(take))
  const result = approved ? 'Plan approved' : 'Error: exit_plan_mode is only available in plan mode'
  return { ...createToolStep([[{ name: 'exit_plan_mode', input: { plan: `# ${text}` } }, result]]), approved }
}
