// The package as a user gets it: installed by npm, pnpm or Yarn, outside this checkout.
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import manifest from '../package.json'
import { ENV, git, makeProject, readFile, REPO, run, writeFiles } from './support/project.ts'

const INSTALL_MS = 900_000
const MAX_INSTALL_BYTES = 30_000_000
const RULE = 'A loan lasts three weeks.'

function succeed(cwd, command, ...args) {
  const result = run(command, args, { cwd })
  expect(result.status, result.output).toBe(0)
  return result
}

function makeViteApp(source, files = {}) {
  const root = makeProject({
    'package.json': '{ "name": "desk", "description": "Lends books.", "private": true, "type": "module" }',
    '.gitignore': 'node_modules\ndist\n',
    'index.html': '<script type="module" src="/src/main.ts"></script>',
    'src/main.ts': 'console.log(21)\n',
    'vite.config.ts': "import contextia from 'unplugin-contextia/vite'\nexport default { plugins: [contextia()] }\n",
    ...files,
  })
  succeed(
    root,
    'npm',
    'install',
    '--save-dev',
    '--prefer-offline',
    '--no-audit',
    source,
    `vite@${manifest.devDependencies.vite}`,
  )
  return root
}

/** The files that a commit would hold. Packing the checkout itself would build it again under the other tests. */
function copyCheckout() {
  const copy = makeProject()
  const files = git(REPO, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').stdout.split('\0')
  for (const file of files.filter((name) => name && existsSync(join(REPO, name))))
    cpSync(join(REPO, file), join(copy, file))
  return copy
}

let tarball
/** Packs once, and gives each test a copy. */
const pack = () => join(makeProject({ 'package.tgz': (tarball ??= readFileSync(runNpmPack())) }), 'package.tgz')

function runNpmPack() {
  const copy = copyCheckout()
  cpSync(join(REPO, 'dist'), join(copy, 'dist'), { recursive: true })
  writeFiles(copy, { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) })
  return join(copy, succeed(copy, 'npm', 'pack', '--silent').stdout.trim())
}

async function askServer(settings, cwd, target) {
  const client = new Client({ name: 'test', version: '1' })
  onTestFinished(() => client.close())
  await client.connect(new StdioClientTransport({ ...settings, cwd, env: ENV }))
  return (await client.callTool({ name: 'load_context', arguments: { target } })).content[0].text
}

/** Runs the command in Claude Code's settings, as after a read of `file`. */
function askHook(root, cwd, file) {
  const [{ command }] = JSON.parse(readFile(root, '.claude/settings.json')).hooks.PostToolUse[0].hooks
  const event = {
    hook_event_name: 'PostToolUse',
    session_id: 'a',
    cwd,
    tool_name: 'Read',
    tool_input: { file_path: join(root, file) },
  }
  const { stdout } = run(command, [], { shell: true, cwd, input: JSON.stringify(event) })
  return JSON.parse(stdout).hookSpecificOutput.additionalContext
}

test('an install takes at most 30 MB, and has the licences of what is bundled', { timeout: INSTALL_MS }, () => {
  const root = makeProject({ 'package.json': '{}' })
  succeed(root, 'npm', 'install', '--prefer-offline', '--no-audit', pack())
  const modules = join(root, 'node_modules')
  expect(Object.keys(JSON.parse(readFile(modules, '.package-lock.json')).packages).length).toBeLessThanOrEqual(100)
  // As on a disk, where each file and folder fills whole blocks.
  const sizes = readdirSync(modules, { recursive: true }).map(
    (name) => Math.ceil(lstatSync(join(modules, name)).size / 4096) * 4096,
  )
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(MAX_INSTALL_BYTES)

  const licences = ['', 'libraries/'].map((folder) => readFile(modules, `${manifest.name}/dist/${folder}LICENSES.txt`))
  for (const name of [
    'gpt-tokenizer',
    'jschardet',
    'markdown-it',
    'diff',
    '@modelcontextprotocol/server',
    'zod',
    'ajv',
  ])
    expect(licences.join('')).toContain(`# ${name}\n\n${readFile(REPO, `node_modules/${name}/LICENSE`)}`)
})

test(
  'from the packed package, one rule reaches a newcomer by file, by hook and by MCP',
  { timeout: INSTALL_MS },
  async () => {
    const root = makeViteApp(pack())
    const npx = (...args) => succeed(root, 'npx', '--no-install', ...args)

    npx('contextia', 'init', '--agents', 'claude')
    const { id, file } = JSON.parse(npx('contextia', 'new', 'spec', '--title', 'Loans: length', '--json').stdout)
    writeFiles(root, {
      [file]: `${readFile(root, file)}\n${RULE}\n`,
      'src/main.ts': `// @spec ${id}\nconsole.log(21)\n`,
    })
    expect(npx('vite', 'build').output).toContain('bundles in dist/context')
    npx('contextia', 'sync')

    expect(readFile(root, 'dist/context/paths/src/main.ts.md')).toContain(RULE)
    expect(readFile(root, `.claude/rules/contextia/${id.toLowerCase()}.md`)).toMatch(
      new RegExp(`src/main\\.ts[^]*${id}`),
    )

    expect(askHook(root, root, 'src/main.ts')).toContain(RULE)
    expect(
      await askServer(JSON.parse(readFile(root, '.mcp.json')).mcpServers.contextia, root, 'src/main.ts'),
    ).toContain(RULE)

    const script = `const { compile } = await import('unplugin-contextia/api')
const require = (await import('node:module')).createRequire(process.cwd() + '/')
const entries = ['vite', 'rollup', 'rolldown', 'webpack', 'rspack', 'esbuild', 'next'].map((name) => typeof require('unplugin-contextia/' + name))
console.log(JSON.stringify([new Set(entries).size, entries[0], Object.keys((await compile({ root: '.' })).index.artifacts), require('unplugin-contextia/schemas/index.json').type]))`
    expect(JSON.parse(succeed(root, 'node', '--input-type=module', '-e', script).stdout)).toEqual([
      1,
      'function',
      [id, 'identity'],
      'object',
    ])
    expect(npx('contextia', 'rename', id, 'SPEC-LOANS').output).toContain('SPEC-LOANS')
    expect(npx('contextia', 'report').output).toContain('contextia-report.html')
  },
)

