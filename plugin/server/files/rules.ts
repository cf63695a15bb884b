/** The Rust rules that the main thread calls. The wasm is loaded on first use. */
import { readFileSync } from 'node:fs'
import type { CallKind, Operation, RecordQuery, Report, ReportRequest, ToolCall } from '../../generated/files.ts'
import * as wasm from '../../generated/files-wasm.js'

/** Wasm memory never shrinks, so an instance that has grown past this is replaced. */
const MAX_IDLE_BYTES = 8 * 1024 * 1024

let getInstance: (() => wasm.InitOutput) | undefined

function callWasm<Result>(run: () => string): Result {
  if (!getInstance) {
    const module = new WebAssembly.Module(readFileSync(new URL('files.wasm', import.meta.url)))
    // After the first call, this returns the current instance.
    getInstance = () => wasm.initSync({ module })
  }
  const { memory } = getInstance()
  let hasFailed = true
  try {
    const result = JSON.parse(run())
    hasFailed = false
    return result
  } finally {
    if (hasFailed || memory.buffer.byteLength > MAX_IDLE_BYTES) wasm.__wbg_reset_state()
  }
}

export const classifyCall = (call: ToolCall): CallKind => callWasm(() => wasm.classifyCall(JSON.stringify(call)))

export const selectRecords = (operation: Operation): RecordQuery[] =>
  callWasm(() => wasm.selectRecords(JSON.stringify(operation)))

export const writeReport = (request: ReportRequest, logged: string): Report =>
  callWasm(() => wasm.writeReport(JSON.stringify(request), logged))
