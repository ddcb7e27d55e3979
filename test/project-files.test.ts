import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { compile } from '../src/api.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { diskFiles } from '../src/workspace/files/files.ts'
import { overlayFiles } from '../src/workspace/files/overlay.ts'
import { findRoot } from '../src/workspace/files/root.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import { brief, config, contextia, makeProject, norm, spec, task, writeFiles } from './support/project.ts'

const empty = (...files) => Object.fromEntries(files.map((file) => [file, '']))
const list = (root) =>
  createCompiler(root)
    .load()
    .layout.files.filter((file) => !file.endsWith('.gitignore'))

test.each([
  ['the nearest folder with a .contextia/', ['.contextia/x', 'a/.contextia/x', '.git/HEAD'], 'a'],
  ["git's top level, and nothing above it", ['.contextia/x', 'a/.git/HEAD'], 'a'],
  ["a worktree's top level", ['.git'], ''],
  ['not a folder with a file named .contextia', ['.contextia/x', 'a/.contextia'], ''],
  ['else the starting folder', ['package.json'], 'a/b'],
])('the root is %s', (_, files, expected) => {
  const folder = makeProject(empty(...files, 'a/b/c.ts'))
  expect(findRoot(join(folder, 'a/b'))).toBe(join(folder, expected))
})

test.each([
  [{ '.gitignore': '*.log\n/apps/web/made.ts\n/a.ts' }, ['a.ts']],
  [{ '.gitignore': '*.log\n*.ts', 'apps/.gitignore': '!web/a.ts', 'apps/web/.gitignore': '!x.log' }, ['a.ts', 'x.log']],
  // The root is no part of that repository.
  [{ '.gitignore': '*.log\napps/' }, ['a.ts', 'made.ts', 'x.log']],
  [{ '.gitignore': '*.log', 'apps/.git': '' }, ['a.ts', 'made.ts', 'x.log']],
])("from git's top level down to the root, %j leaves %j", (files, expected) => {
  const top = makeProject({ ...empty('.git/HEAD', 'apps/web/a.ts', 'apps/web/made.ts', 'apps/web/x.log'), ...files })
  expect(list(join(top, 'apps/web'))).toEqual(expected)
})

test('a watcher sees a .gitignore above the root appear, change and go', async () => {
  const top = makeProject(empty('.git/HEAD', 'apps/web/a.ts', 'apps/web/b.ts'))
  const workspace = openWorkspace(join(top, 'apps/web'))
  let loads = 0
  onTestFinished(workspace.watch(() => loads++))
  await expect.poll(() => loads).toBeGreaterThan(0)
  for (const [text, expected] of [
    ['a.ts', ['b.ts']],
    ['**/b.ts', ['a.ts']],
    [null, ['a.ts', 'b.ts']],
  ]) {
    writeFiles(top, { '.gitignore': text })
    await expect.poll(() => workspace.current().layout.files).toEqual(expected)
  }
})

test('a named root must be a folder', async () => {
  await expect(compile({ root: join(makeProject(), 'gone') })).rejects.toThrow(/gone is not a folder/)
})

test.each([
  [
    'what nested .gitignore files exclude',
    { '.gitignore': '*.log\n/top.ts\nout/\n!out/back.ts', 'a/.gitignore': '!kept.log\n/own.ts' },
    ['a/b/own.ts', 'a/kept.log', 'a/top.ts', 'b/out', 'own.ts'],
    ['top.ts', 'kept.log', 'a/x.log', 'a/own.ts', 'a/out/x.ts', 'out/back.ts'],
  ],
  [
    'check.ignore_patterns',
    config('check: { ignore_patterns: [vendor, "!vendor/ours", "**/*.gen.ts"] }'),
    ['.contextia/config.yaml', 'a/vendor/x.ts', 'vendor/ours/x.ts'],
    ['vendor/x.ts', 'a/x.gen.ts'],
  ],
  ['.git and node_modules', {}, ['.github/x.yml'], ['.git/x.ts', 'node_modules/x/x.js', 'a/node_modules/x.js']],
  ['dist at the root or beside a package.json', {}, ['a/package.json', 'src/dist/x.ts'], ['dist/x.js', 'a/dist/x.js']],
  ['another project', {}, ['ab/x.ts'], ['a/.contextia/identity.md', 'a/x.ts']],
  [
    'scratch, but nothing else in .contextia/',
    { '.gitignore': '.contextia\n*.md' },
    ['.contextia/identity.md', 'scratch/x.ts'],
    ['.contextia/scratch/x.md', '.contextia/work/scratch/x.md'],
  ],
])('the project leaves out %s', (_, settings, kept, left) => {
  expect(list(makeProject({ ...empty(...kept, ...left), ...settings }))).toEqual(kept)
})

