// Live answers never wait for git. So that they know of drift all the same, it is looked for in another process.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runInBackground } from '../../workspace/background.ts'
import { openCache } from '../../workspace/cache.ts'
import { localFolder } from '../../workspace/own-folders.ts'
import { foldersUpFrom } from '../../workspace/root.ts'

/** An agent starts its hook, its MCP server and perhaps an editor's server all at once. One search serves them all. */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores what it finds and then ends. It keeps no process alive. */
export function refreshDrift(root: string, onDone?: () => void): void {
  if (![...foldersUpFrom(root)].some((folder) => existsSync(join(folder, '.git')))) return
  const starts = openCache<number>(root, 'drift-started', 0, localFolder(root))
  if (Math.abs(Date.now() - (starts.get('at') ?? 0)) < PAUSE_MS) return
  starts.set('at', Date.now())
  starts.save()
  runInBackground(root, ['drift', '--json']).on('exit', () => onDone?.())
}
