// Renders icon.png from docs/images/icon.svg, and takes the screenshots in docs/images:
// ./x run node tests/browser/screenshots.ts [DIRECTORY]
// With DIRECTORY, it writes every scene there in both languages, both themes and a narrow viewport.
import fs from 'node:fs'
import path from 'node:path'
import type { PageOptions } from '../harness/browser.ts'
import { createWriteCall, getProjectDirectory, IMAGE, ROOT, ScriptScope } from '../harness/index.ts'
import { startApp } from './chat.ts'

const SCRIPTS = {
  en: {
    title: 'Naming a cache',
    discardedQuestion: 'Try it in Latin',
    question: 'Suggest a name for a cache of parsed files.',
    answers: [
      '**ParseCache**: plain, and easy to search for.',
      '**Larder**: things are prepared once, then kept until they are wanted.',
    ],
    followUp: 'When should it drop an entry?',
    partial: 'Drop an entry when its file changes. Compare the size and the modification time first, and hash the',
    error: 'The upstream connection was closed',
    hint: 'Something less literal',
    buttons: {
      previous: 'Previous answer',
      next: 'Next answer',
      edit: 'Edit',
      regenerate: 'Regenerate',
      menu: 'Regenerate with…',
    },
  },
  zh: {
    title: '给缓存起名',
    discardedQuestion: '用拉丁语试试',
    question: '给存放已解析文件的缓存起个名字。',
    answers: ['**ParseCache**：直白，也方便搜索。', '**Larder**（食品柜）：东西只加工一次，存起来随取随用。'],
    followUp: '什么时候应该淘汰一个条目？',
    partial: '文件变化时就淘汰对应条目。先比较大小和修改时间，只有两者都没变时才计算',
    error: 'The upstream connection was closed',
    hint: '别那么直白',
    buttons: { previous: '上一个回答', next: '下一个回答', edit: '编辑', regenerate: '重新回答', menu: '换个方式回答' },
  },
}

const DISPLAY_VARIANTS: Record<string, PageOptions> = {
  light: { viewport: { width: 1120, height: 930 } },
  dark: { viewport: { width: 1120, height: 930 }, theme: 'dark' },
  narrow: { viewport: { width: 400, height: 900 } },
}

await using scope = new ScriptScope()
const { host, provider, browser, createSessionWithReplies, openChat } = await startApp(scope)
const customDirectory = process.argv[2]
const outputDirectory = customDirectory ?? path.join(ROOT, 'docs/images')
fs.mkdirSync(outputDirectory, { recursive: true })

if (!customDirectory) {
  const page = await browser.newPage({ viewport: { width: 36, height: 36 }, deviceScaleFactor: 256 / 36 })
  await page.setContent(`<body style="margin: 0">${fs.readFileSync(path.join(outputDirectory, 'icon.svg'), 'utf8')}`)
  await page.screenshot({ path: path.join(ROOT, 'icon.png'), omitBackground: true })
}

for (const language of ['en', 'zh'] as const) {
  const { title, discardedQuestion, question, answers, hint, followUp, partial, error, buttons } = SCRIPTS[language]
  provider.createTitle = () => title
  const session = await createSessionWithReplies()
  provider.queueReplies(
    { text: answers[0] },
    { tool: createWriteCall(`names.${language}.md`, 'Larder\n') },
    { text: answers[1] },
  )
  await host.runPrompt(session, question)
  await host.runAction('regenerate', session, { turn: 1, hint })
  await host.runPrompt(session, discardedQuestion)
  await host.runAction('discard', session, { turn: 3 })
  provider.queueReplies({ text: partial, end: 'fatal', message: error })
  await host.runPrompt(session, customDirectory ? [IMAGE, followUp] : followUp)

  for (const [variant, options] of Object.entries(DISPLAY_VARIANTS).slice(0, customDirectory ? undefined : 1)) {
    const chat = await openChat(scope, session, { ...options, language })
    const { keyboard, mouse } = chat.page
    const takeScreenshot = async (scene: string, isPublished = false) => {
      if (!customDirectory && !isPublished) return
      await mouse.move(0, 0)
      // The sidebar's hover card can stay open over the chat.
      await chat.page.getByText(getProjectDirectory(host.home)).evaluateAll((paths) => {
        for (const element of paths)
          element.closest('body > :not(:has([data-composer-input]))')?.setAttribute('style', 'display: none')
      })
      await chat.page.waitForTimeout(400)
      const name = [scene, language, ...(customDirectory ? [variant] : []), 'png'].join('.')
      await chat.page.screenshot({ path: path.join(outputDirectory, name), animations: 'disabled' })
    }
    await takeScreenshot('takes', true)
    await chat.getButton(buttons.regenerate, 2).click()
    await chat.dialog.waitFor()
    await takeScreenshot('confirm', language === 'en')
    await keyboard.press('Escape')
    await chat.getButton(buttons.menu, 2).click()
    await chat.page.getByRole('menuitem').nth(1).waitFor()
    await takeScreenshot('menu', language === 'en')
    if (!customDirectory) continue
    await chat.page.getByRole('menuitem').last().click()
    await chat.editor.waitFor()
    await chat.getButton(buttons.edit).click()
    await chat.editor.nth(1).waitFor()
    await takeScreenshot('edit')
    for (const editor of (await chat.editor.all()).reverse()) await editor.press('Escape')
    await chat.getButton(buttons.previous).click()
    await takeScreenshot('paged')
    await chat.getButton(buttons.next).click()
    await chat.composer.click()
    await keyboard.type('/')
    await chat.page.getByRole('option').last().scrollIntoViewIfNeeded()
    await takeScreenshot('commands')
    await keyboard.type('rewind ')
    await keyboard.press('Enter')
    await takeScreenshot('rewind')
    await chat.page.close()
  }
}
