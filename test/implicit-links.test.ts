// Links that a team has written for people: citations in comments, and sections that name code.
import { describe, expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { code, findings } from './support/drift.ts'
import {
  config,
  contextia,
  git,
  makeProject,
  makeRepository,
  norm,
  prose,
  readFile,
  spec,
  writeFiles,
} from './support/project.ts'
import { expectLines, useReports } from './support/report.ts'

const DOCS = {
  'docs/adr/0007-money.md': '# 7. Money\n\n## Decision\n\nNever a float.\n',
  'docs/sync.md': '# Sync\n\nOpening.\n\n## Retry\n\nAt most 12 times.\n\n## Parity\n\nBoth sides agree.\n',
  ...spec('SPEC-1', '', '- **FR-003**: Loans end.\n- **FR-004**: Fines grow.'),
}
const ON = config('implicit_links: true\nsources:\n  - { preset: adr, path: docs/adr }')

/** What the bundle of each file holds by an implicit link, in a build. */
async function mentioned(files) {
  const { index } = await compile({ root: makeProject({ ...DOCS, ...ON, ...files }) })
  const entries = Object.entries(index.paths).map(([file, name]) => [
    file,
    index.bundles[name].items.flatMap(({ id, reason, sections = [''] }) =>
      reason === 'mention' ? sections.map((one) => (one ? `${id}#${one}` : id)) : [],
    ),
  ])
  return Object.fromEntries(entries.filter(([, targets]) => targets.length > 0))
}

test('a comment that cites what exists is a link, and nothing else is', async () => {
  const links = await mentioned({
    'a.py': '# Integers, see ADR 7.\nx = 1\n',
    'b.rs': '// spec: docs/sync#parity\nfn b() {}\n',
    'c.ts': '/**\n * Backs off, per docs/sync.md#retry.\n * Meets FR-003.\n */\n',
    'none.ts': [
      '// Unlike ADR-0099 and docs/gone.md#retry, see docs/sync.md#gone. In UTF-8.',
      "const help = 'see docs/sync.md'",
      '// Reads README.md.',
      '// See ADR-0007. contextia-ignore',
    ].join('\n'),
    'README.md': '# Library\n',
  })
  expect(links).toEqual({
    'a.py': ['ADR-0007'],
    'b.rs': ['docs/sync.md#parity'],
    'c.ts': ['SPEC-1#fr-003', 'docs/sync.md#retry'],
  })
})

test('a section that names a file, or a symbol that one file declares, is a link', async () => {
  const many = Array.from({ length: 9 }, (_, n) => `src/many${n}.ts`)
  const sections = {
    Cache: '`src/cache.ts` never holds a token.',
    Loans: 'Call `renewLoan()`, and then `twiceDeclared()`.',
    Layout: '```\nsrc/\n└── view.ts\n```',
    Everything: many.map((file) => `- \`${file}\``).join('\n'),
    Past: 'It was moved out of `src/view.ts`.',
    Yours: 'Put it in `vite.config.ts`.',
    'See also': '[The view](../src/view.ts)',
  }
  const links = await mentioned({
    'docs/design.md': `# Design\n\n${Object.entries(sections)
      .map(([heading, text]) => `## ${heading}\n\n${text}\n`)
      .join('\n')}`,
    'docs/plans/next.md': '# Next\n\n`src/view.ts` gets a cache.\n',
    ...Object.fromEntries([...many, 'src/cache.ts', 'src/view.ts', 'vite.config.ts'].map((file) => [file, ''])),
    ...{ 'src/loans.ts': code('renewLoan'), 'src/a.ts': code('twiceDeclared'), 'src/b.ts': code('twiceDeclared') },
  })
  expect(links).toEqual({ 'src/cache.ts': ['docs/design.md#cache'], 'src/loans.ts': ['docs/design.md#loans'] })
})

test('a live answer always has them, with their reason, and after the declared links', () => {
  const root = makeProject({
    ...{ ...DOCS, ...norm('NORM-1', 'paths: [a.py]', 'Each loan ends. '.repeat(50)), 'a.py': '# See ADR-0007.\n' },
    'docs/design.md': `# Design\n\n## Script\n\n\`./a.py\` is run daily. ${'It is long. '.repeat(50)}\n`,
  })
  const { stdout } = contextia(root, ['context', 'a.py'])
  expect(stdout).toMatch(
    /via="mention" source="docs\/adr\/0007-money.md">\n# 7. Money\na comment in this code cites it\n[^]*Never a float/,
  )
  expect(stdout).toMatch(/it names this code\n\n## Script/)
  expect(contextia(root, ['why', 'docs/adr/0007-money.md', 'a.py']).stdout).toContain('cited by a comment at a.py:1')
  const { items } = JSON.parse(contextia(root, ['context', 'a.py', '--budget', '450', '--json']).stdout)
  expect(items.find(({ id }) => id === 'NORM-1').depth).toBe('full')
  expect(items.find(({ id }) => id === 'docs/design.md').depth).not.toBe('sections')
})

describe('a long target', () => {
  const FILES = {
    ...DOCS,
    'docs/design.md': `# Design\n\n## Storage\n\n\`src/store.ts\` writes snapshots to disk. ${prose(400)}\n\n## Colours\n\nButtons must be teal.\n`,
    'src/store.ts': `// See ADR-0007.\n${code('save')}`,
    'docs/adr/0007-money.md': `# 7. Money\n\n## Context\n\nOnce we rounded. ${prose(400)}\n\n## Decision\n\nNever a float.\n`,
  }
  const ask = (...args) => contextia(makeProject(FILES), ['context', 'src/store.ts', ...args]).stdout

  test('comes with a request that is about it, and a cited record gives only its decision', () => {
    const answer = ask('--query', 'compress the snapshots on disk')
    expect(answer).toContain('writes snapshots')
    expect(answer).toContain('Never a float.')
    expect(answer).not.toContain('Once we rounded')
  })

  test('is only listed in a small budget', () => {
    const answer = ask('--budget', '300')
    expect(answer).not.toContain('<artifact')
    expect(answer).toMatch(/^- .*docs\/design\.md/m)
    expect(answer).toMatch(/^- .*docs\/adr\/0007-money\.md/m)
  })
})

describe('emitted files', () => {
  const FILES = { ...DOCS, 'package.json': '{}', 'a.py': '# See docs/sync.md#retry.\n' }
  const build = (root) => (
    expect(contextia(root, ['build']).status).toBe(0),
    readFile(root, 'dist/context/paths/a.py.md')
  )

  test('have them only if the config asks, as after a first init, and follow their edits', () => {
    const earlier = makeProject(FILES)
    contextia(earlier, ['init', '--agents', 'none'])
    expect(build(earlier)).toBeUndefined()

    const root = makeProject({ ...FILES, '.contextia': null })
    contextia(root, ['init', '--agents', 'none'])
    expect(build(root)).toContain('At most 12 times.')
    expect(build(writeFiles(root, { 'a.py': '# See docs/sync.md#parity.\n' }))).toContain('Both sides agree.')
    expect(build(writeFiles(root, { 'a.py': '', 'README.md': '# Run\n\nStart `./a.py` daily.\n' }))).toContain('daily')
    expect(build(writeFiles(root, { 'README.md': '# Run\n\nStart `./a.py` weekly.\n' }))).toContain('weekly')
  })

  test('never fail for one, even if it leads to a required artifact that has no room', () => {
    const root = makeProject({
      ...{ ...spec('SPEC-9', 'required: true', 'Each loan ends. '.repeat(400)), 'a.py': '# See SPEC-9.\n' },
      ...config('implicit_links: true\ncontext: { path_max_tokens: 300 }'),
    })
    expect(build(root)).toContain('id="SPEC-9"')
  })
})

test('they count in impact and in drift, but none is added or lost', () => {
  const source = (times) => `// Per docs/sync.md#retry.\nexport function retry() {\n  return wait(${times})\n}\n`
  const root = makeRepository({
    ...DOCS,
    'a.ts': source(12),
    'b.ts': '// See docs/sync.md#parity.\n',
    'c.ts': '// See ADR-0007.\n',
  })
  git(root, 'switch', '-c', 'work')
  writeFiles(root, {
    'a.ts': source(15),
    'c.ts': '',
    'docs/sync.md': DOCS['docs/sync.md'].replace('agree', 'may differ'),
  })
  const { sections, code, links, lost } = JSON.parse(contextia(root, ['impact', '--json']).stdout)
  expect(sections).toMatchObject([{ target: 'docs/sync.md#parity', code: [{ file: 'b.ts', touched: 'nothing' }] }])
  expect(code[0]).toMatchObject({ file: 'a.ts', pieces: [{ symbol: 'retry', targets: ['docs/sync.md#retry'] }] })
  expect([links, lost]).toEqual([{ added: [], removed: [], broken: [] }, []])
  expect(findings(root, '--since', 'main')).toEqual(['docs/sync.md:7 value 12 → 15'])
})

describe('the report', { tags: 'e2e' }, () => {
  const open = useReports()

  test('counts them', async () => {
    const page = await open(
      makeProject({ ...spec('SPEC-1'), 'a.ts': '// Meets SPEC-1.\n', 'a.test.ts': '// See SPEC-1.\n', 'b.ts': '' }),
    )
    await expectLines(page.locator('.tile')).toEqual([
      '1 of 1 specs implemented',
      '1 of 1 specs tested',
      '2 of 3 source files governed',
      '0 errors, 1 warning',
    ])
  })
})
