import { chmodSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { applyRename, planRename } from '../src/features/rename/plan.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import {
  config,
  contextia,
  makeProject,
  norm,
  readFiles,
  reference,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const SPECS = '.contextia/system/specs'
const WORK = '.contextia/work'

const plan = (root, from, to) =>
  planRename(createCompiler(root).load(), { from, to }, { locate: (path) => path.replace(/\/$/, '') })

/** The whole project after a rename. */
function renamed(files, from, to) {
  const root = makeProject(files)
  applyRename(root, plan(root, from, to))
  return readFiles(root)
}

/** Checks that a project built with one name turns into the same project built with the other. */
const expectRename = (build, from, to) => expect(renamed(build(from), from, to)).toEqual(build(to))

const specFile = (name, id, rest = '') => ({ [`${SPECS}/${name}.md`]: `---\nid: ${id}\ntitle: Loans\n---\n${rest}` })

describe('an ID', () => {
  test('changes in its file, its name, and every kind of link', () => {
    expectRename(
      (id) => ({
        ...specFile(`${id}-loans`, id, '## Due\n'),
        ...spec('SPEC-10', `supersedes: "${id}"\nstatus: draft`),
        ...task('TASK-1', `status: done\nlinks:\n  specs: [SPEC-10, '${id}#due']\ndepends_on: ${id}, ${id}.due`),
        ...task('TASK-2', `specs: |\n  ${id}\n  SPEC-10\n  ${id}\nimplements: &a [${id}]\ninformed_by: *a`),
        'a.ts': `// @spec ${id}, SPEC-10, ${id}/due.\nconst text = '@spec SPEC-1'\n/* @test ${id}#gone */\n`,
        'b.py': `# @spec ${SPECS}/${id}-loans.md#due\n`,
      }),
      'SPEC-1',
      'SPEC-LOAN-7',
    )
  })

  test('is found in any letter case, and leaves a file with another name where it is', () => {
    expect(renamed({ ...specFile('SPEC-10', 'SPEC-1'), 'a.ts': '// @spec spec-1\n' }, 'Spec-1', 'SPEC-2')).toEqual({
      ...specFile('SPEC-10', 'SPEC-2'),
      'a.ts': '// @spec SPEC-2\n',
    })
  })

  test('of a task takes its plan and its folders along', () => {
    expectRename(
      (id) => ({
        [`${WORK}/tasks/${id}.md`]: `---\nid: ${id}\ntitle: Lend\n---\n`,
        [`${WORK}/plans/${id}.md`]: '# Plan\n',
        [`${WORK}/plans/other.md`]: `---\ntask: ${id}\nlinks: [../active/${id}/logs/1.md]\n---\n`,
        [`${WORK}/active/${id}/logs/1.md`]: 'Begun.\n',
        [`${WORK}/active/${id}/scratch/notes.txt`]: 'Mine.\n',
        [`${WORK}/archive/${id}/logs/0.md`]: 'Old.\n',
        [`${WORK}/logs/${id}/2.md`]: 'Going on.\n',
        [`${WORK}/logs/TASK-10/1.md`]: 'Other.\n',
      }),
      'TASK-1',
      'TASK-2',
    )
  })

  test('that was changed by hand has its links and file follow', () => {
    const before = { ...specFile('SPEC-1', 'SPEC-2', '## Due\n'), 'a.ts': '// @spec SPEC-1.due, SPEC-1, SPEC-11\n' }
    expect(renamed(before, 'SPEC-1', 'SPEC-2')).toEqual({
      ...specFile('SPEC-2', 'SPEC-2', '## Due\n'),
      'a.ts': '// @spec SPEC-2.due, SPEC-2, SPEC-11\n',
    })
  })
})

describe('a section', () => {
  const doc = (text, label) => ({ 'd.md': `# Doc\n\n${text}\n`, 'a.ts': `// @spec d.md#${label}, d#${label}\n` })

  test.each([
    ['## Late fees', '## Due date'],
    ['Late fees\n---', 'Due date\n---'],
    ['## Late `fees`', '## Due date'],
    ['## `late_fees`', '## `due-date`'],
    ['## Late (fees)', '## Due date'],
    ['## Late fees {#late-fees}', '## Late fees {#due-date}'],
    ['<a id="late-fees"></a>\n\n## Money', '<a id="due-date"></a>\n\n## Money'],
    ['On late fees:\n\n- [ ] **Late fees**: late fees', 'On late fees:\n\n- [ ] **Due date**: late fees'],
    ['| A | B |\n|-|-|\n| `late_fees` | x |', '| A | B |\n|-|-|\n| `due-date` | x |'],
  ])('%j becomes %j', (before, after) => {
    expect(renamed(doc(before, 'LateFees'), 'd.md#late-fees', '#due-date')).toEqual(doc(after, 'due-date'))
  })

  test('takes a heading as typed, and links keep their separator', () => {
    const build = (heading, label) => ({
      ...spec('SPEC-1', '', `## ${heading}`),
      ...task('TASK-1', `specs: [SPEC-1/${label}]`),
      'a.ts': `// @spec SPEC-1.${label}\n`,
    })
    expect(renamed(build('Due', 'due'), 'SPEC-1#due', 'SPEC-1#Fees, in EUR')).toEqual(
      build('Fees, in EUR', 'fees-in-eur'),
    )
  })

  test('that was renamed by hand has its links follow', () => {
    expect(renamed(doc('## New', 'old'), 'd.md#old', 'd.md#new')).toEqual(doc('## New', 'new'))
  })

  test('renumbers links to a repeated heading', () => {
    const before = { 'd.md': '## Notes\n\n## Notes\n', 'a.ts': '// @spec d.md#notes, d.md#notes-1\n' }
    expect(renamed(before, 'd.md#notes', 'intro')).toEqual({
      'd.md': '## Intro\n\n## Notes\n',
      'a.ts': '// @spec d.md#intro, d.md#notes\n',
    })
  })
})

describe('a path', () => {
  const linking = (path) => ({
    ...norm('NORM-1', `links: [${path}.md#retry]\npaths: [./${path}.md]`),
    ...reference('REF-1', `path: ../../../${path}.md`),
    'src/a.ts': `// @spec ${path}.md#retry, ${path}, ../${path}.md, ${path.replaceAll('/', '\\')}.md\n`,
  })
  const build = (path) => ({ ...linking(path), [`${path}.md`]: '## Retry\n' })

  test('of a document changes in each spelling', () => expectRename(build, 'docs/sync', 'guide/net/merge'))

  test('that has already moved has its links follow', () => {
    const before = { ...linking('docs/sync'), 'guide/merge.md': '## Retry\n' }
    expect(renamed(before, 'docs/sync.md', 'guide/merge.md')).toEqual(build('guide/merge'))
  })

  test('may be a folder to move into, and is escaped where a link needs it', () => {
    expect(renamed({ 'a.md': '', 'a.ts': '// @spec ./a\n' }, 'a.md', 'my docs/')).toEqual({
      'my docs/a.md': '',
      'a.ts': '// @spec ./my%20docs/a.md\n',
    })
  })

  const folder = (at, up, named = at) => ({
    [`${at}/a.md`]: '# A\n',
    [`${at}/logo.png`]: 'picture',
    [`${at}/demo.ts`]: `// @spec ./a.md, ${up}/top.md\n`,
    'docs-old/a.md': '',
    'top.md': '',
    'src/a.ts': `// @spec ${named}/a, docs-old/a.md, docs/dead.md\n`,
    ...norm('NORM-1', `paths: ["${named}/**", "!${named}/logo.png", docs-old]`),
  })

  test('of a folder moves all in it, and mends the links that lead out', () => {
    expect(renamed(folder('docs', '..'), 'docs', 'site/guide')).toEqual(folder('site/guide', '../..'))
  })

  test('of a folder that has already moved does too', () => {
    expect(renamed(folder('site/guide', '..', 'docs'), 'docs', 'site/guide')).toEqual(folder('site/guide', '../..'))
  })

  test('of a folder that has already moved up mends paths, and a pointer that moved', () => {
    const build = (folder, up) => ({
      'docs/a.md': '',
      ...norm('NORM-1', `paths: [${folder}/*.md]`),
      '.contextia/system/references/x/r.md': `---\nid: R-1\ntitle: T\npath: ${up}/docs/a.md\n---\n`,
    })
    expect(renamed(build('docs/old', '..'), 'docs/old', 'docs')).toEqual(build('docs', '..'))
    const home = '.contextia/system/references'
    expect(renamed(build('docs', '../../..'), `${home}/r.md`, `${home}/x/r.md`)).toEqual(build('docs', '../../../..'))
  })

  test("of an artifact keeps the artifact's own relative links", () => {
    const build = (name, up) => ({
      'a.md': '',
      [`${SPECS}/${name}`]: `---\nid: S-1\ntitle: T\nlinks: ${up}/a.md\n---\n`,
    })
    expect(renamed(build('s.md', '../../..'), `${SPECS}/s.md`, `${SPECS}/x/s.md`)).toEqual(
      build('x/s.md', '../../../..'),
    )
  })

  test('that gives a source its ID changes the ID too', () => {
    const build = (number) => ({
      ...config('sources: [{ preset: adr, path: adr }]'),
      [`adr/${number}-x.md`]: '# X\n',
      'a.ts': `// @decision ADR-${number}\n`,
    })
    expect(renamed(build('0001'), 'adr/0001-x.md', 'adr/0002-x.md')).toEqual(build('0002'))
  })
})

describe('other bytes', () => {
  const text = (id) => `// e\u0301 😀\r\n\r// cafe\u0301 @spec ${id}, ${id}\n// @spec ${id}`
  test.each([
    ['UTF-8 with a mark', (id) => Buffer.from(`\uFEFF// @spec ${id}\n${text(id)}`)],
    ['UTF-16', (id) => Buffer.from(`\uFEFF${text(id)}`, 'utf16le')],
    ['big-endian UTF-16', (id) => Buffer.from(text(id), 'utf16le').swap16()],
    ['Windows-1252, undefined bytes too', (id) => Buffer.from(`// \x93\xe9\x81 @spec ${id} \x8d\r\n`, 'latin1')],
  ])('stay in %s', (_, encode) => {
    const root = makeProject({ ...spec('SPEC-1'), 'a.ts': encode('SPEC-1') })
    applyRename(root, plan(root, 'SPEC-1', 'SPÉC-22'))
    expect(readFileSync(join(root, 'a.ts'))).toEqual(encode('SPÉC-22'))
  })

  test('stay with their mode, and behind their symlink', () => {
    const root = makeProject({ ...spec('SPEC-1'), 'run.sh': '# @spec SPEC-1\n' })
    chmodSync(join(root, 'run.sh'), 0o775)
    symlinkSync('run.sh', join(root, 'alias.sh'))
    applyRename(root, plan(root, 'SPEC-1', 'SPEC-2'))
    expect(readFiles(root)).toMatchObject({ 'run.sh': '# @spec SPEC-2\n', 'alias.sh': '# @spec SPEC-2\n' })
    expect(statSync(join(root, 'run.sh')).mode & 0o777).toBe(0o775)
  })

  test('move from a name with decomposed accents', () => {
    expect(renamed({ 'cafe\u0301/a.md': '', 'a.ts': '// @spec café/a.md\n' }, 'café', 'bar')).toEqual({
      'bar/a.md': '',
      'a.ts': '// @spec bar/a.md\n',
    })
  })
})

describe('refusals', () => {
  const files = {
    ...spec('SPEC-1', '', '## Due\n\n## Fees'),
    ...spec('SPEC-2'),
    ...specFile('SPEC-3', 'OTHER-3'),
    ...task('TASK-1', 'specs: ["SPEC\\x2d2"]'),
    [`${WORK}/plans/TASK-1.md`]: '# Plan\n',
    '.gitignore': 'private/\n',
    'docs/a.md': '',
    'docs/b.md': '',
    'a.ts': '// @spec SPEC-1.due, docs/a\n',
    'old.ts': Buffer.from('// \xe9 @spec OTHER-3\n', 'latin1'),
  }

  test.each([
    ['SPEC-1', 'spec-2', 'SPEC-2 is already the ID of'],
    ['SPEC-1', 'SPEC-3', 'SPEC-3.md already exists'],
    ['SPEC-1', 'two words', 'cannot be an ID'],
    ['SPEC-1', 'docs/c.md', 'is an ID, but'],
    ['SPEC-2', 'SPEC-1.due', 'a.ts:1:10: After this rename, SPEC-1.due would name'],
    ['SPEC-2', 'SPEC-9', 'TASK-1.md:4:10: SPEC-2 is not spelled out here'],
    ['OTHER-3', '仕様-3', 'old.ts:1:12: This file is in Windows-1252'],
    ['TASK-1', 'a/b', 'cannot hold a /'],
    ['SPCE-1', 'SPEC-9', 'SPCE-1 names no artifact, file or folder of this project. Did you mean SPEC-1?'],
    ['NOPE-7', 'SPEC-1', 'NOPE-7 names no artifact'],
    ['SPEC-1#due', 'fees', 'already has a section "fees"'],
    ['SPEC-1#dues', 'x', 'Did you mean #due?'],
    ['SPEC-1#due', 'SPEC-2#due', 'within its artifact'],
    ['docs/a.md', 'docs/B.md', 'docs/b.md already exists'],
    ['docs/a.md', '../a.md', "below the project's root"],
    ['docs/a.md', 'private/a.md', 'would be ignored'],
    ['docs', 'dist', 'would be ignored'],
    ['docs/a.md', 'a.ts/a.md', 'is a file or a symlink'],
    ['docs/a.md', 'docs/a,b.md', 'which a link cannot'],
    ['docs', 'docs/inner', 'into itself'],
    [`${SPECS}/SPEC-1.md`, 'docs/c.md', 'would no longer be read as a spec'],
    [`${WORK}/plans/TASK-1.md`, `${WORK}/plans/x.md`, 'would no longer belong to TASK-1'],
  ])('%s to %s', (from, to, message) => {
    expect(() => plan(makeProject(files), from, to)).toThrow(message)
  })

  test('a move that could break a symlink', () => {
    const root = makeProject(files)
    symlinkSync('docs/a.md', join(root, 'alias.md'))
    expect(() => plan(root, 'docs', 'guide')).toThrow('A symlink makes alias.md stand for docs/a.md')
  })

  test('a step that fails takes back those before it', () => {
    const root = makeProject(files)
    const planned = plan(root, 'docs/a.md', 'guide/a.md')
    renameSync(join(root, 'docs/a.md'), join(root, 'docs/gone.md'))
    const before = readFiles(root)
    expect(() => applyRename(root, planned)).toThrow('docs/a.md cannot be changed: no such file or directory.')
    expect(readFiles(root)).toEqual(before)
  })
})

describe('the command', () => {
  const files = {
    ...specFile('SPEC-1', 'SPEC-1'),
    'a.ts': '\t// @spec SPEC-1\n',
    'README.md': 'See SPEC-1, not SPEC-10.\n',
  }

  test('shows a diff and changes nothing with --dry-run', () => {
    const root = makeProject(files)
    expect(contextia(root, ['rename', 'SPEC-1', 'SPEC-2', '--dry-run']).output.split('\n')).toEqual([
      ...[`--- a/${SPECS}/SPEC-1.md`, `+++ b/${SPECS}/SPEC-2.md`, '@@ -2 +2 @@', '-id: SPEC-1', '+id: SPEC-2', ''],
      ...['--- a/a.ts', '+++ b/a.ts', '@@ -1 +1 @@', '-\t// @spec SPEC-1', '+\t// @spec SPEC-2', ''],
      'Would rename SPEC-1 to SPEC-2: 2 edits in 2 files.',
      `Would move ${SPECS}/SPEC-1.md to ${SPECS}/SPEC-2.md.`,
      'The old name also stands in other text, which is left as it is:',
      '  README.md:1:5',
      '',
    ])
    expect(readFiles(root)).toEqual(files)
  })

  test('takes paths from the working folder, and prints JSON', () => {
    const root = makeProject({
      ...files,
      'docs/a.md': '',
      'docs/b.md': '[A](./a.md)\n./a.md',
      'b.ts': '// @spec docs/a.md',
    })
    expect(JSON.parse(contextia(join(root, 'docs'), ['rename', 'a.md', 'c.md', '--json']).stdout)).toEqual({
      kind: 'document',
      edits: [
        { file: 'b.ts', line: 1, column: 10, from: 'docs/a.md', to: 'docs/c.md' },
        { file: 'docs/b.md', line: 1, column: 5, from: './a.md', to: './c.md' },
      ],
      moves: [{ from: 'docs/a.md', to: 'docs/c.md' }],
      records: [],
      leftovers: [{ file: 'docs/b.md', line: 2, column: 1 }],
    })
  })

  test('carries the baseline and the reviews along', () => {
    const root = makeProject({
      ...spec('SPEC-1', 'paths: [gone/]', '## Due\n\nSoon.\n\n## Fees\n\nLow.'),
      ...spec('SPEC-5', 'supersedes: SPEC-6'),
      ...spec('SPEC-6', 'supersedes: SPEC-5'),
      'docs/a.md': '# A\n',
      'a.ts': '// @spec SPEC-1, SPEC-1#due, SPEC-1#fees, SPEC-1#nope, docs/a.md, docs/a.md#nope, docs/dead.md\n',
    })
    const check = () => JSON.parse(contextia(root, ['check', '--json']).stdout)
    contextia(root, ['review'])
    contextia(root, ['check', '--update-baseline'])
    const { summary } = check()
    const renames = [
      ['SPEC-1', 'SPEC-2'],
      ['SPEC-2#due', 'return'],
      ['docs', 'guide'],
      ['SPEC-5', 'SPEC-7'],
    ]
    for (const [from, to] of renames) applyRename(root, plan(root, from, to))
    expect(check()).toEqual({ diagnostics: [], summary })

    const file = `${SPECS}/SPEC-2.md`
    writeFiles(root, { [file]: readFiles(root)[file].replace('Soon', 'Later'), 'guide/a.md': '# B\n' })
    applyRename(root, plan(root, 'SPEC-2#return', 'end'))
    expect(check().diagnostics.map(({ message }) => message.split(' ')[0])).toEqual([
      'SPEC-2',
      'SPEC-2#end',
      'guide/a.md',
    ])
  })
})
