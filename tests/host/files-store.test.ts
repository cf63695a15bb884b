// The file store: its formats, its size cap, and erasure. These tests drive the built worker, with no host.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { createHash, randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { WorkerConnection } from '../../plugin/server/files/connection.ts'
import { collectGarbage } from '../../plugin/server/files/worker/garbage-collection.ts'
import { readLsof } from '../../plugin/server/files/worker/open-files.ts'
import { Store } from '../../plugin/server/files/worker/store.ts'
import { createTempDirectory, ROOT, waitUntil } from '../harness/index.ts'
import { getOutcomes, readTree } from './files-support.ts'

const NOBODY = 65534
// A copy, which a user other than the checkout's owner can read too.
const lib = createTempDirectory()
fs.cpSync(path.join(ROOT, 'lib'), lib, { recursive: true })
fs.writeFileSync(path.join(lib, 'package.json'), '{"type": "module"}')
fs.chmodSync(lib, 0o755)
const WORKER = pathToFileURL(path.join(lib, 'files-worker.js'))
const RESTORE = { restore: true, leave: [], include: [] }
const computeHash = (bytes: string | Buffer) => createHash('sha256').update(bytes).digest('hex')

function createFixture() {
  const [dshHome, workspace] = [createTempDirectory(), createTempDirectory()]
  const store = path.join(dshHome, 'retake/files/v1')
  const warnings: unknown[] = []

  /** Creates a session's directory, and returns an owner for `record`. */
  function createOwner(conversation: string, sessionId: string, record: string) {
    fs.mkdirSync(path.join(dshHome, sessionId), { recursive: true })
    return { conversation, sessionId, record, log: path.join(dshHome, sessionId, 'log') }
  }

  /** Starts a worker, runs `work` with it, and stops it. */
  async function runWithWorker<Result>(work: (worker: WorkerConnection) => Promise<Result>) {
    const worker = new WorkerConnection(WORKER, { store, dshHome }, (cause) => warnings.push(cause))
    return work(worker).finally(() => worker.stopWorker())
  }

  const runCommand = (owner, change: () => void, directory = workspace) =>
    runWithWorker(async (worker) => {
      const call = { id: 'call', call: 'call', summary: '', owner, entries: [] }
      await worker.request('beginCommand', { ...call, directories: [directory], at: Date.now() })
      change()
      await worker.request('endCommand', { ...call, at: Date.now() })
    })

  const restoreFiles = (record: string) =>
    runWithWorker(async (worker) => {
      const owner = createOwner('other', 'other', `action ${randomBytes(4).toString('hex')}`)
      const records = [{ record, direction: 'leaving' as const, calls: [] }]

      return worker.request('restore', { workspace, records, choice: RESTORE, owner })
    })

  function withStore<Result>(work: (store: Store) => Result) {
    const opened = new Store(store)
    try {
      return work(opened)
    } finally {
      opened.database.closeConnection()
    }
  }

  const writeFile = (name: string, bytes: string | Buffer) => fs.writeFileSync(path.join(workspace, name), bytes)
  return {
    dshHome,
    workspace,
    store,
    warnings,
    createOwner,
    runWithWorker,
    runCommand,
    restoreFiles,
    withStore,
    writeFile,
  }
}

const FORMAT_1 = fs.readFileSync(new URL('files-store-v1.sql', import.meta.url), 'utf8')

function readSchema(database: DatabaseSync) {
  const rows = database.prepare('SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name').all()
  return rows.map(({ sql }) => `${sql}`.replace(/\s+/g, ''))
}

test('a store of format 1 is migrated whole, and a new one has the same schema and is private', async () => {
  const old = createFixture()
  fs.mkdirSync(old.store, { recursive: true })
  const database = new DatabaseSync(path.join(old.store, 'store.sqlite'))
  database.exec(FORMAT_1.replaceAll('/WORKSPACE', old.workspace))
  database.close()
  old.writeFile('a.txt', 'after\n')
  assert.deepEqual(getOutcomes(await old.restoreFiles('turn 1 message-id')), { 'a.txt': 'restored' })
  assert.equal(fs.readFileSync(path.join(old.workspace, 'a.txt'), 'utf8'), 'before\n')
  const schema = readSchema(new DatabaseSync(path.join(old.store, 'store.sqlite')))
  const [written] = await old.runWithWorker((worker) =>
    worker
      .request('listVersions', { conversation: 'conversation', path: path.join(old.workspace, 'a.txt') })
      .then((versions) => versions.slice(1)),
  )
  assert.deepEqual([written?.by, written?.turn, written?.step], ['command', 1, null])

  const fresh = createFixture()
  await fresh.runCommand(fresh.createOwner('conversation', 'session', 'turn'), () => fresh.writeFile('a', 'a'))
  assert.deepEqual(readSchema(new DatabaseSync(path.join(fresh.store, 'store.sqlite'))), schema)
  const reference = path.join(fresh.store, 'conversations/conversation', computeHash('session').slice(0, 32))
  assert.equal(fs.readFileSync(reference, 'utf8'), '../../../session')
  for (const name of ['', ...fs.readdirSync(fresh.store, { recursive: true })]) {
    assert.equal(fs.statSync(path.join(fresh.store, `${name}`)).mode & 0o077, 0, `${name}`)
  }
})

