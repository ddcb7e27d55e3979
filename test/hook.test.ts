import { randomUUID } from 'node:crypto'
import { renameSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { runInProcess } from './support/in-process.ts'
import {
  BIN,
  config,
  contextia,
  decision,
  ENV,
  identity,
  linkPackages,
  makeProject,
  norm,
  pattern,
  prose,
  readFile,
  run,
  spec,
  writeFiles,
} from './support/project.ts'

const SPEC_FILE = '.contextia/system/specs/SPEC-1.md'
const LIBRARY = {
  'package.json': '{}',
  ...identity(),
  ...spec('SPEC-1', 'decisions: [DEC-1]', 'Lead.\n\n## Renewal\n\nTwice.\n\n## Return\n\nAlways.'),
  ...decision('DEC-1'),
  ...norm('NORM-1', 'paths: [src]'),
  ...norm('NORM-2', 'always: true\npaths: [src]'),
  'src/renew.ts': '// @spec SPEC-1#renewal\nexport const times = 2\n',
  'src/return.ts': '// @spec SPEC-1#return\n',
  'src/plain.ts': '',
  'lib/free.ts': '',
  // No test reads it, so a hook that opens it has scanned the whole project.
  'lib/bystander.ts': '',
}
const ids = (text) => [...text.matchAll(/<artifact id="(.*?)"/g)].map(([, id]) => id)
const build = (root, ...flags) => expect(contextia(root, ['build', ...flags]).status).toBe(0)

function converse(root, fields = {}, env = {}) {
  const session = { session_id: randomUUID(), cwd: root, ...fields }
  function send(event) {
    const input = JSON.stringify({ ...session, ...event })
    const { status, stdout, stderr, opened } = runInProcess(BIN, ['hook'], {
      cwd: root,
      input,
      env: { ...ENV, CLAUDE_PROJECT_DIR: root, TMPDIR: scratch, ...env },
    })
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' })
    talk.hasScanned = opened.some((file) => file.endsWith('bystander.ts'))
    if (!stdout) return ''
    const answer = JSON.parse(stdout)
    expect(answer).toEqual({
      hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: expect.any(String) },
    })
    expect(answer.hookSpecificOutput.additionalContext.length).toBeLessThanOrEqual(10_000)
    return answer.hookSpecificOutput.additionalContext
  }
  const use = (tool_name, file, input, more) =>
    send({ hook_event_name: 'PostToolUse', tool_name, tool_input: { file_path: join(root, file), ...input }, ...more })
  const scratch = makeProject()
  const talk = {
    hasScanned: false,
    start: (source = 'startup') => send({ hook_event_name: 'SessionStart', source }),
    read: (file, more) => use('Read', file, {}, more),
    edit(file, old_string, new_string) {
      writeFiles(root, { [file]: readFile(root, file).replace(old_string, new_string) })
      return use('Edit', file, { old_string, new_string })
    },
    write(file, content, tool_response) {
      writeFiles(root, { [file]: content })
      return use('Write', file, { content }, { tool_response })
    },
  }
  return talk
}

