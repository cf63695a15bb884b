// Helpers for the benchmarks that run in Chromium.
import type { Page } from 'playwright-core'
import { createRandom } from '../tests/harness/index.ts'
import { createTextGenerator } from '../tests/harness/text-generator.ts'

export const { generateProse } = createTextGenerator(createRandom(1))

/** Returns Markdown of `sectionCount` sections. Each has a heading and a list, or a code block in every third. */
export function generateAnswer(sectionCount: number): string {
  const generateWords = (size: number) => generateProse(size).replace(/[\n`\\]/g, '')
  const generateList = () => [1, 2, 3].map(() => `- **${generateWords(2).trim()}**:${generateWords(12)}`).join('\n')
  const generateCode = () =>
    `\`\`\`js\n${[1, 2, 3, 4, 5, 6].map((n) => `const v${n} = f(${n}, '${generateWords(2)}')`).join('\n')}\n\`\`\``
  const generateSection = (_: unknown, index: number) => [
    `## ${generateWords(3)}`,
    generateWords(60),
    index % 3 === 2 ? generateCode() : generateList(),
  ]
  return Array.from({ length: sectionCount }, generateSection).flat().join('\n\n')
}

/**
 * Returns a function that measures the page's main-thread CPU time in ms, from the start of `action` until `trailingMs`
 * after its end.
 */
export async function createCpuMeter(page: Page) {
  const devTools = await page.context().newCDPSession(page)
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' })
  async function readCpuMs() {
    const { metrics } = await devTools.send('Performance.getMetrics')
    return (metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN) * 1000
  }
  return async (action: () => Promise<unknown>, trailingMs = 150) => {
    const before = await readCpuMs()
    await action()
    await page.waitForTimeout(trailingMs)
    return (await readCpuMs()) - before
  }
}
