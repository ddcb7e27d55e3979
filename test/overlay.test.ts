import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { browser, serve, SERVERS, TWO_ERRORS, WEBPACK_CONFIG, withServer } from './support/overlay.ts'
import { config, readFile, spec, writeFiles } from './support/project.ts'

describe.each(Object.keys(SERVERS))('the overlay of %s', (name) => {
  test('shows every error for as long as it lasts, and never holds the app back', async () => {
    const { root, server, open } = await serve(name, TWO_ERRORS)
    const tab = await open()
    const both =
      /src\/unused\.ts:2:10[^]*2 \| \/\/ @spec SPEC-1#lenght[^]*Did you mean #length\?[^]*tools\/a\.py:1:9[^]*Did you mean SPEC-1\?/
    await expect.poll(tab.overlay).toMatch(both)
    expect(server.output()).toMatch(both)

    await tab.page.reload()
    await expect.poll(tab.overlay).toMatch(both)
    const second = await open()
    await expect.poll(second.overlay).toMatch(both)

    await tab.mark()
    await tab.hotUpdate('second')
    await expect.poll(tab.overlay).toMatch(both)

    writeFiles(root, { 'src/unused.ts': '// @spec SPEC-1#length\n' })
    await expect.poll(tab.overlay).toMatch(/^(?![^]*lenght)[^]*SPCE-1 names no artifact/)
    writeFiles(root, spec('SPCE-1'))
    await expect.poll(tab.overlay).toBe('')
    await expect.poll(second.overlay).toBe('')

    writeFiles(root, spec('SPCE-1', '', 'Edited.'))
    await expect.poll(() => readFile(root, 'dist/context/paths/tools/a.py.md')).toContain('Edited.')
    await tab.hotUpdate('third')
    expect(await tab.isMarked()).toBe(true)
  })

  test('shows a dead Markdown link, until its heading is back', async () => {
    const { root, open } = await serve(name, {
      ...config('check: { rules: { broken-doc-link: error } }'),
      ...spec('SPEC-2', '', 'See [the set-up](../../../README.md#set-up).'),
      'README.md': '# Install\n',
    })
    const tab = await open()
    await expect.poll(tab.overlay).toContain('README.md has no heading #set-up')
    writeFiles(root, { 'README.md': '# Set-up\n' })
    await expect.poll(tab.overlay).toBe('')
  })

  test('stays away once dismissed, until the errors change', async () => {
    const { root, open } = await serve(name, TWO_ERRORS)
    const tab = await open()
    await expect.poll(tab.overlay).toContain('SPCE-1')
    await tab.page.keyboard.press('Escape')
    await expect.poll(tab.overlay).toBe('')

    writeFiles(root, { 'tools/a.py': '\n\n# @spec SPCE-1\n' })
    await tab.page.reload()
    // Another tab shows when the news has arrived.
    await expect.poll((await open()).overlay).toContain('tools/a.py:3:9')
    await tab.hotUpdate('second')
    expect(await tab.overlay()).toBe('')

    writeFiles(root, { 'tools/a.py': '# @spec SPEC-3\n' })
    await expect.poll(tab.overlay).toContain('SPEC-3')
  })

  test('leaves a badge that brings it back, until the errors are gone', async () => {
    const { root, open } = await serve(name, TWO_ERRORS)
    const tab = await open()
    await expect.poll(tab.overlay).toContain('SPCE-1')
    expect(await tab.badge.count()).toBe(0)
    await tab.page.keyboard.press('Escape')
    await tab.page.reload()
    expect(await tab.badge.textContent()).toBe('Contextia: 2 errors')
    await tab.badge.click()
    await expect.poll(tab.overlay).toContain('SPCE-1')

    // Vite's closes at a click on its backdrop, and webpack's has a button in that corner.
    await tab.page.mouse.click(tab.page.viewportSize().width - 25, 25)
    await tab.badge.waitFor()
    expect(await tab.overlay()).toBe('')
    writeFiles(root, { 'src/unused.ts': null, tools: null })
    await tab.badge.waitFor({ state: 'detached' })
  })

  test('shares the window with a syntax error, and each clears by itself', async () => {
    const { root, open } = await serve(name, { 'tools/a.py': '# @spec SPCE-1\n' })
    const tab = await open()
    const SYNTAX = /Failed to parse|Module parse failed/
    const breakSyntax = () => writeFiles(root, { 'src/main.js': 'import { from \n' })
    const texts = async () => (await tab.overlays())?.sort((a, b) => a.top - b.top).map(({ text }) => text)
    const expectTexts = (...patterns) => expect.poll(texts).toEqual(patterns.map((one) => expect.stringMatching(one)))
    await expectTexts(/SPCE-1/)

    breakSyntax()
    await expectTexts(SYNTAX, /SPCE-1/)
    const [upper, lower] = (await tab.overlays()).sort((a, b) => a.top - b.top)
    expect([upper.top, upper.bottom, lower.top, lower.bottom]).toEqual([0, 360, 360, 720])
    writeFiles(root, { 'tools/a.py': '# @spec SPEC-7\n' })
    await expectTexts(SYNTAX, /SPEC-7/)
    writeFiles(root, { 'tools/a.py': '' })
    await expectTexts(SYNTAX)
    writeFiles(root, { 'tools/a.py': '# @spec SPEC-8\n' })
    await expectTexts(SYNTAX, /SPEC-8/)

    await tab.page.reload()
    await expectTexts(SYNTAX, /SPEC-8/)
    await tab.page.keyboard.press('Escape')
    await expectTexts(/SPEC-8/)
    expect(await tab.overlays()).toMatchObject([{ top: 0, bottom: 720 }])

    await tab.page.reload()
    await expectTexts(SYNTAX, /SPEC-8/)
    writeFiles(root, { 'src/main.js': 'window.shown = true\n' })
    await expectTexts(/SPEC-8/)
  })

  test('announces another frontmatter error in the same file', async () => {
    const withFields = (fields) => spec('SPEC-2', fields)
    const { root, server, open } = await serve(name, withFields('tags: [a'))
    const tab = await open()
    await expect.poll(tab.overlay).toContain('tags: [a')
    for (const fields of ['title: again', 'norms: [b', 'paths: [c']) {
      await tab.page.keyboard.press('Escape')
      await tab.badge.waitFor()
      writeFiles(root, withFields(fields))
      await expect.poll(tab.overlay).toContain(fields)
      await expect.poll(server.output).toContain(fields)
    }
  })

  test('fits a long path into a narrow window, and keeps its place through hot updates', async () => {
    const folder = `src/${'a_rather_long_folder/'.repeat(6)}`
    const errors = Array.from({ length: 12 }, (_, index) => [`${folder}f${index}.ts`, `// @spec GONE-${index}\n`])
    const { root, open } = await serve(name, Object.fromEntries(errors))
    const tab = await open()
    await tab.page.setViewportSize({ width: 640, height: 480 })
    await expect.poll(tab.overlay).toContain(`${folder}f0.ts:1:10`)
    expect(await tab.overlay()).not.toContain(root)
    expect(await tab.overlays(300)).toMatchObject([{ isTooWide: false, scrollTop: 300 }])
    for (const text of ['second', 'third']) {
      await tab.hotUpdate(text)
      await expect.poll(() => tab.overlays()).toMatchObject([{ scrollTop: 300 }])
    }
  })

  test('keeps markup as text', async () => {
    const markup = '<img src=x onerror=top.ran=1>'
    const { open } = await serve(name, { [`src/${markup}.ts`]: `// @spec SPEC-9 ${markup}\n` })
    const tab = await open()
    await expect.poll(tab.overlay).toContain(`SPEC-9 ${markup}`)
    for (const frame of tab.page.frames()) expect(await frame.locator('img').count()).toBe(0)
  })

  test('is off with overlay: false, as the output is with emit: false', async () => {
    const { root, server, open } = await serve(name, TWO_ERRORS, { overlay: false, emit: false })
    const tab = await open()
    await expect.poll(server.output).toContain('SPCE-1 names no artifact')
    await tab.hotUpdate('second')
    expect(await tab.overlay()).toBe('')

    writeFiles(root, { 'src/unused.ts': null, tools: null })
    await expect.poll(server.output).toContain('links checked')
    expect(existsSync(join(root, 'dist/context'))).toBe(false)
  })

  test('shows an error in a generated module that the page loads', async () => {
    const generated = {
      '.gitignore': 'generated.js\n',
      'src/generated.js': '// @spec SPEC-9\n',
      'src/main.js': "import './generated.js'\nwindow.shown = true\n",
    }
    const { root, open } = await serve(name, generated)
    const tab = await open()
    await expect.poll(tab.overlay).toContain('src/generated.js:1:10')
    writeFiles(root, { 'src/generated.js': 'console.log(1)\n' })
    await expect.poll(tab.overlay).toBe('')
  })

  test('drops the error of a generated module when nothing imports it any more', async () => {
    const importing = { 'src/main.js': "import './between.js'\nwindow.shown = true\n" }
    const { root, open } = await serve(name, {
      '.gitignore': 'generated.js\n',
      'src/generated.js': '// @spec SPEC-9\n',
      'src/between.js': "import './generated.js'\n",
      ...importing,
    })
    const tab = await open()
    for (const fix of [{}, { 'src/generated.js': '' }]) {
      writeFiles(root, importing)
      await expect.poll(tab.overlay).toContain('src/generated.js:1:10')
      writeFiles(root, { 'src/main.js': "window.shown = 'alone'\n", ...fix })
      await expect.poll(() => tab.page.evaluate(() => window.shown).catch(() => undefined)).toBe('alone')
      await expect.poll(tab.overlay).toBe('')
    }
  })
})

