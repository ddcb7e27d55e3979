import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Client as ModernClient } from '@modelcontextprotocol/client'
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test } from 'vitest'
import {
  BIN,
  config,
  contextia,
  ENV,
  git,
  identity,
  makeProject,
  makeRepository,
  norm,
  prose,
  readFile,
  readFiles,
  spec,
  task,
  writeFiles,
} from './support/project.ts'
import { traced } from './support/trace.ts'

const LIBRARY = {
  ...identity(),
  ...spec('SPEC-1', 'paths: [src]', 'Lead.\n\n## Renewal\n\nTwice.'),
  ...norm('NORM-1', 'always: true'),
  ...task('TASK-1', 'implements: [SPEC-1]'),
  'src/renew.ts': '// @spec SPEC-1#renewal\nexport function renew() {}\n',
}
const HANDOFF = { situation: 'Half done.', assessment: 'On track.', recommendation: 'Test it.' }

async function connect(root, flags = [], env = {}) {
  const client = new Client({ name: 'test', version: '1' })
  const args = [BIN, 'mcp', ...flags]
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: root, env: { ...ENV, ...env } }),
  )
  onTestFinished(() => client.close())
  async function attempt(name, input = {}) {
    const { isError = false, content } = await client.callTool({ name, arguments: input })
    return { isError, text: content.map(({ text }) => text).join('\n') }
  }
  async function call(name, input) {
    const { isError, text } = await attempt(name, input)
    expect(isError, text).toBe(false)
    return text
  }
  const read = async (name) => (await client.readResource({ uri: `contextia://${name}` })).contents[0].text
  return { client, attempt, call, read }
}

test('the reading tools answer as the CLI does', async () => {
  const root = makeProject(LIBRARY)
  const { client, call } = await connect(root)
  const { tools } = await client.listTools()
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]))).toEqual({
    ...{ load_context: true, find_spec: true, show: true, check: true, drift: true, impact: true },
    ...{ new_artifact: false, write_log: false, remember: false },
  })
  const cli = (line) => contextia(root, line.split(' ')).stdout
  expect(await call('load_context', { target: 'TASK-1' })).toBe(cli('context TASK-1'))
  expect(await call('load_context', { target: join(root, 'src/renew.ts') })).toBe(cli('context src/renew.ts'))
  expect(await call('load_context', { target: 'TASK-1', depth: 'meta', budget: 300, profile: 'explore' })).toBe(
    cli('context TASK-1 --depth meta --budget 300 --profile explore'),
  )
  expect(await call('load_context', { target: 'src/new.ts' })).toMatch(/Twice\..*taken as new/s)
  expect(`${await call('show', { id: 'SPEC-1#renewal', implementations: true })}\n`).toBe(
    cli('show SPEC-1#renewal --implementations'),
  )
  expect(await call('find_spec', { query: 'text', type: 'norm' })).toBe(
    '- NORM-1 (norm): NORM-1 title → .contextia/system/norms/NORM-1.md',
  )
  expect(await call('find_spec', { path: 'src' })).toMatch(/^- SPEC-1 .*$/)
  expect(await call('check')).toBe('Found 0 errors.')
})

