// One project, compiled from the editor's text over the disk.
import { refreshDrift } from '../features/drift/refresh.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { ContextiaError } from '../model/error.ts'
import { isOutside, isWithin } from '../model/paths.ts'
import { createCompiler } from '../workspace/compiler.ts'
import { fromRoot } from '../workspace/disk.ts'
import { diskFiles, type Files, readText } from '../workspace/files.ts'
import { overlayFiles } from '../workspace/overlay.ts'
import type { Project } from '../workspace/project.ts'
import { createWatcher } from '../workspace/watcher.ts'
import { type Editor, isLeftBehind } from './documents.ts'

export interface Compiled {
  /** While the config is broken, it is compiled with the last one that was not, or the saved one. Nothing if neither will do. */
  project: Project | undefined
  configError: ContextiaError | undefined
}

export interface Session {
  root: string
  /** Compiles if anything has changed since the last call. */
  compiled(): Compiled
  /** Takes note that a document has changed in the editor. */
  touch(path: string): void
  saveCache(): void
  close(): void
}

function readConfig(files: Files): Buffer | null {
  const text = readText(files, CONFIG_FILE)
  return text === undefined ? null : Buffer.from(text)
}

export function openSession(
  root: string,
  editor: Editor,
  onChange: () => void,
  warn: (message: string) => void,
): Session {
  const disk = diskFiles(root)
  let overlay = disk
  const files: Files = {
    root,
    read: (file) => overlay.read(file),
    list: (folder) => overlay.list(folder),
    info: (path) => overlay.info(path),
    resolve: disk.resolve,
  }
  const compiler = createCompiler(root, { files, isLongLived: true })
  let state: Compiled | undefined
  let last: Project | undefined
  let lastConfig: Buffer | null = null
  function invalidate(): void {
    state = undefined
    onChange()
  }
  const watcher = createWatcher(root, invalidate, warn)
  refreshDrift(root, invalidate)

  const mayRead = (file: string) =>
    !isOutside(file) || (last?.config.sources ?? []).some(({ path }) => isWithin(file, path))

  function load(replacements: [string, Buffer | null][]): Project | ContextiaError {
    const open = [...editor.documents].flatMap(([path, document]): [string, Buffer][] => {
      const file = fromRoot(root, path)
      return mayRead(file) && !isLeftBehind(editor, path, document) ? [[file, Buffer.from(document.getText())]] : []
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
      if (mayRead(fromRoot(root, path))) state = undefined
    },
    saveCache: () => compiler.saveCache(),
    close: () => watcher.close(),
  }
}
