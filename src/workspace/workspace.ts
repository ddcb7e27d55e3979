import { ContextiaError } from '../model/error.ts'
import { type CompilerOptions, createCompiler } from './compiler.ts'
import { createDiskSnapshot } from './disk-snapshot.ts'
import { diskFiles } from './files.ts'
import type { Project } from './project.ts'
import { createReadLog } from './read-log.ts'
import { createWatcher, type Watcher } from './watcher.ts'

/** A compiler and its watcher, for any number of builds of one root. */
export interface Workspace {
  root: string
  /** Brings the project up to date with the disk. The error is that of a config or record that can't be used. */
  load(): Project | ContextiaError
  /** The result of the latest load. */
  current(): Project | ContextiaError
  /** Loads after every change, and then calls the listener. Returns the way to stop. */
  watch(listener: () => void): () => void
  isWatched(): boolean
  saveCache(): void
  /** Tells the user of trouble that is no fault of the project. */
  warn(message: string): void
}

export function openWorkspace(root: string, options: CompilerOptions = {}): Workspace {
  const snapshot = createDiskSnapshot(diskFiles(root))
  const reads = createReadLog(snapshot.files)
  const compiler = createCompiler(root, { ...options, files: reads.files })
  const listeners = new Set<() => void>()
  const warn = (message: string) => console.warn(`contextia: ${message}`)
  let state: Project | ContextiaError | undefined
  let watcher: Watcher | undefined
  /** The load that the listeners last heard of. A bundler may have asked for a later one. */
  let announced: typeof state

  const follow = (loaded: Project | ContextiaError) =>
    watcher?.follow(loaded instanceof ContextiaError ? undefined : loaded.layout)

  function load(): Project | ContextiaError {
    reads.clear()
    try {
      const project = compiler.load()
      state = project.recordFaults[0]?.error ?? project
    } catch (error) {
      if (!(error instanceof ContextiaError)) throw error
      state = error
    }
    follow(state)
    return state
  }

  function onChange(): void {
    // In a bundler's process, an exception here would end the dev server.
    try {
      // An event may come after the compile that has already read its change, and so does a new watcher's first one.
      if (announced === state && !reads.hasChanged()) return
      announced = load()
      for (const listener of listeners) listener()
    } catch (error) {
      warn(`The context is out of date: ${String(error)}`)
    }
  }

  const current = () => state ?? load()
  return {
    ...{ root, current, warn },
    load() {
      // A bundler may know of a change that the watcher has yet to report.
      snapshot.clear()
      return load()
    },
    watch(listener) {
      listeners.add(listener)
      watcher ??= createWatcher(snapshot, { onChange, warn })
      follow(current())
      return () => {
        listeners.delete(listener)
        if (listeners.size > 0) return
        watcher?.close()
        watcher = undefined
      }
    },
    isWatched: () => watcher !== undefined,
    saveCache: () => compiler.saveCache(),
  }
}
