/** Registers strings and styles for the lifetime of the plugin. */

import type { Context } from './types.ts'

export type Params = Record<string, string | number>

/** The host's strings that every namespace can use. */
export type HostKey =
  'cancel' | 'close' | 'copy' | 'copied' | `codeBlock.${'title' | 'wrap' | 'unwrap'}` | 'markdown.footnotes'

/** Returns the translate function of `namespace`, which uses the app's language. */
export function registerDictionaries(
  ctx: Context,
  namespace: string,
  dictionaries: Record<string, Record<string, string>>,
) {
  ctx.effect(() => ctx.locale.register(namespace, dictionaries), `dsh-retake: the strings of ${namespace}`)
  return ctx.locale.bind(namespace)
}

export function addStyles(ctx: Context, styles: string) {
  ctx.effect(() => {
    const sheet = document.createElement('style')
    sheet.dataset.plugin = 'dsh-retake'
    sheet.textContent = styles
    document.head.append(sheet)
    return () => sheet.remove()
  }, 'dsh-retake: styles')
}
