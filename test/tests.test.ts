// Which links are tests, and what the results of a run say about them.
import { cpSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { measureCoverage } from '../src/features/coverage/coverage.ts'
import { readTestRun } from '../src/features/coverage/test-run.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import {
  brief,
  config,
  contextia,
  git,
  linkPackages,
  makeProject,
  makeRepository,
  readFile,
  REPO,
  run,
  spec,
  writeFiles,
} from './support/project.ts'
import { copyPlayground } from './support/report.ts'

const DOC = { 'docs/s.md': '# Loans\n\n## Due\n\nIn 21 days.\n\n## Fine\n\nTwenty cents.\n\n## Cap\n\nFive euros.\n' }
const LINK = '// @spec docs/s.md#due'
const load = (root) => openWorkspace(root).load()
const summarize = (root, ...reports) =>
  readTestRun(
    load(root),
    reports.map((report) => join(root, report)),
  ).summary
const outcomes = ({ targets }) =>
  Object.fromEntries(targets.map(({ target, outcome }) => [target.split('#')[1], outcome]))
const junit = (...cases) => `<testsuites><testsuite name="all">${cases.join('')}</testsuite></testsuites>`
const passed = (classname, name) => `<testcase classname="${classname}" name="${name}"/>`
const failed = (classname, name) =>
  `<testcase classname="${classname}" name="${name}"><failure message="no"/></testcase>`

test.each([
  ['code', { 'src/latest.ts': LINK, 'src/ABTest.java': LINK }, [1, 0]],
  ['test files', { 'a.spec.ts': LINK, 'a_test.go': LINK, 'src/LoanTest.java': LINK, 'A.Tests/B.cs': LINK }, [0, 1]],
  ['paths.test', { 'checks/a.ts': LINK, ...config('paths: { source: [src/], test: [checks/] }') }, [0, 1]],
  [
    'a folder of both code and tests',
    { 'src/a.ts': LINK, ...config('paths: { source: [src/], test: [src/] }') },
    [1, 0],
  ],
  [
    'the config',
    { 'a.test.ts': "it.skip('a', f)\nit('b', f)", ...config('links: [{ paths: a.test.ts, specs: docs/s.md }]') },
    [0, 1],
  ],
  ['a citation', { 'a.test.ts': "// See docs/s.md#due\nit('a', f)" }, [0, 1]],
  [
    'a second citation',
    { 'a.test.ts': "// See docs/s.md#due\nit.skip('a', f)\n// See docs/s.md#due\nit('b', f)" },
    [0, 1],
  ],
  ["Rust's tests", { 'a.rs': `fn a() {}\n#[cfg(test)]\nmod tests {\n    ${LINK}\n    fn helper() {}\n}` }, [0, 1]],
  [
    "Rust's code around tests",
    { 'a.rs': `mod a {\n    ${LINK}\n    fn a() {}\n    #[test]\n    fn b() {}\n}` },
    [1, 0],
  ],
  ['a skipped test', { 'a.test.ts': `it('a', f)\r\n${LINK}\r\nit.skip('b', f)` }, [0, 0]],
  ['a test beside a skipped one', { 'a.test.ts': `it.skip('a', f)\n${LINK}\nit('b', f)` }, [0, 1]],
  ['a deleted test', { 'a.test.ts': `it('a', f)\n\n${LINK}\n// it('b', f)\n\nit('c', f)` }, [0, 0]],
  ['a deleted test in a group', { 'a.test.ts': `describe('g', () => {\nit('a', f)\n${LINK}\n})` }, [0, 0]],
  ['a loop of tests', { 'a.test.ts': `it('a', f)\n${LINK}\nfor (const n of all) {\n  it(n, () => {})\n}` }, [0, 1]],
  ['an alias that skips', { 'a.test.ts': `const slow = test.skip\n${LINK}\nslow('a', f)\nit('b', f)` }, [0, 0]],
  ['a file of only todos', { 'a.test.ts': `${LINK}\n\nit.todo('a')\nit.todo('b')` }, [0, 0]],
])('what a link from %s counts as', (_, files, expected) => {
  const { implemented, tested } = measureCoverage(load(makeProject({ ...DOC, ...files }))).figures
  expect([implemented, tested]).toEqual(expected)
})

