import { resolve } from 'node:path'
import type { Connect, DevEnvironment, ViteDevServer, WebSocketClient } from 'vite'
import type { BuildResult } from '../../features/build/build-result.ts'
import { readBrowserFile } from '../../workspace/browser-scripts.ts'
import type { LoadedModule } from '../../workspace/reading/loaded-modules.ts'
import { contextFolderOf } from '../app-build.ts'
import { createDevLog } from '../dev-log.ts'
import type { ResolvedOptions } from '../options.ts'
import { type OverlayState, VITE_EVENT } from '../overlay/protocol.ts'
import { toViteOverlayState } from '../overlay/state.ts'
import { openBuild } from '../thread/plugin-build.ts'
import type { ViteApp } from './frameworks.ts'
import { createDevModules } from './modules.ts'

export interface DevServer {
  /** Takes a module's text, or only its ID if it has no tags. */
  feed(environment: DevEnvironment, module: LoadedModule): void
  afterTransform(environment: DevEnvironment, id: string): void
  afterChange(file: string): void
  /** Adds the overlay's script to Vite's own client, and leaves any other module alone. */
  addOverlay(code: string, id: string): { code: string; map: null } | undefined
  close(): Promise<void>
}

const REPORT_PATH = '/__context'
/** The script that Vite 6 to 8 run in every page. `addOverlay` uses its `createHotContext` and `ErrorOverlay`. */
const VITE_CLIENT = 'vite/dist/client/client.mjs'
/** A page loads many modules at once. They are checked together, after a pause this long. A guess. */
const CHECK_DELAY_MS = 30

export function serve(server: ViteDevServer, options: ResolvedOptions, framework: ViteApp | undefined): DevServer {
  const { config, ws } = server
  const { logger } = config
  const isOverlayOff = typeof config.server.hmr === 'object' && config.server.hmr.overlay === false
  const hasOverlay = options.overlay && (!isOverlayOff || framework?.disablesOverlay)
  const build = openBuild(options, framework?.app.folder ?? config.root)
  const folder = framework ? contextFolderOf(framework.app) : resolve(config.root, config.build.outDir, 'context')
  const log = createDevLog({
    info: (line) => logger.info(`contextia: ${line}`, { timestamp: true }),
    error: (text) => logger.error(`contextia:\n${text}\n`, { timestamp: true }),
  })
  const modules = createDevModules()
  let checked: LoadedModule[] | undefined
  /** Unset until the first check. If a page were told "no errors" before that, it would forget what was dismissed. */
  let state: OverlayState | undefined
  let timer: NodeJS.Timeout | undefined
  let isClosed = false

  function report(result: BuildResult): void {
    if (isClosed) return
    log(result)
    const next = toViteOverlayState(result)
    if (hasOverlay && JSON.stringify(next) !== JSON.stringify(state)) ws.send(VITE_EVENT, next)
    state = next
  }

  async function check(): Promise<void> {
    const loaded = modules.list()
    if (checked?.length === loaded.length && checked.every((module, index) => module === loaded[index])) return
    const [, result] = await Promise.all([build.check((checked = loaded)), build.write(folder)])
    report(result)
  }

  function checkSoon(): void {
    const complain = (error: Error) => logger.error(`contextia: ${error.message}`, { error })
    clearTimeout(timer)
    if (!isClosed) timer = setTimeout(() => void check().catch(complain), CHECK_DELAY_MS)
  }

  build.start(folder !== undefined)
  build.watch(report)
  checkSoon()
  ws.on(VITE_EVENT, (_data: unknown, client: WebSocketClient) => state && client.send(VITE_EVENT, state))

  server.middlewares.use((request, response, next) => {
    const path = request.url?.replace(/\/?(\?.*)?$/, '')
    if (path !== REPORT_PATH && path !== config.base.slice(0, -1) + REPORT_PATH) return next()
    const send = (status: number, type: string, body: string) =>
      response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-store' }).end(body)
    const answer = () =>
      void build.renderReport().then(
        (page) => send(200, 'text/html', page),
        (error: Error) => send(500, 'text/plain', error.message),
      )
    const checkHost = findHostCheck(server)
    return checkHost ? checkHost(request, response, answer) : answer()
  })
  const printUrls = server.printUrls.bind(server)
  server.printUrls = () => {
    printUrls()
    const [url] = [...(server.resolvedUrls?.local ?? []), ...(server.resolvedUrls?.network ?? [])]
    if (url) logger.info(`  ➜  Context: ${new URL(REPORT_PATH, url).href}`)
  }

  return {
    feed(environment, module) {
      modules.feed(environment, module)
      checkSoon()
    },
    afterTransform(environment, id) {
      modules.noteImports(environment, id)
      checkSoon()
    },
    afterChange(file) {
      modules.noteChange(file)
      checkSoon()
    },
    addOverlay(code, id) {
      // Every page runs Vite's client, also where a framework makes the HTML and no script could be added to it.
      if (!hasOverlay || !id.endsWith(VITE_CLIENT)) return undefined
      const overlay = framework?.replacesOverlay ? 'undefined' : 'ErrorOverlay'
      const start = `contextiaOverlay.showInVite(createHotContext('/@contextia'), ${overlay})`
      return {
        code: `${code}\n${readBrowserFile('vite-overlay.js')}\nif ('document' in globalThis) ${start}\n`,
        map: null,
      }
    },
    async close() {
      clearTimeout(timer)
      isClosed = true
      await build.close()
    },
  }
}

/**
 * Vite 6.4.6 adds its check of `server.allowedHosts` after the plugins' middleware, and does not export it. So it is
 * found by the name of the function that `hostCheckMiddleware` returns (in its dist/node/chunks/dep-*.js).
 * Vite 8.4.5 adds the check before the plugins' middleware, and under another name, so nothing is found or needed.
 */
const findHostCheck = ({ middlewares }: ViteDevServer): Connect.NextHandleFunction | undefined =>
  middlewares.stack
    .map(({ handle }) => handle as Connect.NextHandleFunction)
    .find(({ name }) => name === 'viteHostCheckMiddleware')
