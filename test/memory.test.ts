import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { joinContents } from '../src/bundle/output.ts'
import { createArtifact } from '../src/features/authoring/new-artifact.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import {
  BIN,
  config,
  contextia,
  decision,
  ENV,
  git,
  identity,
  log,
  makeProject,
  norm,
  pattern,
  readFile,
  readFiles,
  reference,
  spec,
  task,
  writeFiles,
} from './support/project.ts'
import { traced } from './support/trace.ts'

const TASK_FILE = '.contextia/work/tasks/TASK-1.md'
const LIBRARY = {
  'package.json': '{}',
  ...identity(),
  ...task('TASK-1', 'implements: [SPEC-1]'),
  ...spec('SPEC-1', 'paths: [src/cart.ts]\ndecisions: [DEC-1]', 'Lead.\n\n## More\n\nDetail.'),
  ...decision('DEC-1'),
  'src/cart.ts': "// @spec SPEC-1\nimport { toCents } from './money.js'\n",
  'src/money.ts': 'export function toCents(amount: number): number {\n  return amount * 100\n}\n',
}
const json = (root, ...args) => JSON.parse(contextia(root, [...args, '--json']).stdout)
const depths = (root, ...args) => json(root, 'context', ...args).items.map(({ id, depth }) => `${id}=${depth}`)
const handoff = (situation) => [
  'log',
  'write',
  'TASK-1',
  '--situation',
  situation,
  '--assessment',
  'Fine.',
  '--recommendation',
  'Go on.',
]

test('facts about the user are in live answers, and in no emitted file or cache', () => {
  const env = { XDG_CONFIG_HOME: makeProject({ 'contextia/user.md': 'Zebra fan.\n' }) }
  const live = (root, args) => {
    const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: root })
    return contextia(root, args, { env, input }).stdout
  }
  const [root, control] = [makeProject(LIBRARY), makeProject(LIBRARY)]
  for (const args of [['context', 'TASK-1'], ['context', 'src/cart.ts'], ['hook']])
    expect(live(root, args)).toContain('Zebra fan.')
  expect(live(root, ['context', 'TASK-1', '--no-user'])).not.toContain('Zebra')
  for (const args of [['init', '--agents', 'claude,cursor'], ['build'], ['report']]) {
    expect(traced(root, args, { env }).touched).not.toContain('user.md')
    contextia(control, args)
  }
  const files = readFiles(root)
  expect(Object.keys(files)).toContain(join('node_modules/.cache/contextia/counts'))
  expect(JSON.stringify(files)).not.toMatch(/Zebra|user\.md/)
  expect(readFiles(join(root, 'dist'))).toEqual(readFiles(join(control, 'dist')))
})

