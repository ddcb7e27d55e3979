// Runs a dev server, and looks at its overlays in a browser.
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { COMMANDS, makeApp, start } from './bundlers.ts'
import { launchChromium } from './chromium.js'
import { REPO, writeFiles } from './project.ts'

export let browser
beforeAll(async () => ((browser = await launchChromium()), undefined))
afterAll(() => browser?.close())

export const SERVERS = {
  vite: {
    args: [join(REPO, 'node_modules/vite/bin/vite.js'), '--host', '127.0.0.1', '--port', '0'],
    hot: 'import.meta.hot.accept()',
  },
  webpack: {
    args: [...COMMANDS.webpack, 'serve', '--host', '127.0.0.1', '--port', 'auto'],
    hot: 'import.meta.webpackHot.accept()',
  },
}

/** Runs in the page. Gives each overlay's text, its place in the window and how far it is scrolled; `scrollTo` scrolls it. */
function describeOverlays(scrollTo) {
  return [...document.querySelectorAll('vite-error-overlay, #webpack-dev-server-client-overlay')].map((element) => {
    const list = element.shadowRoot?.querySelector('.backdrop') ?? element.contentDocument.body.firstElementChild
    if (scrollTo) list.scrollTop = scrollTo
    const { top, bottom } = (element.shadowRoot ? list : element).getBoundingClientRect()
    const isTooWide = [list, ...list.querySelectorAll('*')].some(
      (part) => part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 0,
    )
    return { text: list.textContent, top, bottom, scrollTop: list.scrollTop, isTooWide }
  })
}

export const WEBPACK_CONFIG = `const Html = require('html-webpack-plugin')
const contextia = require('unplugin-contextia/webpack')
module.exports = { mode: 'development', entry: './src/main.js', plugins: [new Html(), contextia(JSON.parse(process.env.OPTIONS ?? '{}'))] }`

export const withServer = (options) => ({
  'webpack.config.js': WEBPACK_CONFIG.replace('mode:', `devServer: ${JSON.stringify(options)}, mode:`),
})

export const TWO_ERRORS = { 'src/unused.ts': '\n// @spec SPEC-1#lenght\n', 'tools/a.py': '# @spec SPCE-1\n' }

export async function serve(name, files, options, flags = []) {
  const { args, hot } = SERVERS[name]
  const app = (text) => ({ 'src/main.js': `window.shown = '${text}'\n${hot}\n` })
  const root = makeApp(
    { 'webpack.config.js': WEBPACK_CONFIG, ...app('first'), ...files },
    'html-webpack-plugin',
    'webpack-dev-server',
  )
  const server = start(root, [...args, ...flags], options)
  await expect.poll(server.output).toMatch(/http:\/\/127\.0\.0\.1:\d+/)
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(server.output())
  // Closing a context can hang while its page reconnects to a server, so the pages are only sent away.
  const context = await browser.newContext()
  onTestFinished(() => Promise.all(context.pages().map((page) => page.goto('about:blank').catch(() => undefined))))

  async function open() {
    const page = await context.newPage()
    // A page that is being replaced can't be asked.
    const ask = (question) => (argument) => page.evaluate(question, argument).catch(() => undefined)
    const overlays = ask(describeOverlays)
    await page.goto(url)
    await expect.poll(ask(() => window.shown)).toBeTruthy()
    return {
      page,
      overlays,
      overlay: async () => (await overlays())?.map(({ text }) => text).join(''),
      badge: page.getByRole('button', { name: /^Contextia: / }),
      /** Lost if the page reloads. */
      mark: () => page.evaluate(() => (window.marked = true)),
      isMarked: ask(() => window.marked === true),
      async hotUpdate(text) {
        writeFiles(root, app(text))
        await expect.poll(ask(() => window.shown)).toBe(text)
      },
    }
  }
  return { root, server, url, open }
}