test("the tool's own output is no input, but the user's files beside it are", () => {
  const root = makeProject({ ...task('TASK-1'), ...norm('NORM-1', 'paths: ["**"]'), 'context/mine.ts': '' })
  const before = list(root)
  expect(contextia(root, ['build', '--out-dir', 'context']).status).toBe(0)
  expect(list(root)).toEqual(before)
  expect(list(writeFiles(root, { 'context/.manifest.json': null }))).toEqual(before)
})

test('symlinks are followed only within the project', async () => {
  const folder = makeProject({
    'other/notes.md': 'Private.',
    'app/src/a.ts': '// @spec notes.md\n',
    'app/.contextia/system/specs/README.md': '',
  })
  const links = {
    ...{ alias: 'src', 'b.txt': '.contextia/system/specs/README.md', 'src/loop': '..', self: 'self', dangling: 'gone' },
    ...{
      out: '../other',
      'notes.md': '../other/notes.md',
      '.contextia/system/specs/out.md': '../../../../other/notes.md',
    },
  }
  const root = join(folder, 'app')
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link))
  expect(list(root)).toEqual(['.contextia/system/specs/README.md', 'alias/a.ts', 'b.txt', 'src/a.ts'])

  const { diagnostics, files } = await compile({ root })
  expect(brief(diagnostics)).toEqual([
    'unreadable-file .contextia/system/specs/out.md:1:1',
    'broken-annotation alias/a.ts:1:10',
    'broken-annotation src/a.ts:1:10',
  ])
  expect(diagnostics[2].message).toBe("notes.md lies outside the project's root")
  expect(Object.values(files).join()).not.toContain('Private')
})

test("an editor's lock file is no artifact", async () => {
  const root = makeProject({
    ...spec('SPEC-1'),
    'a.ts': '// @spec SPEC-1\n',
    '.contextia/system/specs/.#SPEC-2.md': 'me@host.1',
  })
  symlinkSync('me@host.4242:1700000000', join(root, '.contextia/system/specs/.#SPEC-1.md'))
  expect((await compile({ root })).diagnostics).toEqual([])
})

// Other systems refuse such a name.
test.runIf(process.platform === 'linux')('a name that is not UTF-8 is reported', async () => {
  const root = makeProject({ 'src/a.ts': '', '.contextia/system/specs/README.md': '' })
  const latin1 = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])
  mkdirSync(latin1('é'))
  for (const file of ['src/café.ts', 'src/café.png', 'é/a.ts', '.contextia/system/specs/café.md'])
    writeFileSync(latin1(file), '// @spec GONE-1\n')
  const { diagnostics } = await compile({ root })
  expect(brief(diagnostics)).toEqual([
    'unreadable-file .contextia/system/specs/caf\uFFFD.md:1:1',
    'skipped-file src/caf\uFFFD.ts:1:1',
    'skipped-file \uFFFD/:1:1',
  ])
  for (const { message } of diagnostics) expect(message).toContain('not UTF-8')
})

test('text over the disk is compiled in place of what is saved, and leaves no trace', async () => {
  const root = makeProject({ 'package.json': '{}', ...spec('SPEC-1'), 'a.ts': '// @spec SPEC-1\n' })
  const unsaved = { 'a.ts': '// @spec SPEC-2\n', 'new/b.ts': '// @spec SPEC-1#gone\n', ...spec('SPEC-2') }
  const contents = new Map(Object.entries(unsaved).map(([file, text]) => [file, Buffer.from(text)]))
  const compiler = createCompiler(root, { files: overlayFiles(root, contents, diskFiles(root)) })
  expect(brief(compiler.load().check().diagnostics)).toEqual([
    'orphan-spec .contextia/system/specs/SPEC-1.md:2:5',
    'broken-anchor new/b.ts:1:10',
  ])
  compiler.saveCache()
  expect((await compile({ root })).diagnostics).toEqual([])
})
