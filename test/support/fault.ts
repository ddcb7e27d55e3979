import { mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { BIN, contextia, REPO, run } from './project.ts'

const tempFolderOf = (root) => `${root}-temp`

/** Runs the CLI with a fault of `fault.cjs`, or with none. The runs in one project share a temporary folder. */
export function withFault(root, args, fault = '') {
  const temp = tempFolderOf(root)
  mkdirSync(temp, { recursive: true })
  onTestFinished(() => rmSync(temp, { recursive: true, force: true }))
  const env = { FAULT: fault, TMPDIR: temp, TEMP: temp }
  if (!fault) return contextia(root, args, { env })
  return run(process.execPath, ['--require', join(REPO, 'test/support/fault.cjs'), BIN, ...args], { cwd: root, env })
}

/** Spares a test the seconds for which a killed process's lock still counts. */
export function expireLocks(root) {
  const temp = tempFolderOf(root)
  for (const name of readdirSync(temp, { recursive: true }))
    if (name.endsWith('.lock')) utimesSync(join(temp, name), 1, 1)
}
