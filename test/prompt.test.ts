// What the hook says when a prompt is sent. test/agents/ runs the agents themselves.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { config, contextia, makeProject, readFile, readFiles, writeFiles } from './support/project.ts'

const SOURCES = 'sources: [{ preset: adr, path: docs/adr }]'
const SHOP = {
  'package.json': '{}',
  ...config(SOURCES),
  'docs/adr/0007-money.md':
    '# Money is whole cents\n\n## Context\n\nRounding of invoices went wrong.\n\n## Decision\n\nNo float.\n',
  'docs/chat.md': '# Go\n\nYes, go on: this looks good, thanks. Please continue with the next step.\n',
  'docs/login.md': '# Login\n\n## Lockout\n\nFive wrong passwords lock the account.\n',
}
const REQUEST = 'Fix the rounding of invoices'

function startSession(root, agent = 'claude', env = {}) {
  const session_id = randomUUID()
  function send(event) {
    const input = JSON.stringify({ session_id, cwd: root, ...event })
    const { stdout, stderr } = contextia(root, ['hook', ...(agent ? ['--agent', agent] : [])], { input, env })
    expect(stderr).toBe('')
    return stdout && JSON.parse(stdout)
  }
  const ask = (prompt) =>
    send({ hook_event_name: 'UserPromptSubmit', prompt }).hookSpecificOutput?.additionalContext ?? ''
  return { send, ask }
}

test('with much Markdown, says nothing until the index has been made in the background', async () => {
  const pages = Array.from({ length: 12 }, (_, n) => [`docs/${n}.md`, `# Page\n\n${'Each loan ends.\n'.repeat(6000)}`])
  const { ask } = startSession(makeProject({ ...SHOP, ...Object.fromEntries(pages) }))
  expect(ask(REQUEST)).toBe('')
  await expect.poll(() => ask(REQUEST), { interval: 500, timeout: 90_000 }).toContain('0007-money.md')
})

test('names what a prompt is about, once until the conversation is cleared', () => {
  const { ask, send } = startSession(makeProject(SHOP))
  expect(ask(REQUEST).match(/docs\/[\w/-]+\.md/g)).toEqual(['docs/adr/0007-money.md'])
  expect(ask('Is money still in whole cents?')).toBe('')
  expect(ask('Lock the account after three passwords')).toContain('docs/login.md#lockout (lines 3-')
  send({ hook_event_name: 'SessionStart', source: 'clear' })
  expect(ask(REQUEST)).toContain('0007-money.md')
})

test.each([
  'yes, go on',
  'Looks good, thanks! Please continue with the next step.',
  'Rename the invoices variable in the parser',
  '/rounding-invoices',
  '<task-notification>The rounding of invoices is done.</task-notification>',
  undefined,
])('says nothing for %j', (prompt) => {
  expect(startSession(makeProject(SHOP)).ask(prompt)).toBe('')
})

test('says nothing with hook.prompt off', () => {
  const root = makeProject({ ...SHOP, ...config(`${SOURCES}\nhook: { prompt: false }`) })
  expect(startSession(root).ask(REQUEST)).toBe('')
})

test('keeps to 300 tokens, however long the names and the prompt', () => {
  const pages = Array.from({ length: 12 }, (_, n) => [
    `docs/${'x7q-'.repeat(25)}${n}.md`,
    `# Page ${n}\n\nRounding of invoices, ${n}.\n`,
  ])
  const answer = startSession(makeProject(Object.fromEntries(pages))).ask(`${REQUEST} `.repeat(2000))
  expect(countTokens(answer)).toBeGreaterThan(150)
  expect(countTokens(answer)).toBeLessThanOrEqual(300)
})

test('stores no word of the prompt', () => {
  const [root, scratch] = [makeProject(SHOP), makeProject()]
  expect(startSession(root, 'claude', { TMPDIR: scratch }).ask(`${REQUEST} for zanzibar`)).toContain('0007')
  const stored = JSON.stringify([readFiles(join(root, 'node_modules')), readFiles(scratch)])
  expect(stored).toContain('named ADR-0007')
  expect(stored).not.toContain('zanzibar')
})

test('does not point to what the agent has loaded or been given', () => {
  const root = makeProject({
    ...SHOP,
    'CLAUDE.md': '# Ours\n\nCheck the rounding of invoices.\n',
    'a.ts': '// @decision ADR-0007\n',
  })
  const claude = startSession(root)
  claude.send({ hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { file_path: 'a.ts' } })
  expect(claude.ask(REQUEST)).toBe('')
  expect(startSession(root, 'codex').ask(REQUEST)).toContain('CLAUDE.md')
})

