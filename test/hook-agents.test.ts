// The hook on what is particular to one agent, or to one kind of file.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { config, contextia, identity, makeProject, run, spec } from './support/project.ts'

function open(agent, files = {}, options = {}) {
  const root = makeProject({
    ...{ 'package.json': '{}', 'transcript.jsonl': '', 'src/pay.ts': '' },
    ...identity(),
    ...spec('SPEC-1', 'paths: [src]', 'Return `Promise<Cents>`, and write `&amp;`.'),
    ...files,
  })
  function send(hook_event_name, tool_name, tool_input) {
    const session = { session_id: 'one', cwd: root, transcript_path: join(root, 'transcript.jsonl') }
    const input = JSON.stringify({ ...session, hook_event_name, tool_name, tool_input })
    const { status, output } = contextia(root, ['hook', '--agent', agent], { input, ...options })
    expect(status).toBe(0)
    return output
  }
  return { root, send }
}

test('Gemini CLI gets no bracket that it would escape, and the rules again once its transcript has a summary', () => {
  const { root, send } = open('gemini')
  const read = () => send('AfterTool', 'run_shell_command', { command: 'cat pay.ts', dir_path: 'src' })
  const first = read()
  expect(first).toMatch(/^[^<>]*`Promise＜Cents＞`, and write `&amp;`[^<>]*stand for the ASCII angle brackets[^<>]*$/)
  expect([send('PreCompress'), read()]).toEqual(['', ''])
  const turn = { type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] }
  appendFileSync(join(root, 'transcript.jsonl'), `${JSON.stringify(turn)}\n`)
  expect([read(), read()]).toEqual([first, ''])
})

test('after a compaction, Copilot CLI gets the rules and the overview again', () => {
  const { send } = open('copilot')
  const read = () => send('PostToolUse', 'Read', { path: 'src/pay.ts' })
  const [overview, rules] = [send('SessionStart'), read()]
  expect(overview + rules).toMatch(/Lends books.*Promise<Cents>/)
  expect([send('PreCompact'), read(), read(), read()]).toEqual(['', rules, overview, ''])
})

test("after a compaction, the hook no longer leaves a file's rules to Copilot CLI", () => {
  const { send } = open('copilot', {
    'src/AGENTS.md': 'Count in cents.\n',
    ...config('sources: [{ preset: instructions, path: src }]'),
  })
  const read = () => send('PostToolUse', 'Read', { path: 'src/pay.ts' })
  expect([read(), send('PreCompact'), read()].map((text) => text.includes('Count in cents.'))).toEqual([
    false,
    false,
    true,
  ])
})

test.skipIf(process.platform === 'win32')('no named pipe is opened', { tags: 'e2e' }, () => {
  const { root, send } = open('claude', {}, { timeout: 20_000 })
  const pipes = ['src/pipe.ts', 'CLAUDE.md', '.gitignore', '.contextia/system/specs/SPEC-2.md']
  expect(run('mkfifo', pipes, { cwd: root }).status).toBe(0)
  const edit = { file_path: 'src/pipe.ts', old_string: 'a', new_string: 'b' }
  send('PreToolUse', 'Edit', edit)
  send('PostToolUse', 'Edit', edit)
  expect(send('SessionStart')).toContain('Lends books.')
  run('mkfifo', ['.contextia/config.yaml'], { cwd: root })
  expect(send('SessionStart')).toMatch(/config\.yaml.*not a regular file/)
})
