// A document may hold escape codes, which a terminal would obey: this one clears the screen and writes the clipboard.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { contextia, log, makeProject, spec, task, writeFiles } from './support/project.ts'

const TEXT = 'Due \x1b[2J\x1b[31m\x1b]52;c;bm8=\x07\x9b2J soon,\tthen.'
const CONTROL = /[^\P{Cc}\n\t]/u
const FILES = {
  ...spec('SPEC-1', 'paths: [a.ts]', TEXT),
  ...task('TASK-1', 'status: active'),
  ...log('TASK-1', 'LOG-1', '2026-01-01', TEXT),
  'docs/due.md': `# ${TEXT}\n\n[${TEXT}](gone.md)\n`,
  'a.ts': `// @spec SPEC-1, GONE-1 ${TEXT}\n`,
}

test.each([
  'show SPEC-1',
  'context a.ts',
  'log read TASK-1',
  'check',
  'find --sections soon',
  'rename SPEC-1 SPEC-2 --dry-run',
])('%s prints the text without its codes', (command) => {
  const { output } = contextia(makeProject(FILES), command.split(' '))
  expect(output).toContain('soon')
  expect(output).not.toMatch(CONTROL)
})

test('JSON keeps the text whole, with its codes spelled out', () => {
  const { stdout } = contextia(makeProject(FILES), ['context', 'a.ts', '--json'])
  expect(stdout).not.toMatch(CONTROL)
  expect(JSON.parse(stdout).text).toContain(TEXT)
})

test("neither the hook's answer nor an error holds a code", () => {
  const root = makeProject(FILES)
  const event = { hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { file_path: join(root, 'a.ts') } }
  const answer = JSON.parse(contextia(root, ['hook'], { input: JSON.stringify(event) }).stdout)
  const error = contextia(writeFiles(root, { '.contextia/config.yaml': 'agents: ["\\e[2J soon"]\n' }), ['check'])
  for (const text of [answer.hookSpecificOutput.additionalContext, error.stderr]) {
    expect(text).toContain('soon')
    expect(text).not.toMatch(CONTROL)
  }
})
