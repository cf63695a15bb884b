// The installation sources of the bundle: a directory, a git repository and a tarball.
import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createTempDirectory, ROOT } from '../harness/index.ts'

const runCommand = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' })

/** Copies the working tree's non-ignored files, as a clone would have them: no build output or installed packages. */
export function copyWorkingTree() {
  const directory = path.join(createTempDirectory(), 'dsh retake 插件')
  for (const file of runCommand(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split(
    '\0',
  )) {
    if (file && fs.existsSync(path.join(ROOT, file))) fs.cpSync(path.join(ROOT, file), path.join(directory, file))
  }
  return directory
}

export function createRepository() {
  const directory = path.join(createTempDirectory(), 'dsh-retake')
  fs.renameSync(copyWorkingTree(), directory)
  runCommand(directory, 'git', 'init')
  runCommand(directory, 'git', 'add', '--all')
  const config = ['user.name=test', 'user.email=test@example.invalid', 'commit.gpgsign=false']
  runCommand(directory, 'git', ...config.flatMap((setting) => ['-c', setting]), 'commit', '--message', 'Snapshot')
  return directory
}

export function packTarball() {
  const directory = copyWorkingTree()
  const { filename, files } = JSON.parse(runCommand(directory, 'pnpm', 'pack', '--json'))
  return { tarball: path.resolve(directory, filename), files: files.map((file) => file.path) }
}

/** Returns a PATH with every command except the Rust toolchain's. */
function createPathWithoutRust() {
  const commands = createTempDirectory()
  const linked = new Set()
  for (const directory of process.env.PATH.split(path.delimiter).filter((directory) => fs.existsSync(directory))) {
    for (const name of fs.readdirSync(directory).filter((name) => !/^(cargo|rust|wasm-)/.test(name))) {
      if (!linked.has(name.toLowerCase())) fs.symlinkSync(path.resolve(directory, name), path.join(commands, name))
      linked.add(name.toLowerCase())
    }
  }
  return commands
}

// Offline, since the bundle must need nothing from a registry.
export const env = {
  PATH: createPathWithoutRust(),
  npm_config_offline: 'true',
  npm_config_store_dir: createTempDirectory(),
}