describe('at the start', () => {
  test('gives index.md, and says whether the output is current', () => {
    const root = makeProject(LIBRARY)
    const talk = converse(root)
    const compiled = talk.start()
    build(root, '--out-dir', 'out/ai')
    const index = readFile(root, 'out/ai/index.md')
    expect(talk.start()).toBe(`This is out/ai/index.md.\n\n${index}`)
    expect(index).toMatch(/_folder\.md.*catalog\.md/s)
    expect(compiled).not.toMatch(/paths\/|index\.md|catalog\.md/)
    expect(ids(compiled)).toEqual(ids(index))
  })

  test('takes the output for current only while the project gives that output', () => {
    const root = makeProject({ ...LIBRARY, 'package.json': '{}' })
    const isCurrent = () => converse(root).start().startsWith('This is dist/context/index.md.')
    build(root)
    expect(isCurrent()).toBe(true)
    writeFiles(root, { 'node_modules/.cache': null })
    expect(isCurrent()).toBe(true)
    writeFiles(root, norm('NORM-2', 'always: true', 'New.'))
    expect(isCurrent()).toBe(false)
    writeFiles(root, { 'node_modules/.cache': null })
    expect(isCurrent()).toBe(false)
    build(root)
    expect(isCurrent()).toBe(true)
  })

  test('refits a long index, and adds the facts about the user', () => {
    const root = makeProject({
      ...LIBRARY,
      ...config('context: { baseline_max_tokens: 9000 }'),
      ...norm('NORM-2', 'always: true', `Lead.\n\n## More\n\n${prose(5000)}`),
    })
    build(root)
    expect(readFile(root, 'dist/context/index.md').length).toBeGreaterThan(10_000)
    expect(converse(root).start()).toContain('[Left out: More')
    const XDG_CONFIG_HOME = makeProject({ 'contextia/user.md': 'Prefers tabs.' })
    expect(converse(root, {}, { XDG_CONFIG_HOME }).start()).toContain('Prefers tabs.')
  })
})

