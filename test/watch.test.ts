import { execFile } from 'node:child_process'
import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test } from 'vitest'
import { compile } from '../src/api.ts'
import { createBuild } from '../src/features/build.ts'
import { openWorkspace } from '../src/workspace/workspace.ts'
import { BUNDLERS, COMMANDS, makeApp, start } from './support/bundlers.ts'
import { BIN, config, ENV, norm, readFile, readFiles, REPO, spec, writeFiles } from './support/project.ts'

const WATCHERS = {
  ...Object.fromEntries(BUNDLERS.map((name) => [`${name} --watch`, [...COMMANDS[name], '--watch']])),
  'contextia build --watch': [BIN, 'build', '--watch'],
  'vite dev': [join(REPO, 'node_modules/vite/bin/vite.js'), '--host', '127.0.0.1', '--port', '0'],
  'webpack serve': [...COMMANDS.webpack, 'serve', '--mode', 'development', '--host', '127.0.0.1', '--port', 'auto'],
}
const SPEC = '.contextia/system/specs/loans.md'

/** The version in `inputs` is the one thing in which a run from source differs. */
const comparable = (files) => ({ ...files, 'index.json': files['index.json']?.replace(/"sha256:\w+"/, '') })

describe.each(Object.keys(WATCHERS))('%s', (name) => {
  function watch(files, folder = 'dist/context') {
    const root = makeApp(files, 'webpack-dev-server')
    const process = start(root, WATCHERS[name])
    const onDisk = () => comparable(readFiles(join(root, folder)))
    return {
      root,
      process,
      onDisk,
      async expectFresh(step) {
        const fresh = comparable((await compile({ root })).files)
        await expect.poll(onDisk, { message: step }).toEqual(fresh)
      },
      async expectTold(text) {
        await expect.poll(process.output).toMatch(text)
        process.forget()
      },
    }
  }

  test('recovers from a failed start, and follows every kind of change', async () => {
    const { root, process, onDisk, expectFresh, expectTold } = watch({ 'src/types.ts': '// @spec SPEC-2\n' })
    await expectTold(/SPEC-2 names no artifact/)
    expect(onDisk()).not.toHaveProperty(['index.md'])

    const steps = {
      'a new artifact': spec('SPEC-2'),
      'an edited artifact': spec('SPEC-2', '', 'Changed.'),
      'an edited document': { 'docs/shelves.md': '# Shelves\n\n## Order\n\nBy colour.\n' },
      'a new config': config('context:\n  default_depth: summary'),
      'a new annotated file in a new folder': { 'tools/deep/import.py': '# @spec SPEC-2\n' },
      'an edit in that folder': { 'tools/deep/import.py': '# @spec SPEC-1\n' },
      'an edited module': { 'src/loan.js': '\n// @spec SPEC-2\nexport const dueDate = () => 1\n' },
      'a deleted folder and a deleted artifact': { tools: null, '.contextia/system/norms/days.md': null },
    }
    for (const [step, files] of Object.entries(steps)) {
      writeFiles(root, files)
      await expectFresh(step)
    }
    renameSync(join(root, SPEC), join(root, SPEC.replace('loans', 'lending')))
    await expectFresh('a renamed artifact')

    const good = onDisk()
    for (const [files, told] of [
      [{ '.contextia/system/specs/SPEC-2.md': '---\nid: SPEC-2\ntitle: [half' }, /never closed/],
      [config('context:\n  max_tokens: 12'), /at least 300/],
    ]) {
      process.forget()
      writeFiles(root, files)
      await expectTold(told)
      expect(onDisk()).toEqual(good)
    }
    writeFiles(root, { ...spec('SPEC-2', '', 'Whole again.'), '.contextia/config.yaml': null })
    await expectFresh('a repair')
    await expectTold(/bundles in/)
    expect(process.isRunning()).toBe(true)
  })

  test('sees a .contextia/ made later, and survives a branch switch', async () => {
    const plain = {
      '.contextia': null,
      test: null,
      'src/types.ts': null,
      'src/loan.js': 'export const dueDate = () => 1\n',
    }
    const { root, expectFresh } = watch(plain)
    await expectFresh('the start')
    writeFiles(root, norm('NORM-1', 'paths: src'))
    await expectFresh('a new .contextia/')

    const many = Array.from({ length: 3000 }, (_, index) => [
      `src/m${index % 30}/f${index}.ts`,
      index % 100 ? '' : '// @spec SPEC-5\n',
    ])
    writeFiles(root, { ...Object.fromEntries(many), ...spec('SPEC-5') })
    await expectFresh('a branch switch')
    writeFiles(root, { 'src/m7': null })
    mkdirSync(join(root, 'src/m7'))
    writeFiles(root, { 'src/m8/f8.ts': '// @spec SPEC-5\n' })
    await expectFresh('a folder made again')
    writeFiles(root, { 'src/m7/new.ts': '// @spec SPEC-5\n' })
    await expectFresh('a file in that folder')
  })
})