test('serves the identity, the index and a prompt', async () => {
  const root = makeProject(LIBRARY)
  contextia(root, ['build'])
  const { client, read } = await connect(makeProject(), ['--root', root])
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual([
    'contextia://identity',
    'contextia://index',
  ])
  expect(await read('identity')).toContain('Lends books.')
  expect(await read('index')).toBe(readFile(root, 'dist/context/index.md'))
  const start = (id) => client.getPrompt({ name: 'start_task', arguments: { task: id } })
  expect((await start('TASK-1')).messages[0].content.text).toMatch(/^# Context for TASK-1.*Twice\..*write_log/s)
  await expect(start('TAKS-1')).rejects.toMatchObject({
    code: -32602,
    message: expect.stringContaining('Did you mean TASK-1?'),
  })
})

test('a client of the revision 2026-07-28 needs no handshake, and is known by each request', async () => {
  const root = makeProject({ ...LIBRARY, ...spec('SPEC-2', '', `Lead.\n\n## Long\n\n${prose(8000)}`) })
  const client = new ModernClient(
    { name: 'copilot-cli', version: '1' },
    { capabilities: { roots: {} }, versionNegotiation: { mode: { pin: '2026-07-28' } } },
  )
  for (const line of ['init', 'add .', 'commit -m a']) git(root, ...line.split(' '))
  const tree = join(makeProject(), 'tree')
  git(root, 'worktree', 'add', tree)
  writeFiles(tree, spec('SPEC-1', 'paths: [src]', '## Renewal\n\nThrice.'))
  let folder = root
  client.setRequestHandler('roots/list', () => ({ roots: [{ uri: pathToFileURL(folder).href }] }))
  await client.connect(new ModernTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd: root, env: ENV }))
  onTestFinished(() => client.close())
  expect(client.getNegotiatedProtocolVersion()).toBe('2026-07-28')
  const call = async (name, input) => (await client.callTool({ name, arguments: input })).content[0].text
  expect(await call('load_context', { target: 'src/renew.ts' })).toContain('Twice.')
  expect((await call('show', { id: 'SPEC-2' })).length).toBeLessThanOrEqual(19_000)
  await expect(client.getPrompt({ name: 'start_task', arguments: { task: 'TASK-9' } })).rejects.toMatchObject({
    code: -32602,
  })

  folder = tree
  expect(await call('load_context', { target: 'src/renew.ts' })).toContain('Thrice.')
  expect(await call('check')).toContain('Found 1 warning')
})

