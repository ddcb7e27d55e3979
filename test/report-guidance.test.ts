// The report leads its reader on: to what to do next, to a text, and to the right row.
import { expect, test } from 'vitest'
import { config, contextia, makeProject, norm, spec, writeFiles } from './support/project.ts'
import { arrive, expectLines, goTo, lines, panel, useReports } from './support/report.ts'

const open = useReports()
const steps = (page) => panel(page, 'What to do next').locator('li')
const specRows = (page) => panel(page, 'Specs').locator('summary')
const LOANS = spec('SPEC-1', '', '## Due\n\nIn 21 days.\n\n## Fine\n\nTwenty cents.')

test('without links, it says how to make some, and shows the figures of status', async () => {
  const root = makeProject({
    ...config('sources: [{ preset: docs, path: docs }, { preset: instructions, path: . }]'),
    ...spec('SPEC-1', '', '## Rate\n\nThe fine is a penalty of twenty cents for each overdue day.'),
    'AGENTS.md': '# Rules\n\nUse tabs.\n',
    'README.md': '# Library\n\n## Layout\n\nIt starts in `src/start.ts`.\n',
    'docs/guide.md': '# Guide\n\n## Shelves\n\nSee `src/shelves.ts`.\n',
    'src/fine.ts': '/** The penalty for each overdue day, in cents. */\nexport function fine() {}\n',
    ...{ 'src/start.ts': '', 'src/shelves.ts': '' },
  })
  expect(contextia(root, ['status']).stdout).toContain(
    'Specs        1 of 2 implemented, 0 tested (1 spec and 1 document)\nFiles        2 of 3 source files governed\n',
  )
  const page = await open(root)
  await expectLines(page.locator('.tile')).toEqual([
    '1 of 2 specs and documents implemented',
    '0 of 2 specs and documents tested',
    '2 of 3 source files governed',
    '0 errors, 1 warning',
  ])
  await expectLines(steps(page)).toEqual([
    expect.stringMatching(
      /^No link is written yet.* 1 of 2 specs and documents has no code, and 1 of those has likely files\. contextia suggest/,
    ),
    expect.stringMatching(/^2 of 2 specs and documents have no test\. .*@test ID#section/),
  ])

  await page.getByRole('link', { name: 'has no code' }).click()
  await expectLines(specRows(page)).toEqual(['SPEC-1 SPEC-1 title 1 likely file 0/1 section Unlinked'])
  await page.getByRole('button', { name: 'Has no test 2' }).click()
  await page.getByRole('button', { name: 'Documents 1' }).click()
  await page.reload()
  await expectLines(specRows(page).locator('.id')).toEqual(['docs/guide.md'])
  await specRows(page).press('Enter')
  await expectLines(page.locator('.site').last()).toEqual(['src/shelves.ts named in the text'])
})

test('shows what each test did, and which results it could not place', async () => {
  const root = makeProject({
    ...LOANS,
    'a.ts': '// @spec SPEC-1#due, SPEC-1#fine\n',
    'a.test.ts': "// @test SPEC-1#due\nit('is due', f)\n// @test SPEC-1#fine\nit('<b>fines', f)\n",
    'out.xml':
      '<testsuite><testcase name="is due"/><testcase name="&lt;b>fines"><error/></testcase><testcase name="old"/></testsuite>',
  })
  const page = await open(root, '', { flags: ['--results', 'out.xml'] })
  await expectLines(steps(page)).toEqual(['Mend the failing tests of 1 linked section.'])
  await expectLines(page.locator('.tile').nth(1)).toEqual(['0 of 1 specs tested'])
  await expectLines(page.locator('article b')).toEqual(['SPEC-1#fine has a failing test: "<b>fines"'])
  await expectLines(panel(page, 'Test results').locator('.notice, .row')).toEqual([
    '1 result matched no test in the source: "old".',
    'SPEC-1#fine failing',
    'SPEC-1#due passing',
  ])
  await panel(page, 'Test results').getByRole('link', { name: 'SPEC-1#fine' }).click()
  await expectLines(page.locator('mark')).toEqual(['## Fine Twenty cents.'])
  await expectLines(panel(page, 'Problems').locator('article b')).toEqual([
    'SPEC-1#fine has a failing test: "<b>fines"',
  ])
  await expectLines(page.locator('.evidence:not(.head)')).toEqual([
    'Anywhere in it a.ts:1 a.test.ts:1 passing a.test.ts:3 failing Failing',
    'Due a.ts:1 a.test.ts:1 passing Implemented and tested',
    'Fine a.ts:1 a.test.ts:3 failing Failing',
  ])
})

test("leads from a broken link to its document and from a section's name to its text, and tells the config's links", async () => {
  const root = makeProject({
    ...LOANS,
    ...config('links: [{ paths: a.ts, specs: SPEC-1#due }]'),
    ...{ 'a.ts': '', 'b.ts': '// @spec SPEC-1#due\n', 'c.ts': '// @spec SPEC-1#gone\n' },
  })
  const page = await open(root, '#problems')
  await page.locator('article').getByRole('link', { name: 'SPEC-1', exact: true }).click()
  await arrive(page, 'SPEC-1 title')
  await expectLines(page.locator('.evidence').nth(2).locator('.site')).toEqual(['a.ts by the config', 'b.ts:1'])
  await page.getByRole('link', { name: 'Fine', exact: true }).click()
  await expectLines(page.locator('mark')).toEqual(['## Fine Twenty cents.'])

  for (const [file, reason] of [
    ['a.ts', 'Linked in the config'],
    ['b.ts', 'Annotated in this file'],
  ]) {
    await goTo(page, `#file=${file}`, file)
    await expectLines(page.locator('summary .item > .muted')).toEqual([reason])
  }
  await goTo(page, '#artifact=spec-1', 'SPEC-1 title')
})

test('keeps paths apart, the focus in a list, and a file of the searched name first', async () => {
  const folder = 'packages/lending-desk/src/components/settings-panel/automation'
  const root = makeProject({ ...LOANS, ...norm('NORM-1', 'always: true', 'Run init first.'), 'src/init.ts': '' })
  for (const name of ['loans', 'fines']) writeFiles(root, { [`${folder}/${name}/index.ts`]: '// @spec SPEC-1\n' })
  const unknownKeys = Array.from({ length: 60 }, (_, index) => `key${index}: 1`)
  writeFiles(root, { 'initiatives/a.txt': '', ...config(unknownKeys.join('\n')) })
  const page = await open(root, '#artifact=SPEC-1&q=init')
  expect(await lines(page.locator('.box.file b'))).toEqual(['fines/index.ts', 'loans/index.ts'])
  expect(await lines(page.locator('.results .id').first())).toEqual(['src/init.ts'])

  await page.getByRole('searchbox').fill('index.ts')
  const isCut = (name) => [name, ...name.children].some((one) => one.scrollWidth > one.clientWidth)
  for (const name of await page.locator('.results .id').all()) expect(await name.evaluate(isCut)).toBe(false)

  // These findings stand in the config, which has no view, so their cards hold no link.
  await goTo(page, '#problems', 'Problems')
  await page
    .locator('main')
    .getByRole('button', { name: /^Show more/ })
    .press('Enter')
  expect(
    await page
      .locator('article')
      .nth(50)
      .evaluate((card) => card === document.activeElement),
  ).toBe(true)
})
