import type { UnpluginFactory, UnpluginOptions } from 'unplugin'
import type { Compiler } from 'webpack'
import { ContextiaError } from '../model/error.ts'
import { applyToEsbuild } from './esbuild.ts'
import { isTurnedOff, type Options, type ResolvedOptions, resolveOptions } from './options.ts'
import { createRollupPlugin } from './rollup.ts'
import { createVitePlugins } from './vite/vite.ts'
import { applyToWebpack } from './webpack/webpack.ts'

const name = 'contextia'

/** Bundlers differ in when a build may fail, write and watch, so each family has its own hooks. */
const ADAPTERS: Record<string, (options: ResolvedOptions) => UnpluginOptions | UnpluginOptions[]> = {
  vite: (options) => createVitePlugins(name, options),
  rollup: (options) => createRollupPlugin(name, options, 'rollup'),
  rolldown: (options) => createRollupPlugin(name, options, 'rolldown'),
  webpack: (options) => ({ name, webpack: (compiler) => applyToWebpack(compiler, options) }),
  rspack: (options) => ({ name, rspack: (compiler) => applyToWebpack(compiler as unknown as Compiler, options) }),
  esbuild: (options) => ({ name, esbuild: { setup: (build) => applyToEsbuild(build, options) } }),
}

export const factory: UnpluginFactory<Options | undefined> = (options, { framework }) => {
  const resolved = resolveOptions(options)
  if (isTurnedOff()) return { name }
  const adapt = ADAPTERS[framework]
  if (!adapt) throw new ContextiaError(`There is no plugin for ${framework}. Run "contextia build" beside it.`)
  return adapt(resolved)
}
