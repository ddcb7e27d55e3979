import { expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { bundle, makeApp } from './support/bundlers.ts'
import { config, contextia, makeProject } from './support/project.ts'

const SPECS = '.contextia/system/specs/'
const withId = (file, text = 'Text.') => ({ [file]: `---\nid: SPEC-7\ntitle: Loans\n---\n\n${text}\n` })

/** Each blamed file, with the one that it is said to repeat. */
async function blame(files) {
  const { diagnostics } = await compile({ root: makeProject(files) })
  return diagnostics.filter(({ code }) => code === 'duplicate-id').map(({ file, related }) => [file, related[0].file])
}

test.each([
  ['SPEC-7.md', ['SPEC-7 copy 2.md', 'SPEC-7 copy.md']],
  ['SPEC-7.md', ['Copy of SPEC-7.md', 'SPEC-7 (1).md', 'SPEC-7 - Copy.md', 'SPEC-7 2.md', 'SPEC-7-old.md']],
  ['loans.md', ['Kopie von loans.md', 'SPEC-7 copy.md', 'loans - Kopie.md', 'loans.bak.md']],
  ['SPEC-7-loans.md', ['SPEC-6-holds.md', 'SPEC-70.md']],
  ['spec-7.md', ['7.md', 'holds.md']],
  ['desk/loans.md', ['desk copy/loans.md', 'desk-old/loans.md', 'desk/backup/loans.md']],
  ['holds.md', ['loans.md', 'zoo.md']],
])('takes %s for the original of %j', async (original, copies) => {
  const files = Object.assign({}, ...[...copies, original].map((name) => withId(SPECS + name)))
  expect(await blame(files)).toEqual(copies.map((copy) => [SPECS + copy, SPECS + original]))
})

test("blames the copy among another tool's files", async () => {
  const task = '---\nid: task-1\n---\n'
  expect(
    await blame({
      ...config('sources: [{ preset: backlog, path: b }, { preset: adr, path: adr }]'),
      ...{ 'b/tasks/task-1 - Holds.md': task, 'b/tasks/task-1 - Holds copy.md': task },
      ...{ 'adr/0001-sql.md': '# SQL', 'adr/0001-sql copy.md': '# SQL' },
    }),
  ).toEqual([
    ['adr/0001-sql copy.md', 'adr/0001-sql.md'],
    ['b/tasks/task-1 - Holds copy.md', 'b/tasks/task-1 - Holds.md'],
  ])
})

test('check and a build blame the copy, and links lead to the original', { tags: 'e2e' }, () => {
  const root = makeApp({
    ...withId(`${SPECS}SPEC-7.md`, '## Renewal\n\nTwice.'),
    ...withId(`${SPECS}SPEC-7 copy.md`, '## Holds\n\nA draft.'),
    'src/renew.ts': '// @spec SPEC-7#renewal\n',
  })
  for (const { output } of [contextia(root, ['check']), bundle(root, 'vite')]) {
    expect(output).toContain(`SPEC-7 copy.md:2:5 error SPEC-7 is already the ID of ${SPECS}SPEC-7.md`)
    expect(output).not.toContain('broken-anchor')
  }
  expect(contextia(root, ['context', 'src/renew.ts']).stdout).toContain('Twice.')
})