describe('webpack-dev-server', () => {
  test('shows one overlay in a page with two entries', async () => {
    const entries = "{ main: './src/main.js', other: './src/loan.js' }"
    const files = { ...TWO_ERRORS, 'webpack.config.js': WEBPACK_CONFIG.replace("'./src/main.js'", entries) }
    const tab = await (await serve('webpack', files)).open()
    await expect.poll(tab.overlay).toContain('SPCE-1')
    await tab.page.keyboard.press('Escape')
    await tab.badge.waitFor()
    expect(await tab.overlays()).toEqual([])
  })

  test.each([
    ['--no-client-overlay', {}, ['--no-client-overlay']],
    ['--no-client-overlay-errors', {}, ['--no-client-overlay-errors']],
    ['overlay: { errors: false }', withServer({ client: { overlay: { errors: false } } }), []],
  ])('shows no overlay with %s', async (_, files, flags) => {
    const { server, url, open } = await serve('webpack', { ...TWO_ERRORS, ...files }, undefined, flags)
    const tab = await open()
    await expect.poll(server.output).toContain('SPCE-1 names no artifact')
    await tab.hotUpdate('second')
    expect(await tab.overlay()).toBe('')
    expect(await (await fetch(`${url}/__contextia.json`)).text()).not.toContain('SPCE-1')
  })

  test.each([
    ['the config', withServer({ static: './dist' }), []],
    ['a flag', {}, ['--static', 'dist']],
  ])(
    "with dist/ made static by %s, the user's files reload the page and the context does not",
    async (_, files, flags) => {
      const { root, open } = await serve('webpack', { ...files, 'dist/mine.txt': '' }, undefined, flags)
      const tab = await open()
      const reasons = []
      tab.page.on('console', (message) => reasons.push(...(/"(.*)" from static/.exec(message.text())?.slice(1) ?? [])))
      writeFiles(root, spec('SPEC-NEW-1'))
      await expect.poll(() => readFile(root, 'dist/context/index.json')).toContain('SPEC-NEW-1')
      await tab.hotUpdate('second')
      writeFiles(root, { 'dist/mine.txt': 'Edited.' })
      await expect.poll(() => reasons).toEqual([expect.stringContaining('mine.txt')])
    },
  )
})