test("a test file need not lie in the spec's paths", () => {
  const files = Object.fromEntries(['src/a.ts', 'a.test.ts', 'b.ts'].map((file) => [file, '// @spec SPEC-1']))
  const root = makeProject({ ...spec('SPEC-1', 'paths: [src/]'), ...files })
  expect(brief(load(root).check().diagnostics)).toEqual(['outside-paths b.ts:1:10'])
})

test('suggest links a whole test file with @test', () => {
  const root = makeProject({ ...DOC, 'due.test.ts': "it('is due in 21 days', f)\n" })
  contextia(root, ['suggest', 'due.test.ts', '--min-score', '0', '--write'])
  expect(readFile(root, 'due.test.ts')).toMatch(/^\/\/ @test docs\/s\.md\S*\n\nit/)
})

describe('results', () => {
  function copyFixture(runner) {
    const root = makeProject({ 's.md': readFile(REPO, 'fixtures/results/s.md') })
    cpSync(join(REPO, 'fixtures/results', runner), join(root, runner), { recursive: true })
    return root
  }

  test.each(['vitest', 'jest', 'node', 'playwright', 'pytest', 'go'])('of %s all find their tests', (runner) => {
    const summary = summarize(copyFixture(runner), `${runner}/junit.xml`)
    expect([...summary.unmatched, ...summary.ambiguous]).toEqual([])
    expect(outcomes(summary)).toEqual({
      ...{ passes: 'passing', group: 'passing', twin: 'passing', fails: 'failing', table: 'failing' },
      ...{ skipped: 'skipped', 'skips-itself': 'skipped', todo: 'skipped' },
      ...(/vitest|node|pytest/.test(runner) && { 'does-not-load': 'failing' }),
    })
  })

  test('of cargo-nextest tell apart the tests of one name in different modules', () => {
    const summary = summarize(copyFixture('rust'), 'rust/junit.xml')
    expect([...summary.unmatched, ...summary.ambiguous]).toEqual([])
    expect(outcomes(summary)).toEqual({
      ...{ passes: 'passing', group: 'passing', twin: 'passing' },
      ...{ fails: 'failing', table: 'failing', skipped: 'skipped' },
    })
  })

  const TWINS = {
    ...DOC,
    'a/test/x.test.ts': "// @test docs/s.md#due\nit('works', f)\n// @test docs/s.md#fine\nit('charges', f)",
    'b/test/x.test.ts': "it('works', f)",
  }

  test('that fit no test or two are counted and said, and decide nothing', () => {
    const cases = [failed('', 'works'), failed('gone.test.ts', 'charges'), passed('a/test/x.test.ts', 'old name')]
    const root = makeProject({ ...TWINS, 'out.xml': junit(...cases) })
    expect(contextia(root, ['check', '--results', 'out.xml'])).toMatchObject({
      status: 0,
      output: `Read 3 test results; 2 linked sections: 2 not run.
2 results (1 failed) matched no test in the source: "charges", "old name".
1 result (1 failed) matched several tests, and so none: "works" (a/test/x.test.ts:2, b/test/x.test.ts:1).
Checked 1 artifact and 2 annotations: no errors.
`,
    })
  })

  test('that fit several tests of one linked group count for it', () => {
    const loop = 'for (const n of all) it(`rejects ${n}`, f)'
    const root = makeProject({
      ...DOC,
      'a.test.ts': `${LINK}\ndescribe('u', () => {\nit('smoke', f)\n${loop}\n${loop}\n})\n\n// @test docs/s.md#cap\n`,
      'r.xml': junit(passed('a.test.ts', 'u > smoke'), failed('a.test.ts', 'u > rejects b')),
    })
    expect(outcomes(summarize(root, 'r.xml'))).toEqual({ due: 'failing', cap: 'not run' })
  })

  test("of a monorepo's packages are told apart by where their reports lie", () => {
    const root = makeProject({
      ...TWINS,
      'a/reports/out.xml': junit(passed('test/x.test.ts', 'works')),
      'b/out.xml': junit(failed('test\\x.test.ts', 'works')),
    })
    const { stdout } = contextia(root, ['status', '--results', 'a/reports/out.xml', '--results', 'b/out.xml'])
    expect(stdout).toContain(
      '0 of 1 implemented, 1 tested\nTests        2 test results; 2 linked sections: 1 passing, 1 not run\n',
    )
    expect(stdout).toContain('\n\npassing      docs/s.md#due\nnot run      docs/s.md#fine\n')
  })

  test('of a failed set-up fail the tests within it, and any result of a file counts for a link to all of it', () => {
    const root = makeProject({
      ...DOC,
      'a.test.ts':
        "describe('db', () => {\n// @test docs/s.md#due\nit('a', f)\n// @test docs/s.md#cap\nit.skip('b', f)\n})",
      'b.test.ts': '// @test docs/s.md#fine\n\nsharedBehaviour()',
      'out.xml': junit(failed('a.test.ts', 'db'), passed('b.test.ts', 'from a helper')),
    })
    expect(outcomes(summarize(root, 'out.xml'))).toEqual({ due: 'failing', cap: 'skipped', fine: 'passing' })
  })

  test.each([
    [
      'broken XML',
      '<testsuites>\n  <testcase name="a">',
      /out\.xml:2:\d+: The test results are not valid XML: Missing end tag/,
    ],
    ['other XML', '<coverage/>', /out\.xml:1:1: This is not JUnit XML: it starts with <coverage>/],
    ['endless nesting', '<testsuite>'.repeat(100_000), /nested too deeply/],
    ['an empty file', '', /out\.xml: it is empty/],
    ['no file', null, /out\.xml: no such file/],
  ])('in %s get a clear error', (_, content, message) => {
    expect(() => summarize(makeProject({ 'out.xml': content }), 'out.xml')).toThrow(message)
  })

  test('over the limit are refused', () => {
    const root = makeProject({ 'out.xml': '' })
    truncateSync(join(root, 'out.xml'), 51 * 2 ** 20)
    expect(contextia(root, ['status', '--results', 'out.xml'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('over 50 MB'),
    })
  })

  test("name the requirement that the playground's search breaks if it doesn't sort", { tags: 'e2e' }, () => {
    const root = linkPackages(copyPlayground({ 'vite.config.ts': null }), 'vitest')
    function check() {
      const vitest = join(REPO, 'node_modules/vitest/vitest.mjs')
      run(process.execPath, [vitest, 'run', '--reporter=junit', '--outputFile=junit.xml'], { cwd: root })
      return JSON.parse(contextia(root, ['check', '--results', 'junit.xml', '--json']).stdout)
    }
    expect(outcomes(check().results)).toEqual(
      Object.fromEntries(['rate', 'checkout', 'renewal', 'matching', 'order'].map((name) => [name, 'passing'])),
    )
    writeFiles(root, { 'src/catalog/search.ts': readFile(root, 'src/catalog/search.ts').replace(/\.sort\(.*/, '') })
    expect(check().diagnostics).toMatchObject([
      {
        code: 'failing-test',
        file: 'test/search.test.ts',
        line: 15,
        message: expect.stringMatching(/^SPEC-SEARCH#order has a failing test/),
      },
    ])
  })
})

test('impact names what lost its last test, and not what kept one or is gone', () => {
  const linking = (name, call = 'it') => `// @spec docs/s.md#${name}\n${call}('${name}', f)\n`
  const root = makeRepository({
    'docs/s.md': `${DOC['docs/s.md']}\n## Hold\n\nA week.\n\n## Old\n\nSoon gone.\n`,
    'a.test.ts': linking('due') + linking('fine') + linking('old'),
    'b.test.ts': "// See docs/s.md#hold\nit('holds', f)\n",
    'c.test.ts': linking('fine') + linking('cap'),
  })
  git(root, 'mv', 'c.test.ts', 'd.test.ts')
  writeFiles(root, {
    'docs/s.md': `${DOC['docs/s.md']}\n## Hold\n\nA week.\n`,
    'a.test.ts': linking('due', 'it.skip'),
    'b.test.ts': null,
  })
  expect(JSON.parse(contextia(root, ['impact', 'main', '--json']).stdout).untested).toEqual([
    { target: 'docs/s.md#due', file: 'docs/s.md', line: 3, tests: ['a.test.ts'] },
    { target: 'docs/s.md#hold', file: 'docs/s.md', line: 15, tests: ['b.test.ts'] },
  ])
  expect(contextia(root, ['impact', 'main']).stdout).toContain(
    'Requirements that lost their last test:\n\n- docs/s.md#due (docs/s.md:3), was tested in a.test.ts\n',
  )
})
