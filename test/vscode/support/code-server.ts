// VS Code as code-server runs it, with the packaged extension, in Chromium.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'
import { launchChromium } from '../../support/chromium.js'
import { ENV, REPO, run, writeFiles } from '../../support/project.ts'

const MISSING = `These tests need code-server on the PATH, with Node 22 before any other Node. For example:
  micromamba create -y -p /tmp/code-server -c conda-forge code-server=4.114 nodejs=22
  PATH=/tmp/code-server/bin:$PATH npm run test:vscode`

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  // The browser's default is to save, and the desktop's is not to.
  'files.autoSave': 'off',
  'chat.disableAIFeatures': true,
  'git.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
}

const password = randomUUID()
let browser, home, stop, url

beforeAll(async () => {
  home = mkdtempSync(join(tmpdir(), 'contextia-vscode-'))
  writeFiles(home, { 'code-server/User/settings.json': JSON.stringify(SETTINGS) })
  const env = { ...ENV, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, PASSWORD: password, EXTENSIONS_GALLERY: '{}' }
  delete env.PORT
  const installed = run('code-server', ['--install-extension', join(REPO, 'editors/vscode/contextia.vsix')], { env })
  if (installed.status !== 0) throw new Error(`${installed.output || 'code-server was not found.'}\n${MISSING}`)

  const flags = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust', '--disable-proxy']
  // In a process group of its own, so that its extension hosts end with it. If the tests are killed, it ends by itself.
  flags.push('--idle-timeout-seconds', '300')
  const server = spawn('code-server', ['--bind-addr', '127.0.0.1:0', ...flags], { env, detached: true })
  const exited = new Promise((resolve) => server.on('exit', resolve))
  stop = () => (server.exitCode === null && process.kill(-server.pid, 'SIGKILL'), exited)
  url = await new Promise((resolve, reject) => {
    let output = ''
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (data) => {
        const found = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec((output += data))
        if (found) resolve(found[1])
      })
    }
    exited.then(() => reject(new Error(`${output}\n${MISSING}`)))
  })
  browser = await launchChromium()
})

afterAll(async () => {
  await browser?.close()
  await stop?.()
  rmSync(home, { recursive: true, force: true, maxRetries: 5 })
})

/** Opens a folder in a new window. */
export async function openWindow(root) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } })
  context.setDefaultTimeout(60_000)
  await context.route(
    (address) => address.origin !== url,
    (route) => route.abort(),
  )
  await context.request.post(`${url}/login`, { form: { password } })
  const page = await context.newPage()
  onTestFinished(async () => {
    // Leaving the page ends its extension host, which a closed page would leave waiting for a new connection.
    await page.goto('about:blank').catch(() => undefined)
    await context.close()
  })
  page.on('dialog', (dialog) => dialog.accept())
  await page.goto(`${url}/?folder=${encodeURIComponent(root)}`)
  await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor()

  const { keyboard } = page
  const textsOf = async (selector) =>
    (await page.locator(selector).filter({ visible: true }).allInnerTexts()).map((text) => text.replace(/\u00a0/g, ' '))

  /** Types into the box that `Ctrl+P` opens, and takes the first row once it holds `expected`. */
  async function pick(text, expected) {
    await keyboard.press('ControlOrMeta+P')
    await page.locator('.quick-input-box input').fill(text)
    await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: expected }).waitFor()
    await keyboard.press('Enter')
  }

  return {
    page,
    keyboard,
    textsOf,
    command: (title) => pick(`>${title}`, title),
    async open(file, line = 1, column = 1) {
      const name = file.split('/').at(-1)
      await pick(`${file}:${line}:${column}`, name)
      await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor()
    },
    /** The count in the status bar. */
    errors: async () => Number(/\d+/.exec((await textsOf('[id="status.problems"]'))[0])),
    isOff: async () => (await textsOf('.statusbar-item')).some((text) => text.includes('Contextia is off')),
    messages: async () => (await textsOf('.notification-list-item-message')).filter((text) => /contextia/i.test(text)),
    suggestions: () => textsOf('.suggest-widget.visible .monaco-list-row .label-name'),
    /** Saves all files, and waits until none is edited. */
    async save() {
      await pick('>File: Save All Files', 'Save All Files')
      await expect.poll(() => page.locator('.tab.dirty').count()).toBe(0)
    },
  }
}
