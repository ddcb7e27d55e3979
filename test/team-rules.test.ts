// The rules that a team has written for its agents and contributors: how `init` finds them, and who is given which.
import { randomUUID } from 'node:crypto'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import {
  config,
  contextia,
  git,
  makeProject,
  makeRepository,
  prose,
  readFile,
  readFiles,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const rule = (glob, text) => `---\npaths:\n  - "${glob}"\n---\n\n${text}\n`
const TEAM = {
  'package.json': '{}',
  'AGENTS.md': 'MARK_AGENTS\n',
  'CLAUDE.md': 'MARK_CLAUDE\n',
  'CONTRIBUTING.md': 'MARK_GUIDE\n',
  '.claude/rules/all.md': 'MARK_ALL\n',
  '.claude/rules/api.md': rule('api/**', 'MARK_RULE'),
  'api/AGENTS.md': 'MARK_NESTED\n',
  'api/a.ts': '',
}
const marksIn = (text) => (text.match(/(?<=MARK_)[A-Z]+/g) ?? []).sort().join(' ')
const init = (root, agents = 'none') => JSON.parse(contextia(root, ['init', '--json', '--agents', agents]).stdout)
function setUp(files, agents = 'none') {
  const root = makeProject(files)
  init(root, agents)
  return root
}
const sourcesOf = (files) => init(makeProject(files)).sources.map(({ preset, path }) => `${preset} ${path}`)
const pages = (folder) =>
  Object.fromEntries(['a', 'b', 'c'].map((name) => [`${folder}/${name}.md`, `# ${name}\n\nText.\n`]))
const hook = (root, agent, event) =>
  contextia(root, ['hook', '--agent', agent], {
    input: JSON.stringify({ session_id: randomUUID(), cwd: root, ...event }),
  }).stdout
const use = (tool_name, tool_input, hook_event_name = 'PostToolUse') => ({ hook_event_name, tool_name, tool_input })

describe('init', () => {
  test('finds the rules, and a folder of documents by what it holds', () => {
    const others = { ...pages('src/prompts'), ...pages('lib'), 'lib/a.ts': '', 'lib/b.ts': '', ...pages('blog') }
    expect(sourcesOf({ ...TEAM, ...pages('handbook'), ...others })).toEqual([
      'claude .claude/rules',
      'instructions ',
      'conventions CONTRIBUTING.md',
      'docs handbook',
    ])
  })

  test('takes no archived or quarantined copy', () => {
    const record = '# A\n\nStatus: accepted\n\n## Decision\n\nText.\n'
    const copies = {
      '_quarantine/adr/0001-a.md': record,
      'docs-old/adr/0001-a.md': record,
      'archive/CONTRIBUTING.md': 'Old.\n',
    }
    const live = { 'backup-service/adr/0002-a.md': record }
    expect(sourcesOf({ ...copies, ...pages('archive/design'), ...pages('core/integration-tests'), ...live })).toEqual([
      'adr backup-service/adr',
    ])
  })

  test('reads back nothing that it wrote', () => {
    const root = setUp({ ...spec('SPEC-1', 'paths: [a.ts]'), 'a.ts': '' }, 'claude,cursor,copilot,codex,gemini')
    expect(init(root)).toMatchObject({
      sources: [],
      changes: [],
      notes: expect.not.arrayContaining([expect.stringContaining('preset')]),
    })
    writeFiles(root, { 'AGENTS.md': `MARK_OWN\n\n${readFile(root, 'AGENTS.md')}` })
    const sources = 'sources: [{ preset: instructions, path: . }, { preset: claude, path: .claude/rules }]'
    contextia(writeFiles(root, config(`agents: [claude, cursor, copilot, codex, gemini]\n${sources}`)), ['sync'])
    const { stdout } = contextia(root, ['context', 'a.ts', '--query', 'bundles of the project context'])
    expect(stdout).toContain('MARK_OWN')
    expect(stdout).not.toMatch(/Before you change a file|rules\/contextia/)
    expect(contextia(root, ['sync', '--check']).status).toBe(0)
  })

  test('only offers the rules to a project that is set up, and gives it no warning', () => {
    const stale = { '.cursor/rules/api.mdc': '---\nglobs: gone/**\n---\nText.\n' }
    const root = makeProject({ ...config('agents: []'), ...TEAM, ...stale })
    const { sources, notes } = init(root)
    expect(sources).toEqual([])
    expect(notes).toEqual([
      expect.stringContaining('{ preset: claude, path: .claude/rules }, { preset: instructions, path: . }'),
      expect.stringContaining('gone/** matches no file'),
    ])
    expect(JSON.parse(contextia(root, ['check', '--json']).stdout).diagnostics).toEqual([])
  })

  test('keeps a link to a guide free of warnings', () => {
    const root = setUp({ ...TEAM, 'a.ts': '// @spec CONTRIBUTING.md\n' })
    expect(JSON.parse(contextia(root, ['check', '--json']).stdout).diagnostics).toEqual([])
  })

  test('counts a guide that is a symlink to AGENTS.md once', () => {
    const root = makeProject({ 'AGENTS.md': 'MARK_AGENTS\n', 'a.ts': '' })
    symlinkSync('AGENTS.md', join(root, 'CONTRIBUTING.md'))
    expect(init(root).sources).toEqual([{ preset: 'instructions', path: '' }])
  })
})

describe('each agent gets what it does not load itself', () => {
  const READ = use('Read', { file_path: 'api/a.ts' })
  test.each([
    ['claude', READ, 'AGENTS GUIDE NESTED'],
    ['claude', use('Write', { file_path: 'api/new.ts' }, 'PreToolUse'), 'AGENTS GUIDE NESTED RULE'],
    ['codex', use('Bash', { command: 'cat api/a.ts' }), 'ALL CLAUDE GUIDE NESTED RULE'],
    ['copilot', use('Read', { path: 'api/a.ts' }), 'GUIDE'],
    ['opencode', use('read', { filePath: 'api/a.ts' }), 'ALL CLAUDE GUIDE RULE'],
  ])('%s, by the hook', (agent, event, marks) => {
    expect(marksIn(hook(setUp(TEAM), agent, event))).toBe(marks)
  })

  test('under any name of the same text', () => {
    const root = makeProject({ 'AGENTS.md': 'MARK_AGENTS\n', 'CONTRIBUTING.md': 'MARK_GUIDE\n', 'api/a.ts': '' })
    symlinkSync('AGENTS.md', join(root, 'CLAUDE.md'))
    init(root)
    expect(marksIn(hook(root, 'claude', READ))).toBe('GUIDE')
  })

  test('Codex, the end of an AGENTS.md that it cuts', () => {
    const root = setUp({
      'AGENTS.md': `## A\n\nMARK_START\n\n## B\n\n${prose(9000)}\n\n## C\n\nMARK_END\n`,
      'a.ts': '',
    })
    expect(marksIn(hook(root, 'codex', use('Bash', { command: 'cat a.ts' })))).toBe('END')
  })

  test('in its shell, with the names of the rest; JSON has all', () => {
    const root = setUp(TEAM)
    const ask = (...args) => contextia(root, ['context', ...args], { env: { CLAUDECODE: '1' } })
    const { stdout, stderr } = ask('api/a.ts')
    expect(marksIn(stdout)).toBe('AGENTS GUIDE NESTED')
    expect(stderr).toContain('Claude Code loads them itself: CLAUDE.md, .claude/rules/all.md, .claude/rules/api.md')
    expect(marksIn(ask('api/new.ts').stdout)).toBe('AGENTS GUIDE NESTED RULE')
    expect(marksIn(ask('api/a.ts', '--json').stdout)).toBe('AGENTS ALL CLAUDE GUIDE NESTED RULE')
  })

  test('as rule files, which a second sync leaves alone', () => {
    const root = setUp(TEAM, 'claude,cursor,copilot')
    const sourcesIn = (folder) =>
      Object.values(readFiles(join(root, folder, 'contextia')))
        .flatMap((text) => /from (\S+\.md)\./.exec(text)?.[1] ?? [])
        .sort()
    expect(sourcesIn('.claude/rules')).toEqual(['AGENTS.md', 'api/AGENTS.md'])
    expect(sourcesIn('.cursor/rules')).toEqual(['.claude/rules/all.md', '.claude/rules/api.md'])
    expect(sourcesIn('.github/instructions')).toEqual([])
    expect(contextia(root, ['sync', '--check']).status).toBe(0)
  })
})

describe('a guide for all files', () => {
  const GUIDE = `# Contributing\n\nMARK_WELCOME\n\n## Code of conduct\n\nMARK_CONDUCT ${prose(200)}\n\n## Pull requests\n\nMARK_PULL\n\n### Tests\n\nMARK_TESTS\n\n## API\n\nMARK_API\n`
  const FILES = { 'CONTRIBUTING.md': GUIDE, 'a.ts': '', 'a.go': '', 'a_test.go': '' }

  test('comes without its sections about process, which a link still reaches', () => {
    const root = setUp({ ...FILES, 'b.ts': '// @spec CONTRIBUTING.md#code-of-conduct\n' })
    expect(marksIn(contextia(root, ['context', 'a.ts']).stdout)).toBe('API TESTS')
    expect(contextia(root, ['context', 'b.ts']).stdout).toContain('MARK_CONDUCT')
  })

  test('holds no edit back, and one about documents governs only Markdown', () => {
    const root = setUp({
      'docs/contributing/errors.md': '# Errors\n\nMARK_ERRORS\n',
      'docs/contributing/documentation-style-guide.md': '# Documents\n\nMARK_PROSE\n',
      'a.ts': '',
    })
    expect(marksIn(contextia(root, ['context', 'a.ts']).stdout)).toBe('ERRORS')
    expect(marksIn(contextia(root, ['context', 'docs/new.md']).stdout)).toBe('ERRORS PROSE')
    expect(hook(root, 'claude', use('Write', { file_path: 'b.ts', content: '' }, 'PreToolUse'))).toBe('')
    expect(marksIn(hook(root, 'claude', use('Read', { file_path: 'a.ts' })))).toBe('ERRORS')
  })

  test('does not stand beside each changed file in impact', () => {
    const root = makeRepository({
      ...FILES,
      '.claude/rules/go.md': rule('*.go', 'Wrap errors.'),
      ...config(
        'sources:\n  - { preset: conventions, path: CONTRIBUTING.md }\n  - { preset: claude, path: .claude/rules }',
      ),
    })
    git(root, 'switch', '-c', 'work')
    writeFiles(root, { 'a.ts': 'export const a = 1\n', 'a.go': 'package a\n' })
    expect(JSON.parse(contextia(root, ['impact', '--json']).stdout).code).toMatchObject([
      { file: 'a.go', targets: ['.claude/rules/go.md'] },
      { file: 'a.ts', targets: [] },
    ])
  })

  test('gives way to the rules for a file, of which the narrower goes first', () => {
    const long = (mark) => `## A\n\n${prose(2500)} ${mark}`
    const root = setUp({
      ...FILES,
      '.claude/rules/go.md': rule('*.go', long('MARK_GO')),
      '.claude/rules/tests.md': rule('*_test.go', long('MARK_NARROW')),
    })
    const { stdout } = contextia(root, ['context', 'a_test.go'])
    expect(marksIn(stdout)).toBe('NARROW')
    expect(stdout).toContain('<artifact id="CONTRIBUTING.md" type="norm" depth="meta"')
  })

  test.each([
    ['api/AGENTS.md', (text) => `# API\n\n${text}`],
    ['.claude/rules/api.md', (text) => rule('api/*.ts', text)],
    ['.contextia/system/specs/SPEC-1.md', (text) => Object.values(spec('SPEC-1', 'paths: [api]', text))[0]],
  ])('takes only the room that %s leaves, whatever the budget', (file, wrap) => {
    const sections = (count, mark) => Array.from({ length: count }, (_, n) => `## Part ${n}\n\n${prose(80)} ${mark}\n`)
    const root = setUp({
      'CONTRIBUTING.md': [GUIDE, ...sections(60, '')].join('\n'),
      [file]: wrap(sections(8, 'MARK_OWN').join('\n')),
      'api/a.ts': '',
    })
    const answers = [
      ...['1500', '4000'].map((budget) => contextia(root, ['context', 'api/a.ts', '--budget', budget]).stdout),
      hook(root, 'codex', use('Read', { file_path: 'api/a.ts' })),
    ]
    for (const answer of answers) {
      expect(answer.match(/MARK_OWN/g)).toHaveLength(8)
      expect(answer).toContain('MARK_API')
    }
  })

  test('a narrow rule that is too long to come whole keeps its share', () => {
    const sections = Array.from({ length: 20 }, (_, n) => `## Part ${n}\n\n${prose(300)} MARK_NARROW`)
    const root = setUp({
      ...FILES,
      '.claude/rules/go.md': rule('*.go', `## A\n\n${prose(3000)} MARK_GO`),
      '.claude/rules/tests.md': rule('*_test.go', sections.join('\n\n')),
    })
    expect(contextia(root, ['context', 'a_test.go']).stdout.match(/MARK_NARROW/g).length).toBeGreaterThan(4)
  })

  test('does not keep the hook from naming the likely documents of a file', () => {
    const root = setUp({
      ...FILES,
      ...spec('SPEC-refunds', '', 'A refund must go to the card.'),
      'refunds.ts': 'export function refund(card) {}\n',
    })
    expect(hook(root, 'claude', use('Read', { file_path: 'refunds.ts' }))).toMatch(/MARK_API.*SPEC-refunds/)
  })
})

test("rename moves a folder with its instruction file and its guide's paths", () => {
  const root = setUp({ ...TEAM, 'api/CONTRIBUTING.md': 'MARK_LOCAL\n' })
  const before = marksIn(contextia(root, ['context', 'api/a.ts']).stdout)
  expect(contextia(root, ['rename', 'api', 'server'])).toMatchObject({ status: 0, stderr: '' })
  expect(marksIn(contextia(root, ['context', 'server/a.ts']).stdout)).toBe(before)
  expect(before).toContain('LOCAL')
})

test('agents are told where the documents lie, and of tasks only if there are some', () => {
  const root = setUp({ 'docs/adr/0001-a.md': '# A\n', 'docs/guide.md': '# B\n' }, 'codex')
  const told = () => readFile(root, 'AGENTS.md') + hook(root, 'codex', { hook_event_name: 'SessionStart' })
  expect(told()).toContain('keeps its decisions in `docs/adr`; its documents in `docs`.')
  expect(told()).not.toMatch(/task|handoff|in `\.contextia/)
  contextia(writeFiles(root, task('TASK-1')), ['sync'])
  expect(told()).toMatch(/start a task.*leave a handoff/s)
})

test('agents are told that an open change has no step left', () => {
  const change = (name, steps) => ({
    [`openspec/changes/${name}/proposal.md`]: `# ${name}\n`,
    [`openspec/changes/${name}/tasks.md`]: steps,
  })
  const root = setUp({ ...change('done', '- [x] One\n'), ...change('begun', '- [x] One\n- [ ] Two\n') })
  const told = hook(root, 'codex', { hook_event_name: 'SessionStart' })
  expect(told).toContain('done (every step is ticked)')
  expect(told).not.toContain('begun (every')
})
