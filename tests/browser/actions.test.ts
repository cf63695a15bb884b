// The buttons, dialogs and commands, on one host and in one browser. Each of these files also runs alone.
import { importTestDirectory } from '../harness/discovery.ts'

await importTestDirectory(import.meta.filename)
