// A restore must not destroy unrecoverable data.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { createTempDirectory, createWriteCall, sleep, waitUntil } from '../../harness/index.ts'
import { createBashCall, getEffects, getOutcomes, Project } from '../files-support.ts'
import { harness } from './host.ts'

const { host, provider } = harness

const createSqlCommand = (file: string, sql: string, ending = 'd.close()') =>
  `${process.execPath} --no-warnings -e "d = new (require('node:sqlite').DatabaseSync)('${file}'); d.exec('${sql}'); ${ending}"`

function countRows(file: string) {
  using database = new DatabaseSync(file)
  return database.prepare('SELECT count(*) AS count FROM t').get()?.count
}

const CREATE_TABLE = 'PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (0)'

test('a database that a server has open is skipped and named, and loses no row', async () => {
  const project = await Project.create(harness, { plain: 'old' })
  const server = new DatabaseSync(project.resolvePath('data'))
  server.exec(CREATE_TABLE)
  const turn = await project.runTake(
    createBashCall(`${createSqlCommand('data', 'INSERT INTO t VALUES (1)')}; echo new > plain`),
  )
  const { files } = await project.runAction('discard', { turn, includeFiles: ['data-wal'] })
  assert.deepEqual(files.at(-2), { path: 'data-wal', outcome: 'failed', hold: 'in-use' })
  assert.equal(project.readFile('plain'), 'old')
  for (let row = 0; row < 50; row++) server.exec('INSERT INTO t VALUES (2)')
  server.close()
  assert.equal(countRows(project.resolvePath('data')), 52)
})

test('a database and its sidecar files are restored together or not at all', async () => {
  const project = await Project.create(harness, { '.gitignore': '*.db\n' })
  project.runScript(`${createSqlCommand('site.db', CREATE_TABLE, "process.kill(process.pid, 'SIGKILL')")} || true`)
  const start = project.readTree()
  assert.ok(project.readFile('site.db-wal'))
  const turn = await project.runTake(createBashCall(createSqlCommand('site.db', 'INSERT INTO t VALUES (1)')))
  const changed = project.readTree()
  assert.deepEqual((await project.runAction('discard', { turn, leaveFiles: ['site.db'] })).files, [])
  await project.runAction('undo')
  await project.runAction('discard', { turn })
  assert.deepEqual(project.readTree(), start)
  await project.runAction('undo')
  assert.deepEqual(project.readTree(), changed)

  project.runScript(createSqlCommand('site.db', 'INSERT INTO t VALUES (2)'))
  const expected = { 'site.db': 'leave: conflict', 'site.db-shm': 'leave: database', 'site.db-wal': 'leave: database' }
  assert.deepEqual(getEffects(await project.inspectFiles(turn)), expected)
  await project.runAction('discard', { turn })
  assert.equal(countRows(project.resolvePath('site.db')), 3)
})

test("a file that the user's job is writing is skipped, and one that is only being read is restored", async (t) => {
  const project = await Project.create(harness, { 'results.csv': '', read: 'old' })
  const [job, reader] = [
    fs.openSync(project.resolvePath('results.csv'), 'a'),
    fs.openSync(project.resolvePath('read'), 'r'),
  ]
  t.after(() => [job, reader].map((descriptor) => fs.closeSync(descriptor)))
  project.queueSteps(createBashCall('echo new > read; until [ -s results.csv ]; do sleep 0.02; done'))
  const prompting = host.runPrompt(project.session, 'Work')
  await waitUntil(() => project.readFile('read') === 'new\n', 'the command')
  fs.writeSync(job, '1\n')
  await prompting
  assert.deepEqual(getEffects(await project.inspectFiles(1)), { read: 'restore', 'results.csv': 'leave: in-use' })
  await project.runAction('regenerate', { turn: 1 })
  fs.writeSync(job, '2\n')
  assert.deepEqual([project.readFile('results.csv'), project.readFile('read')], ['1\n2\n', 'old'])
})

