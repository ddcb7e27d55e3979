import { resolve } from 'node:path'
import type { NormalizedOutputOptions, PluginContext } from 'rollup'
import type { UnpluginOptions } from 'unplugin'
import type { DevEnvironment, Environment, Plugin, ResolvedConfig } from 'vite'
import { isOutside } from '../../model/paths.ts'
import { fromRoot } from '../../workspace/files/disk.ts'
import { dropTrace } from '../build-error.ts'
import type { ResolvedOptions } from '../options.ts'
import { createRollupAdapter } from '../rollup.ts'
import { createTransform } from '../transform.ts'
import { createAppPlugins, isAppBuild } from './app.ts'
import type { DevServer } from './dev-server.ts'
import { detectFramework, isHelperServer } from './frameworks.ts'

/** vitest runs a project's plugins as a dev server, with a dummy output folder. */
const isVitest = ({ plugins }: ResolvedConfig): boolean => plugins.some(({ name }) => name.startsWith('vitest'))

const configOf = (context: object) => (context as { environment?: Environment }).environment?.config

export const createVitePlugins = (name: string, options: ResolvedOptions): UnpluginOptions[] => [
  ...createBuildPlugins(name, options),
  ...createAppPlugins(name, options),
  ...createDevPlugins(name, options),
]

function createBuildPlugins(name: string, options: ResolvedOptions): UnpluginOptions[] {
  let config: ResolvedConfig
  const { hooks, transform, begin, beforeEmptying } = createRollupAdapter(options, {
    name: 'vite',
    root: () => config.root,
    app: () => detectFramework(config)?.app,
    isDeployed(context) {
      if (detectFramework(config)) return false
      const own = configOf(context)
      const { lib, ssr } = (own ?? config).build
      return !lib && !ssr && own?.consumer !== 'server'
    },
    writesEarly: (context) => (configOf(context) ?? config).build.write,
    empties(context) {
      const { write, emptyOutDir, outDir } = (configOf(context) ?? config).build
      const folder = resolve(config.root, outDir)
      return write && (emptyOutDir ?? !isOutside(fromRoot(config.root, folder))) ? folder : undefined
    },
    info: (_context, line) => config.logger.info(`contextia: ${line}`),
  })
  const common: Partial<Plugin> = {
    apply: 'build',
    applyToEnvironment: (environment) => !isAppBuild(environment.getTopLevelConfig()),
    // One instance for all environments, so that the context is written once.
    sharedDuringBuild: true,
  }
  const vite: Partial<Plugin> = {
    ...(hooks as Partial<Plugin>),
    ...common,
    configResolved(resolved) {
      config = resolved
      begin()
    },
    buildApp: {
      order: 'pre',
      // No hook gets the error that Rolldown throws, so the method that runs it is wrapped.
      handler(builder) {
        const build = builder.build.bind(builder)
        builder.build = (environment) => build(environment).catch(dropTrace)
        return Promise.resolve()
      },
    },
  }
  // Vite 8.4.5 empties the folder just after this hook (`prepareOutDirPlugin` in its dist/node/chunks/node.js).
  // Vite 6.4.6 has done so before it, and then there is nothing to keep.
  const renderStart = {
    order: 'pre' as const,
    handler(this: object, output: object) {
      beforeEmptying(this as PluginContext, output as NormalizedOutputOptions)
    },
  }
  return [
    { name, enforce: 'pre', transform, vite },
    { name: `${name}:reuse`, enforce: 'pre', vite: { ...common, renderStart } },
  ]
}

function createDevPlugins(name: string, options: ResolvedOptions): UnpluginOptions[] {
  // On a restart, the new server starts before the old one closes.
  const servers = new WeakMap<object, DevServer>()
  const serverOf = ({ environment }: { environment: Environment }) => servers.get(environment.getTopLevelConfig())
  const server: Partial<Plugin> = {
    apply: 'serve',
    async configureServer(started) {
      const framework = detectFramework(started.config)
      if (isVitest(started.config) || (framework && isHelperServer(started.config))) return
      servers.set(started.config, (await import('./dev-server.ts')).serve(started, options, framework))
    },
    transform: {
      order: 'pre',
      handler(code, id) {
        // The next plugin feeds the module anew, unless it has lost its tags.
        serverOf(this)?.feed(this.environment as DevEnvironment, { id })
        return serverOf(this)?.addOverlay(code, id)
      },
    },
    watchChange(file) {
      serverOf(this)?.afterChange(file)
    },
    closeBundle() {
      return serverOf(this)?.close()
    },
  }
  const transform = createTransform<{ environment: DevEnvironment }>((context, module) =>
    serverOf(context)?.feed(context.environment, module),
  )
  const imports: Partial<Plugin> = {
    apply: 'serve',
    transform: {
      // This comes after Vite's own analysis of imports.
      order: 'post',
      handler(_code, id) {
        serverOf(this)?.afterTransform(this.environment as DevEnvironment, id)
      },
    },
  }
  return [
    { name: `${name}:dev`, enforce: 'pre', vite: server },
    { name: `${name}:dev-transform`, enforce: 'pre', transform, vite: { apply: 'serve' } },
    { name: `${name}:dev-imports`, vite: imports },
  ]
}
