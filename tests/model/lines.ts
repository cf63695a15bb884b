// Converts provider requests and the host's derived messages to the lines of the model.
import { getDialogue } from '../harness/index.ts'
import { INSTRUCTION } from './model.ts'

/** The summarized lines, by the text of each summary. */
export const summaries = new Map<string, string[]>()

/** Lines that the host generates and no take owns. */
const HOST_LINE_PATTERNS = [
  /^(system|developer): /,
  /^user: (This is an automatically generated checkpoint|<\/compacted-summary>|Image ")/,
  /^user: (The user switched this session|Your parent agent id|Its closing message:$|Background subagent .* more\.$)/,
  /^user: (Agent \S+ sent a message: $|Your final answer is delivered)/,
]

/** Pairs of the host's text and its shorter form in the model. */
const ABBREVIATIONS: [RegExp, string][] = [
  [/^user: Continue exactly.*/s, INSTRUCTION],
  [/^user: \[tool_result\] (?:<path>|The file )\S*\/(file-\d+)[< ].*/s, 'user: [tool_result] $1'],
  [/^user: \[tool_result\] (started subagent|Plan approved) .*/s, 'user: [tool_result] $1'],
  // The OpenAI wire format joins a message's texts, whereas the other has a line for each.
  [/^user: Background subagent .*Its closing message:\s*/s, 'user: '],
  [/^user: (?:Agent \S+ sent a message:\s*)?(task-\d+)(?!\d).*/s, 'user: $1'],
]

/** The lines of `request`, with summaries expanded and the host's texts shortened. */
export function parseLines(request): string[] {
  return getDialogue(request, { details: true }).flatMap((line) => {
    const summary = /^user: .*\b(summary-\d+)/s.exec(line)?.[1]
    if (summary) return summaries.get(summary)
    if (HOST_LINE_PATTERNS.some((pattern) => pattern.test(line))) return []
    return [ABBREVIATIONS.reduce((short, [pattern, abbreviation]) => short.replace(pattern, abbreviation), line)]
  })
}

function toWireBlock(block) {
  if (block.type === 'reasoning') return { type: 'thinking', thinking: block.text }
  return block.type === 'tool-call' ? { type: 'tool_use', name: block.name, input: JSON.parse(block.arguments) } : block
}

export const parseDerivedLines = (messages) =>
  parseLines({ messages: messages.map(({ role, content }) => ({ role, content: content.map(toWireBlock) })) })
