// The demo's mock model. A keyword in the question selects how the answer ends.
import {
  createWriteCall,
  getDialogue,
  type ProviderRequest,
  type Reply,
  type ToolCall,
} from '../tests/harness/index.ts'

export const KEYWORDS = [
  {
    en: 'fail',
    zh: '失败',
    description: 'The provider fails halfway. The text stays; try Continue, Retry or Discard.',
  },
  {
    en: 'hello',
    zh: '你好',
    description: 'The answer lists what the model was sent. Regenerate or Edit: no old answer is in it.',
  },
  { en: 'crash', zh: '崩溃', description: 'The host is killed halfway and started again. The text is still there.' },
  { en: 'slow', zh: '慢', description: 'A slow answer, to try Stop.' },
  {
    en: 'tool',
    zh: '工具',
    description: 'The answer changes files, by tool and by shell. Regenerate or Discard puts them back.',
  },
]

const TEXTS = {
  en: {
    start:
      'A lighthouse keeper wrote one line in his log each night. For thirty years it said only "lamp lit, sea calm" ' +
      'or "lamp lit, sea rough". Then, on the last night before the light was automated, he filled eleven pages, and',
    rest: ' every one of them was about the ships that had passed without ever needing him.',
    formatHeading: (count: number) => `This is answer ${count} of the demo. The model was sent:`,
  },
  zh: {
    start:
      '守塔人每晚只在日志里写一行字。三十年来，不是“灯已亮，海面平静”，就是“灯已亮，风浪很大”。' +
      '灯塔改为自动运行的前一夜，他却一口气写了十一页，',
    rest: '每一页写的都是那些平安驶过、从未需要他的船。',
    formatHeading: (count: number) => `这是演示的第 ${count} 个回答。模型收到的内容是：`,
  },
}

/** The initial files of the demo's workspace. */
export const FILES = { 'shopping.txt': 'tea\nrice\nlamp oil\n', 'draft.txt': 'Lamp lit, sea calm.\n' }

function createFileChangeCalls(count: number): ToolCall[] {
  const command = `echo "${count} candles" >> shopping.txt; rm -f draft.txt`
  return [
    createWriteCall(`note-${count}.txt`, `Written by answer ${count}.\n`),
    { name: 'bash', input: { command, description: 'Add to the list and delete the draft' } },
  ]
}

const formatListItem = (line: string) => `1. \`${[...line.replace(/[`\s]+/g, ' ')].slice(0, 70).join('')}\``

/** A question fails or crashes only on its first consecutive request, so that Retry succeeds. */
export function createDemoModel(crashHost: () => void): (request: ProviderRequest) => Reply {
  let count = 0
  let previous = ''
  return (request) => {
    const lines = getDialogue(request)
    const question = lines.at(-1) ?? ''
    const isRepeated = lines.join() === previous
    previous = lines.join()
    const lastUserPrompt = lines.findLast((line) => /^user: [^[]/.test(line)) ?? ''
    const isContinuation = question.startsWith('user: Continue exactly')
    const texts = /\p{Script=Han}/u.test(isContinuation ? `${lines.at(-2)}` : lastUserPrompt) ? TEXTS.zh : TEXTS.en
    const pace = { chunkSize: 3, deltaDelayMs: 20 }
    count++
    if (isContinuation) return { text: texts.rest, ...pace }

    const keyword = KEYWORDS.find(({ en, zh }) => new RegExp(`\\b${en}|${zh}`, 'i').test(question))?.en
    if (keyword === 'fail' && !isRepeated) return { text: texts.start, end: 'fatal', ...pace }
    if (keyword === 'crash' && !isRepeated) return { text: texts.start, end: 'stall', onSent: crashHost, ...pace }
    if (keyword === 'slow') return { text: texts.start + texts.rest, chunkSize: 1, deltaDelayMs: 120 }
    if (keyword === 'tool' && question !== 'user: [tool_result]') return { tool: createFileChangeCalls(count) }
    return {
      text: `${texts.formatHeading(count)}\n\n${lines.map(formatListItem).join('\n')}`,
      chunkSize: 6,
      deltaDelayMs: 15,
    }
  }
}
