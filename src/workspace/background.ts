// Runs one of this tool's commands in a process of its own, for the sake of what it leaves in the caches.
import type { ChildProcess } from 'node:child_process'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'

/** The process ends with its command, and this one does not wait for it. */
export function runInBackground(root: string, command: string[]): ChildProcess {
  const { resolve } = createRequire(import.meta.url)
  // Under Yarn's Plug'n'Play this package lies in a zip file, which Node alone can't read.
  const start = [...(process.versions.pnp ? ['--require', resolve('pnpapi')] : []), resolve('#dist/cli.cjs')]
  // Its working folder is not the project, which Windows could then not remove or rename.
  const options = { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true } as const
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...start, ...command, '--root', root], options)
  child.on('error', () => undefined).unref()
  return child
}
