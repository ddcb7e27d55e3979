import { expect, test } from 'vitest'
import { collectPageData } from '../src/reporters/html/collect.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import { config, contextia, makeProject, norm, prose, spec, writeFiles } from './support/project.ts'
import { arrive, copyPlayground, expectLines, goTo, lines, panel, useReports, visit } from './support/report.ts'

const open = useReports()
const specRows = (page) => panel(page, 'Specs').locator('summary')
const evidence = (page) => page.locator('.evidence:not(.head)')

test('tells which specs and sections are implemented and tested', async () => {
  const page = await open(copyPlayground())
  await expectLines(page.locator('.tile')).toEqual([
    '4 of 5 specs and documents implemented',
    '3 of 5 specs and documents tested',
    '8 of 13 source files governed',
    '0 errors, 0 warnings',
  ])
  await page.getByRole('link', { name: 'Coverage' }).click()
  await expectLines(specRows(page)).toEqual([
    'SPEC-HOLDS Holds 0/2 sections Unlinked',
    'docs/storage.md Storage format 2/3 sections Implemented only',
    'SPEC-FINES Fines 2/3 sections Implemented and tested',
    'SPEC-LOANS Loans 3/3 sections Implemented and tested',
    'SPEC-SEARCH Catalog search 2/2 sections Implemented and tested',
  ])
  await page.getByRole('button', { name: 'Implemented and tested 3' }).click()
  await specRows(page).first().press('Enter')
  await expectLines(evidence(page)).toEqual([
    'Anywhere in it src/loans/fines.ts:8 fineInCents test/loans.test.ts:19 Implemented and tested',
    'Rate src/loans/fines.ts:8 fineInCents test/loans.test.ts:19 Implemented and tested',
    'Cap src/loans/fines.ts:8 fineInCents – Implemented only',
    'Closed days – – Unlinked',
  ])
})

test('sorts by the share of sections that is implemented, whatever is tested', async () => {
  const body = ['A', 'B', 'C', 'D'].map((name) => `## ${name}\n\nText.`).join('\n\n')
  const page = await open(
    makeProject({
      ...Object.assign({}, ...[1, 2, 3, 4, 5].map((number) => spec(`SPEC-${number}`, '', body))),
      ...spec('SPEC-6'),
      'a.ts': '// @spec SPEC-1#a, SPEC-1#b, SPEC-1#c, SPEC-2#a, SPEC-3#a, SPEC-4, SPEC-6\n// @test SPEC-2#a\n',
    }),
  )
  await expectLines(panel(page, 'Specs').locator('.id')).toEqual([5, 4, 3, 2, 1, 6].map((number) => `SPEC-${number}`))
})

test('counts headings as sections, and as items only what is meant to be linked', async () => {
  const body = `# A title of its own

## Rules

- **R1** One.
  - true: it is kept
  - false: it is dropped
- **R2** Two.

## Fields

| Field | Type |
| ----- | ---- |
| name  | text |

- \`retry\`: how often
- FR-001: It starts.`
  const page = await open(makeProject({ ...spec('SPEC-1', '', body), 'a.ts': '// @spec SPEC-1#R1\n' }), '#coverage')
  await expectLines(specRows(page)).toEqual(['SPEC-1 SPEC-1 title 1/2 sections 1/3 items Implemented only'])
  await specRows(page).press('Enter')
  await expectLines(evidence(page)).toEqual([
    'Anywhere in it a.ts:1 – Implemented only',
    'Rules a.ts:1 – Implemented only',
    'R1 a.ts:1 – Implemented only',
    'R2 – – Unlinked',
    'Fields – – Unlinked',
    'FR-001 – – Unlinked',
  ])
})

const DOCUMENTS = {
  'docs/loans.md': '# Loans\n\n## Renewal\n\nA loan is renewed twice.\n',
  'docs/fines.md': '# Fines\n\n## Rate\n\nThe fine in cents is a penalty of twenty cents for each overdue day.\n',
  'docs/holds.md': '# Holds\n\n## Queue\n\nFirst come, first served.\n',
  'src/loans.ts': '// @spec docs/loans.md#renewal\n',
  'src/fines.ts': '/** The penalty for each overdue day, in cents. */\nexport function fineInCents() {}\n',
}

