// Restoring files with each action, on the real host, with real shell commands and a real directory.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { test } from 'node:test'
import {
  createReadCall,
  createTempDirectory,
  createWriteCall,
  getDialogue,
  sleep,
  waitUntil,
} from '../../harness/index.ts'
import {
  createBashCall,
  createEditCall,
  getEffects,
  getOutcomes,
  getStoreDirectory,
  Project,
} from '../files-support.ts'
import { harness, userHome } from './host.ts'

const { host, provider, home } = harness

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n'
const findNote = (request) => JSON.stringify(request.messages).match(/were not changed to match: (.*?)\. Read/)?.[1]

test('every action restores files byte for byte, and Undo and Redo reverse it', async () => {
  const binary = randomBytes(300_000)
  const project = await Project.create(harness, {
    'notes.txt': LINES,
    '.gitattributes': '* text=auto eol=lf\n',
    'crlf.txt': 'a\r\nb\r\n',
    '资料/图片.bin': binary,
    'old/deep/file': 'deep',
    'run.sh': 'true\n',
    'becomes-directory': 'file',
  })
  const outside = path.join(createTempDirectory(), 'outside.txt')
  const start = project.readTree()
  const first = await project.runTake(
    createReadCall('notes.txt'),
    createEditCall('notes.txt', 'two', 'TWO'),
    createWriteCall('new/inner/made.txt'),
    createWriteCall(outside),
    createBashCall(
      '! command -v git && printf "c\\n" > crlf.txt && printf x >> 资料/图片.bin && mv old moved && chmod +x run.sh',
    ),
    createBashCall(
      'ln -s notes.txt link && rm becomes-directory && mkdir -p becomes-directory/empty && echo 新 > 新文件.txt',
    ),
  )
  const afterFirst = project.readTree()
  const inspection = await project.inspectFiles(first, 'regenerate')
  assert.deepEqual(getEffects(inspection), {
    [outside]: 'delete',
    'becomes-directory': 'create',
    'crlf.txt': 'restore',
    link: 'delete',
    'moved/deep/file': 'delete',
    'new/inner/made.txt': 'delete',
    'notes.txt': 'restore',
    'old/deep/file': 'create',
    'run.sh': 'chmod',
    '新文件.txt': 'delete',
    '资料/图片.bin': 'restore',
  })
  assert.match(inspection.files.find(({ path }) => path === 'notes.txt').diff, /^-TWO\n\+two\n/m)
  assert.equal(inspection.commands.length, 2)
  assert.deepEqual(inspection.gaps, [])

  let treeAtRequest: unknown
  project.queueSteps({
    tool: createBashCall('echo second > notes.txt'),
    onSent: () => (treeAtRequest ??= project.readTree()),
  })
  const reply = await project.runAction('regenerate', { turn: first })
  assert.deepEqual(treeAtRequest, start, 'the new take starts from the old files')
  assert.deepEqual(new Set(Object.values(getOutcomes(reply))), new Set(['restored']))
  assert.equal(fs.existsSync(outside), false)
  assert.equal(findNote(provider.requests.at(-1)), undefined)
  const afterSecond = project.readTree()

  const steps = [
    ['undo', {}, afterFirst],
    ['redo', {}, afterSecond],
    ['restore', { turn: first }, afterFirst],
    ['revise', { turn: first, text: 'Edited' }, afterFirst],
    ['undo', {}, afterFirst],
    ['discard', { turn: first }, start],
    ['undo', {}, afterFirst],
  ] as const
  for (const [route, fields, expected] of steps) {
    await project.runAction(route, fields)
    assert.deepEqual(project.readTree(), expected, route)
  }
})

test('N Undos give the starting files and N Redos the end, also across kept and excluded files', async () => {
  const project = await Project.create(harness, { a: LINES })
  const trees = [project.readTree()]
  const operations = [
    () => project.runTake(createBashCall('sed -i s/one/ONE/ a; echo 1 > b')),
    () => project.runTake(createBashCall('sed -i s/seven/SEVEN/ a; mkdir c; echo 2 > c/d')),
    () => project.runAction('discard', { turn: 2, files: 'keep' }),
    () => project.runAction('discard', { turn: 1, leaveFiles: ['b'] }),
    () => project.runTake(createBashCall('rm b')),
  ]
  for (const runOperation of operations) {
    await runOperation()
    trees.push(project.readTree())
  }
  for (const [route, expectedTrees] of [
    ['undo', trees.toReversed()],
    ['redo', trees],
    ['undo', trees.toReversed()],
  ] as const) {
    for (const [index, expected] of expectedTrees.slice(1).entries()) {
      await project.runAction(route, { files: undefined })
      assert.deepEqual(project.readTree(), expected, `${route} ${index + 1}`)
    }
  }
})