for (const [loss, lostPath, script] of [
  ['an ignored directory', 'uploads', 'tar czf copy.tgz uploads && rm -r uploads'],
  ["an ignored directory's files", 'uploads', 'tar czf copy.tgz uploads && rm -r uploads/*'],
  ['a nested file of an ignored directory', 'uploads', 'tar czf copy.tgz uploads && rm uploads/2026/scan'],
  ['the content of a file in an ignored directory', 'uploads', 'tar czf copy.tgz uploads && : > uploads/photo'],
  ['an oversized file', 'huge', 'tar czf copy.tgz huge && rm huge'],
]) {
  test(`once a take has removed ${loss}, what it created stays, and the reply says why`, async () => {
    const project = await Project.create(harness, {
      '.gitignore': 'uploads/',
      'uploads/photo': 'photo',
      'uploads/2026/scan': 'scan',
      huge: '',
      a: 'old',
    })
    fs.truncateSync(project.resolvePath('huge'), 17 * 2 ** 20)
    const turn = await project.runTake(createBashCall(`${script}; echo new > a`))
    const reply = await project.runAction('discard', { turn })
    assert.deepEqual(getOutcomes(reply), { a: 'restored', [lostPath]: 'failed' })
    assert.deepEqual(reply.filesKept, [{ path: 'copy.tgz', hold: 'only-copy' }])
    assert.ok(fs.existsSync(project.resolvePath('copy.tgz')))
  })
}

test('a large generated directory is listed and noted only if a command changed it, or may have', async () => {
  const names = Array.from({ length: 2100 }, (_, index) => `node_modules/${index % 30}/lib/${index}.js`)
  const project = await Project.create(harness, Object.fromEntries(names.map((name) => [name, 'old'])))
  await sleep(100)
  const inspected = await project.runTake(createBashCall('touch a'))
  assert.deepEqual(getEffects(await project.inspectFiles(inspected)), { a: 'delete' })
  const uninspected = await project.runTake(createBashCall('touch b'))
  await sleep(100)
  const turn = await project.runTake(createBashCall('echo new >> node_modules/7/lib/7.js'))
  assert.deepEqual(getEffects(await project.inspectFiles(inspected, 'discard', { later: 'keep' })), { a: 'delete' })
  assert.equal(
    getEffects(await project.inspectFiles(uninspected, 'discard', { later: 'keep' })).node_modules,
    'leave: unchecked',
  )
  const reply = await project.runAction('regenerate', { turn })
  assert.deepEqual([reply.files, reply.filesKept], [[], [{ path: 'node_modules', hold: 'ignored' }]])
  assert.match(JSON.stringify(provider.requests.at(-1)), /not changed to match: ..node_modules/)
})

test('an ignored file that a command rewrote or deleted is restored, and one that it created is named', async () => {
  const files = { '.gitignore': '.env*\n*.log\n', '.env': 'KEY=1', '.env.local': 'KEY=2', '.env.example': 'KEY=' }
  const project = await Project.create(harness, files)
  const start = project.readTree()
  const turn = await project.runTake(createBashCall('cp .env.example .env; rm .env.local; echo ran > debug.log'))
  assert.deepEqual((await project.runAction('discard', { turn })).filesKept, [{ path: 'debug.log', hold: 'ignored' }])
  assert.deepEqual(project.readTree('debug.log'), start)
})

test('a renamed directory moves back whole, with what is ignored or oversized in it', async () => {
  const project = await Project.create(harness, {
    '.gitignore': '.env\nuploads/\n',
    'web/.env': 'KEY=1',
    'web/src/a.js': 'a',
    'web/uploads/photo': 'photo',
    'web/node_modules/x/index.js': 'x',
    'web/video': '',
  })
  fs.truncateSync(project.resolvePath('web/video'), 17 * 2 ** 20)
  const start = project.readTree('video')
  const turn = await project.runTake(createBashCall('mv web site'), createBashCall('mv site frontend'))
  const moved = project.readTree('video')
  const { files, filesKept } = await project.runAction('discard', { turn })
  assert.deepEqual(
    [project.readTree('video'), filesKept, fs.existsSync(project.resolvePath('web/video'))],
    [start, [], true],
  )
  assert.deepEqual(files.at(-1), { path: 'web/video', outcome: 'restored', from: 'frontend/video' })
  await project.runAction('undo')
  assert.deepEqual([project.readTree('video'), fs.existsSync(project.resolvePath('frontend/video'))], [moved, true])
})

