// What runs in the worker thread: the compilers, their watchers, and the builds that the bundler's thread asks for.
import type { MessagePort } from 'node:worker_threads'
import type { BuildResult } from '../../features/build/build-result.ts'
import { type Build, type BuildOptions, createBuild } from '../../features/build/build.ts'
import { ContextiaError } from '../../model/error.ts'
import { getOrCreate } from '../../model/maps.ts'
import type { LoadedModule } from '../../workspace/reading/loaded-modules.ts'
import { createSavingCompiler } from '../../workspace/saving-compiler.ts'
import { openWorkspace, type Workspace } from '../../workspace/workspace.ts'
import { openChannel } from './channel.ts'

/** What the bundler's thread may call. `id` names a build. `PluginBuild` says what each of its calls does. */
export interface BuildService {
  open(id: number, root: string, options: Omit<BuildOptions, 'lockFolder'>): void
  start(id: number, willWrite: boolean): Promise<void>
  refresh(id: number): void
  check(id: number, modules: LoadedModule[]): BuildResult
  checkModule(id: number, module: LoadedModule): BuildResult
  listCleanFiles(id: number): string[] | undefined
  write(id: number, fallback: string | undefined): Promise<BuildResult>
  restore(id: number): void
  watch(id: number): void
  renderReport(id: number): Promise<string>
  close(id: number): Promise<void>
  /** Drops a build that will not be used again. */
  forget(id: number): void
  saveCaches(): void
}

/** What the worker thread may call. */
export interface BuildHost {
  /** Hands over the result of a compile that the watcher started. */
  announce(id: number, result: BuildResult): void
  /** Locks are held by the bundler's thread, since only that one can release them when a signal ends the process. */
  lock(id: number, root: string, folder: string): Promise<void>
  unlock(id: number): Promise<void>
}

export function serveBuilds(port: MessagePort): void {
  /** One compiler serves all builds of a root: several configs, environments or calls of a bundler's API. */
  const workspaces = new Map<string, Workspace>()
  const builds = new Map<number, Build>()
  const buildOf = (id: number) => builds.get(id)!

  const host = openChannel<BuildService, BuildHost>(port, {
    open(id, root, options) {
      const workspace = getOrCreate(workspaces, root, () => openWorkspace(root, {}, createSavingCompiler))
      const lockFolder = async (folder: string) => {
        await host.call('lock', id, root, folder)
        return () => host.call('unlock', id)
      }
      builds.set(id, createBuild(workspace, { ...options, lockFolder }))
    },
    async start(id, willWrite) {
      const build = buildOf(id)
      build.workspace.load()
      if (build.check().failed || !willWrite) return
      // A bundler that is waiting for its check gets that first. It can then minify while the bundles are rendered.
      await new Promise(setImmediate)
      build.render()
    },
    refresh: (id) => void buildOf(id).workspace.refresh(),
    check: (id, modules) => buildOf(id).check(modules),
    checkModule: (id, module) => buildOf(id).checkModule(module),
    listCleanFiles(id) {
      const project = buildOf(id).workspace.current()
      if (project instanceof ContextiaError) return undefined
      const withDiagnostics = new Set(project.check().diagnostics.map(({ file }) => file))
      return project.layout.codeFiles.filter((file) => !withDiagnostics.has(file))
    },
    write: (id, fallback) => buildOf(id).write(fallback),
    restore: (id) => buildOf(id).restore(),
    watch(id) {
      const build = buildOf(id)
      build.watch((result) => host.call('announce', id, result))
    },
    async renderReport(id) {
      const { renderReport } = await import('../../reporters/html/page.ts')
      const project = buildOf(id).workspace.load()
      if (project instanceof ContextiaError) throw new Error(project.message)
      return renderReport(project)
    },
    async close(id) {
      const build = buildOf(id)
      await build.close()
      // The compiler would save a moment later. By then, a caller of the bundler's API may be deleting the project.
      build.workspace.saveCache()
    },
    forget: (id) => void builds.delete(id),
    saveCaches: () => workspaces.forEach((workspace) => workspace.saveCache()),
  })
}