test('does not take its own words at a stop for a prompt', () => {
  const root = makeProject({
    ...config('capture: true'),
    'docs/a.md': '# Lessons\n\nKeep lessons about edited files.\n',
    'a.ts': '',
  })
  const { send } = startSession(root, 'opencode')
  send({ hook_event_name: 'PostToolUse', tool_name: 'write', tool_input: { filePath: 'a.ts' } })
  const prompt = { hook_event_name: 'UserPromptSubmit', prompt: send({ hook_event_name: 'Stop' }).text }
  expect(send(prompt)).toBe('')
  expect(startSession(root, 'opencode').send(prompt).text).toContain('docs/a.md')
})

const POINTER = expect.stringContaining('0007-money.md')
test.each([
  [
    'codex',
    'UserPromptSubmit',
    { hookSpecificOutput: { hookEventName: 'UserPromptSubmit', additionalContext: POINTER } },
  ],
  ['gemini', 'BeforeAgent', { hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext: POINTER } }],
  ['copilot', 'UserPromptSubmit', { additionalContext: POINTER }],
  ['opencode', 'UserPromptSubmit', { text: POINTER }],
  ['cursor', 'beforeSubmitPrompt', { continue: true, additional_context: POINTER }],
])('answers %s in its own form', (agent, hook_event_name, answer) => {
  expect(startSession(makeProject(SHOP), agent).send({ hook_event_name, prompt: REQUEST })).toEqual(answer)
})

test.each([
  ['claude', '.claude/settings.json', 'UserPromptSubmit'],
  ['codex', '.codex/hooks.json', 'UserPromptSubmit'],
  ['gemini', '.gemini/settings.json', 'BeforeAgent'],
  ['copilot', '.github/hooks/contextia.json', 'UserPromptSubmit'],
  ['cursor', '.cursor/hooks.json', 'beforeSubmitPrompt'],
])("init adds the event to %s's settings, with the user's own command", (agent, file, event) => {
  const root = makeProject(SHOP)
  contextia(root, ['init', '--agents', agent])
  const settings = JSON.parse(readFile(root, file).replace(/node -e .*? contextia hook/g, 'yarn contextia hook'))
  const older = { ...settings, hooks: { ...settings.hooks, [event]: undefined } }
  contextia(writeFiles(root, { [file]: JSON.stringify(older) }), ['init'])
  expect(JSON.stringify(settings.hooks[event])).toContain('yarn contextia hook')
  expect(JSON.parse(readFile(root, file))).toEqual(settings)
})

test("init adds the event to OpenCode's plugin, and keeps the user's changes", () => {
  const [root, file] = [makeProject(SHOP), '.opencode/plugins/contextia.js']
  contextia(root, ['init', '--agents', 'opencode'])
  const plugin = `// Mine\n${readFile(root, file)}`
  const older = plugin.replace(/ {4}async 'chat\.message'.*?\n {4}},\n/s, '')
  expect(older).not.toContain('UserPromptSubmit')
  contextia(writeFiles(root, { [file]: older }), ['init'])
  expect(readFile(root, file)).toBe(plugin)
})

test("Cursor is answered through Claude Code's hook, unless it has its own", () => {
  const root = makeProject(SHOP)
  const event = { hook_event_name: 'beforeSubmitPrompt', cursor_version: '3', prompt: REQUEST }
  const send = () => startSession(root, '', { CURSOR_PROJECT_DIR: root }).send(event)
  expect(send()).toMatchObject({ additional_context: POINTER })
  contextia(root, ['init', '--agents', 'cursor'])
  expect(send()).toBe('')
})

test("Cursor's other events are understood", () => {
  const root = makeProject({ ...SHOP, ...config(`${SOURCES}\ncapture: true`), 'a.ts': '// @decision ADR-0007\n' })
  const { send } = startSession(root, 'cursor')
  const common = { session_id: undefined, cwd: undefined, conversation_id: randomUUID(), workspace_roots: [root] }
  const use = (tool_name, tool_input) =>
    send({ ...common, hook_event_name: 'postToolUse', tool_name, tool_input, tool_output: '{}' })
  expect(send({ ...common, hook_event_name: 'sessionStart' }).additional_context).toContain('# Project context')
  expect(use('Shell', { command: 'cat a.ts' }).additional_context).toContain('No float.')
  expect(use('Read', { file_path: join(root, 'a.ts') })).toBe('')
  send({ ...common, hook_event_name: 'preCompact' })
  expect(use('Read', { file_path: join(root, 'a.ts') }).additional_context).toContain('No float.')
  use('Write', { file_path: join(root, 'a.ts') })
  expect(send({ ...common, hook_event_name: 'stop', status: 'aborted', loop_count: 0 })).toBe('')
  expect(send({ ...common, hook_event_name: 'stop', status: 'completed', loop_count: 0 }).followup_message).toContain(
    'remember',
  )
})
