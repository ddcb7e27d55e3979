import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { brief, config, contextia, makeProject, readFile, writeFiles } from './support/project.ts'

const source = (preset, path) => config(`sources: [{ preset: ${preset}, path: ${path} }]`)
const context = (root, target) => contextia(root, ['context', target]).stdout

/** The artifacts' IDs, the files that have a bundle, and the errors and warnings. */
async function summarize(root) {
  const { diagnostics, index } = await compile({ root })
  return {
    ids: Object.keys(index.artifacts),
    governed: Object.keys(index.paths),
    findings: brief(diagnostics.filter(({ severity }) => severity !== 'info')),
  }
}

describe('docs', () => {
  test('reads each page, but no file of another source and no ignored build', async () => {
    const root = makeProject({
      ...config('sources: [{ preset: docs, path: docs }, { preset: adr, path: docs/adr }]'),
      '.gitignore': 'docs/build/',
      'docs/build/a.md': '# A',
      'docs/adr/0001-sql.md': '# SQL',
      'docs/a.md': '---\nsidebar: [\n---\n# A',
      'docs/deep/b.mdx': '# B',
    })
    expect(await summarize(root)).toEqual({
      ids: ['ADR-0001', 'docs/a.md', 'docs/deep/b.mdx'],
      governed: [],
      findings: [],
    })
  })

  test('defines requirement IDs, and counts for coverage unlinked', () => {
    const root = makeProject({
      ...source('docs', 'docs'),
      'docs/login.md': '# Login\n\n- **FR-001**: Lock after five tries.\n- **FR-002**: Mail a link.\n',
      'docs/other.md': '# Other\n',
      'a.ts': '// @spec FR-002\n',
    })
    expect(context(root, 'a.ts')).toContain('Mail a link.')
    expect(contextia(root, ['status']).stdout).toContain('1 of 2 implemented')
  })
})

describe('spec-kit', () => {
  const CONSTITUTION = '.specify/memory/constitution.md'
  const feature = (rule) => `# Feature\n\n**Status**: Draft\n\n## Requirements\n\n- **FR-001**: ${rule}\n`
  const FILES = {
    ...source('spec-kit', 'specs'),
    [CONSTITUTION]: '# Constitution\n\nTests come first.\n',
    'specs/001-login/spec.md': feature('Lock after five tries.'),
    'specs/001-login/plan.md': '# Plan\n',
    'specs/002-cart/spec.md': feature('Keep the cart.'),
  }

  test('reads each feature, and the constitution as a norm that always holds', async () => {
    const root = makeProject({ ...FILES, 'a.ts': '// @spec 002-cart#FR-001\n' })
    expect(await summarize(root)).toEqual({
      ids: ['001-login', '002-cart', 'constitution'],
      governed: ['a.ts'],
      findings: [],
    })
    expect(context(root, 'a.ts')).toContain('Keep the cart.')
    contextia(root, ['build'])
    expect(readFile(root, 'dist/context/index.md')).toContain('Tests come first.')
  })

  test('reads features with a prefix or in a folder, but none that is archived', async () => {
    const folders = ['FIN-003-pay', 'billing/004-tax', 'archive/005-old', 'notes']
    const root = makeProject({
      ...FILES,
      ...Object.fromEntries(folders.map((folder) => [`specs/${folder}/spec.md`, feature('Charge once.')])),
      'a.ts': '// @spec FIN-003-pay#FR-001, billing/004-tax#FR-001, 004-tax\n',
    })
    expect(await summarize(root)).toEqual({
      ids: ['001-login', '002-cart', 'FIN-003-pay', 'billing/004-tax', 'constitution'],
      governed: ['a.ts'],
      findings: [],
    })
  })

  test('names the features that share a requirement ID', async () => {
    const { diagnostics } = await compile({ root: makeProject({ ...FILES, 'a.ts': '// @spec FR-001\n' }) })
    expect(diagnostics.find(({ severity }) => severity === 'error').message).toBe(
      'FR-001 is defined in more than one place: specs/001-login/spec.md, specs/002-cart/spec.md',
    )
  })

  test('gives no agent a constitution that is still the template', () => {
    const root = makeProject({ ...FILES, [CONSTITUTION]: '# [PROJECT_NAME] Constitution\n\n[PRINCIPLE_1]\n' })
    contextia(root, ['build'])
    expect(readFile(root, 'dist/context/index.md')).not.toContain('PRINCIPLE_1')
  })
})

