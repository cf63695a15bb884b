/** The read-only `answer` and `join` routes, which return a take's displayed text. */
import type { Answer } from '../../generated/core.ts'
import * as wasm from '../../generated/core-wasm.js'
import { callCore } from '../core.ts'
import type { Plugin } from '../plugin.ts'
import { getCoreSources } from '../projection/index.ts'

export function installAnswers(plugin: Plugin): void {
  plugin.addRoute('answer', ({ session }, { target }) =>
    callCore<Answer>(() => wasm.getAnswer(...getCoreSources(plugin.ctx, session), JSON.stringify(target))),
  )
  plugin.addRoute('join', (_agent, _request, body) => ({
    text: callCore<string | null>(() => wasm.joinTexts(JSON.stringify(body))),
  }))
}
