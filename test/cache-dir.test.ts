// The caches in a folder of the user's choice, which CI restores into another checkout.
import { cpSync, existsSync, readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { compile } from '../src/api.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import {
  config,
  contextia,
  git,
  letFilesAge,
  makeProject,
  makeRepository,
  readFile,
  readFiles,
  spec,
  task,
  writeFiles,
} from './support/project.ts'
import { traced } from './support/trace.ts'

const APP = {
  'package.json': '{}',
  '.gitignore': 'node_modules\ndist\n',
  ...spec('SPEC-1', "paths: ['**']", 'Loans last 14 days.'),
  ...spec('SPEC-2'),
  ...task('TASK-1', 'implements: [SPEC-1]'),
  'src/a.ts': '// @spec SPEC-1\n',
}
const MOVED = { ...APP, ...config('cache_dir: .cache') }
const cachesIn = (folder) => Object.keys(readFiles(join(folder, 'contextia.cache'))).map((file) => basename(file))

function setVariable(value) {
  vi.stubEnv('CONTEXTIA_CACHE_DIR', value)
  onTestFinished(() => vi.unstubAllEnvs())
}

test.each([
  ['cache_dir: .cache/ours # for CI', '.cache/ours'],
  ['\uFEFFcache_dir: ".cache"\r', '.cache'],
  ['{ cacheDir: my cache }', 'my cache'],
  ['cache_dir: .contextia/cache', '.contextia/cache'],
  ['cache_dir: src', 'src'],
  ['cache_dir: .', ''],
])('%j moves the caches, and changes neither the output nor what git sees', async (yaml, folder) => {
  const expected = await compile({ root: makeProject({ ...APP, ...config('') }) })
  const root = makeRepository({ ...APP, ...config(yaml) })
  expect([await compile({ root }), await compile({ root })]).toEqual([expected, expected])
  expect(cachesIn(join(root, folder))).toEqual(expect.arrayContaining(['parses', 'scans', 'counts']))
  expect(existsSync(join(root, 'node_modules'))).toBe(false)
  expect(git(root, 'status', '--porcelain').stdout).toBe('')
})

test('the variable wins, and a process without it does not list those caches either', async () => {
  const root = makeProject(MOVED)
  setVariable('elsewhere')
  await compile({ root })
  expect([cachesIn(join(root, 'elsewhere')).includes('parses'), existsSync(join(root, '.cache'))]).toEqual([
    true,
    false,
  ])
  setVariable('')
  writeFiles(root, { 'elsewhere/contextia.cache/.gitignore': null })
  expect(createCompiler(root).load().layout.files).toEqual(Object.keys(MOVED).sort())
})

test('the projects of a repository share a folder, and keep their own caches in it', async () => {
  const top = makeProject({ '.git/HEAD': '' })
  setVariable('../.cache')
  for (const name of ['shop', 'desk']) await compile({ root: writeFiles(join(top, name), APP) })
  expect(cachesIn(join(top, '.cache')).filter((name) => name === 'parses')).toHaveLength(2)
})

test('a value that is no path is refused, and a folder that cannot be made leaves the caches where they were', async () => {
  const refused = compile({ root: makeProject({ ...APP, ...config('cache_dir: { a: b }') }) })
  await expect(refused).rejects.toThrow(/cache_dir/)
  const root = makeProject({ ...APP, ...config('cache_dir: src/a.ts') })
  await compile({ root })
  expect(readdirSync(join(root, 'node_modules/.cache/contextia'))).toContain('parses')
  const { status, stderr } = contextia(root, ['check'])
  expect([status, stderr]).toEqual([
    0,
    expect.stringMatching(/^contextia: The cache folder src\/a.ts can't be created.*\n$/),
  ])
  expect(readFile(root, 'src/a.ts')).toBe(APP['src/a.ts'])
})

test('saving the caches is no change to a watched project', async () => {
  const root = makeProject(MOVED)
  await letFilesAge()
  const workspace = openWorkspace(root)
  const { layout } = workspace.load()
  workspace.saveCache()
  expect(cachesIn(join(root, '.cache'))).toContain('layouts')
  // The watcher follows these folders, and the layout is made anew if the entries of one have changed.
  expect(layout.folders.filter((folder) => folder.includes('contextia.cache'))).toEqual([])
  expect(workspace.load().layout).toBe(layout)
})

test('a cache from another checkout spares the parsers, goes by the new files, and holds no locks or conversations', () => {
  const first = makeProject(MOVED)
  const event = { hook_event_name: 'PostToolUse', session_id: 'a', cwd: first, tool_name: 'Read' }
  const input = JSON.stringify({ ...event, tool_input: { file_path: join(first, 'src/a.ts') } })
  expect(contextia(first, ['hook'], { input }).stdout).toContain('14 days')
  expect(contextia(first, ['build']).status).toBe(0)
  const local = ['conversations', 'output-folder', 'writers']
  expect(readdirSync(join(first, 'node_modules/.cache/contextia')).sort()).toEqual(local)
  expect(readdirSync(join(first, '.cache'), { recursive: true }).join()).not.toMatch(new RegExp(local.join('|')))

  function restore(files) {
    const root = makeProject(files)
    cpSync(join(first, '.cache'), join(root, '.cache'), { recursive: true, preserveTimestamps: true })
    return { touched: traced(root, ['build']).touched, output: readFiles(join(root, 'dist')) }
  }
  const same = restore(MOVED)
  expect(same.touched).not.toMatch(/\/yaml\/|markdown-it|o200k_base/)
  expect(same.output).toEqual(readFiles(join(first, 'dist')))

  const edited = {
    ...MOVED,
    ...spec('SPEC-1', "paths: ['**']", 'Loans last 21 days.'),
    'src/a.ts': '// @spec SPEC-2\n',
  }
  const cold = makeProject(edited)
  contextia(cold, ['build'])
  const { output } = restore(edited)
  expect(output).toEqual(readFiles(join(cold, 'dist')))
  expect(output).not.toEqual(same.output)
})
