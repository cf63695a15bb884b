// To load one addon of 17 KB, the single-file build of DSH unpacks and hashes the 80 MB around it, at every start.
// The tests start it over 100 times, so they preload this, which copies the addon alone. Benchmarks and the demo do not.
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const load = process.dlopen

// The build wraps `dlopen` after this file has run.
process.nextTick(() => {
  const unpackAndLoad = process.dlopen
  process.dlopen = (module, file, ...flags) => {
    if (!file.includes('node-addon-system')) return unpackAndLoad(module, file, ...flags)
    const copy = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'addon-')), path.basename(file))
    fs.writeFileSync(copy, fs.readFileSync(file))
    return load(module, copy, ...flags)
  }
})
