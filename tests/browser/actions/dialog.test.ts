// Properties common to all dialogs.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createWriteCall, waitUntil } from '../../harness/index.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const { createSessionWithReplies, openChat } = app

/** Runs in the page. Lists each text in `root` whose WCAG contrast ratio is below 4.5. */
function findLowContrastTexts(root: HTMLElement) {
  const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  function getLuminance(layers: string[]) {
    for (const color of ['white', ...layers]) {
      context.fillStyle = color
      context.fillRect(0, 0, 1, 1)
    }
    const [red, green, blue] = [...context.getImageData(0, 0, 1, 1).data].map((channel) =>
      channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4,
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
  }
  const getBackgrounds = (element) =>
    element ? [...getBackgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : []
  const hasOwnText = (element) => [...element.childNodes].some((node) => node instanceof Text && node.data.trim())
  return [...root.querySelectorAll(':not(svg *)')].filter(hasOwnText).flatMap((element) => {
    const backgrounds = getBackgrounds(element)
    const luminances = [getLuminance(backgrounds), getLuminance([...backgrounds, getComputedStyle(element).color])]
    const ratio = Math.max(...luminances) / Math.min(...luminances)
    return ratio < 4.5 ? [`${element.textContent}: ${ratio.toFixed(1)}`] : []
  })
}

test('each text in the dialog has a contrast of 4.5:1, in both themes', async (t) => {
  const session = await createSessionWithReplies([{ tool: createWriteCall('docs/contrast.md') }, { text: 'A1' }], 'A2')
  const chat = await openChat(t, session)
  await chat.getButton('Regenerate', 1).click()
  await chat.dialog.getByText('contrast.md').first().waitFor()
  const getBackground = () => chat.dialog.evaluate((dialog) => getComputedStyle(dialog).backgroundColor)
  const lightBackground = await getBackground()
  assert.deepEqual(await chat.dialog.evaluate(findLowContrastTexts), [])
  await chat.page.emulateMedia({ colorScheme: 'dark' })
  await waitUntil(async () => (await getBackground()) !== lightBackground, 'the dark theme')
  await waitUntilEqual(() => chat.dialog.evaluate(findLowContrastTexts), [])
  await chat.page.keyboard.press('Escape')
})
