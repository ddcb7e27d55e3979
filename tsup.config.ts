import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync, mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, parse } from 'node:path'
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

/** The libraries that src/model/libraries.ts loads from `dist/libraries/`, where each is one CommonJS file. */
const BUNDLED = [
  // These are published only as ES modules. On Node 20, `require` of one bypasses Yarn 4's Plug'n'Play, and its own
  // imports are not found (https://github.com/yarnpkg/berry/issues/6646).
  '@exodus/bytes/encoding-lite.js',
  '@exodus/bytes/single-byte.js',
  'chokidar',
  'github-slugger',
  'stemmer',
  'stubborn-utils',
  'unbash',
  // These are a small part of a large package.
  'diff',
  './node_modules/gpt-tokenizer/esm/encoding/o200k_base.js',
  'jschardet',
  'markdown-it',
]

const require = createRequire(import.meta.url)

/** The tokenizer's 200,000 tokens load faster as JSON than as the array literal that they are published in. */
const tokensAsJson: Plugin = {
  name: 'tokens-as-json',
  setup(build) {
    const file = './o200k_base.json'
    build.onResolve({ filter: /o200k_base\.json$/ }, () => ({ external: true }))
    build.onLoad({ filter: /bpeRanks.o200k_base\.js$/ }, ({ path }) => {
      mkdirSync('dist/libraries', { recursive: true })
      writeFileSync(join('dist/libraries', file), JSON.stringify((require(path) as { default: unknown }).default))
      return { contents: `export default require('${file}')` }
    })
  },
}

const PACKAGE_FOLDER = /.*node_modules\/(?:@[^/]+\/)?[^/]+/
/** @modelcontextprotocol/server 2.6 has other packages bundled into it. A comment marks where each of their files starts. */
const INLINED_PACKAGE = /^\/\/#region .*(node_modules\/(?:@[^/]+\/)?[^/]+)/gm

/** Writes `LICENSES.txt` into `outDir`, with the licence of each package whose code the build has bundled. */
const copyLicences = (outDir: string): Plugin => ({
  name: 'copy-licences',
  setup(build) {
    build.onEnd(({ metafile }) => {
      const folders = Object.keys(metafile?.inputs ?? {})
        .filter((file) => PACKAGE_FOLDER.test(file))
        .flatMap((file) => [
          PACKAGE_FOLDER.exec(file)![0],
          ...Array.from(readFileSync(file, 'utf8').matchAll(INLINED_PACKAGE), ([, folder]) => folder!),
        ])
      const licences = [...new Set(folders)].sort().map((folder) => {
        const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name))
        return `# ${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(`${folder}/${file}`, 'utf8')}`
      })
      mkdirSync(outDir, { recursive: true })
      writeFileSync(`${outDir}/LICENSES.txt`, licences.join('\n'))
    })
  },
})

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
  // `npm run typecheck` checks the types. Checking them here too would make the build half as long again.
  {
    ...forNode,
    entry: EXPORTS.map((name) => `src/${name}.ts`),
    format: 'esm',
    dts: { compilerOptions: { noCheck: true } },
  },
  // The CLI starts on every hook call. As CommonJS, it skips Node's slower ESM loader. So does the plugin's worker.
  // The MCP SDK and zod are devDependencies, so they are bundled, into the chunk that only `contextia mcp` loads.
  {
    ...forNode,
    entry: ['src/cli.ts', 'src/worker.ts'],
    format: 'esm',
    outExtension: () => ({ js: '.cjs' }),
    plugins: [toCommonJs],
    esbuildPlugins: [copyLicences('dist')],
    define: { ...forNode.define, 'import.meta.url': '__filename' },
  },
  {
    ...forNode,
    entry: Object.fromEntries(BUNDLED.map((name) => [parse(name).name, require.resolve(name)])),
    outDir: 'dist/libraries',
    format: 'cjs',
    esbuildPlugins: [tokensAsJson, copyLicences('dist/libraries')],
  },
  { ...forBrowser, entry: ['src/reporters/html/browser/report.ts'], format: 'esm' },
  { ...forBrowser, entry: ['src/plugin/browser/*-overlay.ts'], format: 'iife', globalName: 'contextiaOverlay' },
])