test("counts the documents beside linked ones as unlinked, with suggest's candidates", async () => {
  const root = makeProject({
    ...DOCUMENTS,
    'src/holds.ts': '// @spec docs/holds.md#line\n',
    ...{ 'docs/index.md': '# Contents', 'docs/CHANGELOG.md': '# Changes', 'blog/loans.md': '# Hello' },
    ...{ 'features/desk/README.md': '# Desk', 'features/shelf/README.md': '# Shelf' },
    'src/desk.ts': '// @spec features/desk/README.md\n',
  })
  const page = await open(root)
  await expectLines(page.locator('.tile').first()).toEqual(['2 of 5 specs implemented'])
  await goTo(page, '#coverage&show=unlinked', 'Coverage')
  await expectLines(specRows(page)).toEqual([
    'docs/fines.md Fines 1 likely file 0/1 section Unlinked',
    'docs/holds.md Holds 1 likely file 0/1 section Unlinked',
    'features/shelf/README.md Shelf Unlinked',
  ])
  await expectLines(panel(page, 'Not counted as specs').locator('.id')).toEqual(['docs/CHANGELOG.md', 'docs/index.md'])

  const [{ file, target, score, reasons }] = JSON.parse(
    contextia(root, ['suggest', 'src/fines.ts', '--json']).stdout,
  ).suggestions
  expect(target).toBe('docs/fines.md#rate')
  await visit(page, 'docs/fines.md', 'Fines')
  await expectLines(page.locator('.candidate').first()).toEqual([
    `${file} ${target} ${reasons.join('; ')} ${score.toFixed(2)}`,
  ])
  await visit(page, 'docs/holds.md', 'Holds')
  expect((await lines(panel(page, 'Coverage')))[0]).toContain(
    'A section that it lacks is named in 1 comment: src/holds.ts:1',
  )
})

test("marks a source's document as unlinked too", async () => {
  const page = await open(makeProject({ ...DOCUMENTS, ...config('sources: [{ preset: docs, path: docs }]') }))
  await expectLines(page.locator('.legend .state')).toEqual(['Implemented only 1', 'Unlinked 2'])
  await visit(page, 'docs/fines.md', 'Fines')
  await expectLines(page.locator('.candidate .id').first()).toEqual(['src/fines.ts'])
})

test('puts specs before plain documents, and says which documents are no specs, and why', async () => {
  const page = await open(
    makeProject({
      ...config('sources: [{ preset: docs, path: docs }, { preset: docs, path: proposals }]'),
      ...spec('SPEC-1'),
      ...{ 'docs/README.md': '# Contents', 'docs/CHANGELOG.md': '# Changes', 'docs/guide.md': '# Guide' },
      ...{ 'docs/billing/README.md': '# Billing', 'proposals/tax.md': '# Tax' },
      ...{
        'notes/todo.md': '# To do',
        'notes/api/README.md': '# API',
        'notes/api/launch-plan.md': '# Launch\n\nIn May.',
      },
      'a.ts': '// @spec notes/api/README.md\n',
    }),
    '#coverage',
  )
  await expectLines(specRows(page).locator('.id')).toEqual([
    ...['SPEC-1', 'docs/billing/README.md', 'docs/guide.md', 'proposals/tax.md', 'notes/api/README.md'],
  ])
  await expectLines(page.locator('.legend > *')).toEqual([
    'Implemented only 1',
    'Unlinked 4',
    'Unlinked: no code or test names it',
  ])
  await expectLines(panel(page, 'Not counted as specs').locator('.row')).toEqual([
    expect.stringMatching(/^docs\/CHANGELOG.md By its path, it is a changelog/),
    expect.stringMatching(/^docs\/README.md By its name, it is a README/),
    expect.stringMatching(/^notes\/api\/launch-plan.md By its path, it is a plan/),
  ])
  await visit(page, 'launch-plan.md', 'Launch')
  await expectLines(page.locator('.notice')).toEqual([expect.stringMatching(/^Not counted as a spec.*a plan/)])
  await expectLines(page.locator('pre')).toEqual(['In May.'])
})

test('shows a spec without annotations its likely files, and no weak guess', async () => {
  const root = makeProject({
    ...spec('SPEC-FINES', '', DOCUMENTS['docs/fines.md']),
    ...spec('SPEC-NOTICES', '', '## Letters\n\nA letter tells the reader the penalty for each overdue day.'),
    'src/fines.ts': DOCUMENTS['src/fines.ts'],
  })
  const { suggestions } = JSON.parse(contextia(root, ['suggest', '--json']).stdout)
  expect(suggestions.map(({ target, score }) => [target, score >= 0.5])).toEqual([
    ['SPEC-FINES#rate', true],
    ['SPEC-NOTICES#letters', false],
  ])
  const page = await open(root, '#artifact=SPEC-FINES')
  await expectLines(page.locator('.candidate .id')).toEqual(['src/fines.ts'])
  await visit(page, 'SPEC-NOTICES', 'SPEC-NOTICES title')
  await expectLines(page.locator('.candidate, .lead')).toEqual([
    'contextia suggest finds no likely file among the 1 searched. Run it for weaker guesses.',
  ])
})

