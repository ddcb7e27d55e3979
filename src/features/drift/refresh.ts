// Runs `drift` in the background, so that live answers have findings to show without waiting for git.
import { runInBackground } from '../../workspace/caches/background.ts'
import { findCheckoutTop } from '../../workspace/files/root.ts'

/**
 * The least time between two runs. An agent starts its hook, its MCP server and perhaps a language server at once, and
 * one run serves them all. A guess.
 */
const PAUSE_MS = 10 * 60 * 1000

/** Starts `contextia drift`, which stores its findings and exits. It does not keep this process alive. */
export function refreshDrift(root: string, onDone?: () => void): void {
  if (!findCheckoutTop(root)) return
  runInBackground(root, { name: 'drift', command: ['drift', '--json'], pauseMs: PAUSE_MS, hasLowPriority: true })?.on(
    'exit',
    () => onDone?.(),
  )
}

/** Starts `contextia drift --since COMMIT` in the background. */
export function startDriftSince(root: string, commit: string): void {
  runInBackground(root, { name: 'drift-since', command: ['drift', '--json', '--since', commit] })
}
