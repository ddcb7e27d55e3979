// Builds in Rollup, Rolldown and Vite, which share their hooks.
import { dirname, resolve } from 'node:path'
import type { NormalizedOutputOptions, Plugin, PluginContext } from 'rollup'
import type { UnpluginOptions } from 'unplugin'
import type { BuildResult } from '../features/build/build-result.ts'
import { lazy } from '../model/maps.ts'
import { describeFailure, describeSuccess } from '../reporters/build.ts'
import type { LoadedModule } from '../workspace/reading/loaded-modules.ts'
import { type App, contextFolderOf } from './app-build.ts'
import { describeFailedBuild } from './build-error.ts'
import type { ResolvedOptions } from './options.ts'
import { openBuild } from './thread/plugin-build.ts'
import { createRebuildSignal, type RebuildSignal } from './rebuild-signal.ts'
import { createTransform } from './transform.ts'

/** What differs between Rollup, Rolldown and Vite. */
export interface RollupHost {
  name: 'rollup' | 'rolldown' | 'vite'
  root(): string
  /** Set under a framework, whose output folders are no place for the context. */
  app?(): App | undefined
  /** Whether the output is a site. */
  isDeployed(context: PluginContext, output: NormalizedOutputOptions): boolean
  /** Whether the bundler is known to write this output to disk. Rollup's hooks don't tell that before `writeBundle`. */
  writesEarly?(context: PluginContext): boolean
  /** The folder that the bundler will empty before it writes, if any. */
  empties?(context: PluginContext): string | undefined
  info(context: PluginContext, line: string): void
}

export interface RollupAdapter {
  hooks: Omit<Plugin, 'name'>
  transform: UnpluginOptions['transform']
  /** Begins a build. Its context is written once, to the first output's folder. */
  begin: () => void
  /** To be called just before the bundler empties its output folder. */
  beforeEmptying: (context: PluginContext, output: NormalizedOutputOptions) => void
}

/**
 * For a module from its cache, Rollup skips `transform` but restores `meta`, so the module's text is kept there.
 * Rolldown 1.5 has no such cache, and reading each module's `meta` is slow there.
 */
const hasCache = ({ meta }: PluginContext): boolean => !('rolldownVersion' in meta)

export function createRollupAdapter(options: ResolvedOptions, host: RollupHost): RollupAdapter {
  const tagged = new Map<string, string | undefined>()
  const build = lazy(() => openBuild(options, host.root()))
  let signal: RebuildSignal | undefined
  let result: BuildResult | undefined
  let folder: string | undefined
  let earlyWrite: Promise<BuildResult> | undefined
  let hasReported = false

  function begin(): void {
    folder = undefined
    hasReported = false
    tagged.clear()
  }

  async function close(): Promise<void> {
    const isOpen = result !== undefined || signal !== undefined
    signal?.remove()
    signal = undefined
    if (isOpen) await build().close()
  }

  function fail(context: PluginContext, failure: BuildResult): never {
    return context.error(Object.assign(new Error(describeFailedBuild(failure)), { stack: '' }))
  }

  function folderIn(output: string): string | undefined {
    const app = host.app?.()
    return app ? contextFolderOf(app) : resolve(host.root(), output, 'context')
  }
  const write = ({ dir, file }: NormalizedOutputOptions) =>
    build().write((folder ??= folderIn(dir ?? dirname(file ?? '.'))))

  const transform = createTransform<PluginContext>((context, { id, code }) => {
    if (hasCache(context)) context.getModuleInfo(id)!.meta.contextia = code
    else tagged.set(id, code)
  })
  const listModules = (context: PluginContext): LoadedModule[] =>
    [...context.getModuleIds()].map((id) => ({
      id,
      code: hasCache(context) ? (context.getModuleInfo(id)?.meta.contextia as string | undefined) : tagged.get(id),
    }))

  const hooks: RollupAdapter['hooks'] = {
    buildStart() {
      if (host.name !== 'vite' || this.meta.watchMode) begin()
      const started = build()
      started.start(!host.app?.()?.checksOnly)
      if (!this.meta.watchMode) return
      if (!signal) {
        signal = createRebuildSignal()
        // The context is written without a rebuild. The bundler must run only to report errors, or their end.
        started.watch(({ key }) => result && key !== result.key && signal?.raise())
      }
      signal.lower()
      this.addWatchFile(signal.file)
    },

    async buildEnd(error) {
      if (error) return
      build().refresh()
      result = await build().check(listModules(this))
      // The build fails here, since after this hook Vite empties `dist`. But if the first build of `rollup --watch` (4.71)
      // fails here, it never rebuilds, so that one fails in `renderStart`.
      const failsLater = host.name === 'rollup' && this.meta.watchMode
      if (result.failed && !failsLater) fail(this, result)
      const emptied = host.empties?.(this)
      if (emptied) await build().lock(folder ?? folderIn(emptied))
    },

    renderStart: {
      order: 'post',
      async handler(output) {
        if (result?.failed) fail(this, result)
        await build().unlock()
        // Vite has emptied its output folder by now, so the context can be written while it renders and minifies.
        earlyWrite = host.writesEarly?.(this) ? write(output) : undefined
        // `writeBundle` reports a failure, if the build gets that far.
        earlyWrite?.catch(() => undefined)
      },
    },

    async writeBundle(output) {
      const written = (result = await (earlyWrite ?? write(output)))
      if (written.failed) fail(this, written)
      if (hasReported) return
      hasReported = true
      if (written.blocking.length > 0) this.warn(`\n${describeFailure(written)}`)
      host.info(this, describeSuccess(written, host.isDeployed(this, output)))
    },

    async closeBundle() {
      await (this.meta.watchMode ? build().unlock() : close())
    },
    closeWatcher: close,
  }
  function beforeEmptying(context: PluginContext, { dir }: NormalizedOutputOptions): void {
    const emptied = host.empties?.(context)
    // If the user has set `output.dir`, Vite empties that folder in place of `build.outDir`.
    if (emptied && dir && emptied === resolve(host.root(), dir)) build().keepBundlesFrom(emptied)
  }
  return { hooks, transform, begin, beforeEmptying }
}

export function createRollupPlugin(
  name: string,
  options: ResolvedOptions,
  bundler: 'rollup' | 'rolldown',
): UnpluginOptions {
  let input: { cwd?: string; platform?: string } = {}
  const { hooks, transform } = createRollupAdapter(options, {
    name: bundler,
    root: () => resolve(input.cwd ?? '.'),
    isDeployed: (_context, { format }) => input.platform === 'browser' || format === 'iife',
    info: (context, line) => context.info(line),
  })
  return { name, transform, [bundler]: { ...hooks, options: (given: typeof input) => void (input = given) } }
}
