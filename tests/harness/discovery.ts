// Test discovery for directories whose files share one host.
import fs from 'node:fs'
import { pathToFileURL } from 'node:url'

/**
 * Imports every test file at any depth below the directory named after `testFile`: `a/b/` for `a/b.test.ts`. They run
 * in one process, so they share the host that a common module starts. `./x test` skips a directory that is imported so.
 */
export async function importTestDirectory(testFile: string) {
  const directory = testFile.replace(/\.test\.ts$/, '')
  const names = fs.globSync('**/*.test.ts', { cwd: directory }).sort()
  if (names.length === 0) throw new Error(`${directory} has no test files`)
  // One module graph: between separate imports the test queue could drain, which runs the root `after` hooks early.
  const source = names.map((name) => `import ${JSON.stringify(pathToFileURL(`${directory}/${name}`))}`).join('\n')
  await import(`data:text/javascript,${encodeURIComponent(source)}`)
}
