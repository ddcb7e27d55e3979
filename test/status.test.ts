import { mkdirSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { config, contextia, git, makeProject, norm, spec, task, writeFiles } from './support/project.ts'

const status = (root, ...args) => JSON.parse(contextia(root, ['status', '--json', ...args]).stdout)

const FILES = {
  ...spec('SPEC-1'),
  ...spec('SPEC-2'),
  ...task('TASK-1', 'specs: [SPEC-1]'),
  ...task('TASK-2', 'status: done'),
  'a.ts': '// @spec SPEC-1\n',
  'a.test.ts': '// @test SPEC-1\n',
  'b.ts': '',
}

test('counts artifacts, coverage and findings', () => {
  const root = makeProject(FILES)
  expect(status(root)).toEqual({
    artifacts: { task: 2, spec: 2 },
    openTasks: 1,
    unreviewed: [],
    annotations: 2,
    findings: { errors: 0, warnings: 1, infos: 0, accepted: 0, fixed: 0 },
    coverage: { specs: 2, documents: 0, implemented: 1, tested: 1, files: 3, governed: 2 },
    output: { folder: 'dist/context', state: 'missing' },
  })
  expect(contextia(root, ['status']).output.split('\n')).toEqual([
    'Artifacts    2 tasks (1 open), 2 specs',
    'Annotations  2',
    'Specs        1 of 2 implemented, 1 tested',
    'Files        2 of 3 source files governed',
    'Findings     1 warning; see "contextia check"',
    'Output       dist/context has not been built',
    '',
  ])
})

test.each([
  ['documents and no links', { 'docs/a.md': '# A' }, true],
  ['only a norm for every file', norm('NORM-1', "paths: ['**']"), true],
  ['a spec for every file', spec('SPEC-1', "paths: ['**']"), false],
  ['links in the config', { 'a.md': '# A', ...config('links: [{ paths: a.ts, specs: a.md }]') }, false],
  ['nothing to link', {}, false],
])('points to suggest only if few files have a link: %s', (_, files, expected) => {
  const { stdout } = contextia(makeProject({ ...files, 'a.ts': '', 'b.ts': '' }), ['status'])
  expect(stdout.includes('"contextia suggest"')).toBe(expected)
})

test.each([
  ['code without a link', { 'b.ts': 'let b' }, 'current'],
  ["a file of the user's in the output", { 'dist/context/mine.js': '' }, 'current'],
  ['a spec', spec('SPEC-1', '', 'New.'), 'stale'],
  ['a bundle', { 'dist/context/tasks/TASK-1.md': 'Edited.' }, 'stale'],
  ['a removed bundle', { 'dist/context/catalog.md': null }, 'stale'],
])('the output after a change to %s', (_, change, state) => {
  const root = makeProject(FILES)
  contextia(root, ['build'])
  expect(status(writeFiles(root, change)).output.state).toBe(state)
})

test("looks in the config's folder, else where the last build wrote", () => {
  const root = makeProject({ ...FILES, 'package.json': '{}' })
  contextia(root, ['build', '--out-dir', 'public/context'])
  expect(status(root).output).toEqual({ folder: 'public/context', state: 'current' })
  expect(status(writeFiles(root, config('out_dir: out'))).output).toEqual({ folder: 'out', state: 'missing' })
})

describe('--since', () => {
  const code = (name) => Array.from({ length: 20 }, (_, line) => `export const ${name}${line} = '${name}'\n`).join('')

  function commitProject(files = {}) {
    const top = makeProject()
    const root = writeFiles(join(top, 'app'), {
      ...spec('SPEC-1', 'paths: [src/loans/]'),
      ...norm('NORM-1', 'paths: [src/]'),
      'src/loans/due.ts': code('due'),
      'src/loans/fee.ts': code('fee'),
      ...files,
    })
    for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'Start'], ['tag', 'start']]) git(top, ...args)
    return root
  }
  function move(root, from, to) {
    mkdirSync(dirname(join(root, to)), { recursive: true })
    renameSync(join(root, from), join(root, to))
  }
  const moved = (root) => status(root, '--since', 'start').moved

  test('finds committed and untracked moves, and leaves the index alone', () => {
    const root = commitProject()
    git(root, 'mv', 'src/loans/due.ts', 'src/due date.ts')
    git(root, 'commit', '-m', 'Move')
    move(root, 'src/loans/fee.ts', 'lib/fee.ts')
    const before = git(root, 'status', '--short').stdout
    expect(contextia(root, ['status', '--since', 'start']).output.split('\n\n')[1]).toBe(
      '2 files moved and lost an artifact since start:\n' +
        '  src/loans/fee.ts → lib/fee.ts: NORM-1, SPEC-1\n' +
        '  src/loans/due.ts → src/due date.ts: SPEC-1\n',
    )
    expect(git(root, 'status', '--short').stdout).toBe(before)
  })

  test('judges the old place by the old paths, under the new ID', () => {
    const root = commitProject()
    move(root, 'src/loans/due.ts', 'src/lending/due.ts')
    move(root, 'src/loans/fee.ts', 'src/fee.ts')
    const file = '.contextia/system/specs/SPEC-1.md'
    writeFiles(root, { [file]: '---\nid: SPEC-2\ntitle: Loans\npaths: [src/lending/]\n---\n' })
    expect(moved(root)).toEqual([{ from: 'src/loans/fee.ts', to: 'src/fee.ts', lost: ['SPEC-2'] }])
  })

  test('an annotation keeps an artifact, and a retired one is not missed', () => {
    const root = commitProject()
    move(root, 'src/loans/due.ts', 'due.ts')
    writeFiles(root, { 'due.ts': `// @spec SPEC-1\n${code('due')}`, ...norm('NORM-1', 'status: deprecated') })
    expect(moved(root)).toEqual([])
  })

  test('a relative link that no longer arrives is a loss', () => {
    const root = commitProject({ 'docs/a.md': '# A\n', 'b.ts': `// @spec ./docs/a.md\n${code('b')}` })
    move(root, 'b.ts', 'lib/b.ts')
    expect(moved(root)).toEqual([{ from: 'b.ts', to: 'lib/b.ts', lost: ['docs/a.md'] }])
  })

  test('refuses an unknown ref', () => {
    expect(contextia(commitProject(), ['status', '--since', 'nowhere'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('git knows no branch, tag or commit "nowhere"'),
    })
  })
})