describe('kiro', () => {
  const REQUIREMENTS = '.kiro/specs/cart/requirements.md'

  test.each([
    ['lists', '1. WHEN empty\n2. WHEN full', '1. WHEN paid\n1. WHEN refunded'],
    ['whole numbers', '1.1 WHEN empty\n1.2 WHEN full', '2.1 WHEN paid\n2.2 WHEN refunded'],
  ])('links one criterion among %s', (_, first, second) => {
    const requirement = (number, criteria) => `### Requirement ${number}\n\n#### Acceptance Criteria\n\n${criteria}\n`
    const root = makeProject({
      ...source('kiro', '.kiro'),
      [REQUIREMENTS]: `# Requirements Document\n\n${requirement(1, first)}\n${requirement(2, second)}`,
      'a.ts': '// @spec cart#2.2\n',
    })
    expect(context(root, 'a.ts').match(/WHEN \w+/g)).toEqual(['WHEN refunded'])
  })

  test.each([
    'Yêu cầu 2',
    'Exigence n° 2 : Paiement',
    '要件２',
    '需求2：支付',
    'Требование 2',
    'आवश्यकता 2',
    '요구사항 2',
  ])('reads the heading %s', async (heading) => {
    const root = makeProject({
      ...source('kiro', '.kiro'),
      [REQUIREMENTS]: `# Cart\n\n### ${heading}\n\n1. WHEN paid\n`,
      'a.ts': '// @spec cart#2.1\n',
    })
    expect(await summarize(root)).toEqual({ ids: ['cart'], governed: ['a.ts'], findings: [] })
  })

  test('applies steering files as their inclusion says', async () => {
    const root = makeProject({
      ...source('kiro', '.kiro'),
      [REQUIREMENTS]: '# Requirements\n',
      '.kiro/steering/cart.md': '# Cart\n\nSaid always.\n',
      '.kiro/steering/api.md': '---\ninclusion: fileMatch\nfileMatchPattern: ["api/**", "*.sql"]\n---\n# API\n',
      '.kiro/steering/release.md': '---\ninclusion: manual\nfileMatchPattern: "**"\n---\n# Release\n\nSaid if asked.\n',
      ...{ 'api/a.ts': '', 'db/deep/b.sql': '', 'c.ts': '' },
    })
    expect(await summarize(root)).toEqual({
      ids: ['api', 'cart', 'release', 'steering/cart'],
      governed: ['api/a.ts', 'db/deep/b.sql'],
      findings: [],
    })
    contextia(root, ['build'])
    expect(readFile(root, 'dist/context/index.md').match(/Said [\w ]+/g)).toEqual(['Said always'])
  })
})