describe('after a read', () => {
  test('says nothing twice, until a compaction', () => {
    const root = makeProject(LIBRARY)
    const talk = converse(root)
    talk.start()
    const first = talk.read('src/renew.ts')
    expect(ids(first)).toEqual(['SPEC-1', 'DEC-1', 'NORM-1'])
    expect(first).not.toContain('Always.')
    expect([talk.read('src/renew.ts'), talk.read('src/plain.ts')]).toEqual(['', ''])
    const second = talk.read('src/return.ts')
    expect(ids(second)).toEqual(['SPEC-1'])
    expect(second).toContain('Always.')

    expect(ids(talk.read('src/plain.ts', { agent_id: 'subagent' }))).toEqual(['NORM-1', 'NORM-2'])
    talk.start('resume')
    expect(talk.read('src/renew.ts')).toBe('')
    talk.start('compact')
    expect(talk.read('src/renew.ts')).toBe(first)
    writeFiles(root, norm('NORM-1', 'paths: [src]', 'Changed.'))
    expect(ids(talk.read('src/renew.ts'))).toEqual(['NORM-1'])
  })

  test('fits 10,000 characters, and offers again what it could only name', () => {
    const norms = Array.from({ length: 40 }, (_, index) => norm(`N-${index}`, 'paths: [a.ts]', `😀 ${prose(120)}`))
    const root = makeProject(Object.assign({ 'a.ts': '' }, config('context: { path_max_tokens: 20000 }'), ...norms))
    const talk = converse(root)
    const answers = []
    for (let text; (text = talk.read('a.ts')) && answers.length < 10;) answers.push(text)
    expect(answers[0].length).toBeGreaterThan(9000)
    expect(answers.join('').match(/😀/gu)).toHaveLength(40)
  })

  test('gives what context does, and scans no other file', () => {
    const root = makeProject({
      ...LIBRARY,
      ...config('sources: [{ preset: adr, path: adr }]'),
      ...spec('SPEC-OLD'),
      ...spec('SPEC-NEW', 'supersedes: SPEC-OLD', `Lead.\n\n## A\n\n${prose(100)}\n\n## B\n\n${prose(900)}`),
      'adr/0001-sql.md': '# Use SQL\n\nStatus: accepted\n',
      'docs/keys.md': '# Keys\n\n## Names\n\nShort.\n',
      'src/old.ts': '// @spec SPEC-OLD\n',
      'src/mixed.ts': '// @decision ADR-0001\n// @spec docs/keys.md#names, package.json\n',
      'src/shares.ts': '// @spec SPEC-1#renewal\n// @decision DEC-1\n',
    })
    const files = ['src/renew.ts', 'src/shares.ts', 'src/old.ts', 'src/mixed.ts', 'src/plain.ts', 'lib/free.ts']
    const items = (text) => text.replace(/^(# What|No artifact) governs.*\s*/, '')
    for (const file of files) {
      const talk = converse(writeFiles(root, { node_modules: null }))
      expect(items(talk.read(file)), file).toBe(items(contextia(root, ['context', file, '--budget', '4000']).stdout))
      expect(talk.hasScanned, file).toBe(false)
    }
  })

  const RULES = ['NORM-1', 'NORM-2']
  test.each([
    ['an edit to other code', { 'src/plain.ts': 'export {}' }, 'src/renew.ts', ['SPEC-1', 'DEC-1', ...RULES]],
    [
      'an edit below the annotation',
      { 'src/return.ts': '// @spec SPEC-1#return\n;' },
      'src/return.ts',
      ['SPEC-1', 'DEC-1', ...RULES],
    ],
    ['nothing, for a bundle', {}, 'dist/context/paths/src/_folder.md', []],
    ['a new annotation', { 'lib/free.ts': '// @decision DEC-1\n' }, 'lib/free.ts', ['DEC-1']],
    ['a removed annotation', { 'src/renew.ts': '' }, 'src/renew.ts', RULES],
    ['a new file', { 'src/new.ts': '' }, 'src/new.ts', RULES],
    ['a new artifact', norm('NORM-3', 'paths: [lib]'), 'lib/free.ts', ['NORM-3']],
    ['a removed artifact', { '.contextia/system/norms/NORM-1.md': null }, 'src/plain.ts', ['NORM-2']],
    ['a new config', config('context: { include_norms: false }'), 'src/plain.ts', ['NORM-2']],
    ['a damaged index', { 'dist/context/index.json': '{' }, 'src/plain.ts', RULES],
  ])('is current after a build and %s', (_, changes, file, expected) => {
    const root = makeProject(LIBRARY)
    build(root)
    const talk = converse(writeFiles(root, changes))
    expect(ids(talk.read(file))).toEqual(expected)
  })

  test('notices a folder that has moved', () => {
    const root = makeProject({ ...LIBRARY, 'old/a.ts': '' })
    build(root)
    renameSync(join(root, 'old'), join(root, 'src/moved'))
    expect(ids(converse(root).read('src/moved/a.ts'))).toEqual(RULES)
  })

  test('finds out_dir in a project without a package.json', () => {
    const root = makeProject({ ...LIBRARY, ...config('out_dir: ai'), 'package.json': null })
    build(root)
    const talk = converse(root)
    expect([ids(talk.read('src/plain.ts')), talk.hasScanned]).toEqual([RULES, false])
    expect(talk.read('src/plain.ts')).toBe('')
  })

  test('goes by today, whatever date the output has', () => {
    const root = makeProject({
      ...LIBRARY,
      ...pattern('PAT-OLD', 'paths: [lib]\nexpires: 2001-01-01\ndecisions: [DEC-1]'),
      ...pattern('PAT-NOW', 'paths: [lib]\nexpires: 2900-01-01'),
    })
    for (const flags of [[], ['--as-of', '2950-01-01']]) {
      build(root, ...flags)
      expect(ids(converse(root).read('lib/free.ts'))).toEqual(['PAT-NOW'])
    }
  })

  test('follows the agent into a project within the project, and out again', () => {
    const root = makeProject(LIBRARY)
    const cwd = writeFiles(join(root, 'app'), { ...norm('APP-1', 'paths: [a.ts]'), 'a.ts': '' })
    const talk = converse(root)
    expect(ids(talk.read('app/a.ts'))).toEqual(['APP-1'])
    expect(talk.read('app/a.ts', { cwd })).toBe('')
    expect(ids(talk.read('src/plain.ts', { cwd }))).toEqual(RULES)
    talk.start('compact')
    expect(ids(talk.read('app/a.ts'))).toEqual(['APP-1'])
  })
})

describe('after an edit', () => {
  const OLD_FAULTS = { 'src/old.ts': '// @spec GONE-1\n// @spec SPEC-1#lead\nlet a\n' }
  const places = (text) => [...text.matchAll(/^- (\S+?:\d+)/gm)].map(([, place]) => place)

  test.each([
    ['src/renew.ts', 'SPEC-1#', 'SPEC-11#', ['src/renew.ts:1']],
    ['src/renew.ts', '= 2', '= 3', []],
    ['src/old.ts', 'let a', '//\nlet b', []],
    ['src/old.ts', 'lead\nlet a', 'lead\n// @spec GONE-2', ['src/old.ts:3']],
    [SPEC_FILE, 'Renewal', 'Extension', ['src/renew.ts:1']],
    [SPEC_FILE, '## Return\n\nAlways.', '', ['src/return.ts:1']],
    [SPEC_FILE, 'Lead.', 'Opening.', []],
    [SPEC_FILE, '[DEC-1]', '[DEC-9]', [`${SPEC_FILE}:4`]],
    [SPEC_FILE, '[DEC-1]', '[DEC-1', [`${SPEC_FILE}:4`]],
    ['.contextia/system/rationale/DEC-1.md', 'id: DEC-1', 'id: DEC-2', [`${SPEC_FILE}:4`]],
    ['.contextia/system/norms/NORM-1.md', 'id: NORM-1', 'id: NORM-2', ['.contextia/system/norms/NORM-1.md:2']],
  ])('%s: %j to %j', (file, old, now, expected) => {
    const talk = converse(makeProject({ ...LIBRARY, ...OLD_FAULTS }))
    talk.read(file)
    const text = talk.edit(file, old, now)
    expect(places(text)).toEqual(expected)
    expect(text === '').toBe(expected.length === 0)
  })

  test('a write is held against the earlier text, or else the last build', () => {
    const root = makeProject(LIBRARY)
    build(root)
    const talk = converse(writeFiles(root, OLD_FAULTS))
    const originalFile = OLD_FAULTS['src/old.ts']
    expect(talk.write('src/old.ts', `${originalFile}let b\n`, { originalFile })).toBe('')
    expect(talk.write('src/new.ts', '// @spec SPCE-1\n')).toContain('Did you mean SPEC-1?')
    expect(places(talk.write('.contextia/system/rationale/DEC-1.md', '---\nid: DEC-2\ntitle: A\n---\n'))).toEqual([
      `${SPEC_FILE}:4`,
    ])
    expect(talk.write('src/many.ts', `// @spec GONE-${'9'.repeat(150)}\n`.repeat(500))).toContain('500 errors')
    expect([talk.write('src/plain.ts', 'let a\n'), talk.hasScanned]).toEqual(['', false])
    expect(talk.write('.contextia/config.yaml', 'context: [')).toContain("can't use")
  })
})

test('is quiet where nothing applies', () => {
  const root = makeProject({ ...LIBRARY, '.gitignore': 'src/made.ts', 'src/made.ts': '', 'src/node_modules/a.ts': '' })
  const talk = converse(root)
  for (const file of ['lib/free.ts', 'src/made.ts', 'src/node_modules/a.ts', '../a.ts', 'src/absent.ts'])
    expect(talk.read(file)).toBe('')
  expect(talk.read('src/plain.ts', { tool_name: 'Bash' })).toBe('')
  expect(talk.read('src/plain.ts', { hook_event_name: 'PreToolUse' })).toBe('')
  expect(converse(makeProject({ 'package.json': '{}' })).start()).toBe('')
})

test('exits 0 with nothing on stdout, whatever is wrong', () => {
  const root = makeProject({ ...LIBRARY, ...config('context: [') })
  const read = (file_path) =>
    JSON.stringify({ hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { file_path } })
  for (const input of ['', '{', 'null', '[]', '{"tool_input":null}', read(7), read('src/plain.ts')]) {
    const { status, stdout, stderr } = contextia(root, ['hook'], { input })
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
    expect(stderr).not.toMatch(/^\s+at /m)
  }
  expect(contextia(root, ['hook', '--root', 'nowhere'], { input: read('a.ts') })).toMatchObject({
    status: 0,
    stdout: '',
  })
})

test('the commands that init writes answer from any folder', { tags: 'e2e' }, () => {
  const root = linkPackages(makeProject(LIBRARY))
  expect(contextia(root, ['init', '--agents', 'claude']).status).toBe(0)
  const { hooks } = JSON.parse(readFile(root, '.claude/settings.json'))
  const cwd = join(root, 'lib')
  const send = (hook_event_name, event) => {
    const input = JSON.stringify({ hook_event_name, session_id: 'one', cwd, ...event })
    const { stdout } = run('sh', ['-c', hooks[hook_event_name][0].hooks[0].command], {
      cwd,
      input,
      env: { CLAUDE_PROJECT_DIR: root },
    })
    return ids(JSON.parse(stdout).hookSpecificOutput.additionalContext)
  }
  expect(send('SessionStart', { source: 'startup' })).toEqual(['identity'])
  expect(send('PostToolUse', { tool_name: 'Read', tool_input: { file_path: join(root, 'src/plain.ts') } })).toEqual([
    'NORM-1',
  ])
})

test('a spec that is saved after the clock has gone back is not left out', () => {
  const root = makeProject(LIBRARY)
  build(root)
  expect(ids(converse(root).read('src/plain.ts'))).not.toContain('SPEC-2')
  writeFiles(root, spec('SPEC-2', 'paths: [src]'))
  const yesterday = new Date(Date.now() - 24 * 60 * 60 * 1000)
  for (const path of [SPEC_FILE.replace('1', '2'), dirname(SPEC_FILE)])
    utimesSync(join(root, path), yesterday, yesterday)
  expect(ids(converse(root).read('src/plain.ts'))).toContain('SPEC-2')
})

describe('holding the agent back', () => {
  function open(files = {}) {
    const root = makeProject({ ...LIBRARY, ...files })
    const send = (hook_event_name, fields) => {
      const input = JSON.stringify({ hook_event_name, session_id: 'one', cwd: root, ...fields })
      return contextia(root, ['hook'], { input }).stdout
    }
    const write = (event, file_path) => send(event, { tool_name: 'Write', tool_input: { file_path } })
    return { root, send, write }
  }

  test('an edit is turned down once, and only for rules that the conversation lacks', () => {
    const { send, write } = open()
    expect(write('PreToolUse', 'lib/new.ts')).toBe('')
    expect(write('PreToolUse', 'src/new.ts')).toMatch(/"deny".*Text of NORM-1/)
    expect(write('PreToolUse', 'src/new.ts')).toBe('')
    send('PostToolUse', { tool_name: 'Bash', tool_input: { command: "ls && sed -n '1,9p' src/renew.ts | head" } })
    expect(write('PreToolUse', 'src/renew.ts')).toBe('')
  })

  test('nothing is held back if that could not be recorded', () => {
    const { send, write } = open({ ...config('capture: true'), 'node_modules/.cache/contextia/conversations': '' })
    expect([write('PreToolUse', 'src/new.ts'), write('PostToolUse', 'src/new.ts'), send('Stop')]).toEqual(['', '', ''])
  })

  test.each([
    ['capture: true', 'Stop', {}, [true, false]],
    ['capture: true', 'SessionStart', { source: 'compact' }, [true, false]],
    ['capture: true', 'SessionStart', { source: 'clear' }, [false, false]],
    ['capture: false', 'Stop', {}, [false, false]],
  ])('with %s, after an edit, %s %j asks for lessons: %j', (yaml, event, fields, expected) => {
    const { send, write } = open(config(yaml))
    expect(send('Stop')).toBe('')
    write('PostToolUse', 'lib/free.ts')
    expect([send(event, fields), send('Stop')].map((text) => text.includes('For each correction'))).toEqual(expected)
  })
})
