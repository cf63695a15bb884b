// Behaviour that differs between versions of the host.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { createReadCall, createWriteCall, skipOnHost021 } from '../../harness/index.ts'
import { createBashCall, getEffects, Project } from '../files-support.ts'
import { harness } from './host.ts'

test('the host has all that the feature requires', async () => {
  await (await Project.create(harness)).runTake(createWriteCall('a'), createBashCall('touch b'))
  const { features } = await harness.host.callRoute('status', {})
  assert.deepEqual(
    features.find(({ id }) => id === 'files'),
    { id: 'files', enabled: true },
  )
})

test('apply_patch is a file tool, also in an ignored directory', skipOnHost021('apply_patch'), async () => {
  const project = await Project.create(harness, {
    '.gitignore': 'out/',
    'out/edited': 'old\n',
    deleted: 'd\n',
    moved: 'm\n',
  })
  const start = project.readTree()
  const operations = [
    'Add File: new/added\n+a',
    'Update File: out/edited\n@@\n-old\n+new',
    'Delete File: deleted',
    'Update File: moved\n*** Move to: target\n@@\n-m\n+n',
  ]
  const input = { input: ['Begin Patch', ...operations, 'End Patch'].map((part) => `*** ${part}`).join('\n') }
  const reads = ['out/edited', 'deleted', 'moved'].map((name) => createReadCall(name))
  const turn = await project.runTake({ tool: reads }, { name: 'apply_patch', input })
  const inspection = await project.inspectFiles(turn)
  const expected = {
    deleted: 'create',
    moved: 'create',
    'new/added': 'delete',
    'out/edited': 'restore',
    target: 'delete',
  }
  assert.deepEqual([getEffects(inspection), inspection.commands, inspection.gaps], [expected, [], []])
  await project.runAction('discard', { turn })
  assert.deepEqual(project.readTree(), start)
})