test('index.md stays small on a large project, and catalog.md has the rest', () => {
  const many = Array.from({ length: 300 }, (_, n) => ({
    ...task(`TASK-${n}`),
    ...reference(`REF-${n}`, 'url: https://example.com'),
    ...norm(`NORM-${n}`, `paths: [area${n}]`),
    [`area${n}/a.ts`]: '',
  }))
  const root = makeProject(Object.assign({}, ...many))
  const output = createCompiler(root).load().render()
  const files = joinContents(output.contents)
  expect(output.bundles.get('index.md').size).toBeLessThanOrEqual(2000)
  expect(files.get('index.md').split('\n').length).toBeLessThanOrEqual(200)
  expect(files.get('index.md')).toMatch(
    /write_log.*remember.*## Open tasks.*## References.*## Areas.*more in catalog\.md/s,
  )
  expect(files.get('catalog.md')).toMatch(/tasks\/TASK-99\.md.*REF-99:.*area99\//s)
})

describe('capture', () => {
  test('the log written last is the handoff', () => {
    const root = makeProject(LIBRARY)
    expect(contextia(root, ['log', 'read', 'TASK-1']).stdout).toBe('TASK-1 has no log yet.\n')
    contextia(root, handoff('First.'))
    const { id, file } = json(root, ...handoff('Second.'), '--background', '---\nid: X')
    expect(id).toMatch(/^LOG-TASK-1-002-[a-z]{6}$/)
    expect(file).toBe(`.contextia/work/active/TASK-1/logs/${id}.md`)
    const latest = contextia(root, ['log', 'read', 'TASK-1']).stdout
    expect(latest).toMatch(/## Situation\n\nSecond\..*## Background.*## Assessment.*## Recommendation/s)
    expect(latest).not.toContain('First.')
    expect(json(root, 'log', 'read', 'TASK-1', '--all').logs.map(({ id }) => id)).toEqual([
      expect.stringContaining('LOG-TASK-1-001-'),
      id,
    ])
    expect(depths(root, 'TASK-1').filter((item) => item.startsWith('LOG'))).toEqual([`${id}=full`])
  })

  test('writers at once each get a file and an ID', { tags: 'e2e' }, async () => {
    const root = makeProject(LIBRARY)
    const texts = ['one', 'two', 'three', 'four'].map((word) => `Writer ${word}`)
    const jobs = texts.flatMap((text) => [handoff(text), ['new', 'task', '--title', text]])
    const results = await Promise.all(
      jobs.map((args) => promisify(execFile)(process.execPath, [BIN, ...args, '--json'], { cwd: root, env: ENV })),
    )
    const written = results.map(({ stdout }) => JSON.parse(stdout))
    expect(new Set(written.map(({ id }) => id)).size).toBe(8)
    for (const [index, { file }] of written.entries()) expect(readFile(root, file)).toContain(texts[index >> 1])
    expect(json(root, 'check').diagnostics).toEqual([])
  })

  test('a writer that has not seen the last one still replaces nothing', () => {
    const project = createCompiler(makeProject(LIBRARY)).load()
    const add = (id?) => createArtifact(project, { type: 'task', title: 'A', id }).id
    expect([add(), add()]).toEqual(['TASK-2', 'TASK-3'])
    expect(() => add('TASK-2')).toThrow('exists already')
  })

  const ENCODINGS = {
    'UTF-8': (text) => Buffer.from(text),
    'a BOM and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
    CR: (text) => Buffer.from(text.replaceAll('\n', '\r')),
    'UTF-16 LE': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'Windows-1252': (text) => Buffer.from(text, 'latin1'),
  }
  const withStatus = (line) => `\n---\nid: TASK-1\n${line}title:   Café # kept\n---\n\nstatus: open  \nNo end`
  const change = (bytes, step) => {
    const root = makeProject({ [TASK_FILE]: bytes })
    return { ...contextia(root, ['task', step, 'task-1']), bytes: readFileSync(join(root, TASK_FILE)) }
  }

  test.each(Object.entries(ENCODINGS))('task start and complete keep every other byte, with %s', (_, encode) => {
    const started = change(encode(withStatus('')), 'start').bytes
    expect(started).toEqual(encode(withStatus('status: active\n')))
    expect(change(started, 'complete').bytes).toEqual(encode(withStatus('status: completed\n')))
  })

  test.each([
    ['Status:   to do  # why', 'Status:   active  # why'],
    ['status: "a # b" # why', 'status: "active" # why'],
    ["'status': 'open'", "'status': 'active'"],
    ['status: open#2', 'status: active'],
    ['status:', 'status: active'],
    ['status: # why', 'status: active # why'],
  ])('%s becomes %s', (before, after) => {
    expect(change(withStatus(`${before}\n`), 'start').bytes.toString()).toBe(withStatus(`${after}\n`))
  })

  test('a status over two lines is left alone', () => {
    const text = withStatus('status: >\n  open\n')
    expect(change(text, 'start')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('by hand'),
      bytes: Buffer.from(text),
    })
  })

  test('completing lists the proposals that are left', () => {
    const folder = '.contextia/work/active/TASK-1/proposals'
    const root = makeProject({
      ...LIBRARY,
      [`${folder}/a.md`]: '# Limit holds\n',
      [`${folder}/b.md`]: '---\nstatus: rejected\n---\n# No\n',
    })
    expect(contextia(root, ['task', 'complete', 'TASK-1']).stdout).toMatch(
      /^TASK-1 is completed\.\n.*\n.*a\.md: Limit holds\n$/,
    )
  })
})

describe('profiles', () => {
  test('each adds a layer to the one before', () => {
    const root = makeProject({
      ...LIBRARY,
      ...norm('NORM-1', 'always: true'),
      ...log('TASK-1', 'LOG-1', '2026-03-01'),
      ...log('TASK-1', 'LOG-2', '2026-03-02'),
    })
    const under = (profile) => ['TASK-1', '--as-of', '2026-03-03', '--profile', profile]
    const opening = ['identity=full', 'TASK-1=full', 'LOG-2=full']
    expect(depths(root, ...under('focused'))).toEqual([...opening, 'SPEC-1=summary', 'NORM-1=full'])
    expect(depths(root, ...under('default'))).toEqual([...opening, 'SPEC-1=full', 'DEC-1=full', 'NORM-1=full'])
    expect(depths(root, ...under('explore'))).toEqual([
      ...opening,
      'LOG-1=summary',
      'SPEC-1=full',
      'DEC-1=full',
      'NORM-1=full',
    ])
    expect(json(root, 'context', ...under('explore')).text).toContain(
      '## Code map\n\n- src/cart.ts\n- src/money.ts\n  function toCents(amount: number): number\n\n',
    )
  })

  test.each([
    ['max_tokens: 3000', [2000, 3000, 4000]],
    ['window: 10000', [4000, 6000, 8000]],
  ])('%s sets the budgets', (setting, budgets) => {
    const root = makeProject({ ...LIBRARY, ...config(`context: { ${setting} }`) })
    expect(
      ['focused', 'default', 'explore'].map((name) => json(root, 'context', 'TASK-1', '--profile', name).budget),
    ).toEqual(budgets)
  })

  test('focused adds the working tree and the findings, to live answers only', () => {
    const root = makeProject({
      ...LIBRARY,
      ...config('context: { emit_profiles: [focused] }'),
      '.gitignore': 'node_modules\ndist',
    })
    for (const line of ['init -b holds', 'add .', 'commit -m Start']) git(root, ...line.split(' '))
    writeFiles(root, norm('NORM-1'))
    contextia(root, ['build'])
    const emitted = readFile(root, 'dist/context/tasks/TASK-1.focused.md')
    const { text } = json(root, 'context', 'TASK-1', '--profile', 'focused')
    expect(text.slice(0, emitted.length)).toBe(emitted)
    expect(text.slice(emitted.length)).toMatch(
      /^## Working tree\n\n- Branch: holds\n- Changed: \S+NORM-1\.md\n\n## Findings\n\n- \S+NORM-1\.md:.* warning/,
    )
  })

  test('only explore loads Babel and reads the import graph', { tags: 'e2e' }, () => {
    const pays = (...args) => {
      const root = makeProject({
        ...LIBRARY,
        ...config('project: { source_paths: [src/cart.ts] }'),
      })
      const { touched } = traced(root, args)
      return ['@babel/parser', 'src/money.ts'].map((name) => touched.includes(name))
    }
    for (const args of [['build'], ['check'], ['context', 'TASK-1'], ['context', 'TASK-1', '--profile', 'focused']]) {
      expect(pays(...args)).toEqual([false, false])
    }
    expect(pays('context', 'TASK-1', '--profile', 'explore')).toEqual([true, true])
  })
})

describe('lifetimes', () => {
  test('live answers know today, and emitted files only a date that they are given', () => {
    const root = makeProject({
      ...task('TASK-1', 'patterns: [PAT-1]\nreferences: [REF-1]'),
      ...pattern('PAT-1', 'date: 2001-01-01\nttl: 10d'),
      ...reference('REF-1', 'url: https://example.com\nverified: 2001-01-01'),
      ...log('TASK-1', 'LOG-1', '2001-01-01'),
    })
    const emitted = (...flags) => {
      contextia(root, ['build', ...flags])
      return JSON.parse(readFile(root, 'dist/context/index.json')).bundles['tasks/TASK-1.md'].items.map(
        ({ id, depth }) => `${id}=${depth}`,
      )
    }
    const fresh = ['TASK-1=full', 'LOG-1=full', 'PAT-1=full', 'REF-1=meta']
    const aged = ['TASK-1=full', 'LOG-1=meta', 'REF-1=meta']
    expect([emitted(), emitted('--as-of', 'today'), depths(root, 'TASK-1')]).toEqual([fresh, aged, aged])
    expect(json(root, 'check').diagnostics.map(({ code }) => code)).toEqual([
      'expired',
      'stale-reference',
      'stale-task',
    ])
    expect(contextia(root, ['why', 'PAT-1', 'TASK-1']).stdout).toContain('it expired on 2001-01-11')

    const on = (day) => depths(root, 'TASK-1', '--as-of', `2001-01-${day}`)
    const between = fresh.toSpliced(2, 1)
    expect([11, 12, 15, 16].map(on)).toEqual([fresh, between, between, aged])
  })

  test('earlier logs fade with the days before the latest, and last longer when linked', () => {
    const root = makeProject({
      ...task('TASK-1'),
      ...log('TASK-1', 'LATEST', '2001-03-31'),
      // Their strengths: e^-0.1 = 0.905, e^-2.3 = 0.1003, e^-2.4 = 0.091, and e^-8.9 + 0.2 = 0.2001.
      ...log('TASK-1', 'DAY-1', '2001-03-30'),
      ...log('TASK-1', 'DAY-23', '2001-03-08'),
      ...log('TASK-1', 'DAY-24', '2001-03-07'),
      ...log('TASK-1', 'DAY-89', '2001-01-01'),
      ...decision('DEC-1', 'informed_by: [DAY-89]'),
      ...decision('DEC-2', 'informed_by: [DAY-89]'),
    })
    expect(depths(root, 'TASK-1', '--profile', 'explore').slice(2)).toEqual([
      'DAY-1=summary',
      'DAY-89=summary',
      'DAY-23=summary',
    ])
  })

  test("a task gets the last log of each that it depends on, and none of that task's links", () => {
    const root = makeProject({
      ...LIBRARY,
      ...task('TASK-2', 'depends_on: [TASK-1]'),
      ...log('TASK-1', 'LOG-1', '2001-01-01'),
      ...log('TASK-1', 'LOG-2', '2001-01-02'),
    })
    contextia(root, ['task', 'complete', 'TASK-1'])
    expect(depths(root, 'TASK-2')).toEqual(['identity=full', 'TASK-2=full', 'TASK-1=meta', 'LOG-2=summary'])
  })
})
