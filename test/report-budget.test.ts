import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  config,
  contextia,
  log,
  makeProject,
  norm,
  pattern,
  prose,
  readFile,
  skill,
  spec,
  task,
  writeFiles,
} from './support/project.ts'
import { copyPlayground, expectLines, goTo, lines, panel, useReports } from './support/report.ts'

const open = useReports()
const notices = (page) => page.locator('.notice')
const marked = (page) => page.locator('summary:has(.pill) .id')
const listRows = (page) => page.locator('.plain', { hasText: 'List:' })

/** The text of each item of a bundle, by ID. */
const itemsOf = (text) =>
  new Map([...text.matchAll(/<artifact id="([^"]+)"[^]*?<\/artifact>/g)].map(([item, id]) => [id, item]))

test('marks just the items that a smaller budget changes, and the list that it drops', async () => {
  const root = copyPlayground()
  function contextOf() {
    contextia(root, ['build'])
    return itemsOf(readFile(root, 'dist/context/tasks/TASK-002.md'))
  }
  const whole = contextOf()
  const roomy = await open(root, '#artifact=TASK-002')
  expect(await roomy.locator('main').locator('.pill, .notice').count()).toBe(0)

  writeFiles(root, config('context: { as_of: 2026-03-12, max_tokens: 1500 }'))
  const changed = [...contextOf()].filter(([id, text]) => text !== whole.get(id)).map(([id]) => id)
  expect(changed).toContain('SPEC-HOLDS')
  const page = await open(root, '#artifact=TASK-002')
  await expectLines(marked(page)).toEqual(changed)
  await expectLines(listRows(page)).toEqual([expect.stringMatching(/^List: Files 0 of \d+ entries dropped 0$/)])
  const cuts = `${changed.length} items shortened, 1 list dropped`
  await expectLines(notices(page)).toEqual([`To fit the budget: ${cuts}.`])
  await goTo(page, '#overview', 'Overview')
  await expectLines(panel(page, 'Open tasks').locator('.remarks')).toEqual([cuts])
})

test("names what a tight budget left out of a task's and a file's bundle, and of index.md", async () => {
  const ids = Array.from({ length: 12 }, (_, index) => `SPEC-${index}`)
  const root = makeProject({
    ...config('context: { max_tokens: 300, path_max_tokens: 300, baseline_max_tokens: 300 }'),
    ...Object.assign({}, ...ids.map((id) => ({ ...spec(id, 'paths: [a.ts]'), ...skill(`SKILL-${id}`) }))),
    ...task('TASK-1', `specs: [${ids}]`),
    'a.ts': '',
  })
  contextia(root, ['build'])
  const { bundles } = JSON.parse(readFile(root, 'dist/context/index.json'))
  const page = await open(root)
  for (const [hash, title, name] of [
    ['#artifact=TASK-1', 'TASK-1 title', 'tasks/TASK-1.md'],
    ['#file=a.ts', 'a.ts', 'paths/a.ts.md'],
  ]) {
    await goTo(page, hash, title)
    const omitted = bundles[name].items.filter(({ depth }) => depth === 'omitted').map(({ id }) => id)
    expect(omitted).not.toEqual([])
    await expectLines(page.locator('summary', { hasText: 'left out' }).locator('.id')).toEqual(omitted)
    expect(await page.locator('pre.text').textContent()).toBe(readFile(root, `dist/context/${name}`))
  }
  await goTo(page, '#bundles', 'Bundles')
  const shown = readFile(root, 'dist/context/index.md').match(/^- SKILL-/gm).length
  expect(await lines(listRows(page))).toContainEqual(
    expect.stringContaining(`List: Skills ${shown} of 12 entries shortened`),
  )
})

test('lists the tasks and files whose bundle has no room for a required norm', async () => {
  const page = await open(
    makeProject({
      ...config('context: { max_tokens: 300, path_max_tokens: 350, baseline_max_tokens: 380 }'),
      ...norm('NORM-1', 'required: true\nalways: true\npaths: [a.ts]', prose(400)),
      ...task('TASK-1'),
      'a.ts': '',
    }),
  )
  const failure = expect.stringMatching(/^The build fails on \d+ errors? and writes nothing/)
  const refusal = (budget) => `No bundle is written: NORM-1 is required, but over the budget of ${budget} tokens.`
  await expectLines(panel(page, 'Open tasks').locator('.row')).toEqual([`TASK-1 TASK-1 title ${refusal(300)}`])
  await goTo(page, '#bundles', 'Bundles')
  await expectLines(panel(page, 'Files').locator('.row')).toEqual([`a.ts ${refusal(350)}`])
  await expectLines(notices(page)).toEqual([failure, refusal(380)])
  await goTo(page, '#artifact=TASK-1', 'TASK-1 title')
  await expectLines(notices(page)).toEqual([failure, refusal(300)])
})

test.each([
  ['a required norm over budget', norm('NORM-2', 'required: true\npaths: [b.ts]', prose(400))],
  ['a broken link', { 'b.ts': '// @spec SPEC-404\n' }],
])('says beside every bundle that the build writes nothing, with %s elsewhere', async (_, fault) => {
  const root = makeProject({
    ...config('context: { path_max_tokens: 350 }'),
    ...{ ...norm('NORM-1', 'paths: [a.ts]'), ...task('TASK-1'), 'a.ts': '', 'b.ts': '' },
    ...fault,
  })
  expect(contextia(root, ['build']).status).toBe(1)
  expect(existsSync(join(root, 'dist/context/index.md'))).toBe(false)
  const page = await open(root)
  for (const [hash, title] of [
    ['#overview', 'Overview'],
    ['#bundles', 'Bundles'],
    ['#problems', 'Problems'],
    ['#artifact=TASK-1', 'TASK-1 title'],
    ['#file=a.ts', 'a.ts'],
  ]) {
    await goTo(page, hash, title)
    await expectLines(notices(page)).toEqual([
      'The build fails on 1 error and writes nothing: no bundle in this report is written until that is mended.',
    ])
  }
})

test('says when, and only when, context gives other text today', async () => {
  const root = makeProject({
    ...pattern('PAT-1', 'paths: [old.ts]\nexpires: 2001-01-01'),
    ...norm('NORM-1', 'paths: ["*.ts"]'),
    ...{ ...task('TASK-1'), ...log('TASK-1', 'LOG-1', '2001-01-01', 'Half done.'), ...task('TASK-2') },
    ...{ 'old.ts': '', 'new.ts': '' },
  })
  const views = [
    ['old.ts', '#file=old.ts', 'old.ts', 'PAT-1 has expired'],
    ['new.ts', '#file=new.ts', 'new.ts'],
    ['TASK-1', '#artifact=TASK-1', 'TASK-1 title', 'LOG-1 is an old handoff, and is only named'],
    ['TASK-2', '#artifact=TASK-2', 'TASK-2 title'],
  ]
  async function expectCauses(causeOf) {
    const page = await open(root)
    for (const [target, hash, title, byDate] of views) {
      const cause = causeOf(byDate)
      await goTo(page, hash, title)
      await expectLines(notices(page)).toEqual(cause ? [`Today contextia context gives other text: ${cause}.`] : [])
      const shown = await page.locator('pre.text').textContent()
      expect(shown === contextia(root, ['context', target]).stdout).toBe(!cause)
    }
  }
  await expectCauses((byDate) => byDate)
  writeFiles(root, config('context: { as_of: 2001-01-01 }'))
  await expectCauses(() => undefined)
})