test('a first snapshot that two threads share holds every file, and equal files about once', async () => {
  const { workspace, warnings, createOwner, runCommand, restoreFiles, withStore } = createFixture()
  const shared = randomBytes(20_000)
  for (let index = 0; index < 3000; index++) {
    const directory = path.join(workspace, `${index % 30}`)
    const bytes = index % 7 === 0 ? shared : randomBytes(index % 500 === 1 ? 600_000 : (index * 37) % 15_000)
    fs.mkdirSync(directory, { recursive: true })
    fs.writeFileSync(path.join(directory, `${index}`), bytes)
  }
  fs.cpSync(path.join(workspace, '1'), path.join(workspace, 'copy'), { recursive: true })
  const before = readTree(workspace)
  const distinctBytes = [...new Set(Object.values(before))].reduce((sum, { length }) => sum + length, 0)

  await runCommand(createOwner('chat', 'session', 'turn 1'), () => {
    for (const name of fs.readdirSync(workspace)) fs.rmSync(path.join(workspace, name), { recursive: true })
  })
  assert.ok(withStore((store) => store.getByteCount()) < distinctBytes * 1.3)
  await restoreFiles('turn 1')
  assert.ok(isDeepStrictEqual(readTree(workspace), before), 'the files that were restored differ')
  assert.deepEqual(warnings, [])
})

test('a later scan that two threads share misses no change', async () => {
  const { workspace, warnings, createOwner, runWithWorker, restoreFiles, withStore, writeFile } = createFixture()
  const names = Array.from({ length: 10_500 }, (_, index) => `${index % 30}/${index}`)
  for (const name of names.slice(0, 30)) fs.mkdirSync(path.join(workspace, path.dirname(name)))
  for (const name of names) writeFile(name, 'old')
  const changed = names.filter((_, index) => index % 41 === 0)

  await runWithWorker(async (worker) => {
    const call = { id: 'call', call: 'call', summary: '', owner: createOwner('chat', 'session', 'turn 1'), entries: [] }
    await worker.request('beginCommand', { ...call, directories: [workspace], at: Date.now() })
    // When idle, the worker saves the snapshot and builds the stat table for the scan worker.
    await waitUntil(
      () => withStore(({ database }) => database.selectValue('SELECT count(*) FROM folders')),
      'the idle tasks',
    )
    for (const batch of [changed.slice(0, 100), changed.slice(100, 200), changed.slice(200)]) {
      await worker.request('scanAhead', workspace)
      for (const name of batch) writeFile(name, 'new')
    }
    await worker.request('endCommand', { ...call, at: Date.now() })
  })
  assert.deepEqual(
    getOutcomes(await restoreFiles('turn 1')),
    Object.fromEntries(changed.map((name) => [name, 'restored'])),
  )
  assert.deepEqual(warnings, [])
})

test('preparing for a command that never runs stores nothing of the workspace', async () => {
  const { workspace, warnings, runWithWorker, writeFile, withStore } = createFixture()
  writeFile('secret.txt', 'a secret')
  await runWithWorker(async (worker) => {
    await worker.request('prepare', workspace)
    await worker.request('scanAhead', workspace)
  })
  const countRows = (table: string) =>
    withStore(({ database }) => database.selectValue(`SELECT count(*) FROM ${table}`))
  assert.deepEqual(['contents', 'packs', 'folders'].map(countRows), [0, 0, 0])
  assert.deepEqual(warnings, [])
})

