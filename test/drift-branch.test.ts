// What a branch makes wrong: `drift --since`, and the opening of `impact`.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { code, findings, guide, runDrift } from './support/drift.ts'
import { commit, config, contextia, git, makeProject, makeRepository, spec, writeFiles } from './support/project.ts'

function branch(files) {
  const root = makeRepository(files)
  git(root, 'switch', '-c', 'work')
  return root
}
const since = (root) => findings(root, '--since', 'main')
const impact = (root, ...args) => JSON.parse(contextia(root, ['impact', '--json', ...args]).stdout)

test('--since leaves out old rot, also where the branch edits or moves its document', () => {
  const text = 'See `src/old.ts`, [fees](fees.md), `src/a.ts`, `renewLoan()` and [the cap](fines.md#cap).'
  const root = makeRepository({
    ...guide(text),
    'docs/fines.md': '# Cap\n',
    'src/old.ts': '',
    'src/a.ts': code('renewLoan'),
  })
  git(commit(root, { 'src/old.ts': null }), 'switch', '-c', 'work')
  commit(root, { 'docs/guide.md': null, ...guide(`${text}\n\n[New](new.md)`, 'docs/manual.md') })
  expect(since(root)).toEqual(['docs/manual.md:7 link new.md'])
  writeFiles(commit(root, { 'src/a.ts': null }), { 'docs/fines.md': '# Fines\n' })
  expect(since(root).map((one) => one.replace('docs/manual.md:', ''))).toEqual([
    '5 path src/a.ts',
    '5 identifier renewLoan',
    '5 link fines.md#cap',
    '7 link new.md',
  ])
})

test('--since is not blamed for what it has merged from main, but sees what the two break together', () => {
  const root = branch({ ...guide('See `src/a.ts`.'), 'src/a.ts': code('a'), 'src/b.ts': code('b') })
  git(commit(root, { 'src/b.ts': null }), 'switch', 'main')
  git(commit(root, { 'src/a.ts': null, ...guide('See `src/b.ts`.', 'new.md') }), 'switch', 'work')
  git(root, 'merge', 'main', '--no-edit')
  expect(since(root)).toEqual(['new.md:5 path src/b.ts'])
})

describe('an outdated value', () => {
  const LINKED = '// @spec docs/guide.md#use\nexport function dueDate(day) {\n  return day + 21\n}\n'
  const NAMED =
    "export const MAX_RETRIES = 3\nexport const options = {\n  timeoutMs: 30_000,\n  logLevel: 'warn',\n  isStrict: false,\n}\n"
  function change(source, text, from, to, more = {}) {
    const root = branch({ 'src/a.ts': source, ...guide(text) })
    return writeFiles(root, { 'src/a.ts': source.replace(from, to), ...more })
  }

  test('names its section and the line of code', () => {
    expect(runDrift(change(LINKED, 'Due in 21 days.', '21', '28'), '--since', 'main').outdated).toEqual([
      {
        target: 'docs/guide.md#use',
        file: 'docs/guide.md',
        line: 5,
        column: 8,
        text: '21',
        now: '28',
        code: { file: 'src/a.ts', line: 3 },
      },
    ])
  })

  test.each([
    [LINKED, 'Due in 21 days.', 'return day + 21', 'const due = addDays(day, 28)\n  return due', '21 → 28'],
    [NAMED, '`MAX_RETRIES` allows three tries.', '= 3', '= 5', 'three → 5'],
    [NAMED, '| Key | Default |\n| - | - |\n| `timeoutMs` | 30 seconds |', '30_000', '45_000', '30 seconds → 45000'],
    [
      "cli.option('-p, --port <n>', 'where to listen', 8082)\n",
      'The `--port` flag defaults to 8082.',
      '8082',
      '9090',
      '8082 → 9090',
    ],
    [NAMED, 'The `logLevel` is `warn`.', 'warn', 'info', 'warn → info'],
    [NAMED, '`isStrict` defaults to `false`.', 'false', 'true', 'false → true'],
    [NAMED, '`src/a.ts` gives up after 3 retries.', '= 3', '= 5', '3 → 5'],
  ])('is found in case %#', (source, text, from, to, expected) => {
    expect(since(change(source, text, from, to)).map((one) => one.replace(/.* value /, ''))).toEqual([expected])
  })

  test.each([
    ['the section states no such value', LINKED, 'Due in some days.', '21', '28'],
    ['the value has only moved', LINKED, 'Due in 21 days.', 'return day + 21', 'const days = 21\n  return day + days'],
    ['it changed in a comment', `${LINKED}// Since 21\n`, 'Due in 21 days.', 'Since 21', 'Since 22'],
    ['the number is part of another', LINKED, 'Since 1.21, see RFC-21 of 2021-01-21.\n\n21. Last', '21', '28'],
    ['the sentence tells of the past', LINKED, 'It used to be 21 days.', '21', '28'],
    ['the section is about other code', NAMED, 'There are 3 kinds of loan.', '= 3', '= 5'],
    ['the number is about something else in the file', NAMED, '`src/a.ts` has 3 exports.', '= 3', '= 5'],
    ['it stands in an example', NAMED, '```ts\nlend({ timeoutMs: 30000 })\n```', '30_000', '45_000'],
    ['the text lists the new value too', NAMED, 'The `logLevel` is `warn` or `info`.', 'warn', 'info'],
  ])('is not reported if %s', (_, source, text, from, to) => {
    expect(since(change(source, text, from, to))).toEqual([])
  })

  test('is not reported once its section is edited, but is if only another one is', () => {
    expect(since(change(LINKED, 'Due in 21 days.', '21', '28', guide('Due in 21 days, and a week of grace.')))).toEqual(
      [],
    )
    expect(
      since(change(LINKED, 'Due in 21 days.', '21', '28', guide('Due in 21 days.\n\n## More\n\nText.'))),
    ).toHaveLength(1)
  })
})

