// A framework runs its bundler several times for one build, with output folders that it then moves, serves or deletes.
// Those runs share one compilation and one write, to a folder of the app's own.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { BuildResult } from '../features/build/build-result.ts'
import { DEFAULT_OUT_DIR } from '../model/config.ts'
import { getOrCreate } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { describeFailure, describeSuccess } from '../reporters/build.ts'
import { colorsFor } from '../reporters/terminal.ts'
import { fromRoot, realPath } from '../workspace/files/disk.ts'
import type { LoadedModule } from '../workspace/reading/loaded-modules.ts'
import { createDevLog } from './dev-log.ts'
import type { ResolvedOptions } from './options.ts'
import { openBuild, type PluginBuild } from './thread/plugin-build.ts'

export interface App {
  folder: string
  /**
   * Set for Storybook. Its output folder is published whole, so the context is written only if the user names a folder
   * for it.
   */
  checksOnly?: boolean
}

export interface AppBuild {
  build: PluginBuild
  /**
   * Starts a run of the bundler, such as the client's. If a run of that name has been seen already, a new build begins.
   */
  startRun(name: string): void
  /** Ends a run, and tells whether none is left. SvelteKit 2 has the client's run within the server's. */
  endRun(name: string): boolean
  /** Checks the project, and these modules with those of the earlier runs. */
  check(modules: LoadedModule[]): Promise<BuildResult>
  /** Whether a check of this build has failed. */
  hasFailed(): boolean
  /** Writes the context and logs the result, once in each build. `publicFolders` are those that get deployed. */
  finish(publicFolders: string[]): Promise<BuildResult | undefined>
}

/** Storybook's CLI sets this, for all its builders. */
export const isStorybook = (): boolean => process.env.STORYBOOK === 'true'

export const contextFolderOf = ({ folder, checksOnly }: App): string | undefined =>
  checksOnly ? undefined : join(folder, DEFAULT_OUT_DIR)

// A framework may load its config, and so create the plugin, once for each run.
const builds = new Map<string, AppBuild>()
const watches = new Map<string, Set<(result: BuildResult) => void>>()

export const openAppBuild = (app: App, options: ResolvedOptions): AppBuild =>
  getOrCreate(builds, JSON.stringify([app, options]), () => createAppBuild(app, options))

function createAppBuild(app: App, options: ResolvedOptions): AppBuild {
  const build = openBuild(options, app.folder)
  const runs = new Set<string>()
  const unfinished = new Set<string>()
  let modules: LoadedModule[] = []
  let state: 'open' | 'failed' | 'finished' = 'finished'

  return {
    build,
    startRun(name) {
      if (runs.has(name)) runs.clear()
      if (runs.size === 0) {
        build.start(!app.checksOnly)
        modules = []
        state = 'open'
        unfinished.clear()
      }
      runs.add(name)
      unfinished.add(name)
    },
    endRun: (name) => unfinished.delete(name) && unfinished.size === 0,
    async check(loaded) {
      build.refresh()
      const result = await build.check((modules = [...modules, ...loaded]))
      if (result.failed) state = 'failed'
      return result
    },
    hasFailed: () => state === 'failed',
    async finish(publicFolders) {
      if (state !== 'open') return undefined
      state = 'finished'
      const result = await build.write(contextFolderOf(app))
      await build.close()
      if (result.failed) return result
      if (result.blocking.length > 0)
        console.warn(`contextia:\n${describeFailure(result, colorsFor(process.stderr))}\n`)
      console.log(`contextia: ${describeSuccess(result, isPublic(result, publicFolders))}`)
      return result
    },
  }
}

/**
 * Whether the context gets deployed. An `index.html` beside it counts too, since an adapter may choose its own folder.
 */
function isPublic({ root, written }: BuildResult, publicFolders: string[]): boolean {
  if (!written) return false
  const folder = realPath(resolve(root, written.folder))
  const holdsIt = (outer: string) => !isOutside(fromRoot(realPath(outer), folder))
  return publicFolders.some(holdsIt) || existsSync(join(folder, '../index.html'))
}

/** Keeps the context current until the process ends. Further calls for the same app only add their listener. */
export function watchApp(app: App, options: ResolvedOptions, listener?: (result: BuildResult) => void): void {
  const listeners = getOrCreate(watches, app.folder, () => {
    const build = openBuild(options, app.folder)
    const log = createDevLog({
      info: (line) => console.log(`contextia: ${line}`),
      error: (text) => console.error(`contextia:\n${text}\n`),
    })
    const all = new Set([log])
    const tell = (result: BuildResult) => all.forEach((one) => one(result))
    build.watch(tell)
    build.write(contextFolderOf(app)).then(tell, (error) => console.warn(`contextia: ${String(error)}`))
    return all
  })
  if (listener) listeners.add(listener)
}