test('the snapshot in the store tracks added and removed directories, also when their count is unchanged', async () => {
  const { workspace, createOwner, runCommand, withStore } = createFixture()
  const resolvePath = (name: string) => path.join(workspace, name)
  const sql = "SELECT path FROM folders WHERE path != '' ORDER BY path"
  const listStoredDirectories = () => withStore(({ database }) => database.selectRows(sql).map(({ path }) => path))
  for (const name of ['kept', 'old']) {
    fs.mkdirSync(resolvePath(name))
    fs.writeFileSync(resolvePath(`${name}/file`), name)
  }
  await runCommand(createOwner('c', 's', 'turn 1'), () => {})
  assert.deepEqual(listStoredDirectories(), ['kept', 'old'])
  await runCommand(createOwner('c', 's', 'turn 2'), () => fs.renameSync(resolvePath('old'), resolvePath('new')))
  assert.deepEqual(listStoredDirectories(), ['kept', 'new'])
  await runCommand(createOwner('c', 's', 'turn 3'), () => fs.rmSync(resolvePath('new'), { recursive: true }))
  assert.deepEqual(listStoredDirectories(), ['kept'])
})

test('a store of a newer format is not modified', async () => {
  const { store, withStore, runCommand, createOwner, writeFile, warnings } = createFixture()
  withStore(({ database }) => database.executeScript('PRAGMA user_version = 4'))
  const before = fs.readFileSync(path.join(store, 'store.sqlite'))
  await runCommand(createOwner('c', 's', 'turn'), () => writeFile('a', 'a'))
  assert.match(`${warnings[0]}`, /format 4/)
  assert.deepEqual(fs.readFileSync(path.join(store, 'store.sqlite')), before)
})

test('damaged contents are never written', async () => {
  const { workspace, runCommand, createOwner, writeFile, withStore, restoreFiles } = createFixture()
  writeFile('a', 'old')
  await runCommand(createOwner('c', 's', 'turn'), () => writeFile('a', 'new'))
  withStore(({ database }) => database.executeScript('UPDATE contents SET length = length - 1'))
  assert.deepEqual(getOutcomes(await restoreFiles('turn')), { a: 'failed' })
  assert.deepEqual(fs.readdirSync(workspace), ['a'])
  assert.equal(fs.readFileSync(path.join(workspace, 'a'), 'utf8'), 'new')
})

test('a directory that is unreadable affects only itself, and a read-only one is restored', async (t) => {
  // File permissions do not restrict root.
  if (process.getuid?.() === 0) {
    process.seteuid?.(NOBODY)
    t.after(() => process.seteuid?.(0))
  }
  const { workspace, runCommand, createOwner, writeFile, restoreFiles } = createFixture()
  const resolvePath = (name: string) => path.join(workspace, name)
  for (const name of ['closed', 'closing', 'locked']) {
    fs.mkdirSync(resolvePath(name))
    writeFile(`${name}/a`, 'old')
  }
  fs.chmodSync(resolvePath('closed'), 0)
  fs.chmodSync(resolvePath('locked'), 0o555)
  await runCommand(createOwner('c', 's', 'turn'), () => {
    for (const name of ['closed', 'locked']) fs.chmodSync(resolvePath(name), 0o755)
    fs.rmSync(resolvePath('locked'), { recursive: true })
    writeFile('closing/a', 'new')
    fs.chmodSync(resolvePath('closing'), 0)
  })
  const { 'closing/a': hidden, 'locked/a': deleted } = getOutcomes(await restoreFiles('turn'))
  assert.deepEqual([hidden, deleted], ['failed', 'restored'])
  const names = ['closed', 'closing', 'locked']
  assert.deepEqual(
    names.map((name) => fs.statSync(resolvePath(name)).mode & 0o777),
    [0, 0o755, 0o555],
  )
  for (const name of names) fs.chmodSync(resolvePath(name), 0o755)
  assert.deepEqual(
    names.map((name) => fs.readFileSync(resolvePath(`${name}/a`), 'utf8')),
    ['old', 'new', 'old'],
  )
})

test('a full store drops the oldest records first', async () => {
  const { runCommand, createOwner, writeFile, withStore, restoreFiles, workspace } = createFixture()
  const versions = Array.from({ length: 8 }, () => randomBytes(300_000))
  for (const [index, bytes] of versions.entries())
    await runCommand(createOwner('c', 's', `turn ${index}`), () => writeFile('a', bytes))
  withStore((store) => {
    collectGarbage(store, 2_000_000)
    assert.ok(store.getByteCount() <= 1_500_000)
    assert.deepEqual(
      versions.map((_, index) => store.getEntries(`turn ${index}`).length),
      [0, 0, 0, 0, 0, 1, 1, 1],
    )
  })
  await restoreFiles('turn 7')
  assert.deepEqual(fs.readFileSync(path.join(workspace, 'a')), versions[6])
})