describe('impact', () => {
  test('opens with the documents that are wrong or have lost their code, and counts lost config links', () => {
    const panels = Object.fromEntries(Array.from({ length: 6 }, (_, n) => [`ui/panel${n}.ts`, code(`panel${n}`)]))
    const root = branch({
      ...{
        ...panels,
        ...guide('See `ui/panel0.ts`.'),
        'docs/ui.md': '# UI\n\n## Panels\n\nThey dock.\n',
        'src/a.ts': '',
      },
      ...config('links:\n  - { paths: [ui/], specs: [docs/ui.md#panels] }'),
    })
    writeFiles(root, { ui: null })
    const { drift, orphaned, links } = impact(root)
    expect(drift).toMatchObject({
      mentions: [
        { file: '.contextia/config.yaml', text: 'ui/' },
        { file: 'docs/guide.md', line: 5, text: 'ui/panel0.ts' },
      ],
      outdated: [],
    })
    expect(orphaned).toEqual([{ target: 'docs/ui.md#panels', file: 'docs/ui.md', line: 3, code: Object.keys(panels) }])
    expect(links.removed.map(({ file }) => file)).toEqual(Object.keys(panels))

    const { stdout } = contextia(root, ['impact'])
    expect(stdout.match(/^[A-Z].*:$/gm).slice(0, 2)).toEqual([
      'Documents that are now wrong:',
      'Documents that lost their code, and were not edited:',
    ])
    expect(stdout).toContain('- ui/panel0.ts, ui/panel1.ts, ui/panel2.ts, 3 more (removed): docs/ui.md#panels\n')
    expect(impact(writeFiles(root, { 'docs/ui.md': '# UI\n\n## Panels\n\nThey are gone.\n' })).orphaned).toEqual([])
  })

  test('sees a rule change in a submodule of documents', () => {
    const rules = (days) => ({ 'loans.md': `# Loans\n\n## Due\n\nIn ${days} days.\n` })
    const root = makeRepository({ 'a.ts': '// @spec rules/loans.md#due\n' })
    git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', makeRepository(rules(21)), 'rules')
    git(commit(root), 'switch', '-c', 'work')
    commit(join(root, 'rules'), rules(28))
    expect(impact(commit(root)).sections).toMatchObject([
      { target: 'rules/loans.md#due', diff: expect.arrayContaining(['+In 28 days.']) },
    ])
  })

  test("does not take other people's commits for this branch's, where the local main has not been pulled", () => {
    const origin = makeRepository({ ...spec('SPEC-1'), 'a.ts': '' })
    const root = makeProject()
    git(root, 'clone', origin, '.')
    git(root, 'remote', 'set-head', 'origin', '--delete')
    commit(origin, { 'theirs.ts': '// @spec SPEC-1\n' })
    git(root, 'fetch')
    git(root, 'switch', '-c', 'work', 'origin/main')
    commit(root, { 'mine.ts': '// @spec SPEC-1\n' })
    for (const args of [[], ['main']]) {
      const { base, links } = impact(root, ...args)
      expect([base.ref, links.added.map(({ file }) => file)]).toEqual(['origin/main', ['mine.ts']])
    }
  })
})
