// The single-file build of DSH 0.2.1-rc.2 on PyPI can't resolve one of its own packages, so its web app never boots.
// The tests and the demo preload this. Other builds, and the bundle itself, do not need it.
const { registerHooks } = require('node:module')

const PICKER = '@deepseek-ai/dsh-host-directory-picker'
const SNAPSHOT = process.platform === 'win32' ? 'file:///C:/snapshot' : 'file:///snapshot'
const url = `${SNAPSHOT}/node/node_modules/@deepseek-ai/dsh/node_modules/${PICKER}-browse/node_modules/${PICKER}/lib/index.js`

registerHooks({
  resolve: (specifier, context, next) =>
    specifier === PICKER &&
    context.parentURL?.startsWith(SNAPSHOT) &&
    context.parentURL.includes('dsh-api-workspace-controller')
      ? { url, format: 'module', shortCircuit: true }
      : next(specifier, context),
})
