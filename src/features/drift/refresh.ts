// Live answers never wait for git. So that they know of drift all the same, it is looked for in another process.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { openCache } from '../../workspace/cache.ts'
import { anyCacheFolder } from '../../workspace/own-folders.ts'
import { foldersUpFrom } from '../../workspace/root.ts'

/** An agent starts its hook, its MCP server and perhaps an editor's server all at once. One search serves them all. */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores what it finds and then ends. It keeps no process alive. */
export function refreshDrift(root: string, onDone?: () => void): void {
  if (![...foldersUpFrom(root)].some((folder) => existsSync(join(folder, '.git')))) return
  const starts = openCache<number>(root, 'drift-started', 0, anyCacheFolder(root))
  if (Math.abs(Date.now() - (starts.get('at') ?? 0)) < PAUSE_MS) return
  starts.set('at', Date.now())
  starts.save()
  const { resolve } = createRequire(import.meta.url)
  // Under Yarn's Plug'n'Play this package lies in a zip file, which Node alone can't read.
  const start = [...(process.versions.pnp ? ['--require', resolve('pnpapi')] : []), resolve('#dist/cli.cjs')]
  // Its working folder is not the project, which Windows could then not remove or rename.
  const options = { cwd: tmpdir(), detached: true, stdio: 'ignore', windowsHide: true } as const
  process
    .getBuiltinModule('node:child_process')
    .spawn(process.execPath, [...start, 'drift', '--json', '--root', root], options)
    .on('error', () => undefined)
    .on('exit', () => onDone?.())
    .unref()
}
