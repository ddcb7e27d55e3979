// What `init` and `sync` leave, seen from the model: the user's own instructions, worktrees, and capture.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { contextia, git, prose, spec, task, writeFiles } from '../support/project.ts'
import { converse, marksIn, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

const { claude } = DRIVERS
const WITH_OWN = ['## Project context', 'ALWAYS', 'IDENTITY', 'OWN']
const OLD_BLOCK = '<!-- contextia:start -->\n## Project context\n<!-- contextia:end -->\n'

test.each([
  ['claude', 'claude', 'AGENTS.md'],
  ['claude', 'claude,codex', 'AGENTS.md'],
  ['claude', 'claude,codex', 'CLAUDE.md'],
  ['opencode', 'opencode', 'CLAUDE.md'],
  ['opencode', 'claude,codex,opencode', 'CLAUDE.md'],
  ['gemini', 'codex,gemini', 'GEMINI.md'],
])("after init, %s of %s still has the user's %s", (agent, agents, file) => {
  const root = setUpShop(agents, { [file]: 'MARK_OWN\n' })
  expect(marksIn(converse(agent, root)[0])).toEqual(WITH_OWN)
})

test.each([
  ['claude', 'AGENTS.md', 'CLAUDE.md'],
  ['opencode', 'CLAUDE.md', 'AGENTS.md'],
])("sync gives %s back the user's %s, which a %s with only the block had hidden", (agent, own, hiding) => {
  const config = { '.contextia/config.yaml': 'agents: [claude, agents-md]\n' }
  const root = writeFiles(setUpShop('none'), {
    ...config,
    '.opencode/.keep': '',
    [own]: 'MARK_OWN\n',
    [hiding]: OLD_BLOCK,
  })
  expect(marksIn(converse(agent, root)[0])).not.toContain('OWN')
  contextia(root, ['sync'])
  expect(marksIn(converse(agent, root)[0]).filter((mark) => /OWN|Project/.test(mark))).toEqual([
    '## Project context',
    'OWN',
  ])
})

test('Claude Code still gets an AGENTS.md in a sub-folder', () => {
  const root = setUpShop('claude', { 'src/pay/AGENTS.md': 'MARK_OWN\n' })
  const requests = converse('claude', root, [claude.read(join(root, 'src/pay/pay.ts'))])
  expect(marksIn(requests.at(-1))).toEqual([...WITH_OWN, 'PAY'])
})

test.each([
  [{ 'CLAUDE.md': 'MARK_OWN\n', '.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]\n' }, WITH_OWN],
  [{ 'AGENTS.override.md': 'MARK_OWN\n' }, ['ALWAYS', 'IDENTITY', 'OWN']],
])('Codex with %j has that text, the identity and the norms', (files, marks) => {
  expect(marksIn(converse('codex', setUpShop('codex', files))[0])).toEqual(marks)
})

test("Codex does not cut the hook's answer in another script", () => {
  const body = Array.from({ length: 20 }, (_, n) => `## ${n}\n\n${'Считай в копейках. '.repeat(25)}\n`).join('\n')
  const root = setUpShop('codex', spec('SPEC-PAY', 'paths: [src/pay]', body))
  const last = converse('codex', root, [DRIVERS.codex.read('src/pay/pay.ts')]).at(-1)
  expect(last).toContain('[Left out: ')
  expect(last).not.toContain('tokens truncated')
})

test('Copilot CLI gets the rules of a file that it reads through the shell', () => {
  const requests = converse('copilot', setUpShop('copilot'), [DRIVERS.copilot.shell('cat src/pay/pay.ts')])
  expect(marksIn(requests.at(-1))).toContain('PAY')
})

test('in Claude Code, one read costs about one path budget, however many specs govern the file', () => {
  const specs = [1, 2, 3, 4, 5, 6].map((n) =>
    spec(`SPEC-${n}`, 'paths: [src/pay]', `Lead.\n\n## Rule\n\n${prose(2000)}`),
  )
  const root = setUpShop('claude', Object.assign({}, ...specs))
  const [before, after] = converse('claude', root, [claude.read(join(root, 'src/pay/pay.ts'))])
  expect(after).toContain(prose(2000))
  expect(after.length - before.length).toBeLessThan(16_000)
})

describe('in a worktree', () => {
  const WORKTREE = '.claude/worktrees/work'
  const NEWER = spec('SPEC-PAY', 'paths: [src/pay]', 'MARK_NEWER')

  test('Claude Code starts with the server and the hook', () => {
    const root = setUpShop('claude')
    git(root, 'worktree', 'add', WORKTREE)
    writeFiles(join(root, WORKTREE), NEWER)
    const calls = [
      claude.read(join(root, WORKTREE, 'src/auth/login.ts')),
      claude.tool('load_context', { target: 'src/pay' }),
    ]
    expect(marksIn(converse('claude', root, calls, WORKTREE).at(-1))).toEqual(expect.arrayContaining(['AUTH', 'NEWER']))
  })

  test('that Claude Code enters, the server reads and writes there', () => {
    const root = setUpShop('claude')
    const requests = converse('claude', root, [
      { name: 'EnterWorktree', input: { name: 'work' } },
      claude.shell("sed -i 's/PAY$/NEWER/' .contextia/system/specs/SPEC-PAY.md"),
      claude.tool('load_context', { target: 'src/pay' }),
      claude.tool('remember', { text: 'Count in cents.', paths: ['src/pay'] }),
    ])
    expect(requests.at(-1)).toContain('MARK_NEWER')
    expect(readdirSync(join(root, WORKTREE, '.contextia/system'))).toContain('patterns')
    expect(readdirSync(join(root, '.contextia/system'))).not.toContain('patterns')
  })
})

describe.each(Object.keys(DRIVERS))('with capture, %s', (agent) => {
  const { read, write } = DRIVERS[agent]
  const setUp = () => setUpShop(agent, task('TASK-1', 'status: active'), ['--capture'])
  const isAsked = (request) => /call `remember`.*?TASK-1/.test(request)

  test('is asked once, however much it goes on to edit', () => {
    const root = setUp()
    const calls = [write(join(root, 'a.ts'), 'a'), null, write(join(root, 'b.ts'), 'b')]
    expect(converse(agent, root, calls).map(isAsked)).toEqual([false, false, true, true])
  })

  test('is not held up if it has changed nothing', () => {
    const root = setUp()
    expect(converse(agent, root, [read(join(root, 'src/pay/pay.ts'))]).map(isAsked)).toEqual([false, false])
  })
})
