// One project, compiled from the editor's text over the disk.
import { refreshDrift } from '../features/drift/refresh.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { ContextiaError } from '../model/error.ts'
import { isOutside, isWithin } from '../model/paths.ts'
import { createDiskSnapshot } from '../workspace/disk-snapshot.ts'
import { fromRoot } from '../workspace/disk.ts'
import { diskFiles, type Files, readText } from '../workspace/files.ts'
import type { Layout } from '../workspace/layout.ts'
import { overlayFiles } from '../workspace/overlay.ts'
import type { Project } from '../workspace/project.ts'
import { createSavingCompiler } from '../workspace/saving-compiler.ts'
import { createWatcher } from '../workspace/watcher.ts'
import { type Editor, isTabOfDeletedFile } from './documents.ts'

export interface Compiled {
  /** While the config is broken, the last valid one is used, or else the one on the disk. Nothing if that is broken too. */
  project: Project | undefined
  configError: ContextiaError | undefined
}

export interface Session {
  root: string
  /** Compiles if anything has changed since the last call. */
  compiled(): Compiled
  /** Takes note that a document has changed in the editor. */
  touch(path: string): void
  /** Takes an event from the editor's file watcher. `isEdit` says that only a file's content has changed. */
  reportFileEvent(path: string, isEdit: boolean): void
  /** Has the next compile look at every file, also for changes that no watcher has reported yet. */
  forgetDisk(): void
  close(): void
}

/** What a session needs of the server. */
export interface SessionHost {
  editor: Editor
  /** Called when a project has changed on the disk. */
  onChange: () => void
  warn: (message: string) => void
  /** Asks the editor to watch a project's files. Returns false if the server has to do that itself. */
  delegateWatching: (root: string, layout: Layout) => boolean
}

function readConfig(files: Files): Buffer | null {
  const text = readText(files, CONFIG_FILE)
  return text === undefined ? null : Buffer.from(text)
}

export function openSession(root: string, { editor, onChange, warn, delegateWatching }: SessionHost): Session {
  const snapshot = createDiskSnapshot(diskFiles(root))
  const disk = snapshot.files
  let overlay = disk
  const files: Files = {
    root,
    read: (file) => overlay.read(file),
    list: (folder) => overlay.list(folder),
    info: (path) => overlay.info(path),
    resolve: disk.resolve,
  }
  const compiler = createSavingCompiler(root, { files, isLongLived: true })
  let state: Compiled | undefined
  let last: Project | undefined
  let lastConfig: Buffer | null = null
  function invalidate(): void {
    state = undefined
    onChange()
  }
  const watcher = createWatcher(snapshot, {
    onChange: invalidate,
    warn,
    isWatchedElsewhere: (layout) => delegateWatching(root, layout),
  })
  refreshDrift(root, invalidate)

  const mayRead = (file: string) =>
    !isOutside(file) || (last?.config.sources ?? []).some(({ path }) => isWithin(file, path))

  function load(replacements: [string, Buffer | null][]): Project | ContextiaError {
    const open = [...editor.documents].flatMap(([path, document]): [string, Buffer][] => {
      const file = fromRoot(root, path)
      return mayRead(file) && !isTabOfDeletedFile(editor, path, document)
        ? [[file, Buffer.from(document.getText())]]
        : []
    })
    overlay = overlayFiles(root, new Map([...open, ...replacements]), disk)
    try {
      return compiler.load()
    } catch (error) {
      if (error instanceof ContextiaError) return error
      throw error
    }
  }

  function compile(): Compiled {
    const loaded = load([])
    if (loaded instanceof ContextiaError) {
      const earlier = last ? lastConfig : readConfig(disk)
      const fallback = last || earlier ? load([[CONFIG_FILE, earlier]]) : undefined
      const project = fallback instanceof ContextiaError ? undefined : fallback
      watcher.follow(project?.layout)
      return { project, configError: loaded }
    }
    last = loaded
    lastConfig = readConfig(files)
    watcher.follow(loaded.layout)
    return { project: loaded, configError: undefined }
  }

  return {
    root,
    compiled: () => (state ??= compile()),
    touch(path) {
      const file = fromRoot(root, path)
      if (!mayRead(file)) return
      // A document may be saved and closed before the watcher reports the save.
      snapshot.forget(file)
      state = undefined
    },
    reportFileEvent: (path, isEdit) => watcher.report(path, isEdit),
    forgetDisk() {
      snapshot.clear()
      invalidate()
    },
    close() {
      watcher.close()
      compiler.close()
    },
  }
}
