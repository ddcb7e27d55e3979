// What `init` and `sync` write for agents. test/agents/ runs the agents themselves on it.
import { join } from 'node:path'
import { parse as parseJsonc } from 'jsonc-parser'
import { parse } from 'smol-toml'
import { expect, test } from 'vitest'
import {
  config,
  contextia,
  linkPackages,
  makeProject,
  norm,
  prose,
  readFile,
  run,
  spec,
  writeFiles,
} from './support/project.ts'

const LIBRARY = { 'package.json': '{}', ...spec('SPEC-1', 'paths: [src]'), 'src/a.ts': '' }
const init = (root, ...flags) => JSON.parse(contextia(root, ['init', '--json', ...flags]).stdout)
const SHELLS = [
  ['sh', '-c'],
  ['pwsh', '-NoProfile', '-Command'],
].filter(([shell, ...flags]) => run(shell, [...flags, 'exit']).status === 0)

test.each([
  ['.codex/config.toml', 'codex'],
  ['GEMINI.md', 'gemini'],
  ['opencode.jsonc', 'opencode'],
])('%s shows that %s is in use, and a second init changes nothing', (file, agent) => {
  const root = makeProject({ ...LIBRARY, [file]: '' })
  expect(init(root).agents).toEqual([agent])
  expect([init(root).changes, readFile(root, 'opencode.json')]).toEqual([[], undefined])
})

test.each(SHELLS.flatMap((shell) => ['.', 'apps/we b$(x)'].map((folder) => [shell[0], folder, shell])))(
  "in %s, the hook's command finds the package installed in %s, and else says so in a line",
  { tags: 'e2e' },
  (_, folder, [shell, ...flags]) => {
    const root = makeProject(LIBRARY)
    contextia(linkPackages(join(root, folder)), ['init', '--agents', 'claude'])
    const [{ command }] = JSON.parse(readFile(root, '.claude/settings.json')).hooks.PostToolUse[0].hooks
    const event = { hook_event_name: 'PostToolUse', tool_name: 'Read', tool_input: { file_path: 'a.ts' } }
    const callIn = (cwd) => run(shell, [...flags, command], { cwd, input: JSON.stringify({ ...event, cwd }) })
    expect(callIn(join(root, 'src')).stdout).toContain('Text of SPEC-1.')
    expect(callIn(makeProject())).toMatchObject({ status: 0, output: 'unplugin-contextia is not installed\n' })
  },
)

test.each([
  ['# Mine\r\nmodel = "m"\r\n\r\n[mcp_servers.db]\r\ncommand = "db"', undefined],
  ['seed = 9223372036854775807\n', undefined],
  [`a = ${'['.repeat(50_000)}`, 'It is not valid TOML (line 1).'],
  ['model = \n', 'It is not valid TOML (line 1).'],
  ['mcp_servers = { db = { command = "db" } }\n', 'is not one that init can add to'],
])("Codex's config number %# keeps all that it has", (text, refusal) => {
  const root = makeProject({ ...LIBRARY, '.codex/config.toml': text })
  const { conflicts } = init(root)
  const after = readFile(root, '.codex/config.toml')
  expect(after).toContain(text)
  if (refusal) expect([after, conflicts[0].message]).toEqual([text, expect.stringContaining(refusal)])
  else
    expect(parse(after, { integersAsBigInt: 'asNeeded' })).toMatchObject({
      mcp_optional_startup_grace_ms: 10_000,
      mcp_servers: { contextia: { command: 'node' } },
    })
})

const GEMINI = '.gemini/settings.json'
const hooksOf = (command) => JSON.stringify({ AfterTool: [{ hooks: [{ type: 'command', command }] }] })

test.each([
  `{ "hooks": ${hooksOf('npm run format && npx contextia hook')} }`,
  `{ "hooks": ${hooksOf('npx contextia hook | tee log')} }`,
  `{ "hooks": ${hooksOf('# npx contextia hook')} }`,
  `{\n  // "hooks": ${hooksOf('npx contextia hook')}\n}`,
  `{ "other": ${hooksOf('npx contextia hook')} }`,
  '{ "hooks": { "BeforeAgent": [{ /* npx contextia hook */ }] } }',
  '{ "hooks": { "Old": [] }, "hooks": { "BeforeAgent": [], "BeforeAgent": [] } }',
  '// Nothing yet.',
])('the settings %j gain the usual hook, and no copy of a command of theirs', (text) => {
  const root = makeProject({ ...LIBRARY, [GEMINI]: text })
  expect(init(root).conflicts).toEqual([])
  const after = readFile(root, GEMINI)
  expect(parseJsonc(after).hooks.BeforeAgent.at(-1).hooks).toEqual([
    { type: 'command', command: expect.stringMatching(/^node -e /), timeout: 30_000 },
  ])
  for (const word of ['npx', 'Old', 'Nothing'].filter((one) => text.includes(one)))
    expect(after.split(word), word).toHaveLength(text.split(word).length)
})

