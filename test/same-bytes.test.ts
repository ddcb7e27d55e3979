// The output depends on the files alone: not on their order, on earlier runs or on the cache.
import { existsSync, readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { compile } from '../src/api.ts'
import { joinContents } from '../src/bundle/output.ts'
import { toPublicDiagnostic } from '../src/checks/checks.ts'
import { createWriter } from '../src/emit/writer.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { edits, plans, toFiles } from './support/generated.ts'
import {
  config,
  contextia,
  letFilesAge,
  makeProject,
  norm,
  readFile,
  readFiles,
  spec,
  task,
  writeFiles,
} from './support/project.ts'
import { traced } from './support/trace.ts'

const disk = vi.hoisted(() => ({ reorder: undefined, opened: [] }))
vi.mock('node:fs', async (importOriginal) => {
  const fs = await importOriginal()
  const noting =
    (read) =>
    (path, ...rest) => {
      disk.opened.push(String(path))
      return read(path, ...rest)
    }
  const readdirSync = (...args) => disk.reorder?.(fs.readdirSync(...args)) ?? fs.readdirSync(...args)
  return { ...fs, readdirSync, openSync: noting(fs.openSync), readFileSync: noting(fs.readFileSync) }
})
beforeEach(() => void (disk.reorder = undefined))

const CACHE = 'node_modules/.cache/contextia'
const build = (files) => compile({ root: makeProject(files) })
const APP = {
  'package.json': '{}',
  ...config('context:\n  emit_profiles: [explore]\n  max_tokens: &budget 900\n  path_max_tokens: *budget'),
  ...spec('SPEC-1', 'paths: [src/]', 'Loans last 14 days.\n\n## Renewal\n\nTwice.'),
  ...spec('SPEC-2'),
  ...norm('NORM-1', 'paths: ["**/*.ts"]'),
  ...task('TASK-1', 'specs: [SPEC-1]'),
  'docs/guide.md': '# Guide\n\nRead on.\n',
  'src/a.ts': '// @spec SPEC-1, docs/guide.md\nexport function lend() {}\n',
  'src/b.tsx': '// @spec SPEC-1#renewal\nexport const Desk = () => <p>Desk</p>\n',
}

test('the order in which files were made or are listed changes nothing', () =>
  fc.assert(
    fc.asyncProperty(plans, fc.integer(), async (plan, seed) => {
      const shuffle = (list) =>
        fc.sample(fc.shuffledSubarray(list, { minLength: list.length }), { seed, numRuns: 1 })[0]
      // Names that collide, and an ID used twice, make the order count.
      const files = { ...toFiles(plan), 'src/A.ts': '// @spec DEC-2\n', ...norm('SPEC-1') }
      disk.reorder = undefined
      const plain = await build(files)
      disk.reorder = shuffle
      expect(JSON.stringify(await build(Object.fromEntries(shuffle(Object.entries(files)))))).toBe(
        JSON.stringify(plain),
      )
    }),
    { numRuns: 15, endOnFailure: true },
  ))

test('after any edits, a running compiler leaves what a fresh build gives', () =>
  fc.assert(
    fc.asyncProperty(plans, fc.array(edits, { minLength: 6, maxLength: 10 }), async (plan, steps) => {
      const root = makeProject(toFiles(plan))
      const [compiler, writer, folder] = [createCompiler(root), createWriter(root), join(root, 'context')]
      for (const step of [{ 'README.md': '' }, ...steps]) {
        await letFilesAge()
        compiler.load()
        writeFiles(root, step)
        await letFilesAge()
        const project = compiler.load()
        const diagnostics = project.check().diagnostics.map(toPublicDiagnostic)
        expect(writer.write(folder, project.output().contents).conflicts).toEqual([])
        const fresh = await compile({ root })
        expect({ diagnostics, files: readFiles(folder) }).toEqual({
          diagnostics: fresh.diagnostics,
          files: fresh.files,
        })
      }
    }),
    { numRuns: 10, endOnFailure: true },
  ))

test.each(['src/a.ts', 'docs/guide.md', '.contextia/system/specs/SPEC-2.md'])(
  'after an edit of %s, no other file is read again',
  async (file) => {
    const root = makeProject(APP)
    await letFilesAge()
    const compiler = createCompiler(root)
    compiler.load().render()
    writeFiles(root, { [file]: `${readFile(root, file)}\n` })
    disk.opened = []
    compiler.load().render()
    expect(Object.keys(APP).filter((name) => disk.opened.includes(`${root}/${name}`))).toEqual([file])
  },
)

describe('a warm cache', () => {
  test('gives what a cold one does, before and after edits', () =>
    fc.assert(
      fc.asyncProperty(plans, edits, edits, async (plan, ...steps) => {
        const root = makeProject({ ...toFiles(plan), 'package.json': '{}' })
        await letFilesAge()
        await compile({ root })
        expect(readdirSync(join(root, CACHE))).not.toEqual([])
        for (const step of [{}, ...steps]) {
          const warm = await compile({ root: writeFiles(root, step) })
          const cold = await compile({ root: writeFiles(root, { [CACHE]: null }) })
          expect(JSON.stringify(warm)).toBe(JSON.stringify(cold))
        }
      }),
      { numRuns: 10, endOnFailure: true },
    ))

  test('gives a whole output only while nothing that it depends on has changed', () =>
    fc.assert(
      fc.property(plans, edits, edits, (plan, ...steps) => {
        const root = makeProject({ ...toFiles(plan), 'package.json': '{}' })
        // The last config asks for no code map, with which the output is never cached.
        const plain = config('context:\n  max_tokens: 900')
        for (const step of [{}, plain, {}, ...steps, plain, { 'src/new.css': '' }]) {
          const compiler = createCompiler(writeFiles(root, step))
          const project = compiler.load()
          const emitted = joinContents(project.output().contents)
          compiler.saveCache()
          expect(emitted).toEqual(joinContents(project.render().contents))
        }
        expect(readdirSync(join(root, CACHE))).toContain('output')
      }),
      { numRuns: 15, endOnFailure: true },
    ))

  test.each([
    ['src/a.ts', 'SPEC-1', 'SPEC-2'],
    ['.contextia/system/specs/SPEC-1.md', '14 days', '21 days'],
    ['.contextia/config.yaml', '900', '300'],
  ])('sees an edit of %s that keeps its size and modification time', async (file, before, after) => {
    const root = makeProject(APP)
    utimesSync(join(root, file), 1e9, 1e9)
    await letFilesAge()
    const running = createCompiler(root)
    running.load().render()
    const earlier = await compile({ root })

    const edit = { [file]: APP[file].replace(before, after) }
    utimesSync(join(writeFiles(root, edit), file), 1e9, 1e9)
    const cold = await build({ ...APP, ...edit })
    expect(cold.index).not.toEqual(earlier.index)
    expect(await compile({ root })).toEqual(cold)
    expect(joinContents(running.load().render().contents).get('index.json')).toBe(cold.files['index.json'])
  })

  test.each([
    ['emptied', () => ''],
    ['cut short', (text) => text.slice(0, text.length / 2)],
    ['wrong in its last digit', (text) => text.replace(/\d(?=\D*$)/, (digit) => (digit % 9) + 1)],
    ['wrong in a title', (text) => text.replace('SPEC-1 title', 'SPEC-7 title')],
  ])('is rebuilt without a word when it is %s', async (_, damage) => {
    const root = makeProject(APP)
    const cold = await compile({ root })
    const sound = readFiles(join(root, CACHE))
    const damaged = Object.fromEntries(Object.entries(sound).map(([name, text]) => [name, damage(text)]))
    expect(damaged).not.toEqual(sound)
    writeFiles(join(root, CACHE), damaged)
    expect(await compile({ root })).toEqual(cold)
    expect(readFiles(join(root, CACHE))).not.toEqual(damaged)
  })

  // The source and the built CLI count as two builds.
  test('is not used by another build of the tool', async () => {
    const root = makeProject(APP)
    await compile({ root })
    expect(traced(root, ['build']).touched).toMatch(/o200k_base/)
    expect(readFiles(join(root, 'dist'))).toEqual(readFiles(join(built(APP), 'dist')))
  })

  test('spares a run every parser and the tokenizer', () => {
    const root = makeProject(APP)
    const loaded = (command) => {
      const { status, touched } = traced(root, [command])
      expect(status).toBe(0)
      return ['/yaml/', '/@babel/parser/', '/markdown-it', 'o200k_base'].filter((name) => touched.includes(name))
    }
    expect(loaded('build')).toHaveLength(4)
    expect([loaded('build'), loaded('check')]).toEqual([[], []])
  })

  test.each([
    ['a new file', { 'src/deep/new.ts': '// @spec GONE-1\n' }],
    ['a changed .gitignore', { '.gitignore': 'other.ts\n' }],
    ['a rule file that has lost its mark', { '.claude/rules/a.md': '# Mine\n' }],
  ])('does not hide %s', async (_, change) => {
    const ignored = { '.gitignore': 'hidden.ts\n', 'hidden.ts': '// @spec GONE-1\n', 'src/deep/old.ts': '' }
    const synced = {
      '.claude/rules/a.md': '<!-- Written by `contextia sync` -->\n',
      ...norm('NORM-2', 'paths: ["**"]'),
    }
    const root = makeProject({ ...APP, ...ignored, ...synced, [`${CACHE}/keep`]: '' })
    await letFilesAge()
    const before = await compile({ root })
    writeFiles(root, change)
    await letFilesAge()
    const after = await compile({ root })
    expect(after).not.toEqual(before)
    expect(after).toEqual(await build({ ...APP, ...ignored, ...synced, ...change }))
  })

  test('adds no node_modules to a project without a package.json', async () => {
    const root = makeProject({ ...APP, 'package.json': null })
    await compile({ root })
    expect(existsSync(join(root, 'node_modules'))).toBe(false)
  })
})

function built(files) {
  const root = makeProject(files)
  contextia(root, ['build'])
  return root
}
