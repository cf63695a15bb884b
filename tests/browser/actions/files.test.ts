// The dialog's list of files, and the setting.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import { createReadCall, createWriteCall, getProjectDirectory, waitUntil } from '../../harness/index.ts'
import { addGitIdentity, createBashCall, hasGit, Project } from '../../host/files-support.ts'
import { waitUntilEqual } from '../chat.ts'
import { app } from './app.ts'

const LONG_DIRECTORY = `${'a-very-long-folder-name/'.repeat(5)}deep`
const LINES = 'one\ntwo\nthree\nfour\nfive\n'

/** Empties the shared workspace, the only one that the sidebar lists, and writes `files` into it. */
async function createProject(files: Record<string, string> = {}) {
  const directory = getProjectDirectory(app.home)
  for (const name of fs.readdirSync(directory)) fs.rmSync(path.join(directory, name), { recursive: true })
  const project = new Project(app, directory, await app.host.createSession())
  for (const [name, text] of Object.entries(files)) project.writeFile(name, text)
  return project
}

/** Returns each file row as `NAME: EFFECT`. */
const readRows = (chat) =>
  chat.dialog
    .locator('[data-retake-file]')
    .evaluateAll((rows) =>
      rows.map((row) =>
        ['name', 'effect'].map((part) => row.querySelector(`.retake-file-${part}`).textContent).join(': '),
      ),
    )

test('the dialog names each file with its diff, skips deselected files, and Undo reverts the rest', async (t) => {
  const project = await createProject({ 'clash.txt': LINES, 'merged.txt': LINES, 'gone.txt': 'gone' })
  await project.runTake(
    { tool: ['<img src=x>.txt', 'kept.txt'].map((name) => createWriteCall(`${LONG_DIRECTORY}/${name}`)) },
    createBashCall('sed -i.bak "s/one/<b>ONE/" clash.txt merged.txt && rm *.bak gone.txt'),
  )
  project.writeFile('clash.txt', 'mine\n')
  project.writeFile('merged.txt', `${project.readFile('merged.txt')}mine\n`)
  const before = project.readTree()

  const chineseChat = await app.openChat(t, project.session, { language: 'zh', theme: 'dark' })
  await chineseChat.getButton('丢弃').click()
  await chineseChat.dialog.getByTitle('查看 merged.txt 的改动').click()
  await chineseChat.dialog.getByText('此后又被修改过').waitFor()
  await chineseChat.takeScreenshot('files-zh')

  const chat = await app.openChat(t, project.session)
  await chat.getButton('Discard').click()
  const rest = ['gone.txt: Bring back', 'merged.txt: Merge']
  await waitUntilEqual(
    () => readRows(chat),
    ['clash.txt: Can’t restore', '<img src=x>.txt: Delete', 'kept.txt: Delete', ...rest],
  )
  await chat.dialog.getByText('sed -i.bak').waitFor()
  await chat.dialog.getByText('merged.txt', { exact: true }).click()
  assert.equal(await chat.dialog.locator('[data-line="removed"]').textContent(), '-<b>ONE\n')
  await chat.dialog.getByRole('checkbox', { name: `${LONG_DIRECTORY}/kept.txt` }).uncheck()
  await waitUntilEqual(
    () => readRows(chat),
    ['clash.txt: Can’t restore', '<img src=x>.txt: Delete', 'kept.txt: Stays', ...rest],
  )
  await chat.takeScreenshot('files-en')

  await chat.confirmDialog('Discard')
  await chat.toast.getByText('clash.txt was not restored.').waitFor()
  const names = [
    `${LONG_DIRECTORY}/<img src=x>.txt`,
    `${LONG_DIRECTORY}/kept.txt`,
    'clash.txt',
    'gone.txt',
    'merged.txt',
  ]
  assert.deepEqual(
    names.map((name) => project.readFile(name)),
    [undefined, 'text', 'mine\n', 'gone', `${LINES}mine\n`],
  )
  await chat.clickUndo()
  assert.deepEqual(project.readTree(), before, 'one click, with no dialog')

  await chat.toast.getByText('Undid discarding').waitFor()
  await chat.getButton('Discard').click()
  await chat.confirmDialog('Discard')
  project.writeFile('gone.txt', 'mine')
  await chat.toast.getByRole('button', { name: 'Undo' }).click()
  await waitUntilEqual(async () => (await readRows(chat)).includes('gone.txt: Can’t restore'), true)
})

test('a file stays deselected when the choice for the later turns changes', async (t) => {
  const project = await createProject()
  await project.runTake({ tool: [createWriteCall('stays.txt'), createWriteCall('goes.txt')] })
  await project.runTake()
  const chat = await app.openChat(t, project.session)
  await chat.getButton('Regenerate', 1).click()
  await chat.dialog.getByRole('checkbox', { name: 'stays.txt' }).uncheck()

  const inspectGate = Promise.withResolvers<void>()
  await chat.page.route('**/inspect', (route) => inspectGate.promise.then(() => route.continue()))
  await chat.dialog.getByRole('radio', { name: /Only this turn/ }).check()
  await chat.dialog.getByRole('radio', { name: /From here on/ }).check()
  inspectGate.resolve()
  await chat.page.unrouteAll({ behavior: 'wait' })
  await project.inspectFiles(1)
  assert.deepEqual(await readRows(chat), ['goes.txt: Delete', 'stays.txt: Stays'])
  const reinspected = chat.page.waitForResponse('**/inspect')
  await chat.dialog.getByRole('radio', { name: /Only this turn/ }).check()
  await reinspected
  await chat.dialog.locator('button[data-modal-autofocus]:not([aria-disabled])').waitFor()
  assert.deepEqual(await readRows(chat), ['goes.txt: Delete', 'stays.txt: Stays'])
  await chat.confirmDialog('Regenerate')
  assert.deepEqual([project.readFile('stays.txt'), project.readFile('goes.txt')], ['text', undefined])
})

