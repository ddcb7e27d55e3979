import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync, mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { parse } from 'node:path'
import type { Plugin } from 'esbuild'
import { transform } from 'sucrase'
import { defineConfig, type Options } from 'tsup'
import manifest from './package.json'

const EXPORTS = ['index', 'api', 'vite', 'rollup', 'rolldown', 'webpack', 'rspack', 'esbuild', 'next']

function digestSource(): string {
  const hash = createHash('sha256').update(JSON.stringify(manifest))
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) =>
    /(?<!\.test)\.ts$/.test(file),
  )
  for (const file of files.sort()) hash.update(readFileSync(`src/${file}`))
  return hash.digest('hex').slice(0, 16)
}

/** esbuild splits only ES modules. tsup's own conversion of the chunks would also turn each `?.` into a slow call. */
const toCommonJs = {
  name: 'to-commonjs',
  renderChunk: (code: string) => ({
    code: transform(code, { transforms: ['imports'], disableESTransforms: true }).code,
  }),
}

/**
 * Libraries that are published only as ES modules, and that src/model/libraries.ts loads with `require`. On Node 20 that
 * bypasses Yarn 4's Plug'n'Play, and their own imports are not found (https://github.com/yarnpkg/berry/issues/6646).
 * So the package holds each as one CommonJS file.
 */
const CONVERTED = [
  '@exodus/bytes/encoding-lite.js',
  '@exodus/bytes/single-byte.js',
  'chokidar',
  'github-slugger',
  'stemmer',
  'stubborn-utils',
  'unbash',
]

/** Ships the licence of each package whose code is in those files. */
const copyLicences: Plugin = {
  name: 'copy-licences',
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile!.inputs).flatMap(
        (file) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
      )
      const licences = [...new Set(folders)].sort().map((folder) => {
        const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
        return `# ${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`
      })
      mkdirSync('dist/libraries', { recursive: true })
      writeFileSync('dist/libraries/LICENSES.txt', licences.join('\n'))
    })
  },
}

const forNode: Options = {
  target: 'node20',
  removeNodeProtocol: false,
  define: { PACKAGE_VERSION: JSON.stringify(manifest.version), SOURCE_DIGEST: JSON.stringify(digestSource()) },
}

const forBrowser: Options = {
  outDir: 'dist/browser',
  platform: 'browser',
  target: 'es2022',
  outExtension: () => ({ js: '.js' }),
}

// tsup's own `clean` would let the builds remove each other's files.
rmSync('dist', { recursive: true, force: true })

export default defineConfig([
  { ...forNode, entry: EXPORTS.map((name) => `src/${name}.ts`), format: 'esm', dts: true },
  // The CLI starts on every hook call. As CommonJS, it skips Node's slower ESM loader.
  {
    ...forNode,
    entry: ['src/cli.ts'],
    format: 'esm',
    outExtension: () => ({ js: '.cjs' }),
    plugins: [toCommonJs],
    define: { ...forNode.define, 'import.meta.url': '__filename' },
  },
  {
    ...forNode,
    entry: Object.fromEntries(
      CONVERTED.map((name) => [parse(name).name, createRequire(import.meta.url).resolve(name)]),
    ),
    outDir: 'dist/libraries',
    format: 'cjs',
    esbuildPlugins: [copyLicences],
  },
  { ...forBrowser, entry: ['src/reporters/html/browser/report.ts'], format: 'esm' },
  { ...forBrowser, entry: ['src/plugin/browser/*-overlay.ts'], format: 'iife', globalName: 'contextiaOverlay' },
])