test.each([
  ['pnpm', 'pnpm@10', { 'pnpm-workspace.yaml': 'packages: [app]\n' }],
  ['yarn', '@yarnpkg/cli-dist@4', { 'yarn.lock': '' }],
])(
  'installed by %s in a workspace, the commands, the plugin, the hook and the server work',
  { timeout: INSTALL_MS },
  async (name, source, files) => {
    const tools = makeProject({ 'package.json': '{}' })
    succeed(tools, 'npm', 'install', '--prefer-offline', '--no-audit', source)
    const root = makeProject({
      ...files,
      '.git/HEAD': '',
      '.gitignore': 'node_modules\ndist\n.yarn\n.pnp.*\n',
      'package.json': '{ "private": true, "workspaces": ["app"] }',
      'app/package.json': '{ "name": "app", "type": "module" }',
      'app/index.html': '<script type="module" src="/main.ts"></script>',
      'app/main.ts': '// @spec docs/loans.md#length\n',
      'app/vite.config.js':
        "import contextia from 'unplugin-contextia/vite'\nexport default { plugins: [contextia()] }\n",
      'docs/loans.md': Buffer.from(`\uFEFF# Loans\n\n## Length\n\n${RULE}\n`, 'utf16le'),
    })
    const app = join(root, 'app')
    const env = {
      YARN_NPM_REGISTRY_SERVER: succeed(root, 'npm', 'config', 'get', 'registry').stdout.trim(),
      ...{
        YARN_ENABLE_TELEMETRY: '0',
        YARN_ENABLE_GLOBAL_CACHE: '0',
        YARN_ENABLE_MIRROR: '0',
        YARN_GLOBAL_FOLDER: tools,
      },
    }
    function manage(...args) {
      const result = run(join(tools, 'node_modules/.bin', name), args, {
        cwd: app,
        env,
        shell: process.platform === 'win32',
      })
      expect(result.status, result.output).toBe(0)
      return result.output
    }
    manage('add', '-D', `unplugin-contextia@file:${pack()}`, `vite@${manifest.devDependencies.vite}`)
    expect(manage('contextia', 'init', '--agents', 'claude,cursor')).not.toContain('Install it')
    manage('contextia', 'rename', '../docs/loans.md', '../docs/lending.md')
    expect(manage('contextia', 'context', '--query', 'loans lasting')).toContain(RULE)
    manage('vite', 'build')
    expect(readFile(app, 'dist/context/paths/app/main.ts.md')).toContain(RULE)

    expect(askHook(root, join(root, 'docs'), 'app/main.ts')).toContain(RULE)
    const inEditor = readFile(root, '.cursor/mcp.json').replaceAll('${workspaceFolder}', root.replaceAll('\\', '/'))
    for (const [settings, cwd] of [
      [readFile(root, '.mcp.json'), root],
      [inEditor, tools],
    ]) {
      expect(await askServer(JSON.parse(settings).mcpServers.contextia, cwd, 'app/main.ts')).toContain(RULE)
    }
    expect(existsSync(join(root, 'node_modules'))).toBe(name === 'pnpm')
  },
)

// Under Plug'n'Play on Node 20, `require` can't load an ES module that imports anything. tsup.config.ts converts those.
test('every library that is loaded with require is CommonJS', () => {
  const source = readFile(REPO, 'src/model/libraries.ts')
  const names = [...source.matchAll(/= (library|converted)<.*>\('(.*)'\)/g)].map(([, kind, name]) =>
    kind === 'library' ? name : `#dist/libraries/${name}.cjs`,
  )
  const scripts = readdirSync(join(REPO, 'dist'))
    .filter((file) => file.endsWith('.cjs') && file !== 'cli.cjs')
    .map((file) => `./dist/${file}`)
  expect(names).toContain('yaml')
  succeed(
    REPO,
    process.execPath,
    '--no-experimental-require-module',
    '-e',
    'process.argv.slice(1).forEach((name) => require(name))',
    ...names,
    ...scripts,
  )
})

test('from a git URL, it builds itself and then an app', { timeout: INSTALL_MS }, () => {
  const copy = copyCheckout()
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Copy'],
  ])
    expect(git(copy, ...args).status).toBe(0)
  const root = makeViteApp(`git+${pathToFileURL(copy)}`, {
    'docs/loans.md': `# Loans\n\n${RULE}\n`,
    'src/main.ts': '// @spec docs/loans.md\n',
  })
  succeed(root, 'npx', '--no-install', 'vite', 'build')
  expect(readFile(root, 'dist/context/paths/src/main.ts.md')).toContain(RULE)
})
