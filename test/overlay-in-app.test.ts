// The overlay beside an app that has its own keys, dialogs and ways to load.
import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { serve, SERVERS, TWO_ERRORS, WEBPACK_CONFIG, withServer } from './support/overlay.ts'
import { readFile, spec, writeFiles } from './support/project.ts'

const ONE_ERROR = { 'tools/a.py': '# @spec SPCE-1\n' }

async function openWithError(name, files = {}) {
  const served = await serve(name, { ...ONE_ERROR, ...files })
  const tab = await served.open()
  await expect.poll(tab.overlay).toContain('SPCE-1')
  return { ...served, tab, page: tab.page }
}

describe.each(Object.keys(SERVERS))('the overlay of %s', (name) => {
  test('keeps the Escape that dismisses it from the app, and no other', async () => {
    const { tab, page } = await openWithError(name)
    await page.evaluate(() => {
      document.body.insertAdjacentHTML('afterbegin', '<input type="search" value="emma">')
      document.querySelector('input').focus()
      window.heard = []
      for (const type of ['keydown', 'keyup']) document.addEventListener(type, () => window.heard.push(type))
    })
    const app = () => page.evaluate(() => [document.querySelector('input').value, ...window.heard])
    await page.keyboard.press('Escape')
    await tab.badge.waitFor()
    expect(await app()).toEqual(['emma'])
    await page.keyboard.press('Escape')
    expect(await app()).toEqual(['', 'keydown', 'keyup'])
  })

  test("stands above the app's modal dialog, and leaves it open", async () => {
    const { root, tab, page } = await openWithError(name)
    const isOnTop = () =>
      page.evaluate(() => /overlay/i.test(document.elementFromPoint(640, 360).outerHTML.slice(0, 60)))
    await page.evaluate(() => {
      document.body.insertAdjacentHTML('beforeend', '<dialog id="app"><input></dialog>')
      document.querySelector('#app').showModal()
    })
    await expect.poll(isOnTop).toBe(true)
    expect(await tab.overlay()).toContain('SPCE-1')
    await page.keyboard.press('Escape')
    await expect.poll(tab.overlay).toBe('')
    await page.keyboard.type('typed')
    expect(await page.locator('#app:modal input').inputValue()).toBe('typed')

    writeFiles(root, { 'tools/a.py': '# @spec SPEC-7\n' })
    await expect.poll(tab.overlay).toContain('SPEC-7')
    expect(await isOnTop()).toBe(true)
    await page.mouse.click(page.viewportSize().width - 25, 25)
    await expect.poll(tab.overlay).toBe('')
    expect(await page.locator(':modal').evaluateAll((all) => all.map(({ id }) => id))).toEqual(['app'])

    // A web component's dialog.
    await page.evaluate(() => document.querySelector('#app').close())
    await tab.badge.click()
    await page.evaluate(() => {
      const shadow = document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' })
      shadow.innerHTML = '<dialog><input></dialog>'
      shadow.firstChild.showModal()
    })
    await expect.poll(isOnTop).toBe(true)
  })

  test('outlasts an app that rewrites the body', async () => {
    const { tab, page } = await openWithError(name)
    const errors = []
    page.on('pageerror', (error) => errors.push(error.message))
    await page.evaluate(() => void (document.body.innerHTML = '<p>Rewritten</p>'))
    await expect.poll(tab.overlay).toContain('SPCE-1')
    await page.evaluate(() => void (document.body = document.createElement('body')))
    await expect.poll(tab.overlay).toContain('SPCE-1')
    expect(await tab.badge.count()).toBe(0)
    await page.keyboard.press('Escape')
    await tab.badge.waitFor()
    await page.keyboard.press('Escape')
    expect([errors, await tab.overlays()]).toEqual([[], []])
  })

  test('closes one overlay at each Escape, when a link breaks after a syntax error and after a click inside', async () => {
    const { root, open } = await serve(name, {})
    const tab = await open()
    writeFiles(root, { 'src/main.js': 'import { from \n' })
    await expect.poll(tab.overlay).toMatch(/Failed to parse|Module parse failed/)
    writeFiles(root, ONE_ERROR)
    await expect.poll(tab.overlays).toHaveLength(2)
    await tab.page.keyboard.press('Escape')
    await expect.poll(tab.overlays).toMatchObject([{ text: expect.stringContaining('SPCE-1') }])

    await tab.page.reload()
    for (const count of [2, 1]) {
      await expect.poll(tab.overlays).toHaveLength(count)
      await tab.page.mouse.click(640, 70)
      expect(await tab.overlays()).toHaveLength(count)
      await tab.page.keyboard.press('Escape')
    }
    await tab.badge.waitFor()
    expect(await tab.overlays()).toEqual([])
  })

  test('stays dismissed through a save that moves the old file away first', async () => {
    const { root, open, tab, page } = await openWithError(name, TWO_ERRORS)
    await page.keyboard.press('Escape')
    const witness = await open()
    await expect.poll(witness.overlay).toContain('SPCE-1')
    // However slow the machine is, no time passes in the page during the save.
    await page.clock.install({ time: 0 })
    await page.clock.pauseAt(3_600_000)
    renameSync(join(root, 'tools/a.py'), join(root, 'tools/a.py~'))
    await expect.poll(witness.overlay).toMatch(/^(?![^]*SPCE-1)[^]*lenght/)
    writeFiles(root, { ...ONE_ERROR, 'tools/a.py~': null })
    await expect.poll(witness.overlay).toContain('SPCE-1')
    await tab.hotUpdate('second')
    await page.clock.runFor(10_000)
    expect([await tab.overlay(), await tab.badge.count()]).toEqual(['', 1])
  })
})