test('the command searches all of a large project for candidates, and a dev server a part or none', async () => {
  const files = { ...DOCUMENTS }
  for (let index = 0; index < 400; index++) files[`lib/${index % 4}/f${index}.ts`] = 'export {}\n'
  const root = makeProject(files)
  const searchedByDefault = () => collectPageData(openWorkspace(root).load()).searched
  expect(searchedByDefault()).toEqual({ files: 201, of: 401 })
  writeFiles(root, { 'manual/a.md': prose(400_000), 'manual/b.md': prose(400_000) })
  expect(searchedByDefault()).toEqual({ files: 0, of: 401 })

  const page = await open(root, '#file=docs/fines.md')
  await expectLines(page.locator('.candidate .id')).toEqual(['src/fines.ts'])
  await visit(page, 'docs/holds.md', 'Holds')
  expect(await panel(page, 'Coverage').innerText()).toContain('among the 401 searched')
})

test('a row of ungoverned files opens just the files that it counts', async () => {
  const page = await open(copyPlayground({ 'tools/a/x.py': '', 'tools/y.py': '', 'src/ui/parts/z.ts': '' }))
  for (const [folder, files] of [
    ['./', ['index.html', 'vite.config.ts']],
    ['tools/', ['tools/a/x.py', 'tools/y.py']],
    ['src/ui/', ['src/ui/desk.css']],
  ]) {
    await goTo(page, '#coverage', 'Coverage')
    await panel(page, 'Files that nothing governs').getByRole('link', { name: folder, exact: true }).click()
    await expectLines(panel(page, 'Files').locator('.id')).toEqual(files)
  }
  await page.getByRole('link', { name: 'Include the 1 file in its subfolders' }).click()
  await expectLines(panel(page, 'Files').locator('.id')).toEqual([
    'src/ui/desk.css',
    'src/ui/desk.ts',
    'src/ui/parts/z.ts',
  ])
})

test('accounts for every ungoverned file', async () => {
  const page = await open(copyPlayground({ 'tools/a/x.py': '', 'tools/b/y.py': '' }))
  const ungoverned = ['index.html', 'vite.config.ts', 'tools/a/x.py', 'tools/b/y.py']
  ungoverned.push('src/main.ts', 'src/sample/books.ts', 'src/ui/desk.css')
  const folders = panel(page, 'Files that nothing governs')
  await expectLines(folders.locator('summary')).toEqual([
    './ 2 source files',
    'tools/ 2 source files',
    'src/ 1 source file',
    'src/sample/ 1 source file',
    'src/ui/ 1 of 2 source files',
  ])
  for (const summary of await folders.locator('summary').all()) await summary.press('Enter')
  await expectLines(folders.locator('.inside a')).toEqual(ungoverned)

  await folders.getByRole('link', { name: 'src/ui/', exact: true }).click()
  await page.getByRole('button', { name: 'All 2' }).click()
  await expectLines(panel(page, 'Files').locator('.row')).toEqual([
    'src/ui/desk.css Ungoverned',
    'src/ui/desk.ts Governed',
  ])
  await page.goBack()
  await page.getByRole('link', { name: '8 of 15 source files governed' }).click()
  await arrive(page, 'All files')
  await expectLines(panel(page, 'Files').getByRole('link')).toEqual(ungoverned.sort())
})

test('gives a document one view, by any address', async () => {
  const page = await open(
    makeProject({
      ...DOCUMENTS,
      ...config('sources: [{ preset: adr, path: adr }]'),
      ...norm('NORM-DOCS', 'paths: [docs/]'),
      ...{ 'adr/0001-sql.md': '# Use SQL\n', 'api.yaml': 'paths: {}\n' },
      'src/db.ts': '// @decision ADR-0001\n// @spec ./../api.yaml\n',
    }),
  )
  for (const [file, id, title, boxes] of [
    ['docs/loans.md', 'docs/loans.md', 'Loans', ['loans.ts', 'loans.md', 'NORM-DOCS']],
    ['adr/0001-sql.md', 'ADR-0001', 'Use SQL', ['db.ts', 'ADR-0001']],
    ['api.yaml', 'api.yaml', 'api.yaml', ['db.ts', 'api.yaml']],
  ]) {
    await page.getByRole('searchbox').fill(file)
    await expectLines(page.locator('.results .id')).toEqual([id])
    for (const hash of [`#file=${file}`, `#artifact=${id}`]) {
      await goTo(page, '#overview', 'Overview')
      await goTo(page, hash, title)
      await expectLines(page.locator('.box b')).toEqual(boxes)
    }
  }
  await goTo(page, '#artifact=docs/loans.md', 'Loans')
  expect(await panel(page, 'What an agent gets for editing this file').innerText()).toContain('Text of NORM-DOCS.')
})
