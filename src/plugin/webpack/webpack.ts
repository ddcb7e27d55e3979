// webpack and Rspack. They get no `transform`: even a loader that does nothing changes module IDs and file hashes.
import { join } from 'node:path'
import type { Compilation, Compiler } from 'webpack'
import type { BuildResult } from '../../features/build/build-result.ts'
import { describeEachFailure, describeSuccess } from '../../reporters/build.ts'
import { createDevLog } from '../dev-log.ts'
import type { ResolvedOptions } from '../options.ts'
import { openBuild, type PluginBuild } from '../thread/plugin-build.ts'
import { applyToApp, detectApp } from './app.ts'
import { describeModules, toWebpackError } from './compilation.ts'
import { attachToDevServer, type DevServer } from './dev-server.ts'

const NAME = 'contextia'
/** Time for webpack to notice the same save, and start a compilation that has the modules' new text. A guess. */
const WATCHER_DELAY_MS = 150

export function applyToWebpack(compiler: Compiler, options: ResolvedOptions): void {
  const app = detectApp(compiler)
  if (app) return applyToApp(compiler, app, options)
  const logger = () => compiler.getInfrastructureLogger(NAME)
  const devLog = createDevLog({ info: (line) => logger().info(line), error: (text) => logger().error(text) })
  let build: PluginBuild | undefined
  let checked: BuildResult | undefined
  /** Set under a dev server, where problems are not the compilation's errors. */
  let server: DevServer | undefined
  let devFolder: string | undefined
  let timer: NodeJS.Timeout | undefined

  function report(compilation: Compilation, result: BuildResult): void {
    if (server) {
      server.publish(result)
      return devLog(result)
    }
    const list = result.failed ? compilation.errors : compilation.warnings
    for (const { place, text } of describeEachFailure(result)) list.push(toWebpackError(compiler, text, place))
  }

  /** Under a dev server, a compilation would clear its own overlay, and with `hot: false` may reload the page. */
  async function reportWithoutCompiling(): Promise<void> {
    if (compiler.watching?.running) return scheduleReport()
    if (!build || !server) return
    checked = await build.write(devFolder)
    server.publish(checked)
    devLog(checked)
    if (!(await server.flush())) compiler.watching?.invalidate()
  }

  function scheduleReport(): void {
    clearTimeout(timer)
    const complain = (error: Error) => logger().error(error.message)
    timer = setTimeout(() => void reportWithoutCompiling().catch(complain), WATCHER_DELAY_MS).unref()
  }

  compiler.hooks.watchRun.tap(NAME, () => {
    if (build) return
    server ??= attachToDevServer(compiler, options.overlay, () => build?.folder())
    build = openBuild(options, compiler.context)
    // The context is written without a rebuild. Only errors, or their end, have to be reported.
    const describe = ({ key, blocking, error }: BuildResult) => JSON.stringify([key, blocking, error?.message])
    build.watch((result) => {
      if (!checked || describe(result) === describe(checked)) return
      if (server) scheduleReport()
      else compiler.watching?.invalidate()
    })
  })

  compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
    const started = (build ??= openBuild(options, compiler.context))
    started.start()
    // Unlike a loader, this sees every module on a warm cache too.
    compilation.hooks.finishModules.tapPromise(NAME, async (modules) => {
      started.refresh()
      checked = await started.check(describeModules(modules))
      if (server) checked = await started.write((devFolder = contextFolder(compilation)))
      report(compilation, checked)
    })
  })

  // `output.clean` comes next. Rspack cleans before its `emit` hook.
  compiler.hooks.afterCompile.tapPromise(NAME, async (compilation) => {
    if (compilation.compiler === compiler && compiler.options.output.clean)
      await build?.lock(contextFolder(compilation))
  })

  compiler.hooks.afterEmit.tapPromise(NAME, async (compilation) => {
    if (!build || !checked || checked.failed) return
    const result = await build.write(contextFolder(compilation))
    if (result.key !== checked.key) report(compilation, result)
    checked = result
    const isDeployed = isForWeb(compiler) && !compilation.outputOptions.library
    if (!result.failed && !server) logger().info(describeSuccess(result, isDeployed))
  })

  const close = async () => {
    const closing = build
    build = undefined
    await closing?.close()
  }
  compiler.hooks.done.tapPromise(NAME, async () => (compiler.watchMode ? build?.unlock() : close()))
  compiler.hooks.failed.tap(NAME, () => void build?.unlock())
  // A compilation that is invalidated may never be emitted or done.
  compiler.hooks.watchRun.tapPromise(NAME, async () => build?.unlock())
  compiler.hooks.watchClose.tap(NAME, () => void close().catch(() => undefined))
  compiler.hooks.shutdown.tapPromise(NAME, close)
}

/** Rspack 1.0 has no `platform`. */
const isForWeb = ({ platform, options }: Compiler): boolean =>
  (platform ? platform.web : options.externalsPresets.web) === true

/** A hash in `output.path` would give the context a new place each time, so it goes above that. */
const contextFolder = ({ outputOptions }: Compilation): string =>
  join(outputOptions.path.replace(/[^/\\]*\[(full)?hash.*/, ''), 'context')
