// webpack under Storybook, or in the `webpack()` of a Next config, which adds the plugin to each of three compilers.
import type { Compilation, Compiler } from 'webpack'
import { readBrowserFile } from '../../workspace/browser-scripts.ts'
import { type App, isStorybook, openAppBuild, watchApp } from '../app-build.ts'
import { describeFailedBuild } from '../build-error.ts'
import type { ResolvedOptions } from '../options.ts'
import { NO_ERRORS } from '../overlay/protocol.ts'
import { toOverlayState } from '../overlay/state.ts'
import { describeModules, toWebpackError } from './compilation.ts'
import { addPageScript, saveState } from './page.ts'

const NAME = 'contextia'

export function detectApp({ context: folder, options }: Compiler): App | undefined {
  if (isStorybook()) return { folder, checksOnly: true }
  // Next 16.5.3 gives each of its compilers this alias (in its dist/build/webpack-config.js).
  return 'next-swc-loader' in (options.resolveLoader.alias ?? {}) ? { folder } : undefined
}

export function applyToApp(compiler: Compiler, app: App, options: ResolvedOptions): void {
  // In Next's and Storybook's dev servers, a compilation's error would block the app. So problems are only reported there.
  let isWatching = false
  compiler.hooks.watchRun.tap(NAME, () => {
    if (isWatching) return
    isWatching = true
    // Next's compilers have entries that no script may join. There, `withContextia` brings the overlay.
    watchApp(app, options, options.overlay && app.checksOnly ? addOverlay(compiler) : undefined)
  })

  compiler.hooks.thisCompilation.tap(NAME, (compilation) => {
    if (isWatching) return
    const shared = openAppBuild(app, options)
    shared.startRun(compiler.name ?? '')
    compilation.hooks.finishModules.tapPromise(NAME, async (modules) => {
      // Next goes on to its other compilers, and prints the errors of all.
      if (shared.hasFailed()) return
      const checked = await shared.check(describeModules(modules))
      const result = checked.failed ? checked : await shared.finish([])
      // One error holds all, since Storybook prints only an error's message, without its file.
      if (result?.failed) compilation.errors.push(toWebpackError(compiler, describeFailedBuild(result)))
    })
  })
}

function addOverlay(compiler: Compiler): Parameters<typeof watchApp>[2] {
  addPageScript(compiler, readBrowserFile('polling-overlay.js'), 'contextiaOverlay.showFrom')
  let state = NO_ERRORS
  let latest: Compilation | undefined
  compiler.hooks.done.tapPromise(NAME, ({ compilation }) => saveState((latest = compilation), state))
  return (result) => {
    state = toOverlayState(result)
    if (latest) void saveState(latest, state)
  }
}
