// Live answers never wait for git. So that they know of drift all the same, it is looked for in another process.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runInBackground } from '../../workspace/background.ts'
import { foldersUpFrom } from '../../workspace/root.ts'

/** An agent starts its hook, its MCP server and perhaps an editor's server all at once. One search serves them all. */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores what it finds and then ends. It keeps no process alive. */
export function refreshDrift(root: string, onDone?: () => void): void {
  if (![...foldersUpFrom(root)].some((folder) => existsSync(join(folder, '.git')))) return
  runInBackground(root, { name: 'drift', command: ['drift', '--json'], pauseMs: PAUSE_MS })?.on('exit', () =>
    onDone?.(),
  )
}

/** The same for what has changed since a commit. */
export function startDriftSince(root: string, commit: string): void {
  runInBackground(root, { name: 'drift-since', command: ['drift', '--json', '--since', commit] })
}
