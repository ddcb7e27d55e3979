// A build under a framework that runs Vite.
import type { UnpluginOptions } from 'unplugin'
import type { Environment, Plugin, ResolvedConfig } from 'vite'
import { type AppBuild, openAppBuild } from '../app-build.ts'
import { bareError, describeFailedBuild, printAndThrow } from '../build-error.ts'
import type { ResolvedOptions } from '../options.ts'
import { createTransform } from '../transform.ts'
import { detectFramework, listPublicFolders } from './frameworks.ts'

/** A watching build has no end, and is left to the plain plugin. */
export const isAppBuild = (config: ResolvedConfig): boolean => !config.build.watch && !!detectFramework(config)

export function createAppPlugins(name: string, options: ResolvedOptions): UnpluginOptions[] {
  const tagged = new Map<string, string>()
  let config: ResolvedConfig
  let failure: string | undefined
  let isWritten = false
  let shared: AppBuild | undefined
  /** What marks the end of the build. The write waits for it, as a framework may empty `dist/` until then. */
  let end: 'bundle' | 'buildApp' | 'framework' = 'bundle'

  async function finish(publicFolders = listPublicFolders(config)): Promise<void> {
    const result = await shared?.finish(publicFolders)
    if (result?.failed) printAndThrow(result)
  }

  const nameOf = ({ name, config: { build } }: Environment) => `${name} ${build.outDir}`

  async function startRun(environment: Environment): Promise<void> {
    failure = undefined
    isWritten = false
    const { app, onDone } = detectFramework(config)!
    const onFrameworkDone = (publicFolder: string | undefined) => finish(publicFolder ? [publicFolder] : [])
    if (await onDone?.(app.folder, onFrameworkDone)) end = 'framework'
    shared = openAppBuild(app, options)
    shared.startRun(nameOf(environment))
  }

  const common: Partial<Plugin> = {
    apply: 'build',
    applyToEnvironment: (environment) => isAppBuild(environment.getTopLevelConfig()),
    sharedDuringBuild: true,
  }
  const first: Partial<Plugin> = {
    ...common,
    configResolved: (resolved) => void (config = resolved),
    buildApp: { order: 'pre', handler: () => Promise.resolve(void (end = 'buildApp')) },
    buildStart() {
      return startRun(this.environment)
    },
    async buildEnd(error) {
      if (error) return
      const modules = [...this.getModuleIds()].map((id) => ({ id, code: tagged.get(id) }))
      tagged.clear()
      const result = await shared!.check(modules)
      // With Rollup, Vite makes the message the error's stack, and Astro 6 then takes a line of it for a place.
      if (result.failed && !('rolldownVersion' in this.meta)) printAndThrow(result)
      failure = result.failed ? describeFailedBuild(result) : undefined
      if (failure) this.error(bareError(failure))
    },
    // Rolldown wraps that error in one with a stack trace. Vite closes the bundle in a `finally`, so this one replaces it.
    closeBundle() {
      if (failure) throw bareError(failure)
    },
    writeBundle: () => void (isWritten = true),
  }
  const last: Partial<Plugin> = {
    ...common,
    // SvelteKit 2 runs its adapter in this hook.
    closeBundle: {
      order: 'post',
      sequential: true,
      async handler() {
        if (shared?.endRun(nameOf(this.environment)) && isWritten && end === 'bundle') await finish()
      },
    },
    buildApp: {
      order: 'post',
      async handler() {
        if (end !== 'buildApp') return
        // If no hook has built anything, Vite does so after them.
        end = 'bundle'
        await finish()
      },
    },
  }
  const transform = createTransform((_context, { id, code }) => tagged.set(id, code))
  return [
    { name: `${name}:app`, enforce: 'pre', transform, vite: first },
    { name: `${name}:app-end`, enforce: 'post', vite: last },
  ]
}