describe('openspec', () => {
  const DOOR = '# Door\n\n## Requirements\n\n### Requirement: Opening\n\nIt opens.\n'
  const LOCKING = '### Requirement: Locking\n\nIt locks.\n'
  const FILES = {
    ...source('openspec', 'openspec'),
    'openspec/specs/door/spec.md': DOOR,
    'openspec/changes/add-lock/proposal.md': '## Why\n\nThieves.\n',
    'openspec/changes/add-lock/specs/door/spec.md': `## ADDED Requirements\n\n${LOCKING}\n## REMOVED Requirements\n\n### Requirement: Creaking\n`,
    'openspec/changes/add-lock/specs/key/spec.md': '## ADDED Requirements\n\n### Requirement: Turning\n\nIt turns.\n',
    'a.ts': '// @spec door#requirement-locking\n',
  }

  test('gives a change as a task, with its deltas and the specs that it alters', () => {
    const bundle = context(makeProject(FILES), 'changes/add-lock')
    for (const text of ['Thieves.', 'It locks.', 'It turns.', 'It opens.']) expect(bundle).toContain(text)
  })

  test('links an added requirement before and after archiving', async () => {
    const root = makeProject(FILES)
    expect(context(root, 'a.ts')).toContain('It locks.')
    writeFiles(root, { 'openspec/specs/door/spec.md': `${DOOR}\n${LOCKING}`, 'openspec/changes/archive/.keep': '' })
    renameSync(join(root, 'openspec/changes/add-lock'), join(root, 'openspec/changes/archive/2025-01-01-add-lock'))
    expect(await summarize(root)).toEqual({ ids: ['door'], governed: ['a.ts'], findings: [] })
    expect(context(root, 'a.ts')).toContain('It locks.')
  })

  test('links a spec that a change adds, but no requirement that it removes', async () => {
    const root = makeProject({ ...FILES, 'b.ts': '// @spec key#requirement-turning, door#requirement-creaking\n' })
    expect((await summarize(root)).findings).toEqual(['broken-anchor b.ts:1:35'])
  })

  test("gives the text of a change's files when a link names their path", async () => {
    const root = makeProject({
      ...FILES,
      'openspec/changes/add-lock/design.md': '# Design\n\nTwo bolts.\n',
      'a.ts': '// @spec openspec/changes/add-lock/proposal.md#why, openspec/changes/add-lock/design.md\n',
    })
    expect((await summarize(root)).findings).toEqual([])
    expect(
      context(root, 'a.ts')
        .match(/Thieves|Two bolts/g)
        .sort(),
    ).toEqual(['Thieves', 'Two bolts'])
  })

  test('renames an added requirement in its change', () => {
    const root = makeProject(FILES)
    contextia(root, ['rename', 'door#requirement-locking', 'Bolting'])
    expect(readFile(root, 'a.ts')).toBe('// @spec door#requirement-bolting\n')
    expect(readFile(root, 'openspec/changes/add-lock/specs/door/spec.md')).toContain('### Requirement: Bolting\n')
  })
})