test('what the writing tools add is in the next answer', async () => {
  const root = makeProject(LIBRARY)
  const { call } = await connect(root)
  expect(
    await call('new_artifact', { type: 'decision', title: 'Days: not hours', body: 'Count days.', specs: ['SPEC-1'] }),
  ).toBe('Wrote DEC-001 to .contextia/system/rationale/DEC-001.md.')
  await call('write_log', { task: 'TASK-1', ...HANDOFF })
  await call('remember', { text: 'Dates are in UTC. A test showed it.', paths: [join(root, 'src')], ttl: '90d' })
  expect(await call('load_context', { target: 'TASK-1' })).toMatch(/Half done\..*Count days\..*# Dates are in UTC\n/s)

  await call('remember', { text: 'Dates are local.', paths: ['src/*.ts'], supersedes: 'PAT-001' })
  const text = await call('load_context', { target: 'src/renew.ts' })
  expect(text).toContain('Dates are local.')
  expect(text).not.toContain('UTC')
  expect(await call('check')).toBe('Found 0 errors.')
})

test('check says that there are no errors, if the baseline accepts them all', async () => {
  const root = makeProject({ ...LIBRARY, 'lib/other.ts': '// @spec GONE-1\n' })
  contextia(root, ['check', '--update-baseline'])
  const { call } = await connect(root)
  expect(await call('check')).toBe('Found 0 errors, 1 accepted by the baseline, 0 fixed.')
})

test('answers follow the disk, through a broken link and a broken config', async () => {
  const root = makeProject({ ...LIBRARY, 'package.json': '{}' })
  const { attempt, call, read } = await connect(root)
  const load = () => call('load_context', { target: 'src/renew.ts' })
  expect(await load()).toContain('Twice.')
  writeFiles(root, { ...spec('SPEC-1', 'paths: [src]', 'Lead.\n\n## Renewal\n\nNever.'), ...identity('Sells books.') })
  expect(await load()).toContain('Never.')
  expect(await read('index')).toContain('Sells books.')

  writeFiles(root, { 'lib/other.ts': '// @spec SPCE-1\n' })
  expect(await load()).toMatch(/Never\..*1 error, such as lib\/other\.ts:1:10/s)
  expect(await call('check')).toMatch(/broken-annotation.*Did you mean SPEC-1\?.*Found 1 error\./s)

  writeFiles(root, config('context: ['))
  expect(await attempt('check')).toEqual({ isError: true, text: expect.stringContaining('config.yaml') })
  writeFiles(root, { '.contextia/config.yaml': null, 'lib/other.ts': null })
  expect(await load()).not.toContain('error')
})

test('bad arguments get a tool error, and write nothing', async () => {
  const root = makeProject(LIBRARY)
  const { attempt } = await connect(root)
  for (const [name, input, reason] of [
    ['load_context', {}, 'target'],
    ['load_context', { target: 'TASK-1', budget: 10 }, 'budget'],
    ['load_context', { target: 'TASK-1', dept: 'meta' }, 'dept'],
    ['load_context', { target: 'TAKS-1' }, 'Did you mean TASK-1?'],
    ['find_spec', { type: 'poem' }, 'type'],
    ['show', { id: 'SPEC-1#nope' }, 'no section'],
    ['new_artifact', { type: 'spec', title: ' ' }, 'title'],
    ['new_artifact', { type: 'spec', title: 'A', id: 'SPEC-1' }, 'already'],
    ['new_artifact', { type: 'spec', title: 'A', body: 'a\0b' }, 'NUL'],
    ['write_log', { ...HANDOFF, task: 'SPEC-1' }, 'not a task'],
    ['remember', { text: 'A', paths: [] }, 'paths'],
    ['remember', { text: 'A', paths: ['src'], ttl: 'soon' }, '90d'],
    ['remember', { text: 'A', paths: ['src'], supersedes: 'SPEC-1' }, 'only a pattern'],
  ]) {
    expect(await attempt(name, input)).toEqual({ isError: true, text: expect.stringContaining(reason) })
  }
  expect(readFiles(root)).toEqual(LIBRARY)
})

test('no argument reads or writes outside the project, by a symlink either', async () => {
  const outside = makeProject({ 'private.md': '# Private\n\nNot for agents.\n' })
  const root = makeProject({
    ...LIBRARY,
    '.contextia/work/tasks/up.md': '---\nid: ../../../../up\ntitle: Up\n---\n',
    '.gitignore': 'ignored.md',
    'ignored.md': 'Not for agents.',
    'settings.ini': 'Not for agents.',
  })
  symlinkSync(join(outside, 'private.md'), join(root, 'link.md'))
  for (const link of ['linked', '.contextia/system/patterns']) symlinkSync(outside, join(root, link), 'junction')
  const { attempt, call } = await connect(root)
  const refuses = async (name, input) => {
    const { isError, text } = await attempt(name, input)
    expect(isError, JSON.stringify(input)).toBe(true)
    expect(text).not.toContain('Not for agents')
  }

  const above = `../${outside.split(/[/\\]/).at(-1)}/private.md`
  for (const path of [above, `src/../${above}`, join(outside, 'private.md'), 'link.md', 'linked/private.md']) {
    await refuses('show', { id: path })
    await refuses('load_context', { target: path })
    await refuses('find_spec', { path })
    await refuses('new_artifact', { type: 'task', title: 'A', specs: [path] })
    await refuses('new_artifact', { type: 'task', title: 'A', id: `../${path}` })
  }
  await refuses('show', { id: 'ignored.md' })
  expect(await call('show', { id: 'settings.ini' })).not.toContain('Not for agents')
  await refuses('new_artifact', { type: 'norm', title: 'A', paths: [above] })
  await refuses('remember', { text: 'A', paths: ['src'] })
  expect(await call('write_log', { task: '../../../../up', ...HANDOFF })).toMatch(
    / to \.contextia\/work\/active\/[^/]+\/logs\/[^/]+$/m,
  )
  expect(await call('load_context', { target: '../../../../up' })).toContain('Half done.')

  writeFiles(root, { '.contextia/work/active': null })
  symlinkSync(outside, join(root, '.contextia/work/active'), 'junction')
  await refuses('write_log', { task: 'TASK-1', ...HANDOFF })
  expect(Object.keys(readFiles(outside))).toEqual(['private.md'])
})

test('user facts come with bundles and the index, unless --no-user is given', async () => {
  const root = makeProject(LIBRARY)
  const env = { XDG_CONFIG_HOME: makeProject({ 'contextia/user.md': 'Prefers tabs.' }) }
  for (const flags of [[], ['--no-user']]) {
    const { call, read } = await connect(root, flags, env)
    for (const text of [await call('load_context', { target: 'TASK-1' }), await read('index')]) {
      expect(text.includes('Prefers tabs.')).toBe(flags.length === 0)
    }
  }
})

test('only this command loads the SDK', () => {
  const root = makeProject(LIBRARY)
  const loadsSdk = (...args) =>
    traced(root, args, { input: '' })
      .touched.split('\n')
      .some((file) => file.endsWith('.cjs') && readFile('', file).includes('node_modules/@modelcontextprotocol/'))
  expect([loadsSdk('mcp'), loadsSdk('context', 'TASK-1'), loadsSdk('hook')]).toEqual([true, false, false])
})

test.each(['while it runs', 'as it ends'])('saves its caches %s', async (when) => {
  const root = makeProject({ ...LIBRARY, 'package.json': '{}' })
  const { client, call } = await connect(root)
  await call('load_context', { target: 'TASK-1' })
  if (when === 'as it ends') await client.close()
  await expect.poll(() => readFile(root, 'node_modules/.cache/contextia/parses'), { timeout: 10_000 }).toBeDefined()
  expect(traced(root, ['context', 'TASK-1']).touched).not.toMatch(/\/yaml\/|markdown-it/)
})

test('takes places, several targets, changes and a query, and ranks sections', async () => {
  const root = makeProject({
    ...LIBRARY,
    'docs/fines.md': '# Fines\n\n## Late books\n\nA late book costs a coin a day.\n',
  })
  for (const line of ['init -b main', 'add .', 'commit -m a']) git(root, ...line.split(' '))
  writeFiles(root, { 'src/renew.ts': LIBRARY['src/renew.ts'].replace('{}', '{ return 1 }') })
  const { call, attempt } = await connect(root)
  const cli = (...args) => contextia(root, ['context', ...args]).stdout
  const query = 'charge for late books'

  expect(await call('load_context', { targets: ['src/renew.ts#renew', 'docs/fines.md'] })).toBe(
    cli('src/renew.ts#renew', 'docs/fines.md'),
  )
  expect(await call('load_context', { changed: true })).toContain('at this place: #renewal')
  expect(await call('load_context', { target: 'src/renew.ts:2', query })).toMatch(/Twice\..*via="search".*a coin/s)
  expect(await call('find_spec', { sections: query })).toMatch(
    /^- docs\/fines\.md#late-books → docs\/fines\.md:3: .*coin/,
  )
  expect(await attempt('load_context')).toEqual({ isError: true, text: expect.stringContaining('a target or a query') })
})

test('remember refuses a near-duplicate, naming the pattern, unless it replaces that', async () => {
  const { attempt, call } = await connect(makeProject(LIBRARY))
  const lesson = (text, more) => ({ text, paths: ['src'], ...more })
  await call('remember', lesson('Count fines in whole cents, never in floats.'))
  const again = 'Fines are counted in whole cents and never floats!'
  expect(await attempt('remember', lesson(again))).toEqual({ isError: true, text: expect.stringContaining('PAT-001') })
  expect(await call('remember', lesson('Count days in UTC, never in local time.'))).toContain('PAT-002')
  expect(await call('remember', lesson(again, { supersedes: 'PAT-001' }))).toContain('PAT-003')
  expect(await call('remember', lesson('Lock the door.', { paths: ['scr/'] }))).toContain('scr/ matches no file.')
})

test('a path in another worktree is answered from there, and one in another repository is refused', async () => {
  const [root, stranger, tree] = [makeProject(LIBRARY), makeProject(LIBRARY), join(makeProject(), 'tree')]
  for (const folder of [root, stranger])
    for (const line of ['init', 'add .', 'commit -m a']) git(folder, ...line.split(' '))
  git(root, 'worktree', 'add', tree)
  writeFiles(tree, spec('SPEC-1', 'paths: [src]', '## Renewal\n\nThrice.'))
  const { attempt, call } = await connect(root)
  expect(await call('load_context', { target: `${join(tree, 'src/renew.ts')}:2` })).toContain('Thrice.')
  await call('remember', { text: 'A lesson.', paths: [join(tree, 'src')] })
  expect(readFile(tree, '.contextia/system/patterns/PAT-001.md')).toMatch(/paths:\s+(- |\[ ?)src/)
  expect(await attempt('load_context', { target: join(stranger, 'src/renew.ts') })).toMatchObject({ isError: true })
})

test('an agent can review its own work', async () => {
  const root = writeFiles(makeRepository(LIBRARY), spec('SPEC-1', 'paths: [src]', 'Lead.\n\n## Renewal\n\nOnce.'))
  const { call, attempt } = await connect(root)
  expect(await call('impact')).toMatch(/-Twice\.\n.*\+Once\.[^]*src\/renew\.ts:1 renew \(not touched\)/)
  expect(await attempt('impact', { ref: 'nowhere' })).toEqual({
    isError: true,
    text: expect.stringContaining('"nowhere"'),
  })
})
