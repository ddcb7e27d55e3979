// A compiler that reads only what has changed must give what a fresh one gives.
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createCompiler } from '../src/workspace/compiler.ts'
import { createDiskSnapshot } from '../src/workspace/watching/disk-snapshot.ts'
import { diskFiles } from '../src/workspace/files/files.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import { openEditor } from './support/editor.ts'
import { commit, config, git, letFilesAge, makeProject, makeRepository, spec, writeFiles } from './support/project.ts'

const FOLDERS = ['a', 'b', 'a/x', 'a/y', 'b/x', 'a/x/deep', 'a/dist', 'a/paths', 'cafe\u0301']
const CONTENTS = {
  'one.ts': ['', '// @spec SPEC-1\n', '// @spec SPEC-2, a/x/doc.md\n'],
  'doc.md': ['# One\n', '# Two\n'],
  '.gitignore': ['x/\n', '*.ts\n', '!x/\n', 'deep\n'],
  'package.json': ['{}'],
  '.manifest.json': [JSON.stringify({ generator: 'contextia', files: ['paths/doc.md', '.manifest.json'] })],
}
const CONFIGS = ['', 'check: { ignore_patterns: [a/x] }', 'sources: [{ preset: docs, path: a/x }]', 'source_paths: [a]']
const START = {
  ...spec('SPEC-1', 'paths: [a/x]', 'See [it](../../../b/doc.md#one).'),
  ...Object.fromEntries(FOLDERS.map((folder) => [`${folder}/one.ts`, '// @spec SPEC-2\n'])),
}

const folder = fc.constantFrom(...FOLDERS)
const file = fc
  .tuple(fc.constantFrom('', ...FOLDERS), fc.constantFrom(...Object.keys(CONTENTS)), fc.nat())
  .map(([at, name, n]) => ({ path: at ? `${at}/${name}` : name, text: CONTENTS[name][n % CONTENTS[name].length] }))
const change = fc.oneof(
  { weight: 8, arbitrary: file.map(({ path, text }) => ({ write: { [path]: text } })) },
  { weight: 3, arbitrary: file.map(({ path }) => ({ write: { [path]: null } })) },
  folder.map((path) => ({ write: { [path]: null } })),
  fc.tuple(folder, fc.constantFrom('', null)).map(([path, text]) => ({ write: { [`${path}/.contextia`]: text } })),
  fc.constantFrom(...CONFIGS).map((text) => ({ write: config(text) })),
  fc.constantFrom(spec('SPEC-2'), { '.contextia/system/specs/SPEC-2.md': null }).map((write) => ({ write })),
  folder.map((mkdir) => ({ mkdir })),
  { weight: 2, arbitrary: fc.record({ move: folder, to: folder }) },
  fc.record({
    link: folder.map((path) => `${path}/link`),
    to: fc.oneof(
      folder,
      folder.map((path) => `${path}/one.ts`),
    ),
  }),
)

/** Gives the paths that a watcher would report. */
function apply(root, { write, mkdir, move, link, to }) {
  const at = (path) => join(root, path)
  if (write) writeFiles(root, write)
  else if (mkdir) mkdirSync(at(mkdir), { recursive: true })
  else {
    if (move && (!existsSync(at(move)) || `${to}/`.startsWith(`${move}/`) || move.startsWith(`${to}/`))) return []
    rmSync(at(link ?? to), { recursive: true, force: true })
    mkdirSync(dirname(at(link ?? to)), { recursive: true })
    if (move) renameSync(at(move), at(to))
    else symlinkSync(at(to), at(link))
  }
  return write ? Object.keys(write) : [mkdir, move, link ?? to].filter(Boolean)
}

function summarize({ layout, graph, check }) {
  const { files, codeFiles, presetFiles, actual, folders, nestedProjects } = layout
  return {
    ...{
      files,
      codeFiles,
      presetFiles,
      actual,
      folders: folders.toSorted(),
      nestedProjects: nestedProjects.toSorted(),
    },
    annotations: graph.annotations.map(({ file, annotation }) => `${file} ${annotation.target}`),
    diagnostics: check().diagnostics,
  }
}
/** No compiler here saves its caches, so this one starts with none. */
const compileAfresh = (root) => summarize(createCompiler(root).load())