test('files stay by default; with "keep", the model gets a note, and the log gains no name or content', async () => {
  const project = await Project.create(harness, { 'private-name.txt': 'private content\n' })
  const turn = await project.runTake(createWriteCall('named.txt'), createBashCall('sed -i s/content/words/ priv*'))
  const changed = project.readTree()
  assert.equal((await project.runAction('discard', { turn, files: undefined })).files, undefined)
  await project.runAction('restore', { turn, files: undefined })
  await project.runAction('regenerate', { turn, files: 'keep' })
  assert.deepEqual(project.readTree(), changed)
  assert.equal(findNote(provider.requests.at(-1)), '\\"named.txt\\", 1 more in the workspace')

  await project.runAction('undo')
  await project.runTake()
  assert.equal(findNote(provider.requests.at(-1)), undefined)
  const reply = await project.runAction('discard', { turn, leaveFiles: ['named.txt'] })
  assert.deepEqual(getOutcomes(reply), { 'private-name.txt': 'restored' })
  assert.deepEqual(reply.filesKept, [{ path: 'named.txt', hold: null }])
  assert.deepEqual(await host.probeDialogue(project.session, 'Next'), ['user: Work', 'assistant: Done', 'user: Next'])
  assert.equal(findNote(provider.requests.at(-1)), '\\"named.txt\\"')
  assert.doesNotMatch(JSON.stringify(host.readEvents(project.session)), /private.(name|content|words)/)

  for (const fields of [{ files: 'yes' }, { files: 'restore', leaveFiles: 'a' }]) {
    assert.equal((await host.callRoute('restore', { sessionId: project.session, turn, ...fields })).code, 'bad-request')
  }
})

test("the user's edits, during and after the take, are merged or skipped, and their own files are untouched", async () => {
  const project = await Project.create(harness, { during: LINES, later: LINES, clash: LINES, untouched: 'a' })
  async function editDuringTurn() {
    await sleep(300)
    project.writeFile('during', LINES.replace('one', 'ONE').replace('four', 'mine'))
    project.writeFile('output/result.csv', 'mine')
  }
  const turn = await project.runTake(createBashCall('sed -i s/one/ONE/ during later clash; echo x > made'), {
    tool: createBashCall('sed -i s/seven/SEVEN/ during'),
    onSent: editDuringTurn,
  })
  project.writeFile('later', `${project.readFile('later')}mine\n`)
  project.writeFile('clash', LINES.replace('one', 'mine'))
  project.writeFile('made', 'x\nmine\n')
  project.writeFile('untouched', 'b')
  const before = project.readTree()

  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), { clash: 'conflict', during: 'merged', later: 'merged', made: 'conflict' })
  const merged = { during: `644 ${LINES.replace('four', 'mine')}`, later: `644 ${LINES}mine\n` }
  assert.deepEqual(project.readTree(), { ...before, ...merged })
  await project.runAction('undo')
  assert.deepEqual(project.readTree(), before)
})

test('a changed .gitignore deletes nothing that it ignored, and generated directories are not restored', async () => {
  const project = await Project.create(harness, {
    '.gitignore': '.env\ndata/\ndist/\n*.key\n',
    '.env': 'secret',
    'data/big.csv': 'rows',
    'dist/more/rows.csv': 'the only copy',
    'only.key': 'key',
    'soon-ignored': 'a',
  })
  const turn = await project.runTake(
    createBashCall('sleep 0.1; mv dist/more/rows.csv .'),
    createBashCall('echo soon-ignored > .gitignore; echo b > soon-ignored; sleep 0.1; mv only.key renamed'),
    createBashCall('mkdir -p node_modules/x && echo x > node_modules/x/index.js'),
  )
  assert.deepEqual(getEffects(await project.inspectFiles(turn)), {
    '.gitignore': 'restore',
    dist: 'leave: ignored',
    node_modules: 'leave: ignored',
    'only.key': 'create',
    renamed: 'delete',
    'rows.csv': 'delete: moved-in',
    'soon-ignored': 'restore',
  })
  await project.runAction('discard', { turn })
  const names = ['.env', 'data/big.csv', 'rows.csv', 'only.key', 'soon-ignored', 'node_modules/x/index.js']
  assert.deepEqual(
    names.map((name) => project.readFile(name)),
    ['secret', 'rows', 'the only copy', 'key', 'a', 'x\n'],
  )
})