describe('webpack-dev-server', () => {
  test('reloads no page for a link error, with hot: false', async () => {
    const { root, open } = await serve('webpack', withServer({ hot: false }))
    const tab = await open()
    await tab.mark()
    writeFiles(root, spec('SPEC-2', 'norms: [NORM-GONE]'))
    await expect.poll(tab.overlay).toContain('NORM-GONE')
    writeFiles(root, spec('SPEC-2'))
    await expect.poll(tab.overlay).toBe('')
    expect(await tab.isMarked()).toBe(true)
  })

  test('remembers a dismissal when a script in the head blocks the page', async () => {
    const html = "new Html({ scriptLoading: 'blocking', inject: 'head' })"
    const { tab, page } = await openWithError('webpack', {
      'webpack.config.js': WEBPACK_CONFIG.replace('new Html()', html),
    })
    await page.keyboard.press('Escape')
    await page.reload()
    await tab.badge.waitFor()
    expect(await tab.overlay()).toBe('')
  })
})

describe("Vite's dev server", () => {
  test('keeps the errors when a hot update throws', async () => {
    const { tab } = await openWithError('vite', {
      'src/main.js': "window.shown = 'first'\nimport.meta.hot.accept(() => { throw new Error('Mine') })\n",
    })
    await tab.mark()
    await tab.hotUpdate('second')
    await expect.poll(tab.overlay).toContain('SPCE-1')
    expect(await tab.isMarked()).toBe(true)
  })

  test('keeps a dismissal across a restart, unless the errors were fixed meanwhile', async () => {
    const { root, url, tab, page } = await openWithError('vite')
    await page.keyboard.press('Escape')
    await tab.mark()
    const restart = () => writeFiles(root, { 'vite.config.mjs': `${readFile(root, 'vite.config.mjs')}\n` })
    restart()
    await expect.poll(tab.isMarked).toBe(false)
    await tab.badge.waitFor()

    // The tab is away while the link is fixed, as it is while a server is down.
    await page.goto('about:blank')
    writeFiles(root, { 'tools/a.py': '# @spec SPEC-1\n' })
    await expect.poll(() => readFile(root, 'dist/context/paths/tools/a.py.md')).toBeDefined()
    await page.goto(url)
    await expect.poll(() => page.evaluate(() => sessionStorage.length)).toBe(0)
    writeFiles(root, ONE_ERROR)
    await expect.poll(tab.overlay).toContain('SPCE-1')
  })
})
