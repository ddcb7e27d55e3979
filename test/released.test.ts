// fixtures/stored-0.1.0.json holds every file of a project as release 0.1.0 left it, after `init` for all its agents,
// `log write`, `review`, `check --update-baseline`, `sync` and `build`. It is never regenerated.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import untimed from '../fixtures/settings-without-timeouts.json'
import stored from '../fixtures/stored-0.1.0.json'
import { brief, contextia, linkPackages, makeProject, readFile, run, writeFiles } from './support/project.ts'

const SPEC_FILE = '.contextia/system/specs/SPEC-1.md'
const open = () => linkPackages(makeProject(stored))

/** Leaves out what is only `info`, as a later rule must be: it fails no build. */
function check(root) {
  const result = JSON.parse(contextia(root, ['check', '--json', '--as-of', '2026-12-26']).stdout)
  return { ...result, diagnostics: result.diagnostics.filter(({ severity }) => severity !== 'info') }
}

test('the baseline accepts what it did, and no more', () => {
  const root = open()
  expect(check(root)).toMatchObject({ diagnostics: [], summary: { accepted: 6, fixed: 0 } })
  writeFiles(root, { 'src/z.ts': '// @spec GONE-1\n' })
  expect(brief(check(root).diagnostics)).toEqual(['broken-annotation src/z.ts:1:10'])
})

test.each([
  ['21 days', 'src/a.ts:1:10'],
  ['Two ports', 'src/a.ts:3:10'],
  ['Five tries', 'src/a.ts:5:10'],
])('the review record still watches "%s"', (text, place) => {
  const root = writeFiles(open(), { [SPEC_FILE]: stored[SPEC_FILE].replace(text, 'Other words') })
  expect(brief(check(root).diagnostics)).toEqual([`stale-link ${place}`])
})

test("a task's bundle has its spec, its handoff and the identity", () => {
  const { stdout } = contextia(open(), ['context', 'TASK-1', '--as-of', '2026-12-26'])
  for (const text of ['21 days', 'Half done.', 'Lends books.']) expect(stdout).toContain(text)
})

test("build takes the output over, and sync and init keep the user's text and settings", () => {
  const root = open()
  for (const command of ['build', 'sync', 'init']) expect(contextia(root, [command]).status, command).toBe(0)
  expect(JSON.parse(contextia(root, ['status', '--json']).stdout).output).toEqual({
    folder: 'dist/context',
    state: 'current',
  })
  expect(readFile(root, 'CLAUDE.md')).toMatch(/^# Ours\n/)
  expect(readFile(root, 'AGENTS.md').match(/contextia:start/g)).toHaveLength(1)
  expect(readFile(root, '.claude/rules/contextia/contextia.md')).toContain('## Project context')
  const kept = Object.keys(stored).filter((file) => /^\.contextia\/|\/mcp\.json$/.test(file))
  for (const file of kept) expect(readFile(root, file), file).toBe(stored[file])
})

test("init makes Claude Code's settings what it would write today", () => {
  const files = ['.mcp.json', '.claude/settings.json']
  const [upgraded, fresh] = [open(), writeFiles(open(), Object.fromEntries(files.map((file) => [file, null])))]
  for (const root of [upgraded, fresh]) contextia(root, ['init'])
  for (const file of files) expect(JSON.parse(readFile(upgraded, file))).toEqual(JSON.parse(readFile(fresh, file)))
})

// The fixture holds every agent's settings as `init` wrote them before hooks had a time-out. It is never regenerated.
test('init brings settings without time-outs up to date, and doubles no hook', () => {
  const [upgraded, fresh] = [untimed, {}].map((files) => linkPackages(makeProject({ ...files, 'package.json': '{}' })))
  for (const root of [upgraded, fresh])
    contextia(root, ['init', '--agents', 'claude,cursor,copilot,codex,gemini,opencode'])
  const read = (root, file) => (file.endsWith('.json') ? JSON.parse(readFile(root, file)) : readFile(root, file))
  for (const file of Object.keys(untimed)) expect(read(upgraded, file), file).toEqual(read(fresh, file))
})

test.skipIf(process.platform === 'win32')('the stored hook command answers', () => {
  const root = open()
  const [{ command }] = JSON.parse(stored['.claude/settings.json']).hooks.PostToolUse[0].hooks
  const event = {
    hook_event_name: 'PostToolUse',
    cwd: root,
    tool_name: 'Read',
    tool_input: { file_path: join(root, 'src/a.ts') },
  }
  const { stdout } = run('sh', ['-c', command], { input: JSON.stringify(event), env: { CLAUDE_PROJECT_DIR: root } })
  expect(JSON.parse(stdout).hookSpecificOutput.additionalContext).toContain('21 days')
})
