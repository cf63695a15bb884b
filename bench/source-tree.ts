// Workspaces of real source files. RETAKE_SOURCES lists the directories to take them from, as PATH does.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createTempDirectory, ROOT } from '../tests/harness/index.ts'

const SOURCES = process.env.RETAKE_SOURCES?.split(path.delimiter) ?? [
  path.join(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo'), 'registry/src'),
  path.join(ROOT, '.tools'),
  '/usr',
]
const SOURCE_FILE =
  /(\.(c|h|cc|cpp|hpp|S|rs|go|java|js|ts|py|pl|pm|sh|rst|md|txt|toml|yaml|json|dtsi?)|Makefile|Kconfig)$/
const LARGEST_FILE_BYTES = 1e6

/** Creates a directory with `count` real source files, in their original subdirectories. */
export function createSourceTree(count: number): { tree: string; files: string[]; bytes: number } {
  const tree = createTempDirectory()
  const files: string[] = []
  let bytes = 0
  function copySources(from: string, to: string) {
    for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
      if (files.length === count) return
      // Rename `node_modules`, which the plugin would skip, so that it and git scan the same files.
      const [source, target] = [
        path.join(from, entry.name),
        path.join(to, entry.name.replace(/^node_modules$/, 'modules')),
      ]
      if (entry.isDirectory() && !/^[._]|^(target|build)$/.test(entry.name)) copySources(source, target)
      if (!entry.isFile() || !SOURCE_FILE.test(entry.name) || fs.statSync(source).size > LARGEST_FILE_BYTES) continue
      fs.mkdirSync(path.join(tree, to), { recursive: true })
      fs.copyFileSync(source, path.join(tree, target))
      bytes += fs.statSync(source).size
      files.push(target)
    }
  }
  for (const [index, source] of SOURCES.entries()) if (fs.existsSync(source)) copySources(source, `${index}`)
  fs.writeFileSync(path.join(tree, '.gitignore'), '*.o\n*.log\n*.tmp\n.env\n/dist/\n/coverage/\n**/generated/*.map\n')
  execFileSync('sync')
  return { tree, files, bytes }
}