describe('adr', () => {
  const records = (...names) => ({
    ...source('adr', 'adr'),
    ...Object.fromEntries(names.map((name) => [`adr/${name}`, `# Title\n\nText of ${name}.\n`])),
  })

  test.each([
    ['0007-use-sql.md', 'ADR-0007'],
    ['adr007-use-sql.md', 'ADR-007'],
    ['ADR_7.md', 'ADR-7'],
    ['07 Use SQL.md', 'ADR-07'],
    ['0007-adr-2-revisited.md', 'ADR-0007'],
    ['20240131-use-sql.md', 'ADR-20240131'],
    ['WEB-ADR-Api-0007-use-sql.md', 'WEB-ADR-Api-0007'],
  ])('reads %s as %s', async (name, id) => {
    expect((await summarize(makeProject(records(name, 'README.md', 'template.md')))).ids).toEqual([id])
  })

  test.each([
    ['## Status\n\nSuperceded by [2. SQL](0002-b.md)', true],
    ['## Status\n\nAccepted\n\nSuperceded by [2. Partly SQL](0002-b.md)', true],
    ['Status: Accepted, superseded by ADR 2', true],
    ['| Status | Date |\n|:--|:--|\n| Superseded by [ADR-0002](0002-b.md) | 2025-01-19 |', true],
    ['## Status\n\n| Date | Status |\n|-|-|\n| 2024-01-01 | Accepted |\n| 2025-01-01 | Superseded by ADR 2 |', true],
    ['**Status:** Accepted\n**Superseded by:** [ADR-0002](0002-b.md)', true],
    ['| Status | Accepted |\n|-|-|\n| Superseded by | ADR-0002 |', true],
    ['## Status\n\n- [x] Accepted\n- [x] Superseded by ADR-0002', true],
    ['| Status | Accepted |\n|-|-|\n| Superseded by | N/A |', false],
    ['## Status\n\nAccepted\n\nSuperseded by: -', false],
    ['## Status\n\n- [x] Accepted\n- [ ] Superseded by ADR-0002', false],
    ['Status: Accepted, partially superseded by ADR 2', false],
    ['Status: Superseded in part by ADR 2', false],
    ['Status: Accepted (the cache section is superseded by ADR 2)', false],
    ['## Status\n\nAccepted\n\nSuperseded by ADR 2 in part', false],
    ['Status: Accepted, will be superseded by ADR 2', false],
    ['## Options\n\n| Option | Status |\n|-|-|\n| CSV | Rejected |', false],
  ])('with %j, it is replaced: %s', async (status, isReplaced) => {
    const files = { ...records('0002-b.md'), 'adr/0001-a.md': `# A\n\n${status}\n`, 'a.ts': '// @decision ADR-0001\n' }
    const { diagnostics } = await compile({ root: makeProject(files) })
    expect(diagnostics.map(({ suggestion }) => suggestion)).toEqual(isReplaced ? ['Link ADR-0002 instead.'] : [])
  })

  test.each([
    ['Superceded', ['retired-link a.ts:1:14']],
    ['Superseded in part', []],
  ])('with the status %s in its frontmatter, a link gives %j', async (status, findings) => {
    const files = {
      ...records(),
      'adr/0001-a.md': `---\nstatus: ${status}\n---\n# A\n`,
      'a.ts': '// @decision ADR-0001\n',
    }
    expect((await summarize(makeProject(files))).findings).toEqual(findings)
  })

  test.each([
    '# A\n\n## Status\n\n- [ ] Proposed\n- [x] Rejected',
    '# A\n\nStatus: Accepted → Deprecated',
    '# A\n\n## Status\n\n- 2024-01-01: Accepted\n- 2025-01-01: Deprecated',
    '# A\n\nStatus: Withdrawn <!-- see the minutes -->',
    '---\nstatus: accepted\nsuperseded_by: 0002\n---\n# A',
  ])('%j is retired', async (text) => {
    const files = { ...records('0002-b.md'), 'adr/0001-a.md': `${text}\n`, 'a.ts': '// @decision ADR-0001\n' }
    expect((await summarize(makeProject(files))).findings).toEqual(['retired-link a.ts:1:14'])
  })

  test('tells categories apart by their folder where a number repeats', async () => {
    const root = makeProject({
      ...records('db/0001-sql.md', 'ui/0001-react.md', 'ui/0002-css.md'),
      'a.ts': '// @decision ui/ADR-0001, ADR-0002, ui/ADR-0002\n',
      'b.ts': '// @decision ADR-0001\n',
    })
    expect(await summarize(root)).toEqual({
      ids: ['ADR-0002', 'db/ADR-0001', 'ui/ADR-0001'],
      governed: ['a.ts'],
      findings: ['broken-annotation b.ts:1:14'],
    })
  })

  test('reads both records of a repeated number, and warns unless it is a date', async () => {
    const root = makeProject(records('0001-a.md', '0001-b.md', '20240131-c.md', '20240131-d.md'))
    expect(await summarize(root)).toMatchObject({
      ids: ['ADR-0001-a', 'ADR-0001-b', 'ADR-20240131-c', 'ADR-20240131-d'],
      findings: ['duplicate-id adr/0001-b.md:1:1'],
    })
  })

  test.each([
    ['ADR-2', 'ui/ADR-0002'],
    ['[the next](../db/0002-b.md)', 'db/ADR-0002'],
    ['[20240131-e](20240131-e.md)', 'ADR-20240131-e'],
  ])('finds the successor %s as %s', async (successor, id) => {
    const root = makeProject({
      ...records('db/0002-b.md', 'ui/0002-c.md', 'ui/20240131-d.md', 'ui/20240131-e.md'),
      'adr/ui/0001-a.md': `# A\n\nStatus: superseded by ${successor}\n`,
      'a.ts': '// @decision ADR-0001\n',
    })
    expect((await compile({ root })).diagnostics).toMatchObject([{ suggestion: `Link ${id} instead.` }])
  })
})

