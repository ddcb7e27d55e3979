// What the plugin does under webpack-dev-server. The server has no API for this, so its internals are used. They are
// those of version 5.2.7, in its lib/Server.js and client/index.js.
import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import type { Compilation, Compiler, MultiCompiler } from 'webpack'
import { isOutputPath } from '../../emit/manifest.ts'
import type { BuildResult } from '../../features/build/build-result.ts'
import { readBrowserFile } from '../../workspace/browser-scripts.ts'
import { fromRoot, realPath } from '../../workspace/files/disk.ts'
import { NO_ERRORS, PLUGIN_NAME } from '../overlay/protocol.ts'
import { toOverlayState } from '../overlay/state.ts'
import { addPageScript, saveState } from './page.ts'

export interface DevServer {
  /** Hands the page a result, once the compilation is done. */
  publish(result: BuildResult): void
  /** Hands it over now, between compilations. Returns false if the server's pages can't be reached. */
  flush(): Promise<boolean>
}

/** The part of its `Server` class that is used here. */
interface Server {
  compiler: Compiler | MultiCompiler
  webSocketServer?: { clients: unknown } | null
  sendMessage: (this: Server, clients: unknown, type: string, data?: unknown, ...rest: unknown[]) => void
}

const PACKAGE = 'webpack-dev-server'
const CLIENT_ENTRY = /dev-server[/\\]client[/\\]index\.js\?(.*)/

function findRequire({ context }: Compiler): NodeJS.Require | undefined {
  return [join(context, '/'), import.meta.url].map(createRequire).find((require) => {
    try {
      return require.resolve(`${PACKAGE}/client/overlay.js`)
    } catch {
      return false
    }
  })
}

/** Gives nothing unless the compiler runs under that server. Problems are then the compilation's errors. */
export function attachToDevServer(
  compiler: Compiler,
  wantsOverlay: boolean,
  outputFolder: () => string | undefined,
): DevServer | undefined {
  // The server's `setupHooks` taps this hook under its own name.
  const require = compiler.hooks.invalid.taps.some(({ name }) => name === PACKAGE) && findRequire(compiler)
  if (!require) return undefined
  const findServer = wrapSendMessage((require(PACKAGE) as { prototype: Server }).prototype, compiler, outputFolder)
  if (!wantsOverlay || compiler.platform?.web === false) {
    return { publish: () => undefined, flush: () => Promise.resolve(true) }
  }
  return addOverlay(compiler, require.resolve(`${PACKAGE}/client/overlay.js`), findServer)
}

/**
 * When a file under `static` or `watchFiles` changes, the server's `watchFiles` method sends `static-changed`, and the page
 * reloads. That must not happen for the context. No hook reaches the server or its options, so `sendMessage` is patched
 * on the prototype, to drop that message.
 * Returns a way to get the compiler's server, which is known from its first message on.
 */
function wrapSendMessage(
  prototype: Server,
  compiler: Compiler,
  outputFolder: () => string | undefined,
): () => Server | undefined {
  const { sendMessage } = prototype
  const seen: { server?: Server } = {}
  prototype.sendMessage = function (clients, type, data, ...rest) {
    const compilers = 'compilers' in this.compiler ? this.compiler.compilers : [this.compiler]
    if (compilers.includes(compiler)) seen.server = this
    const folder = type === 'static-changed' && outputFolder()
    if (folder && isOutputPath(fromRoot(realPath(folder), realPath(resolve(String(data)))))) return
    sendMessage.call(this, clients, type, data, ...rest)
  }
  return () => seen.server
}

function addOverlay(compiler: Compiler, overlayModule: string, findServer: () => Server | undefined): DevServer {
  const setUp = `import { createOverlay } from ${JSON.stringify(overlayModule)};\n${readBrowserFile('webpack-overlay.js')}`
  addPageScript(compiler, setUp, 'contextiaOverlay.showInWebpack.bind(null, createOverlay)')
  let state = NO_ERRORS
  let latest: Compilation | undefined
  const save = (compilation: Compilation) => saveState(compilation, showsErrors(compilation) ? state : NO_ERRORS)
  // This comes before the server tells the page.
  compiler.hooks.done.tapPromise({ name: PLUGIN_NAME, stage: -1 }, ({ compilation }) => save((latest = compilation)))
  return {
    publish: (result) => void (state = toOverlayState(result)),
    async flush() {
      const server = findServer()
      if (!latest || !server?.webSocketServer) return false
      await save(latest)
      // The server's client passes a `progress-update` on to the page. Its other messages would also reload it or close
      // an overlay.
      const progress = { percent: 100, msg: 'links checked', pluginName: PLUGIN_NAME }
      server.sendMessage(server.webSocketServer?.clients ?? [], 'progress-update', progress)
      return true
    },
  }
}

/**
 * The query of the server's own client holds its options, whether they came from the config, a flag or a constructor.
 */
function showsErrors({ modules }: Compilation): boolean {
  for (const module of modules) {
    const [, query] = CLIENT_ENTRY.exec(module.identifier()) ?? []
    if (query === undefined) continue
    const overlay = new URLSearchParams(query).get('overlay') ?? ''
    return overlay !== 'false' && !overlay.includes('"errors":false')
  }
  return false
}