const DOC = (text) => `# Rules\n\n${text}\n`

test('a symlink that is pointed elsewhere is followed, and so is its new target', async () => {
  const root = makeApp({
    'docs/v1.md': DOC('First.'),
    'docs/v2.md': DOC('Second.'),
    'a.ts': '// @spec docs/current.md\n',
  })
  symlinkSync('v1.md', join(root, 'docs/current.md'))
  start(root, WATCHERS['contextia build --watch'])
  const bundle = () => readFile(root, 'dist/context/paths/a.ts.md')
  await expect.poll(bundle).toContain('First.')
  // As `ln -sfn` does it.
  symlinkSync('v2.md', join(root, 'docs/next'))
  renameSync(join(root, 'docs/next'), join(root, 'docs/current.md'))
  await expect.poll(bundle).toContain('Second.')
  writeFiles(root, { 'docs/v2.md': DOC('Third.') })
  await expect.poll(bundle).toContain('Third.')
})

test('a vite build beside the dev server neither fails nor brings back older text, however often a spec is saved', async () => {
  const many = Array.from({ length: 150 }, (_, n) => ({
    [`lib/${n}/a.ts`]: `// @spec SPEC-2, SPEC-M${n}\n`,
    ...spec(`SPEC-M${n}`),
  }))
  const root = makeApp(Object.assign(spec('SPEC-2'), ...many))
  start(root, WATCHERS['vite dev'])
  await expect.poll(() => readFile(root, 'dist/context/index.json')).toBeDefined()

  const file = join(root, '.contextia/system/specs/SPEC-2.md')
  let saves = 0
  const save = () => {
    writeFileSync(`${file}~`, Object.values(spec('SPEC-2', '', `Save ${++saves}.`))[0])
    renameSync(`${file}~`, file)
  }
  for (let round = 0; round < 4; round++) {
    const saving = setInterval(save, 25)
    await promisify(execFile)(process.execPath, COMMANDS.vite, { cwd: root, env: ENV }).finally(() =>
      clearInterval(saving),
    )
    await expect.poll(() => readFile(root, 'dist/context/paths/lib/7/a.ts.md')).toContain(`Save ${saves}.`)
  }
})

test.each(['dist/context', 'agents/context'])('writing to %s starts no loop', async (outDir) => {
  const root = makeApp({
    ...config(`out_dir: ${outDir}`),
    ...spec('SPEC-2', 'paths: "**/*"'),
    '.gitignore': '*.log',
    'a.log': '',
  })
  const build = createBuild(openWorkspace(root), { failOn: 'error', emit: true })
  onTestFinished(() => build.close())
  const compiled = []
  const textOf = () =>
    build.workspace
      .current()
      .graph.artifacts.find(({ id }) => id === 'SPEC-2')
      .body.trim()
  onTestFinished(build.workspace.watch(() => compiled.push(textOf())))
  build.watch(() => undefined)
  await build.write()
  async function save(text) {
    writeFiles(root, { ...spec('SPEC-2', 'paths: "**/*"', text), 'a.log': text })
    await expect.poll(() => readFile(root, `${outDir}/paths/_folder.md`)).toContain(text)
    // Longer than the watcher waits, so that a compile which the output sets off comes before the next save.
    await setTimeout(150)
  }
  // The first write makes folders, which are news. From then on, a save is compiled once.
  const saves = ['First.', 'Second.', 'Third.', 'Fourth.']
  for (const text of ['Settled.', ...saves]) await save(text)
  expect(compiled.slice(compiled.indexOf(saves[0]))).toEqual(saves)
  expect(readFile(root, `${outDir}/index.json`)).not.toContain(`"${outDir}`)
})

test('an event for a change that has been compiled already starts no compile', async () => {
  const root = makeApp(spec('SPEC-2'))
  const workspace = openWorkspace(root)
  const compiled = []
  onTestFinished(
    workspace.watch(() => compiled.push(workspace.current().graph.files.filter((file) => /new/.test(file)))),
  )
  await expect.poll(() => compiled).toEqual([[]])
  // A new folder gets a new watcher, which asks for a compile once it is ready.
  writeFiles(root, { 'new/a.ts': '' })
  await expect.poll(() => compiled.at(-1)).toEqual(['new/a.ts'])
  await setTimeout(500)
  expect(compiled).toEqual([[], ['new/a.ts']])
})