test('erasing a conversation leaves none of its bytes or names, and all that others need', async () => {
  const { store, runWithWorker, runCommand, createOwner, writeFile, restoreFiles } = createFixture()
  const [deletedWorkspace, secret] = [createTempDirectory(), randomBytes(2000)]
  fs.writeFileSync(path.join(deletedWorkspace, 'secret-name'), secret)
  fs.writeFileSync(path.join(deletedWorkspace, 'same'), 'in both')
  writeFile('same', 'in both')
  await runCommand(
    createOwner('deleted', 'parent', 'turn 1'),
    () => fs.rmSync(path.join(deletedWorkspace, 'secret-name')),
    deletedWorkspace,
  )
  const records = [{ record: 'turn 1', direction: 'leaving' as const, calls: [] }]
  const owner = createOwner('deleted', 'parent', 'action 1')
  await runWithWorker((worker) =>
    worker.request('restore', { workspace: deletedWorkspace, records, choice: RESTORE, owner }),
  )
  await runCommand(createOwner('living', 'living', 'turn 3'), () => writeFile('same', 'changed'))
  function findTraces() {
    const bytes = fs.readFileSync(path.join(store, 'store.sqlite'))
    return [bytes.includes(secret.subarray(0, 32)), bytes.includes('secret-name')]
  }
  assert.deepEqual(findTraces(), [true, true])
  await runWithWorker((worker) => worker.request('eraseConversations', ['deleted']))
  assert.deepEqual(findTraces(), [false, false])
  assert.deepEqual(getOutcomes(await restoreFiles('turn 3')), { same: 'restored' })
})

for (const [damage, damageFile] of Object.entries({
  truncated: (file: string) => fs.truncateSync(file, 20_000),
  overwritten: (file: string) => fs.writeFileSync(file, randomBytes(50_000)),
})) {
  test(`a store that is ${damage} is renamed, and recording resumes`, async () => {
    const { store, runCommand, createOwner, writeFile, restoreFiles, warnings } = createFixture()
    await runCommand(createOwner('c', 's', 'turn 1'), () => writeFile('a', 'old'))
    damageFile(path.join(store, 'store.sqlite'))
    await runCommand(createOwner('c', 's', 'turn 2'), () => writeFile('a', 'new'))
    assert.deepEqual(getOutcomes(await restoreFiles('turn 2')), { a: 'restored' })
    assert.match(warnings.join(), /damaged, so it was moved to .*store.sqlite.damaged/)
    assert.ok(fs.existsSync(path.join(store, 'store.sqlite.damaged')))
  })
}

test("as root, what is restored is its owner's", { skip: process.getuid?.() !== 0 && 'it needs root' }, async () => {
  const { workspace, runCommand, createOwner, writeFile, restoreFiles } = createFixture()
  fs.mkdirSync(path.join(workspace, 'directory'))
  for (const name of ['directory/deleted', 'replaced']) writeFile(name, 'old')
  fs.symlinkSync('replaced', path.join(workspace, 'link'))
  const paths = ['directory', 'directory/deleted', 'link', 'replaced'].map((name) => path.join(workspace, name))
  for (const file of paths) fs.lchownSync(file, NOBODY, NOBODY)
  await runCommand(createOwner('c', 's', 'turn'), () => {
    for (const file of paths) fs.rmSync(file, { recursive: true, force: true })
    writeFile('replaced', 'new')
  })
  await restoreFiles('turn')
  assert.deepEqual(
    paths.map((file) => fs.lstatSync(file)).map(({ uid, gid }) => [uid, gid]),
    paths.map(() => [NOBODY, NOBODY]),
  )
})

test('lsof, which macOS uses, distinguishes writers from readers', {
  skip: spawnSync('lsof', ['-v']).error && 'no lsof',
}, (t) => {
  const { workspace, writeFile } = createFixture()
  const paths = ['写 ing', 'reading', 'closed'].map((name) => path.join(workspace, name))
  for (const file of paths) writeFile(path.basename(file), '')
  const descriptors = [fs.openSync(paths[0], 'a'), fs.openSync(paths[1], 'r')]
  t.after(() => descriptors.map((descriptor) => fs.closeSync(descriptor)))
  const { isWritable } = readLsof(paths, 'lsof')
  assert.deepEqual(
    paths.map((file) => isWritable.get(fs.statSync(file, { bigint: true }).ino)),
    [true, false, undefined],
  )
})
