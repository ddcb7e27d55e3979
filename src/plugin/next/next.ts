// Next.js. Turbopack takes no plugins, so this works through the config alone, and the same under webpack.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { ContextiaError } from '../../model/error.ts'
import { openAppBuild, watchApp } from '../app-build.ts'
import { printAndThrow } from '../build-error.ts'
import { startOverlay } from './overlay.ts'
import { isTurnedOff, type Options, type ResolvedOptions, resolveOptions } from '../options.ts'
import { openBuild } from '../thread/plugin-build.ts'

/** The part of Next's config that is used here. */
interface NextConfig {
  basePath?: string
  distDir?: string
  output?: string
  instrumentationClientInject?: string[]
  compiler?: { runAfterProductionCompile?: (metadata: { projectDir: string }) => Promise<void> }
}

/**
 * Adds Contextia to a Next.js config, under Turbopack or webpack. It gives back the form that it is given, an object,
 * a promise or a function, so it may stand anywhere among other wrappers.
 */
export function withContextia<Config extends object>(nextConfig: Config = {} as Config, options?: Options): Config {
  const resolved = resolveOptions(options)
  if (isTurnedOff()) return nextConfig
  const folder = findAppFolder()
  requireBuildHook(folder)
  // Next's first hook for a config comes after its compile. Starting now only gives that hook less to wait for.
  if (process.argv[2] === 'build') openBuild(resolved, folder).start()
  const extend = (config: NextConfig) => (isDevServer() ? forDev(config, resolved, folder) : forBuild(config, resolved))

  if (nextConfig instanceof Promise) return nextConfig.then(extend) as Config
  if (typeof nextConfig !== 'function') return extend(nextConfig) as Config
  const create = nextConfig as (...args: unknown[]) => NextConfig | Promise<NextConfig>
  return (async (...args: unknown[]) => extend(await create(...args))) as Config
}

/**
 * Only a config that is a function is told whether this is `next dev`. So private variables are read, which Next sets for
 * its dev server in dist/cli/next-dev.js: 16.5.3 sets both, and 15.4.1 only the second.
 */
const isDevServer = (): boolean => Boolean(process.env.__NEXT_DEV_SERVER ?? process.env.NEXT_PRIVATE_WORKER)

/**
 * `next dev apps/web` does not change the working folder, and passes no folder to the config. But Next 16.5.3 runs the
 * config file as a module (`loadConfig` in its dist/server/config.js), so that file's path is in the stack trace.
 */
function findAppFolder(): string {
  const [, file] = /^\s*at (?:async )?(?:.*? \()?(.*[/\\]next\.config\.)/m.exec(new Error().stack ?? '') ?? []
  const folder = file && dirname(file.startsWith('file:') ? fileURLToPath(file) : file)
  return folder && existsSync(folder) ? folder : process.cwd()
}

function loadFromNext<T>(folder: string, path: string): T | undefined {
  try {
    return createRequire(join(folder, '/'))(`next/${path}`) as T
  } catch {
    return undefined
  }
}

/** An older Next would ignore `runAfterProductionCompile`, so a broken link would not fail its build. */
function requireBuildHook(folder: string): void {
  const version = loadFromNext<{ version: string }>(folder, 'package.json')?.version
  const [major = Infinity, minor = 0] = version?.split('.').map(Number) ?? []
  if (major > 15 || (major === 15 && minor >= 4)) return
  throw new ContextiaError(
    `withContextia needs Next.js 15.4 or later. With ${version}, run "contextia build" beside it.`,
  )
}

function forDev(config: NextConfig, options: ResolvedOptions, folder: string): NextConfig {
  // An older Next has no `instrumentationClientInject`. 16.5.3 lists it among the defaults in this private file.
  const { defaultConfig = {} } = loadFromNext<{ defaultConfig?: object }>(folder, 'dist/server/config-shared.js') ?? {}
  const hasOverlay = options.overlay && 'instrumentationClientInject' in defaultConfig
  // In an export, `distDir` names the site's folder, and Next builds in its usual one.
  const distDir = (config.output !== 'export' && config.distDir) || '.next'
  const overlay = hasOverlay ? startOverlay(folder, distDir, config.basePath ?? '') : undefined
  watchApp({ folder }, options, overlay?.publish)
  if (!overlay) return config
  return { ...config, instrumentationClientInject: [...(config.instrumentationClientInject ?? []), overlay.script] }
}

function forBuild(config: NextConfig, options: ResolvedOptions): NextConfig {
  async function runAfterProductionCompile(metadata: { projectDir: string }): Promise<void> {
    const folder = metadata.projectDir
    const shared = openAppBuild({ folder }, options)
    shared.startRun('next')
    const result = await shared.finish(config.output === 'export' ? [resolve(folder, config.distDir ?? 'out')] : [])
    if (result?.failed) printAndThrow(result)
    // An export empties its folder after the last hook.
    process.once('exit', (code) => code === 0 && shared.build.restore())
    await config.compiler?.runAfterProductionCompile?.(metadata)
  }
  return { ...config, compiler: { ...config.compiler, runAfterProductionCompile } }
}
