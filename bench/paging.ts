// Measures the browser's main-thread time for paging between loaded takes, with 200 takes in the session. Hovering over
// a pager prerenders the adjacent takes. That is timed separately, and recurs in a long series of clicks.
import { type Chat, startApp } from '../tests/browser/chat.ts'
import { ScriptScope } from '../tests/harness/index.ts'
import { createCpuMeter, generateAnswer, generateProse } from './in-page.ts'
import { formatDistribution, formatNumber, getMedian, printMachineInfo, printTable } from './report.ts'

const TAKES = 200
const CLICKS = 80
const RESIZES = 20
const FRAME_MS = 1000 / 60

/** `later` is the number of turns that follow each take in its branch. */
const SHAPES = [
  { questions: 1, sections: 2, later: 0 },
  { questions: 40, sections: 2, later: 0 },
  { questions: 10, sections: 8, later: 0 },
  { questions: 1, sections: 2, later: 3 },
]

/**
 * Runs in the page. Clicks the last pager at the start of a frame, and times that frame until it is painted. Without
 * `direction` it only changes the last row's height, which gives the browser's baseline cost: a lower bound for paging.
 */
function timeFrame(direction?: string): Promise<number> {
  const queryLast = (selector: string) => [...document.querySelectorAll<HTMLElement>(selector)].at(-1)
  const row = queryLast('[data-slot="conversation.chat.flow"] > [data-chat-turn]:not([data-retake-hidden])')
  const pager = queryLast('.retake-pager:not([data-retake-hidden] *)')
  const button = pager?.querySelector<HTMLElement>(`[aria-label="${direction} answer"]`)
  return new Promise((resolve, reject) => {
    let start = 0
    requestAnimationFrame(() => {
      start = performance.now()
      if (direction) button?.click()
      else if (row) row.style.paddingTop = row.style.paddingTop ? '' : '10px'
    })
    // This runs in the same frame, before its layout. A message posted then is delivered once the frame is painted.
    requestAnimationFrame(() => {
      const isUnchanged = !pager || (pager.isConnected && !pager.closest('[data-retake-hidden]'))
      if (direction && isUnchanged) reject(new Error('the take did not change in the frame of the click'))
      const { port1, port2 } = new MessageChannel()
      port1.onmessage = () => resolve(performance.now() - start)
      port2.postMessage(null)
    })
  })
}

/** Repeatedly pages back to the first take and forward to the last. */
async function measurePaging(chat: Chat, takes: number) {
  const measureCpuUntilIdle = await createCpuMeter(chat.page)
  const previous = await chat.getButton('Previous answer').elementHandle()
  const prerenderMs = await measureCpuUntilIdle(async () => previous?.focus())
  const wall: number[] = []
  const cpu: number[] = []
  for (let click = 0; click < CLICKS; click++) {
    const direction = Math.floor(click / (takes - 1)) % 2 === 0 ? 'Previous' : 'Next'
    cpu.push(await measureCpuUntilIdle(async () => wall.push(await chat.page.evaluate(timeFrame, direction))))
  }
  const baseline: number[] = []
  while (baseline.length < RESIZES)
    await measureCpuUntilIdle(async () => baseline.push(await chat.page.evaluate(timeFrame, undefined)))
  return { prerenderMs, wall, cpu, baseline }
}

printMachineInfo()
await using scope = new ScriptScope()
const { host, provider, createSessionWithReplies, openChat } = await startApp(scope)
const rows = []
for (const { questions, sections, later } of SHAPES) {
  const takes = TAKES / questions / (1 + later)
  const sizes: number[] = []
  provider.setFallbackReply(() => {
    const text = generateAnswer(sections)
    sizes.push(text.length)
    return { reasoning: generateProse(40), text, chunkSize: 4000 }
  })
  // With one turn before the takes, loading the earlier history loads all of them.
  const session = await createSessionWithReplies('Hello')
  for (let question = 0; question < questions; question++) {
    const turn = host.getLastEndedTurn(session) + 1
    for (let take = 0; take < takes; take++) {
      await (take === 0
        ? host.runPrompt(session, generateProse(20))
        : host.runAction('regenerate', session, { turn, later: 'drop' }))
      for (let count = 0; count < later; count++) await host.runPrompt(session, generateProse(20))
    }
  }
  const chat = await openChat(scope, session)
  await chat.loadFullHistory()
  await chat.page.waitForTimeout(2000)
  const { prerenderMs, wall, cpu, baseline } = await measurePaging(chat, takes)
  await chat.page.close()
  const withinFrameCount = wall.filter((ms) => ms <= FRAME_MS).length
  const verdict = `≤ ${formatNumber(FRAME_MS)} ms: ${getMedian(wall) <= FRAME_MS ? 'met' : '**missed**'}`
  rows.push([
    `${questions} × ${takes}${later > 0 ? `, each with ${later} later turns` : ''}`,
    getMedian(sizes),
    formatDistribution(wall),
    `${withinFrameCount} of ${CLICKS}`,
    formatDistribution(baseline),
    formatDistribution(cpu),
    prerenderMs,
    verdict,
  ])
}
const head = [
  'Questions × takes',
  'Answer, characters',
  'Click to paint, ms',
  'Within a frame',
  'Only resizing a row, ms',
  'CPU until idle, ms',
  'CPU to prerender, ms',
  'Target',
]
printTable(`Paging between loaded takes, with ${TAKES} in the session`, head, rows)