describe('backlog', () => {
  const task = (id, status, rest = '') => `---\nid: ${id}\ntitle: Work\nstatus: ${status}\n${rest}---\n`
  const FILES = {
    ...source('backlog', 'backlog'),
    'backlog/config.yml': 'statuses: ["Ideas", "Building", "Shipped"]\n',
    'backlog/tasks/task-001 - A.md': task('TASK-001', 'Shipped'),
    'backlog/completed/task-002 - B.md': task('TASK-002', 'Ideas'),
    'backlog/tasks/task-003 - C.md': task('TASK-003', 'Ideas', 'dependencies: [task-1, TASK-02]\n'),
  }

  test('closes a task by the last status or by its folder, and ignores zero padding', async () => {
    const { diagnostics, index } = await compile({ root: makeProject(FILES) })
    expect([diagnostics, Object.keys(index.tasks)]).toEqual([[], ['TASK-003']])
  })

  test('init finds the folder that its config names, and the statuses there count', async () => {
    const root = makeProject({
      'app/backlog.config.yml': 'backlog_directory: ./planning/\nstatuses: [Ideas, Shipped]\n',
      'app/planning/tasks/task-1 - A.md': task('TASK-1', 'Shipped'),
      'app/planning/tasks/task-2 - B.md': task('TASK-2', 'Ideas'),
    })
    contextia(root, ['init', '--agents', 'none'])
    expect(Object.keys((await compile({ root })).index.tasks)).toEqual(['TASK-2'])
  })

  test('new takes no ID of a draft, a subtask or an archived task', () => {
    const root = makeProject({
      ...FILES,
      'backlog/archive/tasks/task-004 - D.md': task('TASK-004', 'Ideas'),
      'backlog/drafts/task-005.1 - E.md': task('TASK-005.1', 'Ideas'),
    })
    const create = (...flags) => contextia(root, ['new', 'task', '--title', 'Next', ...flags]).output
    expect(create()).toContain('TASK-006')
    expect(create('--id', 'TASK-4')).toContain('already the ID of backlog/archive/tasks/task-004 - D.md')
    expect(create('--id', 'task-1')).toContain('already the ID of backlog/tasks/task-001 - A.md')
  })

  test.each([
    ['start', 'Building'],
    ['complete', 'Shipped'],
  ])('task %s writes the status %s', (step, status) => {
    const root = makeProject(FILES)
    contextia(root, ['task', step, 'task-3'])
    expect(readFile(root, 'backlog/tasks/task-003 - C.md')).toContain(`status: ${status}\n`)
  })

  test('warns of settings that cannot be read', async () => {
    const root = makeProject({ ...FILES, 'backlog/config.yml': 'statuses: ["Ideas"\n' })
    expect((await compile({ root })).diagnostics).toMatchObject([{ severity: 'warning', file: 'backlog/config.yml' }])
  })
})

test.each([
  ['**.ts', ['a.ts', 'lib/src/c.ts', 'src/b.ts']],
  ['*.ts', ['a.ts', 'lib/src/c.ts', 'src/b.ts']],
  ['src/*.ts', ['lib/src/c.ts', 'src/b.ts']],
  ['/src/*.ts', ['src/b.ts']],
  ['a.ts, src/**/*.{js,jsx}', ['a.ts', 'src/d.js']],
  ['src/[b-d].[jt]s', ['lib/src/c.ts', 'src/b.ts', 'src/d.js']],
])('the Copilot pattern %s matches %j', async (pattern, governed) => {
  const root = makeProject({
    ...source('copilot', '.github/instructions'),
    '.github/instructions/style.instructions.md': `---\napplyTo: '${pattern}'\n---\nBe strict.\n`,
    ...{ 'a.ts': '', 'src/b.ts': '', 'lib/src/c.ts': '', 'src/d.js': '' },
  })
  expect(await summarize(root)).toEqual({ ids: ['style'], governed, findings: [] })
})
