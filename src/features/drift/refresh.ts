// Runs `drift` in the background, so that live answers have findings to show without waiting for git.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runInBackground } from '../../workspace/background.ts'
import { foldersUpFrom } from '../../workspace/root.ts'

/**
 * The least time between two runs. An agent starts its hook, its MCP server and perhaps a language server at once, and
 * one run serves them all. A guess.
 */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores its findings and exits. It does not keep this process alive. */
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
