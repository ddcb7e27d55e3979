import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { bundle, BUNDLERS, COMMANDS, CONFIGS, makeApp } from './support/bundlers.ts'
import {
  config,
  contextia,
  linkPackages,
  makeProject,
  readFile,
  readFiles,
  REPO,
  run,
  spec,
  writeFiles,
} from './support/project.ts'

const contextOf = (root, folder = 'dist/context') => readFiles(join(root, folder))
const outsideContext = (root) =>
  Object.entries(readFiles(join(root, 'dist'))).filter(([name]) => !name.startsWith('context/'))
const linesOfOurs = ({ output }) => output.split('\n').filter((line) => /bundles? in|links checked/.test(line))
const STACK = /^\s+at .*:\d+:\d+/m

describe.each(BUNDLERS)('%s', (bundler) => {
  test('writes the same context as the CLI, in one line, and changes no other output', () => {
    const root = makeApp()
    expect(contextia(root, ['build']).status).toBe(0)
    const expected = contextOf(root)
    expect(expected['tasks/TASK-1.md']).toContain('src/types.ts:1 Loan')

    writeFiles(root, { dist: null })
    expect(bundle(root, bundler, 'none').status).toBe(0)
    const bare = outsideContext(root)
    expect(bare.map(([name]) => name).join()).toMatch(/-[\w-]{8,}\.js\.map/)

    writeFiles(root, { dist: null, 'node_modules/.cache': null })
    for (const pass of ['cold', 'warm']) {
      const result = bundle(root, bundler)
      expect(result.status, result.output).toBe(0)
      expect(linesOfOurs(result), pass).toEqual([expect.stringContaining('6 bundles in dist/context')])
      expect(result.output).not.toMatch(/warn/i)
      expect(contextOf(root), pass).toEqual(expected)
      expect(outsideContext(root), pass).toEqual(bare)
    }
  })

  test('fails on every broken link at once, and leaves the last output alone', () => {
    const root = makeApp()
    bundle(root, bundler)
    const before = readFiles(join(root, 'dist'))
    writeFiles(root, {
      'src/types.ts': '\n// @spec SPEC-1#lenght\n',
      '.gitignore': 'generated.js\n',
      'src/generated.js': '// @spec SPEC-7\nconsole.log(1)\n',
      'src/main.js': "import './generated.js'\n",
      ...spec('SPEC-2', 'norms: [NORM-9]'),
    })
    const { status, output } = bundle(root, bundler)

    // esbuild counts columns from 0.
    const column = (number) => (bundler === 'esbuild' ? number - 1 : number)
    expect(status).toBe(1)
    expect(output).toContain(`src/types.ts:2:${column(10)}`)
    expect(output).toContain(`src/generated.js:1:${column(10)}`)
    expect(output).toContain(`.contextia/system/specs/SPEC-2.md:4:${column(9)}`)
    expect(output).toMatch(/2 [|│] \/\/ @spec SPEC-1#lenght/)
    expect(output).toContain('Did you mean #length?')
    // Rolldown's CLI adds a trace of its own to every error, its own included.
    expect(
      output.replace(/^\s+at .*node_modules\/rolldown\/.*$/gm, (line) => (bundler === 'rolldown' ? '' : line)),
    ).not.toMatch(STACK)
    expect(readFiles(join(root, 'dist'))).toEqual(before)
  })

  test('failOn and emit decide what fails and what is written', () => {
    const root = makeApp({ ...spec('SPEC-2'), 'src/bad.ts': '// @spec SPEC-9\n' })
    const lenient = bundle(root, bundler, { failOn: 'never', outDir: 'agents' })
    expect(lenient.status).toBe(0)
    expect(lenient.output).toContain('SPEC-9')
    expect(contextOf(root, 'agents')).toHaveProperty(['tasks/TASK-1.md'])

    writeFiles(root, { 'src/bad.ts': null })
    expect(bundle(root, bundler, { failOn: 'warning' })).toMatchObject({
      status: 1,
      output: expect.stringContaining('orphan-spec'),
    })
    expect(linesOfOurs(bundle(root, bundler, { emit: false }))).toEqual([
      expect.stringContaining('links checked (1 warning'),
    ])
    expect(existsSync(join(root, 'dist/context'))).toBe(false)
  })

  test('a bad config, or a file in the way, fails the build with its place', () => {
    const root = makeApp(config('context:\n  max_tokens: lots'))
    expect(bundle(root, bundler)).toMatchObject({
      status: 1,
      output: expect.stringContaining('.contextia/config.yaml:2:'),
    })

    writeFiles(root, { ...config('out_dir: notes'), 'notes/index.md': 'Mine.' })
    expect(bundle(root, bundler)).toMatchObject({
      status: 1,
      output: expect.stringContaining('notes/index.md is in the way'),
    })
    expect(contextOf(root, 'notes')).toEqual({ 'index.md': 'Mine.' })
  })
})

describe('options', () => {
  test.each([
    [{ outdir: 'x' }, 'Did you mean outDir?'],
    [{ maxTokens: 1 }, 'belongs in .contextia/config.yaml'],
    [{ failOn: true }, `"failOn" takes 'error', 'warning' or 'never', not true`],
    [{ root: 'nowhere' }, 'The root nowhere is not a folder'],
    [{ outDir: '.' }, "may not be the project's root"],
  ])('%j is refused', (options, message) => {
    const { status, output } = bundle(makeApp(), 'vite', options)
    expect(status).toBe(1)
    expect(output).toContain(message)
  })

  test('CONTEXTIA=off turns the plugin off', () => {
    const root = makeApp({ 'src/bad.ts': '// @spec SPEC-9\n' })
    expect(run(process.execPath, ['esbuild.mjs'], { cwd: root, env: { CONTEXTIA: 'off' } }).status).toBe(0)
    expect(contextOf(root)).toEqual({})
  })

  test('a site hears that its context gets deployed, until a folder is chosen', () => {
    const root = makeApp()
    expect(bundle(root, 'vite').output).toContain('gets deployed')
    expect(bundle(root, 'vite', { outDir: 'dist/context' }).output).not.toContain('gets deployed')
  })
})

describe('Vite', () => {
  const viteConfig = (rest, imports = '', plugins = '') => ({
    'vite.config.mjs': `import contextia from 'unplugin-contextia/vite'\n${imports}\nexport default { plugins: [${plugins} contextia()], ${rest} }`,
  })

  test.each([
    ['an SSR build', `build: { ssr: 'src/loan.js' }`, 'dist/context'],
    ['a library in two formats', `build: { lib: { entry: 'src/loan.js', formats: ['es', 'cjs'] } }`, 'dist/context'],
    [
      'several environments',
      `builder: {}, environments: { client: { build: { outDir: 'dist/client' } }, ssr: { build: { outDir: 'dist/server', ssr: 'src/loan.js' } } }`,
      'dist/client/context',
    ],
    [
      'environments that empty one folder in turn',
      `builder: {}, environments: { client: {}, ssr: { build: { ssr: 'src/loan.js' } } }`,
      'dist/context',
    ],
  ])('%s writes the context once', (name, rest, folder) => {
    const root = makeApp(viteConfig(rest))
    const result = bundle(root, 'vite')
    expect(result.status, result.output).toBe(0)
    expect(linesOfOurs(result)).toEqual([expect.stringContaining(folder)])
    expect(result.output.includes('gets deployed')).toBe(name.includes('environments'))
    expect(Object.keys(readFiles(join(root, 'dist'))).filter((file) => file.endsWith('index.json'))).toHaveLength(1)
    expect(contextOf(root, folder)['tasks/TASK-1.md']).toContain('Three weeks.')
  })

  test('Vue and Svelte files are reported once, at their lines on disk', () => {
    const imports = "import vue from '@vitejs/plugin-vue'\nimport { svelte } from '@sveltejs/vite-plugin-svelte'"
    const components = (id) => ({
      'src/A.vue': `<template>\n  <p>a</p>\n</template>\n<script setup lang="ts">\n// @spec ${id}\n</script>\n<style>\np { color: red }\n</style>\n`,
      'src/B.svelte': `<p>b</p>\n<style>\n/* @spec ${id} */\np { color: red }\n</style>\n`,
    })
    const main = "import A from './A.vue'\nimport B from './B.svelte'\nconsole.log(A, B)\n"
    const root = makeApp(
      { ...viteConfig('', imports, 'vue(), svelte(),'), ...components('SPEC-9'), 'src/main.js': main },
      'vue',
      'svelte',
      '@vitejs/plugin-vue',
      '@sveltejs/vite-plugin-svelte',
    )
    expect(bundle(root, 'vite').output.match(/src\/\w\.\w+:\d+:\d+/g)).toEqual(['src/A.vue:5:10', 'src/B.svelte:3:10'])

    writeFiles(root, components('SPEC-1'))
    expect(bundle(root, 'vite').status).toBe(0)
    expect(
      JSON.parse(contextOf(root)['index.json']).annotations.filter(({ file }) => /vue|svelte/.test(file)),
    ).toHaveLength(2)
  })

  test('a virtual module can fail the build, and adds nothing to the output', () => {
    const virtual = (id) =>
      viteConfig(
        '',
        '',
        `{ name: 'v', resolveId: (id) => (id === 'virtual:v' ? '\\0virtual:v' : null), load: (id) => (id === '\\0virtual:v' ? '// @' + 'spec ${id}\\nconsole.log(1)' : null) },`,
      )
    const root = makeApp({ ...virtual('SPEC-9'), 'src/main.js': "import 'virtual:v'\n" })
    expect(bundle(root, 'vite')).toMatchObject({
      status: 1,
      output: expect.stringMatching(/virtual:v:1:10[^]*1 \| \/\/ @spec SPEC-9/),
    })
    writeFiles(root, virtual('SPEC-1'))
    expect(bundle(root, 'vite').status).toBe(0)
    expect(contextOf(root)['index.json']).not.toContain('virtual')
  })

  test('the plugin does nothing under vitest', () => {
    const root = makeApp(
      {
        'src/bad.ts': '// @spec SPEC-9\n',
        'a.test.js': "import { test } from 'vitest'\nimport './src/loan.js'\ntest('a', () => {})\n",
      },
      'vitest',
    )
    const { status, output } = run(process.execPath, [join(REPO, 'node_modules/vitest/vitest.mjs'), 'run'], {
      cwd: root,
    })
    expect(status, output).toBe(0)
    expect(output).not.toContain('contextia:')
    expect(existsSync(join(root, 'node_modules/.cache/contextia'))).toBe(false)
  })
})

describe('a monorepo package', () => {
  const makeMonorepo = () => {
    const web = { ...CONFIGS, 'package.json': '{}', 'index.html': '<script type="module" src="/src/main.js"></script>' }
    return linkPackages(
      makeProject({
        ...Object.fromEntries(Object.entries(web).map(([name, text]) => [`apps/web/${name}`, text])),
        ...spec('SPEC-1'),
        'package.json': '{}',
        'apps/web/src/main.js': "// @spec SPEC-1\nimport '../../../lib/used.js'\n",
        'lib/package.json': '{}',
        'lib/used.js': 'console.log(1)\n',
        'lib/unused.js': '// @spec SPEC-8\n',
      }),
      ...['vite', 'webpack', '@rspack/core', 'esbuild'],
    )
  }

  test.each(['vite', 'webpack', 'esbuild'])(
    '%s fails for its own files and those that it loads, and counts the rest',
    (bundler) => {
      const root = makeMonorepo()
      const web = join(root, 'apps/web')
      expect(linesOfOurs(bundle(web, bundler))).toEqual([
        expect.stringMatching(/apps\/web\/dist\/context .*1 problem in other packages/),
      ])
      expect(readFile(web, 'dist/context/paths/apps/web/src/main.js.md')).toContain('Text of SPEC-1.')

      writeFiles(root, { 'lib/used.js': '// @spec SPEC-7\nconsole.log(1)\n' })
      const { status, output } = bundle(web, bundler)
      expect(status).toBe(1)
      expect(output).toContain('SPEC-7')
      expect(output).not.toContain('SPEC-8')
      expect(contextia(web, ['check']).output).toMatch(/SPEC-8[^]*SPEC-7/)
    },
  )
})

describe('warm caches', () => {
  const generated = {
    '.gitignore': 'generated.js\n',
    'src/generated.js': '// @spec SPEC-2\nconsole.log(1)\n',
    'src/main.js': "import './generated.js'\n",
  }

  test('webpack, from a CommonJS config with html-webpack-plugin, checks modules that it does not build again', () => {
    const root = makeApp(
      {
        ...generated,
        ...spec('SPEC-2'),
        'page.html': '<!-- @spec SPEC-1 -->\n<title><%= 6 * 7 %></title>',
        'webpack.config.js': `const Html = require('html-webpack-plugin')
module.exports = { mode: 'development', entry: './src/main.js', cache: { type: 'filesystem' }, plugins: [new Html({ template: 'page.html' }), require('unplugin-contextia/webpack')()] }`,
      },
      'html-webpack-plugin',
    )
    expect(bundle(root, 'webpack').status).toBe(0)
    expect(readFile(root, 'dist/index.html')).toContain('<title>42</title>')
    const cold = contextOf(root)
    writeFiles(root, { dist: null })
    expect(bundle(root, 'webpack').output).toContain('cached')
    expect(contextOf(root)).toEqual(cold)

    writeFiles(root, { '.contextia/system/specs/SPEC-2.md': null })
    expect(bundle(root, 'webpack')).toMatchObject({
      status: 1,
      output: expect.stringContaining('src/generated.js:1:10'),
    })
    expect(contextOf(root)).toEqual(cold)
  })

  test('Rollup checks a virtual module that comes from its cache', () => {
    const script = `import { rmSync } from 'node:fs'
import { rollup } from 'rollup'
import contextia from 'unplugin-contextia/rollup'
let transforms = 0
const virtual = { name: 'v', resolveId: (id) => id, load: () => '// @' + 'spec SPEC-2\\nconsole.log(1)', transform: () => void transforms++ }
const build = (cache) => rollup({ input: 'virtual', cache, plugins: [virtual, contextia()] })
const { cache } = await build()
rmSync('.contextia/system/specs/SPEC-2.md')
await build(JSON.parse(JSON.stringify(cache))).catch((error) => console.log(transforms, error.message))`
    const root = makeApp({ ...spec('SPEC-2'), 'twice.mjs': script }, 'rollup')
    expect(run(process.execPath, ['twice.mjs'], { cwd: root }).output).toMatch(/^1 [^]*virtual:1:10 error SPEC-2/)
  })
})

test('a baseline holds in a bundler too', () => {
  const root = makeApp({ 'src/old.ts': '// @spec SPEC-9\n// @spec SPEC-8\n' })
  contextia(root, ['check', '--update-baseline'])
  writeFiles(root, { 'src/old.ts': null, 'src/moved.ts': '\n// @spec SPEC-9\n' })
  for (const bundler of BUNDLERS)
    expect(linesOfOurs(bundle(root, bundler)), bundler).toEqual([
      expect.stringContaining('1 accepted by the baseline, 1 fixed'),
    ])
  writeFiles(root, { 'src/new.ts': '// @spec SPEC-9\n' })
  for (const bundler of BUNDLERS) expect(bundle(root, bundler).status, bundler).toBe(1)
})

describe('text that only a plugin or loader supplies for a real file', () => {
  const supply = `(id) => (id.endsWith('loan.js') ? '\\n// @' + 'spec ' + process.env.TARGET + '\\nexport const dueDate = () => 1' : null)`
  const withPlugin = (name) => CONFIGS[name].replace('[contextia(', `[{ name: 'supply', load: ${supply} }, contextia(`)
  const withLoader = (name) =>
    CONFIGS[name].replace(
      'devtool:',
      "module: { rules: [{ test: /loan\\.js$/, loader: process.cwd() + '/supply.cjs' }] }, devtool:",
    )
  const files = {
    ...Object.fromEntries(
      ['vite', 'rollup', 'rolldown'].map((name) => [`${name}.config.mjs`, withPlugin(`${name}.config.mjs`)]),
    ),
    ...Object.fromEntries(['webpack.config.js', 'rspack.mjs'].map((name) => [name, withLoader(name)])),
    'supply.cjs': `module.exports = () => (${supply})('loan.js')`,
    ...spec('SPEC-2'),
  }

  test.each(['vite', 'rollup', 'rolldown', 'webpack', 'rspack'])(
    'fails a %s build, and adds nothing to the output',
    (bundler) => {
      const root = makeApp(files)
      const build = (TARGET) => run(process.execPath, COMMANDS[bundler], { cwd: root, env: { TARGET } })
      const { status, output } = build('SPEC-404')
      expect(status).toBe(1)
      expect(output).toMatch(/src\/loan\.js:2:10[^]*2 \| \/\/ @spec SPEC-404[^]*The file on disk does not hold it/)

      expect(build('SPEC-2').status).toBe(0)
      const built = contextOf(root)
      contextia(writeFiles(root, { dist: null }), ['build'])
      expect(built).toEqual(contextOf(root))
    },
  )
})

test('builds that are never closed start no process, share one compiler, save its caches and let Node exit', () => {
  // Node preloads this in every thread.
  const spy = `const fs = require('node:fs')
const { ChildProcess } = require('node:child_process')
const { spawn } = ChildProcess.prototype
ChildProcess.prototype.spawn = function (...args) { return fs.writeSync(1, 'spawn '), spawn.apply(this, args) }
const { readFileSync } = fs
fs.readFileSync = (path, ...rest) => (String(path).endsWith('loans.md') && fs.writeSync(1, 'read '), readFileSync(path, ...rest))`
  const script = `import { rollup } from 'rollup'
import contextia from 'unplugin-contextia/rollup'
for (let i = 0; i < 5; i++) await (await rollup({ input: 'src/main.js', plugins: [contextia()], logLevel: 'silent' })).write({ dir: 'dist' })`
  const root = makeApp({ 'spy.cjs': spy }, 'rollup')
  const env = { NODE_OPTIONS: '--require ./spy.cjs' }
  const { status, output } = run(process.execPath, ['--input-type=module', '--eval', script], { cwd: root, env })
  expect([status, output.trim()]).toEqual([0, 'read'])
  expect(contextOf(root)).toHaveProperty(['tasks/TASK-1.md'])
  expect(readFiles(join(root, 'node_modules/.cache/contextia'))).toHaveProperty(['parses'])
})

describe('a file that another plugin generates during the build', () => {
  // The wait lets the compile that began with the build end first.
  const generate = `async () => {
    await new Promise((resolve) => setTimeout(resolve, 1500))
    process.getBuiltinModule('node:fs').writeFileSync('src/generated.py', '# @' + 'spec ' + process.env.TARGET)
  }`
  const inRollup = `{ name: 'generate', buildStart: { order: 'post', handler: ${generate} } }`
  const PLUGINS = {
    vite: ['vite.config.mjs', inRollup],
    rollup: ['rollup.config.mjs', inRollup],
    webpack: ['webpack.config.js', `(compiler) => compiler.hooks.make.tapPromise('generate', ${generate})`],
    esbuild: ['esbuild.mjs', `{ name: 'generate', setup: (build) => build.onStart(${generate}) }`],
  }

  test.each(Object.entries(PLUGINS))('counts in %s', (bundler, [file, plugin]) => {
    const root = makeApp({ [file]: CONFIGS[file].replace('[contextia(', `[${plugin}, contextia(`) })
    const build = (TARGET) => run(process.execPath, COMMANDS[bundler], { cwd: root, env: { TARGET } })
    expect(build('SPEC-1').status).toBe(0)
    expect(contextOf(root)['index.json']).toContain('src/generated.py')
    expect(build('SPEC-404')).toMatchObject({ status: 1, output: expect.stringContaining('src/generated.py:1:') })
  })
})

test('a second vite build reuses the bundles that are unchanged, and keeps nothing else of the old folder', () => {
  const root = makeApp({
    'lib/a.ts': '// @spec SPEC-2\n',
    'old/b.ts': '// @spec SPEC-3\n',
    ...spec('SPEC-2'),
    ...spec('SPEC-3'),
  })
  const writtenAt = () => statSync(join(root, 'dist/context/tasks/TASK-1.md')).mtimeMs
  bundle(root, 'vite')
  const before = writtenAt()
  writeFiles(root, { old: null, ...spec('SPEC-2', '', 'Changed.'), 'dist/context/paths/lib/stray.txt': 'Stray.' })
  expect(bundle(root, 'vite').status).toBe(0)
  expect(writtenAt()).toBe(before)
  expect(existsSync(join(root, 'dist/context/paths/old'))).toBe(false)

  const reused = contextOf(root)
  contextia(writeFiles(root, { dist: null }), ['build'])
  expect(reused).toEqual(contextOf(root))
})
