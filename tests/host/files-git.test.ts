// Actions in a git repository.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { after, describe, test } from 'node:test'
import { createReadCall, createTempDirectory, createWriteCall, startHarness, waitUntil } from '../harness/index.ts'
import { addGitIdentity, createBashCall, getEffects, getOutcomes, hasGit, Project } from './files-support.ts'

/** Serves the data of the host's "Edited files" card. */
const CARD_PROBE = `
  export const inject = ['connection', 'workspaceChanges']
  export function apply(ctx) {
    const fetch = async (request) => {
      const { sessionId, seq } = await request.json()
      return Response.json(ctx.workspaceChanges.summary(sessionId, seq))
    }
    ctx.effect(() => ctx.connection.fetch.register({ path: '/api/edited-files', methods: ['POST'], requestBody: 'buffered', fetch }))
  }`

const userHome = createTempDirectory()
const harness = await startHarness({ after }, { env: { HOME: userHome, XDG_CONFIG_HOME: '' }, plugins: [CARD_PROBE] })
const createGitCall = (script: string) => createBashCall(addGitIdentity(script))
const WITH_COMMITS = { commits: 'restore' }

async function createRepository(files: Record<string, string | Buffer> = {}, initOptions = '') {
  const project = await Project.create(harness, { a: 'old\n', b: 'old\n', ...files })
  project.runScript(`git init -q -b main ${initOptions} && git add -A && git commit -qm first`)
  return project
}

const getStatus = (project: Project) => project.runScript('git status --short').split('\n').slice(0, -1)
const getState = (project: Project) => [
  project.runScript('git log --format=%s; git ls-files -s'),
  project.readTree('.git'),
]
const getObstacle = ({ repositories }) => Object.values(repositories[0].obstacle)

