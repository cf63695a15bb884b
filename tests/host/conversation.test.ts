// Kept text and every action, on one shared host. Each file in conversation/ also runs alone.
import { importTestDirectory } from '../harness/discovery.ts'

await importTestDirectory(import.meta.filename)