test.each([
  [
    'a tab in a string',
    `{ "hooks": ${hooksOf('npx contextia hook').replace('npx ', 'npx\t')} }`,
    'not valid JSON (line 1)',
  ],
  ['deep nesting', `{ "a": ${'['.repeat(50_000)}${']'.repeat(50_000)} }`, 'nested more than 200 levels'],
])('settings with %s are left alone, with the cause', (_, text, cause) => {
  const root = makeProject({ ...LIBRARY, [GEMINI]: text })
  expect(init(root).conflicts).toEqual([{ file: GEMINI, message: expect.stringContaining(cause) }])
  expect(readFile(root, GEMINI)).toBe(text)
})

test('init and sync say when git ignores what they write', () => {
  const root = makeProject({ ...LIBRARY, '.gitignore': '.claude/rules\n' })
  const note = expect.stringMatching(/^Git ignores \.claude\/rules\/contextia\/spec-1\.md\. .*sync --check/)
  expect(init(root, '--agents', 'claude').notes).toContainEqual(note)
  writeFiles(root, { '.claude/rules': null })
  expect(JSON.parse(contextia(root, ['sync', '--check', '--json']).stdout).notes).toEqual([note])
})

test.each([
  [{}, undefined],
  [{ '.opencode/.keep': '' }, expect.stringContaining('CLAUDE.md')],
])('for agents-md among %j, OpenCode gets a config only if it is in use', (files, expected) => {
  const root = makeProject({ ...files, 'CLAUDE.md': '# Ours\n' })
  init(root, '--agents', 'agents-md')
  expect(readFile(root, 'opencode.json')).toEqual(expected)
})

test('sync warns when Codex would drop the end of AGENTS.md', () => {
  const sync = (tokens) =>
    contextia(makeProject({ ...config('agents: [codex]'), 'AGENTS.md': `${prose(tokens)}\n` }), ['sync']).stdout
  expect(sync(9000)).toContain('Codex drops all past 32,768 bytes')
  expect(sync(900)).not.toContain('drops')
})

test('the block tells of a tool only if all its readers have the server', () => {
  const blockFor = (agents) => {
    const root = makeProject({
      ...config(`agents: [${agents}]`),
      ...norm('NORM-1', 'always: true', '<!-- contextia:end -->'),
    })
    for (const status of [0, 0]) expect(contextia(root, ['sync']).status).toBe(status)
    return readFile(root, 'AGENTS.md')
  }
  expect(['codex', 'agents-md', 'codex, agents-md'].map((agents) => blockFor(agents).includes('load_context'))).toEqual(
    [true, false, false],
  )
})

test.each(['', 'capture: false # no\n', '{ agents: [] }\n'])('--capture turns capture on in the config %j', (text) => {
  const root = makeProject({ '.contextia/config.yaml': text })
  expect(init(root, '--capture').conflicts).toEqual([])
  expect(readFile(root, '.contextia/config.yaml')).toContain('capture: true')
})

test("in an agent's shell, a long answer fits itself, and JSON does not", () => {
  const body = Array.from({ length: 40 }, (_, n) => `## Part ${n}\n\n${prose(200)}\n`).join('\n')
  const root = makeProject({ ...LIBRARY, ...spec('SPEC-1', 'paths: [src]', body) })
  const inCodex = (...args) => contextia(root, args, { env: { CODEX_THREAD_ID: '1' } }).stdout
  for (const text of [inCodex('context', 'src/a.ts'), inCodex('show', 'SPEC-1')]) {
    expect(text).toMatch(/\[Shortened to the 9,500 bytes that Codex.*## Part 5\n.*\[Left out: Part \d+ \(lines/s)
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(9500)
  }
  expect(inCodex('show', 'SPEC-1', '--json')).toContain('## Part 39')
})

test("in a package, no CLAUDE.md is made that would hide the repository's AGENTS.md", () => {
  const root = makeProject({ '.git/HEAD': '', 'AGENTS.md': '# Ours\n', 'app/a.ts': '' })
  init(join(root, 'app'), '--root', '.', '--agents', 'claude')
  expect(readFile(root, 'app/CLAUDE.md')).toBeUndefined()
  expect(readFile(root, 'app/.claude/rules/contextia/contextia.md')).toContain('## Project context')
})