test('a shared cause is stated once, commits are a row of their own, and a narrow viewport shows full paths', {
  skip: !hasGit,
}, async (t) => {
  const longPath = 'src/features/checkout/PaymentMethodSelectorWithSavedCards.test.tsx'
  const code = Array.from({ length: 30 }, (_, index) => `export const price${index} = ${index}\n`).join('')
  const project = await createProject({
    '.gitignore': 'uploads/\n*.tgz\n',
    'uploads/a.png': 'a',
    [longPath]: code,
    'a.log': '',
    'b.log': '',
  })
  project.runScript('git init -q && git add -A && git commit -qm first')
  t.after(() => fs.rmSync(project.resolvePath('.git'), { recursive: true }))
  const descriptors = ['a.log', 'b.log'].map((name) => fs.openSync(project.resolvePath(name), 'a'))
  t.after(() => descriptors.map((descriptor) => fs.closeSync(descriptor)))
  await project.runTake(
    createBashCall(
      addGitIdentity(
        `sed -i.bak s/price1/cost1/ ${longPath} && rm ${longPath}.bak && git commit -qam "Rename prices to costs"`,
      ),
    ),
    createBashCall('tar czf uploads.tgz uploads && rm -r uploads; echo ran | tee -a a.log b.log'),
  )

  const chineseChat = await app.openChat(t, project.session, { language: 'zh', theme: 'dark' })
  await chineseChat.getButton('丢弃').click()
  await chineseChat.dialog.getByText('还原 git 提交').waitFor()
  await chineseChat.takeScreenshot('files-git-zh')

  const chat = await app.openChat(t, project.session)
  await chat.getButton('Discard').click()
  await chat.dialog.getByText('In use by a running program').waitFor()
  await chat.dialog.getByText('Rename prices to costs', { exact: true }).waitFor()
  const name = chat.dialog.getByText(path.basename(longPath), { exact: true })
  await chat.takeScreenshot('files-git-en')
  await name.click()
  assert.ok(await chat.dialog.getByRole('checkbox', { name: longPath }).isChecked())
  const list = await chat.dialog.locator('.retake-files-list').first().boundingBox()
  assert.ok(list.height > 350, `the open diff has ${list.height} px`)
  await chat.takeScreenshot('files-diff')
  await name.click()

  const viewport = chat.page.viewportSize()
  await chat.page.setViewportSize({ width: 375, height: 700 })
  await chat.takeScreenshot('files-phone')
  for (const part of [name, chat.dialog.getByText(path.dirname(longPath), { exact: true })]) {
    const [{ x, width }, isClipped] = [
      await part.boundingBox(),
      await part.evaluate((node) => node.scrollWidth > node.clientWidth),
    ]
    assert.ok(width > 100 && x + width < 375 && !isClipped)
  }
  await chat.page.setViewportSize(viewport)

  await chat.confirmDialog('Discard')
  assert.deepEqual([project.runScript('git log --format=%s'), project.readFile(longPath)], ['first\n', code])
  assert.ok(project.readFile('uploads.tgz'))
})

test('a take that only read needs no dialog', async (t) => {
  const project = await createProject({ 'read.txt': 'text' })
  await project.runTake(createReadCall('read.txt'), createBashCall('ls -l'))
  const chat = await app.openChat(t, project.session)
  await chat.clickAndWaitForTurn('Regenerate')
  assert.equal(await chat.dialog.count(), 0)
})

test("the switch on the plugin's page turns recording off at once, and the dialog says so", async (t) => {
  const project = await createProject()
  await project.runTake()
  const settings = await app.openChat(t, project.session)
  await settings.page.getByRole('button', { name: 'Plugins' }).first().click()
  await settings.page.getByText('Retake', { exact: true }).first().click()
  const toggle = settings.page.getByRole('switch', { name: 'Record changes to files' })
  await waitUntil(() => toggle.isChecked(), 'the switch')
  await settings.takeScreenshot('files-setting')
  await toggle.click()
  await waitUntil(async () => (await project.inspectFiles(1)).off === 'setting', 'the setting')

  await project.runTake(createWriteCall('unrecorded.txt'))
  const chat = await app.openChat(t, project.session)
  await chat.getButton('Discard').click()
  await chat.dialog.getByText('Recording is off').waitFor()
  await chat.confirmDialog('Discard')
  assert.equal(project.readFile('unrecorded.txt'), 'text')

  await toggle.click()
  await waitUntil(async () => (await project.inspectFiles(1)).off !== 'setting', 'recording to be on again')
})
