// Runs in the page under a dev server that has no overlay or channel for a plugin to use.
import type { OverlayState } from '../overlay/protocol.ts'
import { openPanel } from './elements.ts'
import { createPresenter } from './presenter.ts'

/** A guess. */
const POLL_MS = 1000

export function showFrom(url: string): void {
  const presenter = createPresenter(openPanel)
  async function poll(): Promise<void> {
    try {
      if (!document.hidden) presenter.show((await (await fetch(url, { cache: 'no-store' })).json()) as OverlayState)
    } catch {
      // The server is restarting, or writing the file.
    }
    setTimeout(() => void poll(), POLL_MS)
  }
  void poll()
}
