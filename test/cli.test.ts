import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import { getEncoding } from 'js-tiktoken'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { createArtifact, TEMPLATES } from '../src/features/authoring/new-artifact.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import {
  BIN,
  config,
  contextia,
  decision,
  ENV,
  git,
  identity,
  makeProject,
  norm,
  prose,
  readFile,
  readFiles,
  REPO,
  run,
  skill,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const LIBRARY = {
  ...identity(),
  ...spec(
    'SPEC-1',
    'status: current\ntags: [loans]\npaths: [src/loans]\ndecisions: [DEC-1]',
    'Lead.\n\n## Renewal\n\nTwice.\n\n## Return\n\nAlways.',
  ),
  ...spec('SPEC-2', '', 'A café fine follows a late renewal.'),
  ...decision('DEC-1'),
  ...norm('NORM-1', 'paths: ["src/**/*.ts"]'),
  ...task('TASK-1', 'implements: [SPEC-1]'),
  ...task('TASK-2', 'status: done\nimplements: [SPEC-2]'),
  ...task('TASK-3', 'implements: [SPEC-1#return]\npaths: [src/fines.ts]'),
  'src/loans/renew.ts': '// @spec SPEC-1#renewal\nexport function renew() {}\n',
  'src/loans/shelf.ts': '',
  // It has the items of src/loans/, but names the decision itself.
  'src/loans/z.ts': '// @decision DEC-1\n',
  'src/fines.ts': '// @spec SPEC-2\nexport const fine = 1\n',
  'src/main.ts': '',
  'notes.txt': '',
}
const json = (root, ...args) => JSON.parse(contextia(root, [...args, '--json']).stdout)
const depths = ({ items }) => items.map(({ id, depth }) => `${id}=${depth}`)
const ids = (items) => items.map(({ id }) => id)

describe('usage', () => {
  test('every command has help, and the manual has every command and flag', () => {
    const manual = readFile(REPO, 'docs/reference/cli.md')
    const sections = manual.split(/^#{2,3} /m)
    const common = sections.find((section) => section.startsWith('For every command'))
    // The servers share a section, whose heading names none of them.
    const sectionOf = (name) =>
      sections.find((section) => section.split('\n')[0].includes(`\`${name}\``)) ?? sections.at(-1)
    const visit = (words) => {
      const { status, stdout } = contextia(REPO, [...words, '--help'])
      expect(status).toBe(0)
      const flags = [...stdout.matchAll(/^ {2}(?:-\w, )?(--[\w-]+)/gm)].map(([, flag]) => flag)
      const described = sections[0] + common + sectionOf(words[0])
      expect
        .soft(
          flags.filter((flag) => !described.includes(flag)),
          words.join(' '),
        )
        .toEqual([])
      const names = [...stdout.matchAll(/^ {2}([a-z]+)\S*(?: [[<]| {2})/gm)].map(([, name]) => name)
      return names
        .filter((name) => name !== 'help')
        .flatMap((name) => [[...words, name].join(' '), ...visit([...words, name])])
    }
    const commands = visit([])
    expect(commands).toEqual(expect.arrayContaining(['check', 'context', 'task start', 'log write', 'hook']))
    for (const name of commands) expect(manual).toContain(`\`${name}`)
    expect(contextia(REPO, ['help', 'why']).stdout).toContain('Usage: contextia why')
  })

  test.each([
    ['contxt', 'Did you mean context?'],
    ['context TASK-1 --budgt 400', 'Did you mean --budget?'],
    ['context', 'Name a task or a file'],
    ['context TAKS-1', 'Did you mean TASK-1?'],
    ['context SPEC-1', 'not a task'],
    ['context TASK-1 src/main.ts', 'but not both'],
    ['context TASK-1 --budget 299', 'at least 300'],
    ['context TASK-1 --depth deep', 'meta, summary, full'],
    ['context TASK-1 --as-of 03/04/2026', 'YYYY-MM-DD'],
    ['context ../a.ts', 'outside the project'],
    ['context --changed', 'git'],
    ['show SPCE-1', 'Did you mean SPEC-1?'],
    ['show SPEC-1#renewl', 'Did you mean #renewal?'],
    ['why DCE-1 TASK-1', 'Did you mean DEC-1?'],
    ['find --code', 'needs a text'],
    ['find --code x --type spec', 'cannot be used with'],
    ['find --root nowhere', 'not a folder'],
    ['new spce --title A', 'Did you mean spec?'],
    ['new task --title A --spec SPCE-1', 'Did you mean SPEC-1?'],
    ['new spec --title A --id dec-1', 'already the ID'],
    ['new spec --title A --id ../A', "can't be an ID"],
    ['new spec --title A --paths ../a', 'outside the project'],
    ['new spec --title=', 'title is empty'],
    ['task start SPEC-1', 'not a task'],
    ['log write TASK-1 --situation A', '--assessment'],
  ])('%s exits 2 with a reason, and changes nothing', (line, reason) => {
    const root = makeProject(LIBRARY)
    const { status, stdout, stderr } = contextia(root, line.split(' '))
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' })
    expect(stderr).toContain(reason)
    expect(stderr).toMatch(/^contextia: /)
    expect(stderr).not.toMatch(/^\s+at /m)
    expect(readFiles(root)).toEqual(LIBRARY)
  })

  test('a closed pipe ends it without a word', async () => {
    const root = makeProject(spec('SPEC-1', '', `${prose(200)}\n\n`.repeat(1500)))
    const child = spawn(process.execPath, [BIN, 'show', 'SPEC-1'], { cwd: root, env: ENV })
    child.stdout.destroy()
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'close')])
    expect({ status, stderr }).toEqual({ status: 0, stderr: [] })
  })

  test('colour is for a terminal, unless NO_COLOR is set', () => {
    const root = makeProject({ ...LIBRARY, 'terminal.mjs': 'process.stdout.isTTY = true' })
    const terminal = ['--import', pathToFileURL(join(root, 'terminal.mjs')).href]
    const hasColour = (options, NO_COLOR) =>
      run(process.execPath, [...options, BIN, 'find'], {
        cwd: root,
        env: { NO_COLOR, TERM: 'xterm', CI: '1' },
      }).stdout.includes('\x1b[')
    expect([hasColour(terminal, ''), hasColour(terminal, '1'), hasColour([], '')]).toEqual([true, false, false])
  })
})