test('a build treats a restored source as changed, and no restored output as up to date', async () => {
  const project = await Project.create(harness, { 'main.c': 'one', result: 'one', 'lib.c': 'old' })
  project.runScript('touch -t 202001010000 lib.c result; printf two > main.c')
  project.writeFile('build.sh', '[ result -nt main.c ] || cp main.c result')
  const turn = await project.runTake(createBashCall('sed -i.bak s/old/new/ lib.* && rm *.bak && sh build.sh'))
  assert.deepEqual([project.readFile('lib.c'), project.readFile('result')], ['new', 'two'])
  const restoredAt = Date.now()
  await project.runAction('discard', { turn })
  assert.deepEqual([project.readFile('lib.c'), project.readFile('result')], ['old', 'one'])
  project.runScript('sh build.sh')
  assert.equal(project.readFile('result'), 'two')
  assert.ok(fs.statSync(project.resolvePath('lib.c')).mtimeMs > restoredAt - 50)
})

test("what the user saves during a command that cannot write is never the take's", async () => {
  const project = await Project.create(harness, { a: 'old' })
  await project.runTake(createBashCall('touch b'))
  const saveFileLater = () => void sleep(300).then(() => project.writeFile('a', 'mine'))
  const turn = await project.runTake({ tool: createBashCall('ls; sleep 1'), onSent: saveFileLater })
  assert.deepEqual(await project.inspectFiles(turn), { files: [], commands: [], gaps: [], off: null })
  await project.runAction('regenerate', { turn })
  assert.equal(project.readFile('a'), 'mine')
})

test('leaveFiles is honoured in every spelling, and onlyFiles limits what is written', async () => {
  const link = path.join(createTempDirectory(), 'link')
  const project = await Project.create(harness)
  fs.symlinkSync(project.directory, link)
  const turn = await project.runTake(createWriteCall('a/b/file'), createWriteCall('other'))
  for (const name of [
    project.resolvePath('a/b/file'),
    `${link}/a/b/file`,
    './a/b/file',
    'a//x/../b/file',
    'a',
    'a/b/',
  ]) {
    assert.deepEqual(
      getOutcomes(await project.runAction('discard', { turn, leaveFiles: [name] })),
      { other: 'restored' },
      name,
    )
    await project.runAction('undo')
  }
  for (const fields of [
    { leaveFiles: [''] },
    { onlyFiles: 'a' },
    { commits: true },
    { files: 'keep', commits: 'restore' },
  ]) {
    const reply = await host.callRoute('discard', { sessionId: project.session, turn, files: 'restore', ...fields })
    assert.equal(reply.code, 'bad-request')
  }
  await project.runAction('discard', { turn, onlyFiles: ['other'] })
  assert.deepEqual([project.readFile('a/b/file'), project.readFile('other')], ['text', undefined])
})

test("a slash command's reply counts the files that the log does not name", async () => {
  const names = Array.from({ length: 60 }, (_, index) => `private-${index}`)
  const project = await Project.create(harness, Object.fromEntries(names.map((name) => [name, 'old'])))
  await project.runTake(createWriteCall('named.txt'), createBashCall('for name in p*; do echo new > $name; done'))
  for (const name of names.slice(2)) project.writeFile(name, 'mine')
  assert.equal(
    (await host.runCommand(project.session, '/discard')).text,
    'Discarded (restored: named.txt, 2 more in the workspace; not restored: 58 files in the workspace)',
  )
  await host.probeDialogue(project.session, 'Next')
  assert.doesNotMatch(JSON.stringify([host.readEvents(project.session), provider.requests.at(-1)]), /private-/)
})
