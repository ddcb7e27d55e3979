// Runs `drift` in the background, so that live answers have findings to show without waiting for git.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runInBackground } from '../../workspace/background.ts'
import { openCache } from '../../workspace/cache.ts'
import { localFolder } from '../../workspace/own-folders.ts'
import { foldersUpFrom } from '../../workspace/root.ts'

/**
 * The least time between two runs. An agent starts its hook, its MCP server and perhaps a language server at once, and
 * one run serves them all. A guess.
 */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores its findings and exits. It does not keep this process alive. */
export function refreshDrift(root: string, onDone?: () => void): void {
  if (![...foldersUpFrom(root)].some((folder) => existsSync(join(folder, '.git')))) return
  const starts = openCache<number>(root, 'drift-started', 0, localFolder(root))
  if (Math.abs(Date.now() - (starts.get('at') ?? 0)) < PAUSE_MS) return
  starts.set('at', Date.now())
  starts.save()
  runInBackground(root, ['drift', '--json']).on('exit', () => onDone?.())
}
