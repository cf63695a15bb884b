/** Converts tool calls to the input types of the Rust rules. */
import { DELEGATING_TOOLS, EDITING_TOOLS, NON_WRITING_TOOLS, type ToolCall } from '../../generated/files.ts'
import { DESCRIPTIVE_ARGUMENTS } from '../host/files.ts'

export const isNonWritingTool = (tool: string): boolean => NON_WRITING_TOOLS.includes(tool)

export const mayBeCommand = (tool: string): boolean =>
  ![NON_WRITING_TOOLS, DELEGATING_TOOLS, EDITING_TOOLS].some((tools) => tools.includes(tool))

export function toToolCall(tool: string, input: unknown): ToolCall {
  const values: unknown[] = DESCRIPTIVE_ARGUMENTS.map((name) => Object(input)[name])
  const argument = values.find((value) => typeof value === 'string') ?? ''
  return { tool: tool.toWellFormed(), argument: argument.toWellFormed() }
}

/** A call's id is unique only within its step. */
export const getCallName = (step: number | undefined, callId: string | undefined): string =>
  `${step}:${callId}`.toWellFormed()
