import { existsSync, lstatSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { config, contextia, makeProject, norm, prose, readFile, spec, task, writeFiles } from './support/project.ts'
import { arrive, copyPlayground, expectLines, lines, panel, REPORT, useReports, visit } from './support/report.ts'

describe('the command', () => {
  const files = { ...spec('SPEC-1'), 'src/a.ts': '// @spec SPEC-1\n' }

  test('writes into the working folder, and a report changes neither the next one nor the check', () => {
    const root = makeProject({ ...files, 'src/b.ts': '// @spec SPEC-404\n' })
    const checked = contextia(root, ['check']).output
    expect(contextia(join(root, 'src'), ['report'])).toMatchObject({ status: 0, output: `Wrote ${REPORT}\n` })
    const first = readFile(root, `src/${REPORT}`)
    expect(contextia(join(root, 'src'), ['report']).status).toBe(0)
    expect(readFile(root, `src/${REPORT}`)).toBe(first)
    expect(contextia(root, ['check']).output).toBe(checked)
    expect(existsSync(join(root, 'dist'))).toBe(false)
  })

  test('makes the folders for --out, and replaces an earlier report there', () => {
    const root = makeProject(files)
    contextia(root, ['report', '--out', 'notes/map.html'])
    const first = readFile(root, 'notes/map.html')
    writeFiles(root, spec('SPEC-2'))
    expect(contextia(root, ['report', '--out', 'notes/map.html']).status).toBe(0)
    expect(first).toMatch(/^<!doctype html>/)
    expect(readFile(root, 'notes/map.html')).not.toBe(first)
  })

  test.each([
    [REPORT, 'is not an earlier report'],
    ['src', 'that is a folder'],
    ['new/', 'that is a folder'],
    ['src/a.ts/map.html', 'not a directory'],
    ['dist/map.html', "a build's output"],
    ['shortcut/map.html', "a build's output"],
    ['apps/web/dist/map.html', "a build's output"],
    ['generated/map.html', "a build's output"],
    ['dangling.html', 'is not an earlier report'],
  ])('refuses %s', (out, cause) => {
    const root = makeProject({
      ...files,
      ...config('out_dir: generated'),
      [REPORT]: 'mine',
      'dist/app.js': '',
      'apps/web/package.json': '{}',
    })
    symlinkSync(join(root, 'dist'), join(root, 'shortcut'), 'junction')
    symlinkSync('nowhere.html', join(root, 'dangling.html'))
    const before = readFile(root, out === 'src' ? 'src/a.ts' : out)
    const { status, stderr } = contextia(root, ['report', '--out', out])
    expect(stderr).toContain(`Cannot write ${out}: `)
    expect(stderr).toContain(cause)
    expect(status).toBe(2)
    expect(readFile(root, out === 'src' ? 'src/a.ts' : out)).toBe(before)
    expect(lstatSync(join(root, 'dangling.html')).isSymbolicLink()).toBe(true)
  })

  test('refuses a folder that only a flag made the output folder', () => {
    const root = makeProject(files)
    contextia(root, ['build', '--out-dir', 'elsewhere'])
    expect(contextia(root, ['report', '--out', 'elsewhere/tasks/map.html']).stderr).toContain("a build's output")
  })
})

describe('the page', () => {
  const open = useReports()

  test('draws the graph around an artifact, a file and a task, and goes back', async () => {
    const page = await open(copyPlayground(), '#artifact=SPEC-FINES')
    const boxes = page.locator('.box b')
    await expectLines(boxes).toEqual([
      'TASK-003',
      'fines.ts',
      'loans.test.ts',
      'SPEC-FINES',
      'DEC-CALENDAR-DAYS',
      'REF-LENDING-POLICY',
      'DEC-TIMESTAMPS',
    ])
    expect(await page.locator('.graph path').count()).toBe(6)
    await boxes.getByText('fines.ts').click()
    await page.getByText('List its 2 links').click()
    await expectLines(page.locator('.tie')).toEqual([
      'src/loans/fines.ts paths, @spec #rate, @spec #cap → SPEC-FINES',
      'src/loans/fines.ts paths → NORM-PURE-RULES',
    ])
    await page.goBack()
    await boxes.getByText('TASK-003').click()
    await expectLines(boxes).toEqual(['TASK-003', 'SPEC-FINES', 'DEC-CALENDAR-DAYS', 'REF-LENDING-POLICY'])
  })

  test('shows the very text that a build writes, with a bar of its tokens against the budget', async () => {
    const root = copyPlayground()
    const page = await open(root)
    contextia(root, ['build'])
    const index = JSON.parse(readFile(root, 'dist/context/index.json'))
    const views = [
      ...Object.entries(index.tasks).map(([id, name]) => [`#artifact=${id}`, name]),
      ...Object.entries(index.paths).map(([file, name]) => [`#file=${file}`, name]),
      ['#bundles', 'index.md'],
    ]
    expect(views).toHaveLength(11)
    for (const [hash, name] of views) {
      await page.evaluate((to) => (location.hash = to), hash)
      await expect
        .poll(() => page.locator('pre.text').allTextContents())
        .toEqual([readFile(root, `dist/context/${name}`)])
      const { tokens, budget, items } = index.bundles[name]
      expect(await lines(page.locator('summary .id'))).toEqual(items.map(({ id }) => id))
      const share = await page.locator('.chart .bar').evaluate((bar) => {
        const { left, width } = bar.getBoundingClientRect()
        return (bar.lastElementChild.getBoundingClientRect().right - left) / width
      })
      expect(share).toBeCloseTo(tokens / budget, 2)
    }
  })

  test('gives each file its own reasons, even where files share a bundle', async () => {
    const page = await open(
      makeProject({
        ...spec('SPEC-1', 'norms: [NORM-1]'),
        ...norm('NORM-1'),
        ...norm('NORM-2', 'paths: [a.ts, "b.*"]'),
        ...task('TASK-1', 'specs: [SPEC-1]'),
        ...{ 'a.ts': '// @spec SPEC-1\n', 'b.ts': '// @spec SPEC-1\n', 'c.ts': '' },
      }),
    )
    const reasons = page.locator('summary .item .muted')
    await visit(page, 'b.ts', 'b.ts')
    await expectLines(reasons).toEqual(['Annotated in this file', 'Governs b.*', 'Linked from SPEC-1'])
    await expectLines(panel(page, 'What an agent gets').locator('code')).toEqual(['paths/a.ts.md'])
    await visit(page, 'TASK-1', 'TASK-1 title')
    await expectLines(reasons).toEqual([
      'The task itself',
      'Linked from TASK-1',
      'Linked from TASK-1 → SPEC-1',
      'Governs a.ts',
    ])
    await visit(page, 'c.ts', 'c.ts')
    await expectLines(panel(page, 'What an agent gets').locator('p')).toEqual(['No artifact governs this file.'])
  })

  test('does not repeat an ID that is also the title', async () => {
    const page = await open(
      makeProject({
        ...spec('SPEC-1'),
        '.contextia/work/tasks/a.md': '---\nid: TASK-1\ntitle: TASK-1\nspecs: [SPEC-1]\n---\nDo it.\n',
      }),
    )
    await expectLines(panel(page, 'Open tasks').locator('.name')).toEqual(['TASK-1'])
    await visit(page, 'TASK-1', 'TASK-1')
    expect((await lines(page.locator('.facts')))[0]).not.toContain('TASK-1')
    await expectLines(page.locator('.box.centre')).toEqual(['TASK-1 task'])
  })

  test('shows what is broken, errors first, with place, frame and suggestion', async () => {
    const page = await open(
      copyPlayground({
        ...norm('NORM-IDLE'),
        'src/loans/late.ts': '// @test SPEC-FINES#rates\nexport const late = 1\n',
      }),
    )
    await page.getByRole('link', { name: '1 error, 1 warning' }).click()
    await arrive(page, 'Problems')
    await expectLines(page.locator('.headline code')).toEqual(['broken-anchor', 'empty-scope'])
    const error = page.locator('article').first()
    expect(await error.locator('pre').textContent()).toMatch(/^> 1 \| \/\/ @test SPEC-FINES#rates\n +\| +\^{16}\n/)
    expect(await error.locator('p').first().textContent()).toMatch(/Did you mean.*rate/)
    await page.getByRole('link', { name: 'src/loans/late.ts:1:10' }).click()
    await arrive(page, 'src/loans/late.ts')
    await expectLines(page.locator('.headline code')).toEqual(['broken-anchor'])
  })

  test('copies nothing through a symlink that leaves the project', async () => {
    const root = makeProject(spec('SPEC-1'))
    symlinkSync(
      join(makeProject({ 'private.md': 'Not for the report' }), 'private.md'),
      join(root, '.contextia/system/specs/out.md'),
    )
    const text = await (await open(root, '#problems')).locator('main').innerText()
    expect(text).toContain('unreadable-file')
    expect(text).not.toContain('Not for the report')
  })

  test('searches names before text, and works from the keyboard alone', async () => {
    const page = await open(copyPlayground())
    const results = page.locator('.results .id')
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key)
    }
    await press('/')
    await page.keyboard.type('FINES')
    await expectLines(results).toEqual(['SPEC-FINES', 'src/loans/fines.ts', 'REF-LENDING-POLICY'])
    await press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowUp', 'Enter')
    await arrive(page, 'src/loans/fines.ts')
    await press('Tab', 'Tab', 'Enter')
    await arrive(page, 'Fines')
    await press('/')
    await page.keyboard.type('accents bronte 2')
    await expectLines(page.getByRole('status')).toEqual(['Nothing matches'])
    await press('Backspace')
    await expectLines(results).toEqual(['SPEC-SEARCH'])
    await press('Enter')
    await arrive(page, 'Catalog search')
    await press('4')
    await arrive(page, 'Problems')
    await press('/', 'Escape')
    await expectLines(page.getByRole('status')).toEqual(['23 artifacts, 15 files'])
  })

  test('follows light and dark, and its policy forbids requests', async () => {
    const page = await open(makeProject(), '#artifact=GONE')
    await arrive(page, 'Not found')
    const isLight = async (colorScheme) => {
      await page.emulateMedia({ colorScheme })
      const colors = await page
        .locator('body')
        .evaluate((body) => ['backgroundColor', 'color'].map((key) => getComputedStyle(body)[key]))
      return colors.map((color) => Number(/\d+/.exec(color)) > 128)
    }
    expect([await isLight('light'), await isLight('dark')]).toEqual([
      [true, false],
      [false, true],
    ])
    expect(await page.locator('meta[http-equiv]').getAttribute('content')).toMatch(
      /^default-src 'none'; script-src 'sha256-[^' ]+';/,
    )
    for (const [index, title] of ['Overview', 'Coverage', 'Bundles', 'Problems'].entries()) {
      await page.keyboard.press(String(index + 1))
      await arrive(page, title)
    }
  })

  test('keeps markup in titles, bodies, IDs and file names as text', async () => {
    const markup = '</script><img src=x onerror=alert(1)><!--<script>alert(2)</script>'
    const [id, file] = ['<img/src=x>&#%', `<img src=x onerror=alert(3)>/"a'&#%+.ts`]
    const page = await open(
      makeProject({
        '.contextia/identity.md': `# ${markup}\n`,
        '.contextia/system/specs/a.md': `---\nid: "${id}"\ntitle: "${markup}"\nstatus: "${markup}"\npaths: "<*/**"\n---\n## ${markup}!\n\n${markup}\n`,
        ...task('TASK-1', `specs: ["${id}"]`, markup),
        [file]: `// @spec SPEC-404 ${markup}\n`,
      }),
    )
    async function expectText(text) {
      for (const summary of await page.locator('summary').all()) await summary.press('Enter')
      expect(await page.locator('main').innerText()).toContain(text)
      expect(await page.locator('img, script:not(body > script)').count()).toBe(0)
    }
    expect(await page.title()).toBe(`Overview · ${markup}`)
    for (const [query, title] of [
      [id, markup],
      [file, file],
      ['TASK-1', 'TASK-1 title'],
    ]) {
      await visit(page, query, title)
      await expectText(markup)
    }
    for (const tab of ['Overview', 'Coverage', 'Bundles', 'Problems']) {
      await page.locator('nav').getByText(tab).click()
      await arrive(page, tab)
      await expectText(tab === 'Bundles' ? file : markup)
    }
  })

  test('stays small with 3,000 artifacts, and still reaches each', async () => {
    const files = norm('NORM-ALL', 'paths: [src/]', prose(1500))
    for (let index = 0; index < 2400; index++) {
      Object.assign(files, spec(`SPEC-${index}`, 'norms: [NORM-ALL]', `Rule number${index}.\n\n## One\n\n${prose(60)}`))
      if (index < 600) Object.assign(files, task(`TASK-${index}`, `specs: [SPEC-${index}]`))
      if (index < 1200) files[`src/${index % 40}/f${index}.ts`] = `// @spec SPEC-${index}\n`
    }
    const root = makeProject(files)
    const page = await open(root)
    expect(readFile(root, REPORT).length).toBeLessThan(1_000_000)
    const expectFewElements = async () => expect(await page.locator('*').count()).toBeLessThan(1500)
    for (const tab of ['Bundles', 'Problems', 'Overview', 'Coverage']) {
      await page.locator('nav').getByText(tab).click()
      await arrive(page, tab)
      await expectFewElements()
    }
    await page.getByRole('button', { name: 'Show more (2,350 left)' }).click()
    expect(await panel(page, 'Specs').locator('summary').count()).toBe(100)
    await visit(page, 'NORM-ALL', 'NORM-ALL title')
    await expectLines(page.locator('.box.rest')).toEqual(['and 3,590 more'])
    await expectFewElements()
    await visit(page, 'number2399', 'SPEC-2399 title')
  })

  test('stays small when every spec governs every file', async () => {
    const files = {}
    for (let index = 0; index < 1000; index++) {
      Object.assign(files, spec(`SPEC-${index}`, 'paths: [src/**]'), { [`src/f${index}.ts`]: '' })
    }
    const root = makeProject({ ...files, ...spec('SPEC-0', 'paths: [src/**, "!src/f7.ts"]') })
    const page = await open(root, '#file=src/f7.ts')
    expect(readFile(root, REPORT).length).toBeLessThan(250_000)
    await expectLines(panel(page, 'Links').locator('summary')).toEqual(['List its 999 links'])
    await visit(page, 'SPEC-1', 'SPEC-1 title')
    await expectLines(panel(page, 'Links').locator('summary')).toEqual(['List its 1,000 links'])
  })
})
