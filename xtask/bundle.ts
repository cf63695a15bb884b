// node xtask/bundle.ts server|client OUT: bundles the plugin's server or client into OUT/lib. Run by `./x build`.
import { globSync } from 'node:fs'
import path from 'node:path'
import { type BuildOptions, build } from 'esbuild'

/** Worker entry points: plugin/server/NAME/worker.ts becomes lib/NAME-worker.js. */
const workers = globSync('plugin/server/*/worker.ts').map((file) => [
  `${path.basename(path.dirname(file))}-worker`,
  file,
])

const optionsByPart: Record<string, BuildOptions> = {
  server: {
    entryPoints: { index: 'plugin/server/index.ts', ...Object.fromEntries(workers) },
    platform: 'node',
    format: 'esm',
    // The server bundle runs on the host's Node version, not on the one that builds it.
    target: 'node22',
    external: ['@deepseek-ai/*'],
  },
  // The web app loads a plugin as a CommonJS-like factory, and provides React and its own packages through `require`.
  client: {
    entryPoints: { client: 'plugin/client/index.tsx' },
    platform: 'browser',
    format: 'cjs',
    target: 'es2022',
    jsx: 'automatic',
    loader: { '.css': 'text' },
    external: ['react', 'react/jsx-runtime', 'react-dom', '@deepseek-ai/*'],
    banner: {
      js: 'window.__ModuleLoader__.load({ id: "dsh-retake", factory: (require) => {\n"use strict";\nvar module = { exports: {} };',
    },
    footer: { js: 'return module.exports;\n} });' },
  },
}

const [part = '', outputDirectory = '.'] = process.argv.slice(2)
const options = optionsByPart[part]
if (!options) throw new Error(`Unknown part "${part}": expected server or client`)
try {
  await build({
    ...options,
    bundle: true,
    charset: 'utf8',
    outdir: path.join(outputDirectory, 'lib'),
    logLevel: 'warning',
  })
} catch {
  process.exitCode = 1 // esbuild has printed the errors
}
