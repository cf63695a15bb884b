// Steps in which a take starts a subagent, which may change files, and gets its report.
import { type Reply, waitUntil } from '../harness/index.ts'
import { type Step, type StepContext, type StepGenerator, steerTurn, toAssistantLines } from './step-generators.ts'
import { createToolStep, FILE_STEPS } from './tools.ts'

type Tool = 'subagent' | 'subagent_fork'

/** The subagent gets no reply until `releaseReply` is called, which resolves once its report is in the parent's inbox. */
function createSubagentStep(tool: Tool, context: StepContext) {
  const { host, session, random } = context
  const [task, report] = [`task-${context.nextId()}`, context.createText()]
  const released = Promise.withResolvers<void>()
  const work = random.nextBoolean(0.5)
    ? random.pickItem(Object.values(FILE_STEPS))(context.createText(), context)
    : undefined
  const [first, ...rest]: Reply[] = [...(work?.replies ?? []), { text: report }]
  const requestLines = [...(tool === 'subagent_fork' ? context.completedLines : []), `user: ${task}`]
  const child = {
    task,
    replies: [{ ...first, onSent: () => released.promise }, ...rest],
    requests: work ? [requestLines, [...requestLines, ...work.lines]] : [requestLines],
  }
  const call = { name: tool, input: { description: 'A helper', prompt: task } }
  const start: Step = { ...createToolStep([[call, 'started subagent']]), child, files: work?.files }

  function releaseReply() {
    released.resolve()
    const isReport = ({ content }) => content.some(({ text }) => text === report)
    const hasArrived = () =>
      host.readEvents(session, 'agent/inbox/spliced').some(({ data }) => data.inserted.some(isReport))
    return waitUntil(hasArrived, 'the report')
  }
  return { start, releaseReply, reported: [`user: ${report}`] }
}

export const reportInTurn =
  (tool: Tool): StepGenerator =>
  (text, context) => {
    const { start, releaseReply, reported } = createSubagentStep(tool, context)
    return [start, { replies: [{ text, onSent: releaseReply }], lines: [...toAssistantLines(text), ...reported] }]
  }

export const reportAfterTurn =
  (tool: Tool): StepGenerator =>
  (text, context) => {
    const { start, releaseReply, reported } = createSubagentStep(tool, context)
    return [
      start,
      { replies: [{ text }], lines: toAssistantLines(text), isComplete: true },
      { triggerTurn: releaseReply, replies: [], report: reported },
    ]
  }

/**
 * The user steers the triggered turn, which makes it a separate question. The report still belongs to the take that
 * started the subagent. After a later question the report would be adjacent to neither take, which the model cannot
 * represent.
 */
export const reportAndSteer: StepGenerator = (text, context) => {
  const steps = reportAfterTurn('subagent')(text, context) as Step[]
  if (context.model.getPathThrough(context.take).length < context.model.path.length) return steps
  Object.assign(steps.at(-1), { startsQuestion: true })
  return [...steps, steerTurn(context.createText(), context) as Step]
}
