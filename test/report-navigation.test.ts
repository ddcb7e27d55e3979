import { expect, test } from 'vitest'
import { makeProject, prose, spec } from './support/project.ts'
import { arrive, copyPlayground, expectLines, goTo, panel, useReports, visit } from './support/report.ts'

const open = useReports()
const hashOf = (page) => page.evaluate(() => location.hash)
const scrollOf = (page) => page.locator('main').evaluate((main) => main.scrollTop)
const pressed = (page) => page.getByRole('button', { pressed: true })

test('search takes a path or a target as it is pasted', async () => {
  const page = await open(copyPlayground({ 'old/src/loans/fines.ts': '', 'src/my notes/a b.ts': '' }))
  const firstFor = {
    'src/loans/fines.ts': [
      ...['./src/loans/fines.ts', '../src/loans/fines.ts', 'src\\loans\\fines.ts', '.\\src\\loans\\fines.ts:8:3'],
      ...['src/loans/fines.ts:12', 'src/loans/fines.ts:', 'src/loans/fines.ts:8-12', 'src/loans/fines.ts(8,3)'],
      ...['src/loans/fines.ts#fineInCents', '/home/me/desk/src/loans/fines.ts:8', 'C:\\desk\\src\\loans\\fines.ts'],
    ],
    'src/loans/loans.ts': ['loans.ts:24'],
    'src/my notes/a b.ts': ['.\\src\\my notes\\a b.ts:1'],
    'SPEC-FINES': ['SPEC-FINES#rate', '.contextia/system/specs/SPEC-FINES.md:2:5', 'specs\\SPEC-FINES.md'],
    'docs/storage.md': ['./docs/storage.md#keys', 'desk:loans:v1'],
  }
  for (const [id, queries] of Object.entries(firstFor)) {
    for (const query of queries) {
      await page.getByRole('searchbox').fill(query)
      expect([query, await page.locator('.results .id').first().textContent()]).toEqual([query, id])
    }
  }
})

test('a pasted target opens its section, by any spelling that an annotation takes', async () => {
  const filler = `${prose(1500)}\n\n`
  const page = await open(
    makeProject({
      'docs/api-notes.md': '# Notes\n\n## Error format\n',
      'docs/api.md': `---\nstatus: active\n---\n\n# API\n\n\n${filler}## Error format\n\nAs <b>JSON</b>.\n\n## Limits\n\n- FR-001: Ten a second.\n- FR-002: No more.\n\n${filler}`,
      'a.ts': '// @spec docs/api-notes.md, docs/api.md\n',
    }),
  )
  const mark = page.locator('mark')
  const isInSight = () => mark.evaluate((one) => one.getBoundingClientRect().bottom < innerHeight)
  for (const [query, text] of [
    ['docs/api#error-format', '## Error format As <b>JSON</b>.'],
    ['./docs/api.md#FR-001', '- FR-001: Ten a second.'],
    ['api#Error format', '## Error format As <b>JSON</b>.'],
  ]) {
    await goTo(page, '#overview', 'Overview')
    await visit(page, query, 'API')
    await expectLines(mark).toEqual([text])
    expect([(await scrollOf(page)) > 0, await isInSight()]).toEqual([true, true])
  }
  await page.getByRole('searchbox').fill('a')
  expect(await hashOf(page)).toBe('#artifact=docs/api.md&section=Error+format&q=a')
  await page.reload()
  await expect.poll(isInSight).toBe(true)

  await goTo(page, '#artifact=docs/api.md&section=gone', 'API')
  await expectLines(page.locator('.notice')).toEqual(['It has no section "gone".'])
})

test('a pasted folder opens that folder', async () => {
  const page = await open(copyPlayground({ 'old/src/loans/fines.ts': '' }))
  for (const query of ['src/loans/', 'src/loans', '.\\src\\loans\\', '/home/me/desk/src/loans/', 'loans/']) {
    await goTo(page, '#overview', 'Overview')
    await visit(page, query, 'src/loans/')
    await expectLines(page.getByRole('button', { pressed: true })).toEqual(['All 3'])
  }
})

test('filters and the search are in the address, and survive a reload', async () => {
  const page = await open(copyPlayground({ 'a.ts': '// @spec SPEC-404\n' }), '#coverage')
  await page.getByRole('button', { name: 'Unlinked 1' }).click()
  await page.getByRole('searchbox').fill('holds & more')
  await page.getByRole('searchbox').fill('spec-holds')
  expect(await hashOf(page)).toBe('#coverage&show=unlinked&q=spec-holds')
  await page.reload()
  await expectLines(pressed(page)).toEqual(['Both kinds 1', 'Unlinked 1'])
  await expectLines(panel(page, 'Specs').locator('summary .id')).toEqual(['SPEC-HOLDS'])
  await expectLines(page.locator('.results .id').first()).toEqual(['SPEC-HOLDS'])

  await page.locator('.results a').first().click()
  await arrive(page, 'Holds')
  expect(await hashOf(page)).toBe('#artifact=SPEC-HOLDS')
  await page.getByRole('searchbox').fill('fines')
  await page.goBack()
  await arrive(page, 'Coverage')
  expect(await page.getByRole('searchbox').inputValue()).toBe('spec-holds')

  await goTo(page, '#problems&show=warning', 'Problems')
  await expectLines(pressed(page)).toEqual(['Warnings 0'])
  await goTo(page, '#coverage&show=constructor', 'Coverage')
  await expectLines(pressed(page)).toEqual(['Both kinds 5', 'All 5'])
})

test('Back and Forward keep the filter, the open rows, the scroll and the focus', async () => {
  const specs = Array.from({ length: 120 }, (_, index) => spec(`SPEC-${index + 100}`, '', '## One\n\nText.'))
  const page = await open(makeProject(Object.assign({ 'a.ts': '// @spec SPEC-100\n' }, ...specs)), '#coverage')
  await page.getByRole('button', { name: 'Unlinked 119' }).click()
  await page.getByRole('button', { name: /Show more \(69/ }).click()
  const row = page.locator('summary', { hasText: 'SPEC-190' })
  await row.press('Enter')
  await row.getByRole('link').focus()
  const before = await scrollOf(page)
  expect(before).toBeGreaterThan(1000)

  await page.keyboard.press('Enter')
  await arrive(page, 'SPEC-190 title')
  expect(await scrollOf(page)).toBe(0)
  for (let round = 0; round < 2; round++) {
    await page.goBack()
    await arrive(page, 'Coverage')
    expect(await scrollOf(page)).toBe(before)
    await expectLines(pressed(page)).toEqual(['Unlinked 119'])
    await expectLines(page.locator('[open] > summary :focus')).toEqual(['SPEC-190'])
    await page.goForward()
    await arrive(page, 'SPEC-190 title')
  }
  await page.getByRole('link', { name: 'Coverage' }).click()
  await expectLines(pressed(page)).toEqual(['All 120'])
  expect(await scrollOf(page)).toBe(0)

  await page.locator('main').evaluate(async (main) => {
    const ended = new Promise((resolve) => main.addEventListener('scrollend', resolve))
    main.scrollTop = 600
    await ended
  })
  await page.reload()
  await expect.poll(() => scrollOf(page)).toBe(600)
})
