// A build, or a run of builds under a watcher, as the plugin and `contextia build` both drive it.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { resolveOutDir } from '../../emit/conflicts.ts'
import { noteOutputFolder } from '../../emit/last-output.ts'
import { lockFolder, type Unlock } from '../../emit/lock.ts'
import { createWriter } from '../../emit/writer.ts'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import type { Diagnostic } from '../../model/diagnostic.ts'
import { ContextiaError, describeError, errorCode } from '../../model/error.ts'
import { INDEX_FILE } from '../../model/output.ts'
import { fromRoot } from '../../workspace/files/disk.ts'
import {
  checkModules,
  createPackageTest,
  type LoadedModule,
  type ModuleCheck,
} from '../../workspace/reading/loaded-modules.ts'
import type { OutputFiles } from '../../workspace/caches/output-cache.ts'
import type { Project } from '../../workspace/project.ts'
import type { Workspace } from '../../workspace/workspace.ts'
import { type BuildResult, failedBuild, type FailOn, toBuildResult } from './build-result.ts'

export interface BuildOptions {
  failOn: FailOn
  emit: boolean
  /** Replaces the config's `out_dir`. */
  outDir?: string | undefined
  /** The folder that a bundler builds. Diagnostics in other packages don't fail it. */
  bundlerRoot?: string | undefined
  /** Takes the output folder's lock. By default, this thread does so itself. */
  lockFolder?: (folder: string) => Promise<Unlock>
}

export interface Build {
  workspace: Workspace
  /** Checks the project as last loaded, and the modules, which count in checks and writes until others are given. */
  check(modules?: LoadedModule[]): BuildResult
  /** Checks one module, and reports nothing else. */
  checkModule(module: LoadedModule): BuildResult
  /** Renders the bundles now, so that a later `write` need not. */
  render(): void
  /** Writes unless the build fails. `fallback` is the folder to use if the user has named none. */
  write(fallback: string | undefined): Promise<BuildResult>
  /** Writes again at once, without the lock, if the output is gone. For a process that is exiting, and can't wait. */
  restore(): void
  /** From now on, every change is compiled, written where the last output went, and passed to the listener. */
  watch(listener: (result: BuildResult) => unknown): void
  /** Stops watching, and waits for any write. */
  close(): Promise<void>
}

export function createBuild(workspace: Workspace, options: BuildOptions): Build {
  const { root } = workspace
  const writer = createWriter(root)
  let modules: LoadedModule[] = []
  let checked: { project: Project; modules: ModuleCheck } | undefined
  let fallbackFolder: string | undefined
  let writing: Promise<unknown> = Promise.resolve()
  let stopWatching: (() => void) | undefined

  function check(conflicts: Diagnostic[] = []): BuildResult {
    const project = workspace.current()
    if (project instanceof ContextiaError) return failedBuild(root, project)
    if (checked?.project !== project) checked = { project, modules: checkModules(project, modules) }
    const { diagnostics, files } = checked.modules
    const isInPackage = options.bundlerRoot ? createPackageTest(project, options.bundlerRoot) : () => true
    const documents = new Set([...project.graph.artifacts.map(({ file }) => file), ...project.layout.actual.keys()])
    const isOwn = (file: string) =>
      files.has(file) || file.startsWith(CONTEXTIA_FOLDER) || documents.has(file) || isInPackage(file)
    const found = project.check({ extra: [...diagnostics, ...conflicts] })
    return { ...toBuildResult(project, found, options.failOn, isOwn), chosenFolder: chosenFolder() }
  }

  function chosenFolder(): string | undefined {
    const project = workspace.current()
    return options.outDir ?? (project instanceof ContextiaError ? undefined : project.config.outDir)
  }

  /**
   * If another process has written since this one read the project, it may have seen a later save. So this one reads
   * again.
   */
  async function lock(folder: string): Promise<Unlock> {
    const unlock = await (options.lockFolder?.(folder) ?? lockFolder(root, folder))
    const project = workspace.current()
    if (!(project instanceof ContextiaError) && writer.wasOverwritten(folder, project.readAt)) workspace.refresh()
    return unlock
  }

  function render(project: Project): OutputFiles {
    // A watch renders even if the output is cached: what that leaves in memory makes the next save quick.
    if (workspace.isWatched()) project.render()
    return project.output()
  }

  function writeLocked(folder: string): BuildResult {
    const result = check()
    const project = workspace.current()
    if (result.failed || project instanceof ContextiaError) return result
    const { contents, bundleCount } = render(project)
    const { conflicts, changed } = writer.write(folder, contents)
    if (conflicts.length > 0) return check(conflicts)
    noteOutputFolder(root, folder)
    return { ...result, written: { folder: fromRoot(root, folder), bundles: bundleCount, changed } }
  }

  async function write(): Promise<BuildResult> {
    const outDir = chosenFolder() ?? fallbackFolder
    const result = check()
    if (result.failed || !options.emit || outDir === undefined) return result
    try {
      const folder = resolveOutDir(root, outDir)
      const release = await lock(folder)
      try {
        return writeLocked(folder)
      } finally {
        await release()
      }
    } catch (error) {
      if (error instanceof ContextiaError) return failedBuild(root, error)
      if (!errorCode(error)) throw error
      const where = fromRoot(root, resolve(root, outDir))
      return failedBuild(
        root,
        new ContextiaError(`The context cannot be written to ${where}: ${describeError(error)}.`),
      )
    }
  }

  /** One at a time, so that their results arrive in order. */
  const queueWrite = (): Promise<BuildResult> => (writing = writing.then(write, write))

  return {
    workspace,
    check(loaded = modules) {
      modules = loaded
      checked = undefined
      return check()
    },
    checkModule(module) {
      const project = workspace.current()
      if (project instanceof ContextiaError) return failedBuild(root, project)
      const { diagnostics, files } = checkModules(project, [module])
      return toBuildResult(project, project.check({ extra: diagnostics }), options.failOn, (file) => files.has(file))
    },
    render() {
      const project = workspace.current()
      if (!(project instanceof ContextiaError)) render(project)
    },
    write(fallback) {
      fallbackFolder = fallback
      return queueWrite()
    },
    restore() {
      const outDir = chosenFolder() ?? fallbackFolder
      const folder = outDir === undefined ? undefined : resolve(root, outDir)
      if (options.emit && folder && !existsSync(join(folder, INDEX_FILE))) writeLocked(folder)
    },
    watch(listener) {
      stopWatching?.()
      stopWatching = workspace.watch(() => {
        queueWrite()
          .then(listener)
          .catch((error) => workspace.warn(`The context is out of date: ${String(error)}`))
      })
    },
    async close() {
      stopWatching?.()
      stopWatching = undefined
      await writing.catch(() => undefined)
    },
  }
}
