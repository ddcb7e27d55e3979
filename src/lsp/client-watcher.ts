// Has the editor watch a large project's files, through `workspace/didChangeWatchedFiles`.
import { basename, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as Lsp from 'vscode-languageserver/node'
import { isOutside } from '../model/paths.ts'
import { fromRoot, realPath } from '../workspace/disk.ts'
import type { Layout } from '../workspace/layout.ts'
import type { Editor } from './documents.ts'
import type { Session } from './session.ts'

export interface ClientWatcher {
  /**
   * Call if the client says that it reports every change in its workspace folders. The protocol's capability doesn't say
   * that: Helix has it, and reports only its own saves (https://github.com/helix-editor/helix/issues/11882).
   */
  enable(): void
  /** Returns true if the editor will report the changes to a project. */
  tryWatch: (root: string, layout: Layout) => boolean
}

/**
 * The server's own watcher reports sooner, and no setting of the editor hides files from it. But it takes about half a
 * millisecond a folder to start, as measured on the benchmark's large project. Where to draw the line is a guess.
 */
const MIN_FOLDERS = 1000

export function createClientWatcher(
  connection: Lsp.Connection,
  editor: Editor,
  listSessions: () => Session[],
): ClientWatcher {
  let isEnabled = false
  let isRegistered = false

  function register(): void {
    isRegistered = true
    connection.client
      .register(Lsp.DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
      .catch(() => {
        isEnabled = false
        for (const session of listSessions()) session.forgetDisk()
      })
  }

  connection.onDidChangeWatchedFiles(({ changes }) => {
    const sessions = listSessions()
    for (const { uri, type } of changes) {
      const path = toEntryPath(uri)
      if (path) for (const session of sessions) session.reportFileEvent(path, type === Lsp.FileChangeType.Changed)
    }
  })

  return {
    enable() {
      isEnabled = true
    },
    tryWatch(root, { folders }) {
      const isInWorkspace = () => [...editor.folders.keys()].some((folder) => !isOutside(fromRoot(folder, root)))
      if (!isEnabled || folders.length < MIN_FOLDERS || !isInWorkspace()) return false
      if (!isRegistered) register()
      return true
    },
  }
}

/** Follows the symlinks above a file, but not the file itself: it may be the symlink that has changed. */
function toEntryPath(uri: string): string | undefined {
  try {
    const path = fileURLToPath(uri)
    return join(realPath(dirname(path)), basename(path))
  } catch {
    return undefined
  }
}