test('after each of many changes, reading only the reported paths gives what a fresh compile does', async () => {
  const root = makeProject(START)
  const snapshot = createDiskSnapshot(diskFiles(root))
  snapshot.limitTo(() => true)
  const compiler = createCompiler(root, { files: snapshot.files })
  for (const [step, one] of fc.sample(change, 120).entries()) {
    for (const path of apply(root, one)) snapshot.forget(path)
    await letFilesAge()
    expect(summarize(compiler.load()), `${step}: ${JSON.stringify(one)}`).toEqual(compileAfresh(root))
  }
})

test('after each of many bursts of changes, a watched project is what a fresh compile gives', async () => {
  const root = makeProject(START)
  const workspace = openWorkspace(root)
  onTestFinished(workspace.watch(() => undefined))
  for (const burst of fc.sample(fc.array(change, { minLength: 1, maxLength: 4 }), 40)) {
    // The folders that a build writes are not watched, so a file put among them shows only with the next change.
    for (const one of burst) if (!JSON.stringify(one).includes('.manifest.json')) apply(root, one)
    const message = JSON.stringify(burst)
    await expect.poll(() => summarize(workspace.current()), { message }).toEqual(compileAfresh(root))
  }
})

test('a compile after a change looks at that path and its folder, and at nothing else in the project', async () => {
  const root = makeProject(START)
  await letFilesAge()
  const disk = diskFiles(root)
  const seen = new Set()
  const noting = (look) => (path) => (seen.add(path), look(path))
  const snapshot = createDiskSnapshot({ ...disk, list: noting(disk.list), info: noting(disk.info) })
  snapshot.limitTo(() => true)
  const compiler = createCompiler(root, { files: snapshot.files })
  compiler.load()
  seen.clear()
  writeFiles(root, { 'a/x/new/two.ts': '' })
  snapshot.forget('a/x/new')
  expect(compiler.load().layout.files).toContain('a/x/new/two.ts')
  expect([...seen].filter((path) => /^[ab]\//.test(path) && existsSync(join(root, path))).sort()).toEqual([
    'a/x/',
    'a/x/new/',
    'a/x/new/two.ts',
  ])
})

test('a folder that is moved away and back before any event keeps its annotations', async () => {
  const root = makeProject(START)
  await letFilesAge()
  const snapshot = createDiskSnapshot(diskFiles(root))
  snapshot.limitTo(() => true)
  createCompiler(root, { files: snapshot.files }).load()
  const compiler = createCompiler(root, { files: snapshot.files })
  renameSync(join(root, 'b'), join(root, 'away'))
  compiler.load()
  renameSync(join(root, 'away'), join(root, 'b'))
  expect(summarize(compiler.load())).toEqual(compileAfresh(root))
})