test('an unreadable name, an empty repository, a pipe or a huge file affects only its own path', async () => {
  const project = await Project.create(harness, { plain: 'a', huge: '' })
  fs.truncateSync(project.resolvePath('huge'), 17 * 2 ** 20)
  fs.mkdirSync(project.resolvePath('nested/.git'), { recursive: true })
  execFileSync('mkfifo', [project.resolvePath('pipe')])
  const undecodablePath = Buffer.concat([Buffer.from(project.resolvePath('odd')), Buffer.from([0xff])])
  const hasUndecodableNames = process.platform === 'linux'
  if (hasUndecodableNames) fs.writeFileSync(undecodablePath, 'odd')
  const turn = await project.runTake(
    createBashCall('echo b > plain; echo b >> huge; echo b > nested/file; echo b | tee -a odd*'),
  )
  assert.equal(getEffects(await project.inspectFiles(turn))['nested/file'], 'delete: only-copy')
  const reply = await project.runAction('discard', { turn, includeFiles: ['nested/file', 'odd*'] })
  const undecodableOutcome = hasUndecodableNames ? { 'odd\uFFFD': 'failed' } : { 'odd*': 'restored' }
  assert.deepEqual(getOutcomes(reply), {
    plain: 'restored',
    'nested/file': 'restored',
    huge: 'failed',
    ...undecodableOutcome,
  })
  assert.equal(fs.statSync(project.resolvePath('huge')).size, 17 * 2 ** 20 + 2)
  assert.deepEqual(fs.readdirSync(project.resolvePath('nested')), ['.git'])
})

test('past a limit nothing is read, the reply reports it, and only changes by file tools are restored', async () => {
  const project = await Project.create(harness, { plain: 'a' })
  const earlier = await project.runTake(createBashCall('echo b > plain'))
  const growScript = 'for n in $(seq 130); do dd if=/dev/null of=sparse-$n bs=1048576 seek=16 2>/dev/null; done'
  const turn = await project.runTake(
    createBashCall('echo c > plain'),
    createBashCall(growScript),
    createBashCall('echo d > plain'),
    createWriteCall('by-tool'),
  )
  const inspection = await project.inspectFiles(turn)
  assert.deepEqual([getEffects(inspection), inspection.gaps], [{ 'by-tool': 'delete' }, ['too-large']])
  assert.deepEqual((await project.runAction('discard', { turn })).filesGaps, ['too-large'])
  assert.deepEqual([project.readFile('plain'), project.readFile('by-tool')], ['d\n', undefined])
  assert.deepEqual(getOutcomes(await project.runAction('discard', { turn: earlier })), { plain: 'conflict' })
})

test("in the home directory, other programs' state is not recorded", async () => {
  const project = await Project.create(harness, { '.ssh/key': 'a', 'notes.txt': 'a' }, userHome)
  const turn = await project.runTake(createBashCall('echo b | tee .ssh/key notes.txt'))
  assert.deepEqual(getEffects(await project.inspectFiles(turn)), { 'notes.txt': 'restore' })
})

test("DSH's own directory, with the store, is not recorded", async () => {
  const parent = createTempDirectory()
  fs.symlinkSync(home, path.join(parent, 'link-to-home'))
  for (const [directory, expected] of [
    [parent, []],
    [home, ['failed']],
  ] as const) {
    const project = await Project.create(harness, {}, directory)
    const { files, gaps } = await project.inspectFiles(await project.runTake(createBashCall(':')))
    assert.deepEqual([files, gaps], [[], expected])
  }
})

