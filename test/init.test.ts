import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import {
  config,
  contextia,
  linkPackages,
  makeProject,
  norm,
  readFile,
  readFiles,
  run,
  writeFiles,
} from './support/project.ts'

const CONFIG = '.contextia/config.yaml'
const SCRIPT = 'node_modules/unplugin-contextia/dist/cli.cjs'
const ADR = { 'docs/adr/0001-use-sql.md': '# Use SQL\n\nStatus: accepted\n' }
const manifest = (fields) => ({ 'package.json': JSON.stringify(fields) })
const readJson = (root, file) => JSON.parse(readFile(root, file))

function init(root, ...flags) {
  const { status, stdout, stderr } = contextia(root, ['init', '--json', ...flags])
  expect(stderr).toBe('')
  return { status, ...JSON.parse(stdout) }
}
const findings = (root) => JSON.parse(contextia(root, ['check', '--json']).stdout).diagnostics

test('sets up a Vite app so that it passes the check, and a second run changes nothing', () => {
  const root = makeProject({
    ...manifest({ name: 'library', description: 'Lends\nbooks.', scripts: { test: '' }, dependencies: { vue: '3' } }),
    'pnpm-lock.yaml': '',
    'vite.config.ts': 'export default {}\n',
    'CLAUDE.md': '# Mine\n',
    '.cursorrules': '',
    '.github/copilot-instructions.md': '',
    ...norm('NORM-1', 'always: true'),
    ...ADR,
  })
  linkPackages(root)
  const { status, stdout } = contextia(root, ['init'])
  expect(status).toBe(0)
  expect(stdout).toContain("Add to vite.config.ts:\n  import contextia from 'unplugin-contextia/vite'\n")
  expect(readFile(root, '.contextia/system/identity.md')).toBe(
    '# library\n\nLends books.\n\n- Dependencies: vue\n- Commands: `pnpm run test`\n',
  )
  expect(readFile(root, CONFIG)).toContain('$schema=../node_modules/unplugin-contextia/schemas/config.json\n')

  expect(readJson(root, '.mcp.json').mcpServers.contextia).toMatchObject({ command: 'node' })
  const args = [`\${workspaceFolder}/${SCRIPT}`, 'mcp', '--root', '${workspaceFolder}']
  expect(readJson(root, '.cursor/mcp.json').mcpServers.contextia.args).toEqual(args)
  expect(readJson(root, '.vscode/mcp.json').servers.contextia.args).toEqual(args)
  const { hooks } = readJson(root, '.claude/settings.json')
  expect(Object.keys(hooks)).toEqual(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'])

  expect(findings(root)).toEqual([])
  expect(contextia(root, ['sync', '--check']).status).toBe(0)
  expect(init(root)).toEqual({
    ...{ status: 0, changes: [], conflicts: [], notes: [], bundler: 'vite' },
    agents: ['claude', 'cursor', 'copilot'],
    sources: [{ preset: 'adr', path: 'docs/adr' }],
  })
})

test.each([
  ['an empty folder', {}],
  ['a broken package.json', { 'package.json': '{' }],
  ['an odd package.json', manifest({ name: 7, description: `--- ${'語'.repeat(9000)}`, scripts: null })],
])('works in %s', (_, files) => {
  const root = makeProject(files)
  const changes = [CONFIG, '.contextia/system/identity.md'].map((file) => ({ file, action: 'create' }))
  expect(init(root)).toMatchObject({ status: 0, agents: [], bundler: null, changes })
  expect(findings(root)).toEqual([])
  expect(init(root).changes).toEqual([])
})

test('a list of agents stands against detection, and --agents adds to it', () => {
  const root = makeProject({ 'AGENTS.md': '' })
  expect(init(root, '--agents', 'none').agents).toEqual([])
  expect(init(root).changes).toEqual([])
  expect(init(root, '--agents', 'claude').notes).toEqual([expect.stringContaining('PATH')])
  expect(readJson(root, '.mcp.json').mcpServers.contextia).toMatchObject({ command: 'contextia', args: ['mcp'] })
  expect(init(root, '--agents', 'cursor').agents).toEqual(['claude', 'cursor'])
  expect(init(root, '--agents', 'claude,cursor').changes).toEqual([])
})

test('a mistyped agent or a broken config stops it before it writes', () => {
  const root = makeProject()
  expect(contextia(root, ['init', '--agents', 'cluade'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Did you mean claude?'),
  })
  writeFiles(root, config('agents: [claude'))
  expect(contextia(root, ['init']).status).toBe(2)
  expect(readFiles(root)).toEqual(config('agents: [claude'))
})

test("keeps the user's identity, servers, hooks and comments", () => {
  const mine = { hooks: [{ type: 'command', command: 'prettier' }] }
  const ours = { hooks: [{ type: 'command', command: 'pnpm exec contextia hook' }] }
  const added = (end = '') => ({ hooks: [{ type: 'command', command: `pnpm exec contextia hook${end}`, timeout: 30 }] })
  const own = { '.contextia/identity.md': '# Mine\n', '.mcp.json': '{"mcpServers":{"contextia":{"command":"x"}}}' }
  const root = makeProject({
    ...own,
    '.claude/settings.json': JSON.stringify({ model: 'm', hooks: { PostToolUse: [mine], SessionStart: [ours] } }),
    '.vscode/mcp.json': '{\n\t"servers": {\n\t\t"db": {} // local\n\t},\n}\n',
  })
  const files = ['.contextia/config.yaml', '.claude/settings.json', '.vscode/mcp.json']
  expect(
    init(root)
      .changes.slice(0, 3)
      .map(({ file }) => file),
  ).toEqual(files)
  expect(readFiles(root)).toMatchObject(own)
  expect(readJson(root, files[1])).toEqual({
    model: 'm',
    // The hooks that it adds start as the user's own does.
    hooks: {
      ...{ SessionStart: [ours], UserPromptSubmit: [added()], Stop: [added()] },
      PreToolUse: [{ ...added('; exit 0'), matcher: expect.any(String) }],
      PostToolUse: [mine, { ...added(), matcher: expect.any(String) }],
    },
  })
  expect(readFile(root, files[2])).toMatch(
    /^{\n\t"servers": {\n\t\t"contextia": {\n\t\t\t"[^]*\n\t\t},\n\t\t"db": {} \/\/ local\n\t},\n}\n$/,
  )
})

test('leaves alone what it cannot merge, and says what to add', () => {
  const own = {
    '.mcp.json': '{\n  "mcpServers": {\n',
    '.claude/settings.json': '{\n  "hooks": []\n}',
    ...config('agents: [claude]\nsources: { preset: openspec, path: openspec }'),
  }
  const root = makeProject({ ...own, ...ADR })
  const { status, conflicts } = init(root)
  expect(status).toBe(1)
  expect(conflicts).toEqual([
    { file: CONFIG, message: expect.stringContaining('sources: [{ preset: adr, path: docs/adr }]') },
    { file: '.mcp.json', message: expect.stringMatching(/not valid JSON \(line 3\)[^]*{"mcpServers":{"contextia"/) },
    { file: '.claude/settings.json', message: expect.stringMatching(/object on line 2[^]*{"hooks":{"SessionStart"/) },
  ])
  expect(readFiles(root)).toMatchObject(own)
})

test('adds each source that has files, but not a copy of another', () => {
  const root = makeProject({
    ...ADR,
    'docs/decisions/README.md': '',
    'openspec/specs/auth/spec.md': '# Auth\n',
    'backlog/tasks/one.md': '---\nid: task-1\n---\n',
    '.cursor/rules/style.mdc': '---\nalwaysApply: true\n---\n',
    '.github/instructions/style.instructions.md': '---\napplyTo: "**"\n---\n',
  })
  const { sources, notes } = init(root, '--agents', 'none')
  expect(sources.map(({ path }) => path)).toEqual(['docs/adr', 'openspec', 'backlog', '.cursor/rules'])
  expect(notes).toEqual([expect.stringMatching(/^\.github\/instructions is not added.* style is already the ID/)])
  expect(init(root).changes).toEqual([])
})

const RECORD = '# Use SQL\n\n## Status\n\nAccepted\n\n## Decision\n\nSQL.\n'
test.each([
  [{ 'decisions/0001-a.md': '# A', 'decisions/ui/0002-b.md': '# B' }, ['adr decisions']],
  [{ 'apps/web/design/0001-sql.md': RECORD, 'notes/0001-hello.md': '# Hello' }, ['adr apps/web/design']],
  [{ 'arch/WEB-ADR-0001.md': '# A', 'integration-tests/adr/0001-a.md': RECORD }, ['adr arch']],
  [{ 'arch/decisions/use-sql.md': RECORD, 'docs/decisions/use-css.md': RECORD }, ['docs arch/decisions', 'docs docs']],
  [{ ...ADR, 'docs/guide.mdx': '# Guide' }, ['adr docs/adr', 'docs docs']],
  [{ '.gitignore': 'docs', 'docs/api.md': '# Generated' }, []],
  [{ '.gitignore': 'specs', 'specs/001-login/spec.md': '# L', 'specs/001-login/plan.md': '# P' }, ['spec-kit specs']],
  [{ '.specify/memory/constitution.md': '# Constitution' }, ['spec-kit specs']],
  [{ '.kiro/specs/cart/requirements.md': '# Requirements' }, ['kiro .kiro']],
  [{ 'openspec/changes/add-lock/proposal.md': '# Lock' }, ['openspec openspec']],
])('among %j it finds %j, with no warning', (files, expected) => {
  const root = makeProject(files)
  expect(init(root).sources.map(({ preset, path }) => `${preset} ${path}`)).toEqual(expected)
  expect(findings(root).filter(({ severity }) => severity !== 'info')).toEqual([])
})

test("another tool's unlinked specs share one note, unless the config asks for the rule", () => {
  const root = makeProject(Object.fromEntries([...'abcde'].map((id) => [`openspec/specs/${id}/spec.md`, '# Spec'])))
  init(root)
  expect(findings(root)).toMatchObject([{ severity: 'info', message: 'No task or annotation names a, b, c, 2 more' }])
  writeFiles(root, { [CONFIG]: readFile(root, CONFIG).replace('rules:', 'rules:\n    orphan-spec: warning') })
  expect(findings(root).map(({ severity }) => severity)).toEqual(Array(5).fill('warning'))
})

test('a first run accepts the errors that are there and says so, but no later run does', () => {
  const root = makeProject({ 'a.ts': '// @spec GONE-1\n', 'backlog/tasks/one.md': 'No ID.' })
  const { sources, notes } = init(root)
  expect(sources).toEqual([{ preset: 'backlog', path: 'backlog' }])
  expect(notes.join(' ')).toMatch(/^Found 2 errors, the first at a\.ts:1:10: GONE-1 .*\.contextia\/\.baseline\.json/)
  expect(findings(root)).toEqual([])

  writeFiles(root, { '.contextia/.baseline.json': null })
  expect(init(root).changes).toEqual([])
  expect(findings(root)).toHaveLength(2)
})

test('a later run adds no source that would fail the check', () => {
  const root = makeProject({ ...config('# Mine'), ...ADR, 'backlog/tasks/one.md': 'No ID.' })
  expect(init(root)).toMatchObject({
    sources: [{ preset: 'adr', path: 'docs/adr' }],
    notes: [expect.stringContaining('backlog is not added to the sources. At backlog/tasks/one.md:1:1')],
  })
  expect(findings(root)).toEqual([])
})

test.each([
  [{}, /npx contextia new spec --title "…"\n$/],
  [{ 'README.md': '# Library' }, /npx contextia context --query "…"\n.*\n {2}npx contextia suggest\n$/],
])('in %j it ends with the first thing to run', (files, ending) => {
  expect(contextia(makeProject(files), ['init']).stdout).toMatch(ending)
})

test("a folder's name starts no line of the output", () => {
  const root = makeProject(config('sources: [{ preset: docs, path: "a\\n::error::b" }]'))
  expect(contextia(root, ['init']).stdout).toContain('Read in place: a ::error::b\n')
})

const [OLD, NEW] = ['{ preset: backlog, path: b }', '{ preset: adr, path: docs/adr }']
test.each([
  ['# Mine', `# Mine\nagents: [cursor]\nsources:\n  - ${NEW}\n`],
  ['{}', `{ sources: [${NEW}], agents: [cursor] }`],
  ['agents: # who\nsources: ~\n', `agents: [cursor] # who\nsources: [${NEW}]\n`],
  ['agents: claude # who\nsources: [] # what\n', `agents: claude, cursor # who\nsources: [${NEW}] # what\n`],
  [`agents: [claude,]\nsources: [${OLD}]`, `agents: [claude, cursor,]\nsources: [${OLD}, ${NEW}]`],
  [
    '\uFEFFsources:\r\n- preset: backlog\r\n  path: b # what\r\n\r\n# Who\r\nagents:\r\n    - claude',
    `\uFEFFsources:\r\n- preset: backlog\r\n  path: b # what\r\n- ${NEW}\r\n\r\n# Who\r\nagents:\r\n    - claude\r\n    - cursor`,
  ],
])('adds to the config %j', (before, after) => {
  const root = makeProject({ [CONFIG]: before, ...ADR })
  expect(init(root, '--agents', 'cursor').conflicts).toEqual([])
  expect(readFile(root, CONFIG)).toBe(after)
})

test('a config that only speaks of module.exports is given an import', () => {
  const root = makeProject({ 'vite.config.ts': '// Vite ships a `module.exports = {}` stub.\nexport default {}\n' })
  expect(contextia(root, ['init', '--agents', 'claude']).stdout).toContain(
    "import contextia from 'unplugin-contextia/vite'",
  )
})

test("in a monorepo, the hook's command reaches the package where it is installed", { tags: 'e2e' }, () => {
  const root = makeProject({ '.git/HEAD': '', 'apps/a $b/webpack.config.js': 'module.exports = {}\n' })
  const app = linkPackages(join(root, 'apps/a $b'))
  expect(contextia(app, ['init', '--agents', 'claude']).stdout).toContain(
    "Add to apps/a $b/webpack.config.js:\n  const contextia = require('unplugin-contextia/webpack')",
  )
  const { command } = readJson(root, '.claude/settings.json').hooks.SessionStart[0].hooks[0]
  const started = run('sh', ['-c', `${command} --help`], { cwd: app, env: { CLAUDE_PROJECT_DIR: root } })
  expect(started.stdout).toContain('Usage: contextia hook')
})

const uses = (...names) => manifest({ devDependencies: Object.fromEntries(names.map((name) => [name, '*'])) })
const IMPORT = "import contextia from 'unplugin-contextia/vite'"
const NESTED = 'vite: { plugins: [contextia()] }'
const NEXT = "import withContextia from 'unplugin-contextia/next'"

test.each([
  [{ ...uses('astro', 'vite'), 'astro.config.mjs': '' }, 'astro.config.mjs', IMPORT, NESTED],
  [{ ...uses('nuxt'), 'nuxt.config.ts': '' }, 'nuxt.config.ts', IMPORT, NESTED],
  [{ ...uses('@sveltejs/kit'), 'vite.config.js': '' }, 'vite.config.js', IMPORT, 'plugins: [sveltekit(), contextia()]'],
  [
    { ...uses('@react-router/dev'), 'vite.config.ts': '' },
    'vite.config.ts',
    IMPORT,
    'plugins: [reactRouter(), contextia()]',
  ],
  [
    { ...uses('next', 'vite'), 'next.config.ts': '' },
    'next.config.ts',
    NEXT,
    'export default withContextia(nextConfig)',
  ],
  [{ ...uses('next', '@storybook/nextjs-vite'), '.storybook/main.ts': '' }, 'your next config', NEXT, 'export default'],
  [
    { 'next.config.js': 'module.exports = {}' },
    'next.config.js',
    "const withContextia = require('unplugin-contextia/next')",
    'module.exports = withContextia(nextConfig)',
  ],
  [{ ...uses('@storybook/react-vite', 'vite'), '.storybook/main.ts': '' }, '.storybook/main.ts', IMPORT, 'viteFinal: '],
  [
    { ...uses('@storybook/react-vite'), '.storybook/main.ts': '', 'vite.config.ts': '' },
    'vite.config.ts',
    IMPORT,
    'plugins',
  ],
  [
    { ...uses('@storybook/react-webpack5'), '.storybook/main.js': '' },
    '.storybook/main.js',
    IMPORT.replace('vite', 'webpack'),
    'webpackFinal: ',
  ],
])('among %j it gives the lines for %s', (files, file, ...lines) => {
  expect(contextia(makeProject(files), ['init']).stdout).toContain([`Add to ${file}:`, ...lines].join('\n  '))
})

test.each([
  [{ 'vite.config.ts': '', 'index.html': '' }, true],
  [{ 'astro.config.mjs': '' }, true],
  [uses('webpack', 'html-webpack-plugin'), true],
  [{ 'vite.config.ts': 'export default { build: { lib: {} } }', 'index.html': '' }, false],
  [{ 'rollup.config.js': '' }, false],
  [{ 'next.config.js': '', 'public/index.html': '' }, false],
])('among %j, whether dist/ is said to be public is %s, until a folder is chosen', (files, isPublic) => {
  const root = makeProject(files)
  expect(contextia(root, ['init']).stdout.includes('dist/ is public')).toBe(isPublic)
  expect(contextia(root, ['init', '--out-dir', '.context']).stdout).not.toContain('is public')
})

test("--out-dir moves the build and the agents' instructions, and asks for the folder to be ignored", () => {
  const root = makeProject({ 'web/.keep': '', ...norm('NORM-1', 'always: true') })
  expect(init(root, '--agents', 'agents-md', '--out-dir', './.context/').notes).toEqual([
    'Builds write .context/. Add it to .gitignore.',
  ])
  expect(readFile(root, 'AGENTS.md')).toContain('`.context/`')
  expect(contextia(root, ['build']).stdout).toContain('in .context')
  writeFiles(root, { '.gitignore': '.context/\n' })
  expect(init(root, '--out-dir', '.context')).toMatchObject({ changes: [], notes: [] })

  // Like any path on the command line, it starts from the working folder.
  expect(contextia(join(root, 'web'), ['init', '--out-dir', 'a: b']).status).toBe(0)
  expect(readFile(root, CONFIG).match(/^out_dir.*/gm)).toEqual(['out_dir: "web/a: b"'])
})

test('--out-dir leaves no copy of the context behind, and removes nothing else', () => {
  const root = makeProject({ ...norm('NORM-1', 'always: true'), 'site/notes.txt': 'Mine.' })
  for (const folder of ['dist/context', 'site']) contextia(root, ['build', '--out-dir', folder])
  expect(init(root, '--out-dir', '.context').notes).toContain('Removed the context that builds had written to site/.')
  expect([readFiles(join(root, 'site')), readdirSync(root).includes('dist')]).toEqual([{ 'notes.txt': 'Mine.' }, false])
})

test('--out-dir refuses a folder of sources, and warns of one that a site copies', () => {
  const root = makeProject({ 'vite.config.js': '', 'docs/a.md': '# A' })
  expect(contextia(root, ['init', '--out-dir', 'docs'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('docs/a.md'),
  })
  expect(init(root, '--out-dir', 'public/context').notes.join()).toContain('public/ is usually copied into the site')
})

test.each([
  ['out_dir: old # where\nagents: []\n', 'out_dir: new # where\nagents: []\n'],
  ['out_dir: # where\n', 'out_dir: new # where\n'],
  ['{ agents: [] }', '{ out_dir: new, agents: [] }'],
  ['# out_dir: []\r\n', '# out_dir: []\r\nout_dir: new\r\n'],
])('--out-dir edits the config %j', (before, after) => {
  const root = makeProject({ [CONFIG]: before })
  expect(init(root, '--out-dir', 'new').conflicts).toEqual([])
  expect(readFile(root, CONFIG)).toBe(after)
})

test.each(['.', '', '..', '.contextia/out'])('--out-dir %j stops it before it writes', (folder) => {
  const root = makeProject()
  expect(contextia(root, ['init', '--out-dir', folder])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/The output folder .* may not/),
  })
  expect(readFiles(root)).toEqual({})
})