describe('the language server', () => {
  const dead = (id) => `// @spec ${id}\n`
  const CLIENT_WATCHES = {
    capabilities: { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } },
    initializationOptions: { watchesFiles: true },
  }
  const WITHOUT_WATCHES = `data:text/javascript,
    import fs from 'node:fs';
    fs.watch = () => { throw Object.assign(new Error('No watches left'), { code: 'ENOSPC', syscall: 'watch' }) }`

  function makeLargeProject(files) {
    const root = makeProject(files)
    for (let index = 0; index < 1000; index++) mkdirSync(join(root, `empty/${index}`), { recursive: true })
    return root
  }

  test('follows checkouts that move folders and change what is ignored', async () => {
    const root = makeRepository({ '.gitignore': 'made/\n', 'old/in/a.ts': dead('A-1'), ...spec('SPEC-1') })
    git(root, 'checkout', '-b', 'other')
    commit(root, { '.gitignore': '', old: null, 'new/in/a.ts': dead('A-2') })
    git(root, 'checkout', 'main')
    writeFiles(root, { 'made/in/b.ts': dead('B-1') })
    const editor = await openEditor(root)
    await expect.poll(editor.errors).toEqual(['old/in/a.ts:1 A-1'])
    git(root, 'checkout', 'other')
    await expect.poll(editor.errors).toEqual(['made/in/b.ts:1 B-1', 'new/in/a.ts:1 A-2'])
    writeFiles(root, { 'made/in/b.ts': '', 'new/in/c.ts': dead('C-1') })
    await expect.poll(editor.errors).toEqual(['new/in/a.ts:1 A-2', 'new/in/c.ts:1 C-1'])
    git(root, 'checkout', 'main')
    await expect.poll(editor.errors).toEqual(['new/in/c.ts:1 C-1', 'old/in/a.ts:1 A-1'])
  })

  test('needs no watch of its own in a large project, if the editor offers to watch', async () => {
    const root = makeLargeProject({ 'old/in/a.ts': dead('A-1'), ...spec('SPEC-1') })
    const editor = await openEditor(root, { ...CLIENT_WATCHES, nodeFlags: ['--import', WITHOUT_WATCHES] })
    await expect.poll(() => editor.registered).toEqual(['workspace/didChangeWatchedFiles'])
    const report = (file, type) =>
      editor.notify('workspace/didChangeWatchedFiles', {
        changes: [{ uri: pathToFileURL(join(root, file)).href, type }],
      })
    await expect.poll(editor.errors).toEqual(['old/in/a.ts:1 A-1'])

    renameSync(join(root, 'old'), join(root, 'new'))
    await Promise.all([report('old', 3), report('new', 1)])
    await expect.poll(editor.errors).toEqual(['new/in/a.ts:1 A-1'])

    writeFiles(root, spec('SPEC-2'))
    report('.contextia/system/specs/SPEC-2.md', 1)
    const items = await editor.ask('completion', editor.type('b.ts', '// @spec ‸'))
    expect(items.map(({ label }) => label)).toContain('SPEC-2')
    expect(editor.warnings).toEqual([])
  })

  test('watches a new folder within a new folder itself, since VS Code does not', async () => {
    const root = makeLargeProject({ 'z.ts': dead('Z-1') })
    // Without timers of a second or more, nothing compares the project with the disk.
    const withoutAudit = `data:text/javascript,
      const { setTimeout } = globalThis;
      globalThis.setTimeout = (run, ms, ...rest) => setTimeout(run, (ms >= 1000 && 1e9) || ms, ...rest)`
    const editor = await openEditor(root, { ...CLIENT_WATCHES, nodeFlags: ['--import', withoutAudit] })
    await expect.poll(editor.errors).toEqual(['z.ts:1 Z-1'])
    writeFiles(root, { 'new/in/a.ts': dead('A-1') })
    await editor.notify('workspace/didChangeWatchedFiles', {
      changes: [{ uri: pathToFileURL(join(root, 'new')).href, type: 1 }],
    })
    await expect.poll(editor.errors).toEqual(['new/in/a.ts:1 A-1', 'z.ts:1 Z-1'])
    // The watch takes a moment to start, so the file is saved until that shows.
    await expect
      .poll(() => writeFiles(root, { 'new/in/a.ts': '' }) && editor.errors(), { interval: 200 })
      .toEqual(['z.ts:1 Z-1'])
  })

  test('finds a change that the editor has not reported, soon after a keystroke', async () => {
    const root = makeLargeProject({ 'in/a.ts': dead('A-1') })
    await letFilesAge()
    const editor = await openEditor(root, CLIENT_WATCHES)
    await expect.poll(editor.errors).toEqual(['in/a.ts:1 A-1'])
    writeFiles(root, { 'in/a.ts': '', 'empty/7/b.ts': dead('B-1') })
    editor.type('c.ts', '')
    await expect.poll(() => editor.published.get('in/a.ts')).toEqual([])
    await expect.poll(editor.errors).toEqual(['empty/7/b.ts:1 B-1'])
  })

  test('says once that the watches have run out, and then reads the disk at each keystroke', async () => {
    const root = makeProject({ 'in/a.ts': dead('A-1') })
    await letFilesAge()
    const editor = await openEditor(root, { nodeFlags: ['--import', WITHOUT_WATCHES] })
    await expect.poll(() => editor.warnings).toEqual([expect.stringContaining('limit on file watches is reached')])
    writeFiles(root, spec('SPEC-1'))
    const items = await editor.ask('completion', editor.type('b.ts', '// @spec ‸'))
    expect(items.map(({ label }) => label)).toContain('SPEC-1')
    expect(editor.warnings).toHaveLength(1)
  })
})