describe("Vite's dev server", () => {
  test('makes each location a link to the editor', async () => {
    const { root, open } = await serve('vite', TWO_ERRORS)
    const { page } = await open()
    const asked = []
    await page.route(
      /__open-in-editor/,
      (route) => (asked.push(new URL(route.request().url()).searchParams.get('file')), route.fulfill()),
    )
    await page.locator('.file a').click()
    await page.locator('.stack a').click()
    await expect.poll(() => asked).toEqual([join(root, 'src/unused.ts:2:10'), join(root, 'tools/a.py:1:9')])
  })

  test('keeps its place in the list through a CSS update', async () => {
    const errors = Array.from({ length: 12 }, (_, index) => `// @spec GONE-${index}\n`).join('')
    const page = '<link rel="stylesheet" href="/src/a.css"><script type="module" src="/src/main.js"></script>'
    const { root, open } = await serve('vite', { 'src/unused.ts': errors, 'src/a.css': '', 'index.html': page })
    const tab = await open()
    await expect.poll(() => tab.overlays(300)).toMatchObject([{ scrollTop: 300 }])
    for (const order of ['1', '2']) {
      writeFiles(root, { 'src/a.css': `body { order: ${order} }` })
      await expect.poll(() => tab.page.evaluate(() => getComputedStyle(document.body).order)).toBe(order)
      await expect.poll(() => tab.overlays()).toMatchObject([{ scrollTop: 300 }])
    }
  })

  test('lists the report among its URLs, and serves it fresh', async () => {
    const { root, server, url } = await serve('vite', {})
    await expect.poll(server.output).toContain(`${url}/__context`)
    writeFiles(root, spec('SPEC-NEW-1'))
    const page = await browser.newPage()
    onTestFinished(() => page.close())
    await page.goto(`${url}/__context`)
    await expect.poll(() => page.locator('body').innerText()).toContain('SPEC-NEW-1')
    await expect.poll(() => readFile(root, 'dist/context/catalog.md')).toContain('SPEC-NEW-1')
    expect(readFile(root, 'dist/context/.manifest.json')).not.toContain('.html')
  })

  test('keeps watching after it restarts', async () => {
    const { root, server } = await serve('vite', {})
    writeFiles(root, { 'vite.config.mjs': `${readFile(root, 'vite.config.mjs')}\n` })
    await expect.poll(server.output).toContain('server restarted')
    server.forget()
    writeFiles(root, TWO_ERRORS)
    await expect.poll(server.output).toContain('Found 2 errors')
    expect(server.output().match(/Found 2 errors/g)).toHaveLength(1)
  })
})