describe('new', () => {
  test('each type takes the next ID, and brings no error', () => {
    const root = makeProject({ ...LIBRARY, ...norm('NORM-0041', 'always: true') })
    const made = Object.keys(TEMPLATES).map((type) =>
      json(root, 'new', type, '--title', 'A: b', '--spec', 'spec-1#return'),
    )
    expect(ids(made)).toEqual(['SPEC-3', 'DEC-2', 'NORM-0042', 'PAT-001', 'REF-001', 'SKILL-001', 'TASK-4', 'PLAN-001'])
    expect(json(root, 'new', 'plan', '--title', 'Steps', '--id', 'P.1', '--task', 'task-4')).toEqual({
      id: 'P.1',
      file: '.contextia/work/plans/P.1.md',
    })
    expect(depths(json(root, 'context', 'TASK-4'))).toEqual(expect.arrayContaining(['P.1=full', 'SPEC-1=sections']))
    expect(json(root, 'check').summary.errors).toBe(0)
  })

  test('paths and documents are named from the root', () => {
    const root = makeProject({ ...LIBRARY, 'docs/a.md': '# A\n' })
    const { file } = json(
      root,
      'new',
      'norm',
      '--title',
      'A',
      '--paths',
      '**/*.{ts,js},!./src/main.ts',
      '--spec',
      './docs/a',
    )
    expect(readFile(root, file)).toContain('specs: [docs/a.md]\npaths: ["**/*.{ts,js}", "!src/main.ts"]\n')
  })

  test('any title comes back, from YAML and from the compiler', () => {
    const root = makeProject()
    const compiler = createCompiler(root)
    const parts = fc.constantFrom(
      ...': # - --- " \' \\ [ ] { } , & * ! | > % @ ` ~ null yes 010 1.10 2026-01-01 a é'.split(' '),
      ' ',
      '\n',
      '\0',
      '\x85',
    )
    const titles = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: parts, maxLength: 4 }))
    fc.assert(
      fc.property(
        titles.filter((title) => title.trim()),
        (title) => {
          writeFiles(root, { '.contextia': null })
          const { file } = createArtifact(compiler.load(), { type: 'task', title })
          const oneLine = title.replace(/\s+/g, ' ').trim()
          expect(String(parse(readFile(root, file).split(/^---$/m)[1]).title)).toBe(oneLine)
          const project = compiler.load()
          expect(project.check().diagnostics).toEqual([])
          expect(project.graph.artifacts[0].title.normalize()).toBe(oneLine.normalize())
        },
      ),
      { numRuns: 300 },
    )
  })
})

