// A build as the bundler adapters drive it. The work is done in a worker thread, so it overlaps with the bundler's own,
// and a dev server goes on answering meanwhile.
import { resolve } from 'node:path'
import { wasWrittenSince } from '../../emit/last-output.ts'
import { lockFolder, type Unlock } from '../../emit/lock.ts'
import { keepBundles } from '../../emit/reuse.ts'
import type { BuildResult } from '../../features/build/build-result.ts'
import { lockfile } from '../../model/libraries.ts'
import { isOutside } from '../../model/paths.ts'
import { fromRoot, realPath } from '../../workspace/files/disk.ts'
import type { LoadedModule } from '../../workspace/reading/loaded-modules.ts'
import { resolveRoot } from '../../workspace/files/root.ts'
import { openBuildThread } from './build-thread.ts'
import type { ResolvedOptions } from '../options.ts'

export interface PluginBuild {
  /** Begins to compile the project, and returns at once. Without `willWrite`, no bundles are rendered in advance. */
  start(willWrite?: boolean): void
  /** Makes the next call count the files that have been saved or generated since `start`. */
  refresh(): void
  /** Checks the project and the modules, which also count in later writes. */
  check(modules: LoadedModule[]): Promise<BuildResult>
  /** Checks one module, and reports nothing else. */
  checkModule(module: LoadedModule): Promise<BuildResult>
  /** The root-relative files that were scanned and have no diagnostic. Nothing if the config can't be used. */
  listCleanFiles(): Promise<string[] | undefined>
  /** Writes unless the build fails. `fallback` is the folder to use if the user has named none. */
  write(fallback: string | undefined): Promise<BuildResult>
  /** Writes again if the output is gone, and blocks until that is done. For a process that is exiting. */
  restore(): void
  /** Where the latest write went, or would have gone. */
  folder(): string | undefined
  /** Keeps every build, in any process, out of the output folder while a bundler empties it. `write` ends that too. */
  lock(fallback: string | undefined): Promise<void>
  /**
   * To be called just before the bundler empties a folder. If the locked output lies in it, its bundles are kept for
   * reuse.
   */
  keepBundlesFrom(emptied: string): void
  unlock(): Promise<void>
  /** From now on, every change is compiled, written where the last output went, and passed to the listener. */
  watch(listener: (result: BuildResult) => void): void
  /** The HTML page of `contextia report`. */
  renderReport(): Promise<string>
  /** Stops watching, and waits until nothing is left to write. The build may be started again. */
  close(): Promise<void>
}

let lastId = 0
/** A closed build may be used again, so the worker keeps its state until the bundler has let go of the plugin. */
const unreachable = new FinalizationRegistry<number>((id) => openBuildThread().send('forget', id))

export function openBuild({ root: given, outDir, failOn, emit }: ResolvedOptions, bundlerRoot: string): PluginBuild {
  const root = resolveRoot(given, bundlerRoot)
  const thread = openBuildThread()
  const id = ++lastId
  let chosenFolder = outDir
  let fallbackFolder: string | undefined
  let lockedFolder: string | undefined
  let refreshedAt = 0
  let held: Promise<Unlock | undefined> | undefined

  function noteFolder(result: BuildResult): BuildResult {
    chosenFolder = result.chosenFolder
    return result
  }

  function folderOr(fallback: string | undefined): string | undefined {
    const folder = chosenFolder ?? fallback
    return folder === undefined ? undefined : resolve(root, folder)
  }

  function refresh(): void {
    refreshedAt = Date.now()
    thread.send('refresh', id)
  }

  async function unlock(): Promise<void> {
    const pending = held
    held = lockedFolder = undefined
    const release = await pending
    await release?.()
  }

  const build: PluginBuild = {
    start: (willWrite = true) => thread.send('start', id, emit && willWrite),
    refresh,
    async check(modules) {
      const result = thread.call('check', id, modules)
      // A lock is taken next. Its library loads now, while the bundler has to wait anyway.
      if (emit) lockfile()
      return noteFolder(await result)
    },
    checkModule: (module) => thread.call('checkModule', id, module),
    listCleanFiles: () => thread.call('listCleanFiles', id),
    async write(fallback) {
      fallbackFolder = fallback
      await unlock()
      return noteFolder(await thread.call('write', id, fallback))
    },
    restore: () => thread.callBlocking('restore', id),
    folder: () => folderOr(fallbackFolder),
    async lock(fallback) {
      const folder = folderOr(fallback)
      if (!emit || !folder) return
      // If the lock can't be had, the write that follows says why.
      if (await (held ??= lockFolder(root, folder).catch(() => undefined))) lockedFolder = folder
      // If another process has written the output since this one read the project, a document may have changed, so read
      // again. This must be checked now, since the bundler is about to empty the folder.
      if (wasWrittenSince(folder, refreshedAt)) refresh()
    },
    keepBundlesFrom(emptied) {
      // By real paths, since emptying a folder does not reach behind a symlink.
      if (lockedFolder && !isOutside(fromRoot(realPath(emptied), realPath(lockedFolder))))
        keepBundles(root, lockedFolder)
    },
    unlock,
    watch(listener) {
      thread.listeners.set(id, (result) => listener(noteFolder(result)))
      thread.call('watch', id).catch((error) => console.warn(`contextia: Changes will go unnoticed: ${String(error)}`))
    },
    renderReport: () => thread.call('renderReport', id),
    async close() {
      thread.listeners.delete(id)
      await unlock()
      await thread.call('close', id)
    },
  }
  thread.send('open', id, root, { outDir, failOn, emit, bundlerRoot })
  unreachable.register(build, id)
  return build
}