test('of two sessions in one directory, each restores only its own changes, and overlapping calls are named', async () => {
  const firstProject = await Project.create(harness, { shared: LINES })
  const secondProject = await Project.create(harness, {}, firstProject.directory)
  const first = await firstProject.runTake(createBashCall('sed -i s/one/ONE/ shared; echo 1 > of-one'))
  await secondProject.runTake(createBashCall('sed -i s/seven/SEVEN/ shared; echo 2 > of-two'))
  assert.deepEqual(getOutcomes(await firstProject.runAction('discard', { turn: first })), {
    'of-one': 'restored',
    shared: 'merged',
  })
  assert.deepEqual(
    [firstProject.readFile('shared'), firstProject.readFile('of-two')],
    [LINES.replace('seven', 'SEVEN'), '2\n'],
  )

  provider.queueReplies({ tool: createBashCall('echo 1 > early; until [ -e go ]; do sleep 0.05; done; rm go') })
  const waiting = host.runPrompt(firstProject.session, 'Work')
  await waitUntil(() => firstProject.readFile('early'), 'the command to start')
  const second = await secondProject.runTake(createBashCall('echo 2 > overlapping'), createWriteCall('by-tool'))
  await secondProject.runTake(createWriteCall('go'))
  await waiting
  assert.deepEqual(getEffects(await secondProject.inspectFiles(second)), {
    'by-tool': 'delete',
    overlapping: 'delete: overlap',
  })
  const turn = firstProject.checkLastTurn()
  const reply = await firstProject.runAction('discard', { turn, leaveFiles: ['go'] })
  assert.deepEqual(getOutcomes(reply), { early: 'restored' })
  assert.deepEqual([firstProject.readFile('overlapping'), firstProject.readFile('by-tool')], ['2\n', 'text'])
  await secondProject.runAction('discard', { turn: second, includeFiles: ['overlapping'] })
  assert.equal(firstProject.readFile('overlapping'), undefined)
})

test("a subagent's work is its take's, and a fork restores what it inherited", async () => {
  const project = await Project.create(harness, { a: 'old', b: 'old' })
  const start = project.readTree()
  const childsCalls = [createBashCall('rm a'), createWriteCall('c')]
  const { promise: childIsDone, resolve } = Promise.withResolvers<void>()
  const subagent = { name: 'subagent', input: { description: 'Help', prompt: 'Child task' } }
  provider.queueReplies({ tool: subagent })
  provider.setFallbackReply((request) => {
    if (getDialogue(request)[0] === 'user: Work') return { text: 'Done', onSent: () => childIsDone }
    const tool = childsCalls.shift()
    return tool ? { tool } : { text: 'Helped', onSent: () => resolve() }
  })
  await host.runPrompt(project.session, 'Work')
  provider.setFallbackReply(() => ({ text: 'Done' }))
  await waitUntil(
    async () => (await host.callRoute('inspect', { sessionId: project.session, turn: 1 })).ok,
    'the report',
  )
  await waitUntil(() => JSON.stringify(provider.requests.at(-1)).includes('Helped'), 'the report')
  await waitUntil(
    () => host.readEvents(project.session).findLast(({ type }) => /^turn/.test(type))?.type === 'turn/end',
    'its end',
  )

  const countReferences = () => fs.globSync('conversations/*/*', { cwd: getStoreDirectory(home) }).length
  const before = countReferences()
  const fork = await project.forkSession()
  assert.equal(countReferences(), before + 1, 'the fork references the records, in case its parent is deleted')
  const [parents, forks] = [
    await project.runTake(createBashCall('echo parent > b')),
    await fork.runTake(createBashCall('echo fork > d')),
  ]
  assert.equal(parents, forks)
  const reply = await fork.runAction('discard', { turn: 1, later: 'drop' })
  assert.deepEqual(getOutcomes(reply), { a: 'restored', c: 'restored', d: 'restored' })
  assert.deepEqual(project.readTree(), { ...start, b: '644 parent\n' })

  fs.rmSync(getStoreDirectory(home), { recursive: true })
  assert.deepEqual((await project.inspectFiles(1)).gaps, ['missing'])
})

test('nothing is written through a link that has replaced a directory', async () => {
  const project = await Project.create(harness, { 'directory/edited': 'old', 'directory/deleted': 'old' })
  const turn = await project.runTake(
    createBashCall('echo new | tee directory/edited directory/made; rm directory/deleted'),
  )
  const externalDirectory = path.join(createTempDirectory(), 'directory')
  fs.renameSync(project.resolvePath('directory'), externalDirectory)
  fs.symlinkSync(externalDirectory, project.resolvePath('directory'))
  const reply = await project.runAction('discard', { turn })
  assert.deepEqual(getOutcomes(reply), { 'directory/deleted': 'conflict', 'directory/edited': 'conflict' })
  assert.deepEqual(fs.readdirSync(externalDirectory), ['edited', 'made'])
  assert.equal(project.readFile('directory/edited'), 'new\n')
})

