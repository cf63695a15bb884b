// Runs the tests in `files/` on one shared host, which has no git.
import { importTestDirectory } from '../harness/discovery.ts'

await importTestDirectory(import.meta.filename)