describe('context', () => {
  test('prints the emitted bundle of every task and file, shared ones too', () => {
    const root = makeProject({ ...LIBRARY, ...config('context: { emit_profiles: [explore, focused] }') })
    expect(contextia(root, ['refresh']).status).toBe(0)
    const output = readFiles(join(root, 'dist/context'))
    const { tasks, paths } = JSON.parse(output['index.json'])
    expect(paths['src/loans/z.ts']).toBe(paths['src/loans/shelf.ts'])
    const targets = Object.entries({ ...tasks, ...paths })
    expect(targets).toHaveLength(7)
    for (const [target, name] of targets) expect(contextia(root, ['context', target]).output).toBe(output[name])
    for (const profile of ['explore', 'focused']) {
      expect(contextia(root, ['context', 'task-1', '--profile', profile]).output).toBe(
        output[`tasks/TASK-1.${profile}.md`],
      )
    }
    expect(contextia(join(root, 'src'), ['context', 'main.ts']).output).toBe(output[paths['src/main.ts']])
  })

  test('serves a closed task, several files, a folder and a file not yet written', () => {
    const root = makeProject(LIBRARY)
    const items = (...args) => ids(json(root, 'context', ...args).items)
    expect(items('TASK-2')).toEqual(['identity', 'TASK-2', 'SPEC-2', 'NORM-1'])
    expect(items('src/fines.ts', 'src/loans/shelf.ts')).toEqual(['SPEC-1', 'SPEC-2', 'DEC-1', 'NORM-1'])
    expect(items('src/loans/')).toEqual(['SPEC-1', 'DEC-1', 'NORM-1'])
    expect(items('src/loans/new.css')).toEqual(['SPEC-1', 'DEC-1'])
    expect(contextia(root, ['context', 'src/loans/new.css']).stderr).toContain('taken as new: src/loans/new.css')
    expect(contextia(root, ['context', 'notes.txt']).output).toBe('No artifact governs this code.\n')
  })

  test("a folder may have a spec's ID for its name", () => {
    const root = makeProject({ ...spec('auth', 'paths: [auth]'), 'auth/a.ts': '' })
    expect(depths(json(root, 'context', 'auth'))).toEqual(['auth=full'])
  })

  test('takes a depth, a budget and --no-identity', () => {
    const root = makeProject({ ...LIBRARY, ...decision('DEC-1', '', `Lead.\n\n## More\n\n${prose(900)}`) })
    expect(depths(json(root, 'context', 'TASK-1', '--depth', 'meta', '--no-identity'))).toEqual([
      'TASK-1=full',
      'SPEC-1=meta',
      'DEC-1=meta',
      'NORM-1=meta',
    ])
    const bundle = json(root, 'context', 'TASK-1', '--budget', '500')
    expect(depths(bundle)).toContain('DEC-1=summary')
    expect(bundle.tokens).toBeLessThanOrEqual(500)

    writeFiles(root, decision('DEC-1', 'required: true', prose(900)))
    expect(contextia(root, ['context', 'TASK-1', '--budget', '500'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('DEC-1 is required'),
    })
  })

  test('a broken link elsewhere is mentioned, and stops nothing', () => {
    const root = makeProject({ ...LIBRARY, 'other.ts': '// @spec GONE-1\n' })
    const { status, stdout, stderr } = contextia(root, ['context', 'TASK-1'])
    expect(status).toBe(0)
    expect(stdout).toContain('Twice.')
    expect(stderr).toContain('1 error, such as other.ts:1:10')
  })

  test("--explain accounts for every token, and gives a file's own reasons", () => {
    const root = makeProject(LIBRARY)
    const { tokens, budget, layers } = json(root, 'context', 'TASK-1', '--explain')
    expect(tokens).toBe(json(root, 'context', 'TASK-1').tokens)
    expect(layers.map(({ name }) => name)).toEqual(['working', 'semantic', 'files', 'frame'])
    expect(layers.at(-1).tokens).toBeLessThan(20)
    expect(layers[0].share).toBeCloseTo(layers[0].tokens / budget, 2)
    expect(contextia(root, ['context', 'TASK-1', '--explain']).stdout).toMatch(
      /^DEC-1 +decision +full +\d+ +linked from TASK-1 → SPEC-1$/m,
    )
    expect(contextia(root, ['context', 'src/loans/z.ts', '--explain']).stdout).toMatch(
      /^DEC-1 .* named by an annotation$/m,
    )
  })

  test('--changed covers the branch and the working tree', () => {
    const root = makeProject(LIBRARY)
    const commit = () => [git(root, 'add', '.'), git(root, 'commit', '-m', 'Change')]
    const items = (...ref) => ids(json(root, 'context', '--changed', ...ref).items)
    git(root, 'init', '-b', 'main')
    commit()
    expect(items()).toEqual([])
    git(root, 'switch', '-c', 'fines')
    writeFiles(root, { 'src/fines.ts': '// @spec SPEC-2\n' })
    commit()
    writeFiles(root, { 'src/loans/new.css': '' })
    expect(items()).toEqual(['SPEC-2', 'SPEC-1', 'DEC-1', 'NORM-1'])
    expect(items('HEAD')).toEqual(['SPEC-1', 'DEC-1'])
  })
})

test('why gives the chain, or the cause of an absence', () => {
  const root = makeProject({ ...LIBRARY, ...norm('NORM-2', 'status: deprecated\npaths: [src]') })
  const why = (...args) => contextia(root, ['why', ...args]).stdout
  expect(why('DEC-1', 'TASK-1')).toBe(
    'DEC-1 is in the bundle of TASK-1, at depth full:\n  TASK-1: the task itself\n  SPEC-1: linked from TASK-1\n  DEC-1: linked from SPEC-1\n',
  )
  expect(why('DEC-1', 'src/loans/shelf.ts')).toContain(
    'SPEC-1: its paths hold src/loans, which matches src/loans/shelf.ts\n  DEC-1: linked',
  )
  expect(why('SPEC-2', 'src/fines.ts')).toContain('named by an annotation at src/fines.ts:1')
  expect(why('NORM-2', 'src/fines.ts')).toContain('is not in the bundle of src/fines.ts: it is retired')
  expect(json(root, 'why', 'DEC-1', 'TASK-1')).toEqual({
    id: 'DEC-1',
    depth: 'full',
    reason: 'link',
    via: ['TASK-1', 'SPEC-1'],
  })
  expect(json(root, 'why', 'SPEC-2', 'TASK-1')).toEqual({ id: 'SPEC-2', depth: null, reason: null, via: [] })
  writeFiles(root, config('context: { include_decisions: false }'))
  expect(why('DEC-1', 'TASK-1')).toContain('the config leaves decisions out')
})

test('find filters, and ranks a title above a body', () => {
  const root = makeProject({ ...LIBRARY, ...skill('Z-RENEWAL') })
  const find = (...args) => ids(json(root, 'find', ...args).artifacts)
  expect(find('renewal')).toEqual(['Z-RENEWAL', 'SPEC-1', 'SPEC-2'])
  expect(find('CAFE', 'late')).toEqual(['SPEC-2'])
  expect(find('--type', 'task')).toEqual(['TASK-1', 'TASK-3', 'TASK-2'])
  expect(find('--status', 'Done')).toEqual(['TASK-2'])
  expect(find('--tag', 'loans')).toEqual(['SPEC-1'])
  expect(find('--path', 'src/fines.ts')).toEqual(['NORM-1', 'SPEC-2'])
  expect(contextia(root, ['find', 'zebra'])).toMatchObject({ status: 0, output: 'Nothing matches.\n' })
})

test('find --code keeps to its budget, declarations first', () => {
  const uses = (file) => [file, '\tuse(\tdueDay,\t"期限 <|endoftext|>")\r\n'.repeat(200)]
  const root = makeProject({
    ...Object.fromEntries(['a.ts', 'b.py', 'ignored.ts'].map(uses)),
    'lib/z.ts': `${'\n'.repeat(9)}export function dueDay() {}\n`,
    '.gitignore': 'ignored.ts',
  })
  const encoding = getEncoding('o200k_base')
  for (const budget of [300, 777, 2000]) {
    const { stdout } = contextia(root, ['find', '--code', 'dueday', '--budget', String(budget)])
    const tokens = encoding.encode(stdout, [], []).length
    expect(tokens).toBeLessThanOrEqual(budget)
    expect(tokens).toBeGreaterThan(budget - 40)
    expect(stdout).toMatch(
      /^a\.ts:1: [^]*^b\.py:1: [^]*^lib\/z\.ts:10: export function dueDay.*\n… and \d+ more lines/m,
    )
    expect(stdout).not.toContain('ignored.ts')
  }
  expect(json(root, 'find', '--code', 'dueDay', '--path', 'lib')).toEqual({
    matches: [{ file: 'lib/z.ts', line: 10, text: 'export function dueDay() {}' }],
    omitted: 0,
  })
})

test('show prints an artifact, a section, and the code that links it', () => {
  const root = makeProject({ ...LIBRARY, ...skill('SKILL-1') })
  const show = (...args) => contextia(root, ['show', ...args]).stdout
  expect(show('SPEC-1')).toMatch(/^SPEC-1 · spec · current · \.contextia.*Lead\..*Twice\..*Always\./s)
  expect(show('SPEC-1', '--depth', 'summary')).toMatch(/Lead\.\n$/)
  expect(show('SPEC-1', '--depth', 'meta')).not.toContain('Lead.')
  expect(show('SPEC-1#renewal')).toMatch(/DEC-1.*\n\n## Renewal\n\nTwice\.\n$/)
  expect(show('SKILL-1')).toContain('Text of SKILL-1.')
  expect(show('SPEC-1#return', '--implementations')).toContain('No code links it.')
  expect(json(root, 'show', 'SPEC-1', '--implementations').implementations).toEqual([
    { file: 'src/loans/renew.ts', line: 1, column: 10, tag: 'spec', section: 'renewal', symbol: 'renew' },
  ])
})