describe('in a git repository', { skip: !hasGit && 'there is no git' }, () => {
  for (const initOptions of ['', '--object-format=sha256']) {
    test(`the index follows the files, and the user's own staging stays ${initOptions}`, async () => {
      const project = await createRepository({ mine: 'old\n', unstaged: 'old\n' }, initOptions)
      project.runScript(
        `echo 1 > mine && git add mine && echo 1 > unstaged ${initOptions && '&& git update-index --index-version 4'}`,
      )
      const turn = await project.runTake(createGitCall('echo new > a && echo new > 新 && git mv b moved && git add -A'))
      project.runScript('echo 1 > later && git add later')
      const changed = getState(project)
      assert.equal(getEffects(await project.inspectFiles(turn)).unstaged, 'index')
      await project.runAction('discard', { turn })
      assert.deepEqual(getStatus(project), ['A  later', 'M  mine', ' M unstaged'])
      await project.runAction('undo')
      assert.deepEqual(getState(project), changed)
    })
  }

  test("a take's own commits are removed and reapplied with it, as are earlier turns' files", async () => {
    const project = await createRepository()
    const initial = getState(project)
    const first = await project.runTake(createWriteCall('c'))
    const afterFirst = getState(project)
    const turn = await project.runTake(
      createGitCall('echo new > a && git add -A && git commit -qm "Change a"'),
      createGitCall('git stash -q -u; echo new > b && git commit -qam "Change b"'),
    )
    const changed = getState(project)
    const inspection = await project.inspectFiles(first, 'discard', { later: 'drop' })
    assert.deepEqual(getEffects(inspection), { a: 'restore', b: 'restore', c: 'delete' })
    const subjects = inspection.repositories[0].removed.map(({ subject }) => subject)
    assert.deepEqual(subjects.sort(), ['Change a', 'Change b'])

    const kept = await project.runAction('discard', { turn })
    assert.deepEqual([getState(project), getObstacle(kept)[0]], [changed, 'commits-kept'])
    await project.runAction('undo')
    const steps = [
      ['discard', { turn, ...WITH_COMMITS }, afterFirst],
      ['undo', {}, changed],
      ['redo', {}, afterFirst],
      ['undo', {}, changed],
      ['regenerate', { turn, ...WITH_COMMITS }, afterFirst],
      ['restore', { turn, ...WITH_COMMITS }, changed],
    ] as const
    for (const [route, fields, expected] of steps) {
      await project.runAction(route, fields)
      assert.deepEqual(getState(project), expected, route)
    }
    assert.match(project.runScript('git reflog'), /dsh-retake: restore/)
    await project.runAction('discard', { turn: first, later: 'drop', ...WITH_COMMITS })
    assert.deepEqual([getState(project), getStatus(project)], [initial, []])
  })

  const COMMIT = 'echo new > a && git commit -qam second'
  const CONFLICT = 'git switch -qc side && echo side | tee a b && git commit -qam side && git switch -q main'
  const obstacles = {
    'pops a stash': ['echo work > a && git stash -q', 'git stash pop', ':', ['stash', false, null]],
    'starts a merge': [`${CONFLICT} && ${COMMIT}`, 'git merge side || :', ':', ['operation-started', false, 'merge']],
    'fast-forwards': [CONFLICT, 'git merge side', ':', ['head-moved', false, null]],
    'switches branch': [CONFLICT, 'git switch side', ':', ['branch', false, 'side']],
    'commits and pushes': [':', COMMIT, 'git update-ref refs/remotes/origin/main HEAD', ['pushed', false, null]],
    'commits under the user': [':', COMMIT, 'git commit -q --allow-empty -m mine', ['head-moved', true, null]],
    'is committed by the user, who switches branch': [
      ':',
      'echo new | tee a c',
      'git add -A && git commit -qm mine && git switch -qc other',
      ['branch', true, 'other'],
    ],
  } as const
  for (const [name, [before, script, later, obstacle]] of Object.entries(obstacles)) {
    test(`after a take that ${name}, the repository's files stay, and the reply says why`, async () => {
      const project = await createRepository()
      project.runScript(before)
      const turn = await project.runTake(createGitCall(script))
      project.runScript(later)
      const state = [getState(project), getStatus(project)]
      const reply = await project.runAction('discard', { turn, ...WITH_COMMITS })
      assert.deepEqual([reply.files, reply.filesKept[0].path, getObstacle(reply)], [[], 'a', obstacle])
      assert.deepEqual([getState(project), getStatus(project)], state)
    })
  }

  test("a file tool's change is not restored on another branch, unless it is included", async () => {
    const project = await createRepository()
    const turn = await project.runTake(createWriteCall('c'), createWriteCall('.git/hooks/note'))
    project.runScript('git add c && git commit -qm mine && git switch -qc other')
    assert.deepEqual(getEffects(await project.inspectFiles(turn)), {
      '.git/hooks/note': 'leave: git-folder',
      c: 'delete: git-state',
    })
    await project.runAction('discard', { turn, includeFiles: ['c'] })
    assert.deepEqual(getStatus(project), [' D c'])
    await project.runAction('undo')
    assert.deepEqual(getStatus(project), [])
  })

  test('if the branch cannot move, neither the index nor the files do', async () => {
    const project = await createRepository()
    const turn = await project.runTake(createGitCall(COMMIT))
    const changed = getState(project)
    project.writeFile('.git/refs/heads/main.lock', '')
    const reply = await project.runAction('discard', { turn, ...WITH_COMMITS })
    assert.deepEqual(
      [getOutcomes(reply), getObstacle(reply)[0], getState(project)],
      [{ a: 'failed' }, 'git-failed', changed],
    )
  })

  test('a tracked file is recorded despite ignore rules, and the rules above the workspace apply', async () => {
    fs.mkdirSync(path.join(userHome, '.config/git'), { recursive: true })
    fs.writeFileSync(path.join(userHome, '.config/git/ignore'), 'global/\n')
    const large = randomBytes(2 * 2 ** 20)
    const repository = await createRepository({
      'app/large.dat': large,
      'app/dist/deep/kept': 'old',
      'app/node_modules/p': 'old',
    })
    repository.writeFile('.gitignore', '*.dat\ndist/\n/app/parent/\n')
    const project = await Project.create(
      harness,
      { 'parent/x': 'old', 'global/x': 'old' },
      repository.resolvePath('app'),
    )
    const turn = await project.runTake(
      createBashCall('echo new | tee large.dat dist/deep/kept node_modules/p parent/x global/x'),
    )
    assert.deepEqual(Object.keys(getOutcomes(await project.runAction('discard', { turn }))), [
      'dist/deep/kept',
      'global',
      'large.dat',
      'node_modules/p',
      'parent',
    ])
    assert.deepEqual(fs.readFileSync(project.resolvePath('large.dat')), large)
  })

  test("no hook, fsmonitor or filter of the repository's runs", async () => {
    const project = await createRepository()
    const initial = getState(project)
    const turn = await project.runTake(createGitCall(`echo new > c && git add c && ${COMMIT}`))
    const markers = createTempDirectory()
    const createHookScript = (name: string) => `#!/bin/sh\ntouch ${markers}/${name}\ncat\n`
    const hooks = ['reference-transaction', 'post-index-change', 'post-checkout', 'pre-auto-gc']
    for (const name of [...hooks, 'fsmonitor', 'filter'])
      fs.writeFileSync(project.resolvePath(`.git/hooks/${name}`), createHookScript(name), { mode: 0o755 })
    const getHookPath = (name: string) => project.resolvePath(`.git/hooks/${name}`)
    const config = fs.readFileSync(project.resolvePath('.git/config'))
    const hostileConfig = `${config}[core]\nfsmonitor = ${getHookPath('fsmonitor')}\nhooksPath = ${getHookPath('')}
      [filter "x"]\nclean = ${getHookPath('filter')}\nsmudge = ${getHookPath('filter')}
      [hook "y"]\nevent = reference-transaction\ncommand = ${getHookPath('reference-transaction')}\n`
    project.writeFile('.git/config', hostileConfig)
    project.writeFile('.git/info/attributes', '* filter=x\n')

    for (const [route, fields] of [
      ['discard', { turn }],
      ['undo', {}],
      ['discard', { turn }],
    ] as const) {
      // An index that is older than its files makes git compare their contents.
      fs.utimesSync(project.resolvePath('.git/index'), 1, 1)
      await project.inspectFiles(turn, route)
      assert.deepEqual(getOutcomes(await project.runAction(route, { ...fields, ...WITH_COMMITS })), {
        a: 'restored',
        c: 'restored',
      })
    }
    assert.deepEqual(fs.readdirSync(markers), [])
    project.runScript('touch a && git add a </dev/null; git update-ref refs/x HEAD')
    assert.deepEqual(
      fs.readdirSync(markers),
      ['filter', 'fsmonitor', 'post-index-change', 'reference-transaction'],
      'git itself runs them',
    )
    project.writeFile('.git/config', config)
    assert.deepEqual(getState(project), initial)
  })

  test("the host's card of edited files shows a regenerated answer's own changes only", async () => {
    const project = await createRepository()
    const turn = await project.runTake(createReadCall('b'), createWriteCall('b'))
    project.queueSteps(createWriteCall('c'))
    await project.runAction('regenerate', { turn })
    const findCard = () =>
      harness.host.readEvents(project.session, 'workspace/changes').find(({ data }) => data.turn > turn)
    const { seq } = await waitUntil(findCard, 'the card')
    const { files } = await harness.host.postJson('/api/edited-files', { sessionId: project.session, seq })
    assert.deepEqual(
      files.map(({ path }) => path),
      ['c'],
    )
  })
})