test("a file that can't be written is named, and the others are restored", async (t) => {
  const project = await Project.create(harness, { a: 'old', 'held/b': 'old', z: 'old' })
  const turn = await project.runTake(createBashCall('echo new | tee a held/b z'))
  // Root may write anywhere, but not to an immutable file.
  const setLocked = (on: boolean) =>
    process.getuid?.() === 0
      ? spawnSync('chattr', [on ? '+i' : '-i', project.resolvePath('held/b')]).status === 0
      : fs.chmodSync(project.resolvePath('held'), on ? 0o555 : 0o755) === undefined
  if (!setLocked(true)) return t.skip('this file system has no immutable files')
  const reply = await project.runAction('discard', { turn }).finally(() => setLocked(false))
  assert.deepEqual(getOutcomes(reply), { a: 'restored', 'held/b': 'failed', z: 'restored' })
  assert.deepEqual(project.readTree(), { a: '644 old', 'held/': '755', 'held/b': '644 new\n', z: '644 old' })
})

test('a take that only read, or whose write was refused, lists no files; a background command is reported', async () => {
  const project = await Project.create(harness, { a: 'old', unread: 'old' })
  project.queueSteps(createReadCall('a'), createWriteCall('unread'))
  await host.runPrompt(project.session, 'Work')
  assert.deepEqual(await project.inspectFiles(1), { files: [], commands: [], gaps: [], off: null })
  const turn = await project.runTake(createBashCall('sleep 30; touch late', { run_in_background: true }))
  assert.deepEqual((await project.inspectFiles(turn)).gaps, ['background'])
})

test('in a workspace large enough for a second thread, every change is found', async () => {
  const names = Array.from({ length: 10_500 }, (_, index) => `${index % 50}/${index}`)
  const project = await Project.create(harness, Object.fromEntries(names.map((name) => [name, 'old'])))
  await sleep(100)
  await project.runTake(createBashCall(':'))
  await sleep(2000)
  const [edited, deleted] = [
    names.filter((_, index) => index % 301 === 0),
    names.filter((_, index) => index % 301 === 7),
  ]
  project.writeFile('9/10009', 'mine')
  const turn = await project.runTake(createBashCall(`printf new | tee ${edited.join(' ')}; rm ${deleted.join(' ')}`))
  assert.deepEqual(
    Object.keys(getOutcomes(await project.runAction('discard', { turn }))),
    [...edited, ...deleted].sort(),
  )
})

test('a command that is stopped, or that runs in an ignored working directory, is recorded', async () => {
  const project = await Project.create(harness, { '.gitignore': 'worktrees/', 'worktrees/one/a': 'old' })
  const start = project.readTree()
  const moving = { name: 'change_directory', input: { path: project.resolvePath('worktrees/one') } }
  provider.queueReplies({ tool: moving }, { tool: createBashCall('echo new > a; sleep 30') })
  const prompting = host.runPrompt(project.session, 'Work')
  await waitUntil(() => project.readFile('worktrees/one/a') === 'new\n', 'the command')
  await host.cancelTurn(project.session)
  await prompting
  assert.deepEqual(getOutcomes(await project.runAction('discard', { turn: 1 })), { 'worktrees/one/a': 'restored' })
  assert.deepEqual(project.readTree(), start)
})

test('a slash command restores files', async () => {
  const project = await Project.create(harness)
  await project.runTake(createWriteCall('a'))
  assert.equal((await host.runCommand(project.session, '/discard')).kind, 'success')
  assert.deepEqual(project.readTree(), {})
})

test('the store can be cleared while the host runs', async () => {
  const project = await Project.create(harness, { a: 'old' })
  const first = await project.runTake(createBashCall('echo 1 > a'))
  fs.rmSync(path.dirname(getStoreDirectory(home)), { recursive: true })
  const { files, commands, gaps } = await project.inspectFiles(first)
  assert.deepEqual([files, commands, gaps], [[], [{ tool: 'bash', summary: 'echo 1 > a' }], ['missing']])
  await project.runAction('discard', { turn: await project.runTake(createBashCall('echo 2 > a')) })
  assert.equal(project.readFile('a'), '1\n')
})
