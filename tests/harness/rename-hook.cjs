// A preload that renames the hook $RIG_RENAMED_HOOK throughout the host's code, as a new release might.
const { registerHooks } = require('node:module')

const hook = process.env.RIG_RENAMED_HOOK

function load(url, context, next) {
  const loaded = next(url, context)
  if (!loaded.source || !/\.m?js$/.test(url) || url.includes('/node_modules/dsh-retake/')) return loaded
  const source = Buffer.from(loaded.source).toString()
  return source.includes(`"${hook}"`) ? { ...loaded, source: source.replaceAll(`"${hook}"`, `"${hook}-2"`) } : loaded
}

// The single-file build registers a loader after this file has run, and the last one registered runs first.
process.nextTick(() => registerHooks({ load }))
