// Runs each bundler as its users do: in a process of its own, from a config file.
import { spawn } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { onTestFinished } from 'vitest'
import { ENV, linkPackages, makeProject, REPO, run, writeFiles } from './project.ts'

const bin = (path) => join(REPO, 'node_modules', path)

/** `OPTIONS` holds the plugin's options as JSON, or `none` for a build without it. */
const PLUGINS = `process.env.OPTIONS === 'none' ? [] : [contextia(JSON.parse(process.env.OPTIONS ?? '{}'))]`
const rollupLike = (name) => `import contextia from 'unplugin-contextia/${name}'
export default { input: 'src/main.js', output: { dir: 'dist', entryFileNames: '[name]-[hash].js', sourcemap: true }, plugins: ${PLUGINS} }`
const webpackLike = `{ mode: 'production', devtool: 'source-map', entry: './src/main.js', output: { filename: '[name]-[contenthash].js', clean: true }, plugins: ${PLUGINS} }`

export const CONFIGS = {
  'vite.config.mjs': `import contextia from 'unplugin-contextia/vite'
export default { build: { sourcemap: true }, plugins: ${PLUGINS} }`,
  'rollup.config.mjs': rollupLike('rollup'),
  'rolldown.config.mjs': rollupLike('rolldown'),
  'webpack.config.js': `const contextia = require('unplugin-contextia/webpack')
module.exports = ${webpackLike}`,
  'rspack.mjs': `import { rspack } from '@rspack/core'
import contextia from 'unplugin-contextia/rspack'
rspack({ ...${webpackLike}, watch: process.argv.includes('--watch') }, (error, stats) => {
  console.log(error ?? stats.toString())
  process.exitCode = error || stats.hasErrors() ? 1 : 0
})`,
  'esbuild.mjs': `import esbuild from 'esbuild'
import contextia from 'unplugin-contextia/esbuild'
const options = { entryPoints: ['src/main.js'], bundle: true, sourcemap: true, outdir: 'dist', entryNames: '[name]-[hash]', logLevel: 'info', plugins: ${PLUGINS} }
if (process.argv.includes('--watch')) await (await esbuild.context(options)).watch()
else await esbuild.build(options).catch(() => (process.exitCode = 1))`,
}

export const COMMANDS = {
  vite: [bin('vite/bin/vite.js'), 'build'],
  rollup: [bin('rollup/dist/bin/rollup'), '-c', 'rollup.config.mjs'],
  rolldown: [bin('rolldown/bin/cli.mjs'), '-c', 'rolldown.config.mjs'],
  webpack: [bin('webpack-cli/bin/cli.js')],
  rspack: ['rspack.mjs'],
  esbuild: ['esbuild.mjs'],
}
export const BUNDLERS = Object.keys(COMMANDS)

/** The fixture app with a config for every bundler, and `files` on top. */
export function makeApp(files = {}, ...packages) {
  const root = linkPackages(makeProject(), 'vite', 'webpack', '@rspack/core', 'esbuild', ...packages)
  cpSync(join(REPO, 'fixtures/app'), root, { recursive: true })
  return writeFiles(root, { ...CONFIGS, ...files })
}

const envFor = (options) => (options ? { OPTIONS: options === 'none' ? options : JSON.stringify(options) } : {})

/**
 * A bundler's run here is too short to gain from V8's optimizing compiler, or from a heap that starts small. Without
 * them, a build of the fixture by Vite or webpack takes a tenth to a third less CPU time on Node 20.
 */
const LARGER_HEAP = '--min-semi-space-size=16'
const SHORT_RUN = [LARGER_HEAP, '--no-opt']

export function bundle(cwd, bundler, options, ...args) {
  const result = run(process.execPath, [...SHORT_RUN, ...COMMANDS[bundler], ...args], { cwd, env: envFor(options) })
  return { ...result, output: stripVTControlCharacters(result.output) }
}

/** Under `--port auto`, two webpack-dev-servers that start at once may pick one port. So each worker has its own range. */
const PORTS = { WEBPACK_DEV_SERVER_BASE_PORT: String(10_000 + (process.pid % 2000) * 10) }

/** Starts a process that lasts until the test ends. `output` is what it has printed since the last `forget`. */
export function start(cwd, args, options) {
  const child = spawn(process.execPath, [LARGER_HEAP, ...args], { cwd, env: { ...ENV, ...PORTS, ...envFor(options) } })
  const exited = new Promise((resolve) => child.on('exit', resolve))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (output += data))
  onTestFinished(async () => {
    child.kill()
    await exited
  })
  return {
    output: () => stripVTControlCharacters(output),
    forget: () => (output = ''),
    isRunning: () => child.exitCode === null,
  }
}
