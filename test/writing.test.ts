import { execFile } from 'node:child_process'
import { readdirSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { lockFolder } from '../src/emit/lock.ts'
import { createWriter } from '../src/emit/writer.ts'
import { createBuild } from '../src/features/build/build.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import { start } from './support/bundlers.ts'
import { expireLocks, withFault } from './support/fault.ts'
import {
  BIN,
  brief,
  contextia,
  ENV,
  makeProject,
  norm,
  readFile,
  readFiles,
  run,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const OUT = 'dist/context'
const APP = {
  ...task('TASK-1'),
  ...task('TASK-2'),
  ...norm('NORM-1', 'paths: [src/, lib/, "app/[id]/(x)"]'),
  'src/a.ts': '',
  'lib/a.ts': '',
  'app/[id]/(x)/a.ts': '',
}
const NEXT = { ...task('TASK-2', 'status: done'), ...task('TASK-3'), ...norm('NORM-1', 'paths: [src/]') }

async function build(root, outDir) {
  const session = createBuild(openWorkspace(root), { outDir, failOn: 'error', emit: true })
  try {
    return await session.write(OUT)
  } finally {
    await session.close()
  }
}
async function built(files = APP) {
  const root = makeProject(files)
  expect((await build(root)).failed).toBe(false)
  return root
}
const outputOf = (root) => readFiles(join(root, OUT))
const expectFresh = async (root, others = {}) =>
  expect(outputOf(root)).toEqual({ ...(await compile({ root })).files, ...others })

test("a build removes its stale files and their folders, and keeps the user's", async () => {
  const mine = { 'provider.js': 'mine', 'tasks/notes.md': 'mine' }
  const root = await built()
  writeFiles(join(root, OUT), mine)
  await build(writeFiles(root, NEXT))
  await expectFresh(root, mine)
  expect(readdirSync(join(root, OUT, 'paths'))).toEqual(['src'])
})

test('only files that differ are written', async () => {
  const root = await built()
  const stamp = () => statSync(join(root, OUT, 'tasks/TASK-2.md')).ctimeMs
  const before = stamp()
  expect((await build(root)).written.changed).toBe(0)
  writeFiles(join(root, OUT), { 'tasks/TASK-1.md': 'edited', 'catalog.md': null })
  expect((await build(root)).written.changed).toBe(2)
  expect(stamp()).toBe(before)
  await expectFresh(root)
})

test('a build that fails writes and removes nothing', async () => {
  const root = await built()
  const before = outputOf(root)
  expect((await build(writeFiles(root, { ...NEXT, 'src/a.ts': '// @spec GONE-1\n' }))).failed).toBe(true)
  expect(outputOf(root)).toEqual(before)
})

test.each([
  ['index.md', 'index.md'],
  ['index.json', 'index.json'],
  ['.manifest.json', '.manifest.json'],
  ['.npmignore', '.npmignore'],
  ['tasks', 'tasks'],
  ['tasks/task-1.md', 'tasks/task-1.md'],
  ['catalog.md/mine.txt', 'catalog.md'],
])("the user's %s is a conflict, and nothing is written", async (file, conflict) => {
  const root = makeProject({ ...APP, [`${OUT}/${file}`]: '{}' })
  const { failed, diagnostics } = await build(root)
  expect([failed, brief(diagnostics)]).toEqual([true, [`output-conflict ${OUT}/${conflict}:1:1`]])
  expect(outputOf(root)).toEqual({ [file]: '{}' })
})

test.each([
  ['lost', { '.manifest.json': null, '.npmignore': null }],
  ['damaged', { '.manifest.json': '{ "files": [' }],
])('index.json stands in for a manifest that is %s', async (_, damage) => {
  const root = await built()
  writeFiles(join(root, OUT), { ...damage, 'paths/mine.md': 'mine' })
  await build(writeFiles(root, NEXT))
  await expectFresh(root, { 'paths/mine.md': 'mine' })
})

test('a manifest cannot have files removed that the tool could not have written', async () => {
  const mine = {
    'keep.md': 'mine',
    'dist/keep.md': 'mine',
    [`${OUT}/keep.md`]: 'mine',
    [`${OUT}/tasks/keep.js`]: 'mine',
    'docs/keep.md': 'mine',
  }
  const root = writeFiles(await built(), mine)
  symlinkSync(join(root, 'docs'), join(root, OUT, 'paths/linked'))
  const manifest = JSON.parse(readFile(root, `${OUT}/.manifest.json`))
  manifest.files.push(
    '../keep.md',
    'tasks/../../../keep.md',
    join(root, 'keep.md'),
    'keep.md',
    'tasks/../keep.md',
    'tasks/keep.js',
    'paths/linked/keep.md',
    'tasks',
    '',
    7,
    null,
  )
  writeFiles(root, { [`${OUT}/.manifest.json`]: JSON.stringify(manifest) })
  expect((await build(root)).failed).toBe(false)
  expect(Object.keys(mine).filter((file) => readFile(root, file) !== 'mine')).toEqual([])
})

test.each([
  [OUT, ''],
  [`${OUT}/tasks`, ''],
  [`${OUT}/index.md`, 'keep.md'],
])('nothing is written through a symlink at %s', async (link, target) => {
  const [root, other] = [await built(), makeProject({ 'keep.md': 'mine', 'TASK-2.md': 'mine' })]
  symlinkSync(join(other, target), join(writeFiles(root, { ...NEXT, [link]: null }), link))
  expect(brief((await build(root)).diagnostics)).toEqual([`output-conflict ${link}:1:1`])
  expect(readFiles(other)).toEqual({ 'keep.md': 'mine', 'TASK-2.md': 'mine' })
})

test.each([
  ['a first build', async () => makeProject(APP)],
  ['an update', async () => writeFiles(await built(), NEXT)],
])('wherever %s is killed, no file is half written and the next run puts it right', async (_, prepare) => {
  const expected = makeProject({ ...APP, ...task('TASK-3', 'status: done') })
  contextia(expected, ['build'])
  let steps = 0
  const finished = await prepare()
  contextia(finished, ['build'])
  const after = outputOf(finished)
  for (let isDone = false; !isDone; steps++) {
    const root = await prepare()
    const before = outputOf(root)
    isDone = withFault(root, ['build'], `kill ${steps}`).status === 0
    const left = outputOf(root)
    expect(
      Object.keys(left).filter(
        (name) => /^[^.].*\.(md|json)$/.test(name) && ![before[name], after[name]].includes(left[name]),
      ),
    ).toEqual([])
    expect(left['index.json']).toBe((isDone ? after : before)['index.json'])

    expireLocks(root)
    expect(withFault(writeFiles(root, { ...APP, ...task('TASK-3', 'status: done') }), ['build']).status).toBe(0)
    expect(outputOf(root)).toEqual(outputOf(expected))
  }
  expect(steps).toBeGreaterThan(4)
})

test('a build says that it waits for another, and goes on when that is done', async () => {
  const root = makeProject(APP)
  const unlock = await lockFolder(root, join(root, OUT))
  const waiting = start(root, [BIN, 'build'])
  await expect.poll(waiting.output).toContain('Waiting for another build that writes to dist/context')
  expect(outputOf(root)).toEqual({})
  await unlock()
  await expect.poll(waiting.output).toContain('bundles in')
})

test('a build that has read a spec does not put it back over what another has written since', async () => {
  const root = makeProject(APP)
  const slow = createBuild(openWorkspace(root), { failOn: 'error', emit: true })
  slow.check([])
  await build(writeFiles(root, norm('NORM-1', 'paths: [src/]', 'Saved later.')))
  await slow.write(OUT)
  expect(readFile(root, `${OUT}/paths/src/_folder.md`)).toContain('Saved later.')
})

test('builds that share a folder leave one whole output', async () => {
  const folder = makeProject()
  const roots = ['A', 'B', 'C'].map((name) =>
    makeProject(Object.assign({}, ...Array.from({ length: 80 }, (_, n) => task(`${name}-${n}`)))),
  )
  await Promise.all(
    roots.map((cwd) => promisify(execFile)(process.execPath, [BIN, 'build', '--out-dir', folder], { cwd, env: ENV })),
  )
  const left = readFiles(folder)
  const root = roots['ABC'.indexOf(Object.keys(JSON.parse(left['index.json']).tasks)[0][0])]
  const { files } = await compile({ root })
  // The digest in the index covers the tool's version, which the source lacks.
  expect({ ...left, 'index.json': '' }).toEqual({ ...files, 'index.json': '' })
})

test.each(['.', '..', 'src/..', '.contextia', '.contextia/out', 'alias', 'alias/.contextia/out'])(
  'the folder may not be %s',
  async (outDir) => {
    const folder = makeProject()
    const root = writeFiles(join(folder, 'app'), APP)
    symlinkSync('.', join(root, 'alias'))
    const { failed, error } = await build(root, outDir)
    expect([failed, error.message]).toEqual([true, expect.stringContaining('may not')])
    writeFiles(root, { alias: null })
    expect(readFiles(root)).toEqual(APP)
    expect(readdirSync(folder)).toEqual(['app'])
  },
)

test.each([[{}], [{ files: ['dist'] }]])("npm packs the user's files and no context, given %j", async (fields) => {
  const root = await built({
    ...APP,
    ...task('T#1+{a,b}!'),
    'package.json': JSON.stringify({ name: 'app', version: '1.0.0', ...fields }),
    [`${OUT}/provider.js`]: '',
    [`${OUT}/tasks/notes.md`]: '',
  })
  const [{ files }] = JSON.parse(run('npm', ['pack', '--dry-run', '--json', '--offline'], { cwd: root }).stdout)
  expect(
    files
      .map(({ path }) => path)
      .filter((path) => path.startsWith('dist/'))
      .sort(),
  ).toEqual([`${OUT}/provider.js`, `${OUT}/tasks/notes.md`])
})

test("a new bundle is written where a folder's only bundle has just been removed", () => {
  const root = makeProject({ ...spec('SPEC-1'), 'src/deep/a.ts': '// @spec SPEC-1\n' })
  contextia(root, ['build'])
  writeFiles(root, { 'src/deep/a.ts': null, 'src/deep/b.ts': '// @spec SPEC-1\n' })
  expect(contextia(root, ['build']).status).toBe(0)
  expect(Object.keys(readFiles(join(root, 'dist/context/paths')))).toEqual(['src/deep/b.ts.md'])
})

test('a watch knows its own files after a cleaner has taken the manifest and the index, but no others', async () => {
  const root = makeProject({ ...spec('SPEC-1'), 'a.ts': '// @spec SPEC-1\n' })
  const folder = join(root, 'dist/context')
  const writer = createWriter(root)
  const write = () => writer.write(folder, createCompiler(root).load().output().contents)
  await write()
  const whole = readFiles(folder)

  writeFiles(folder, { '.manifest.json': null, 'index.json': null })
  expect((await write()).conflicts).toEqual([])
  expect(readFiles(folder)).toEqual(whole)

  writeFiles(folder, { '.manifest.json': null, 'index.json': null, 'index.md': 'Mine.' })
  expect(brief((await write()).conflicts)).toEqual(['output-conflict dist/context/index.md:1:1'])
})
