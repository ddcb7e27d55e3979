import { builtinModules } from 'node:module'
import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import ts from 'typescript-eslint'

// A folder imports only from those before it. The front ends don't know each other, but the CLI starts the servers.
const PURE = ['model', 'parse', 'sources', 'graph', 'rank', 'bundle', 'checks']
const ORDER = [...PURE, 'workspace', 'emit', 'features', 'reporters', 'agents']
const FRONT_ENDS = { plugin: [], mcp: [], lsp: [], cli: ['mcp', 'lsp'] }
const IMPURE_MODULES = [...builtinModules, 'unplugin', 'vite', 'rollup', 'webpack']
/** Those in src/model/libraries.ts that use the disk. */
const IMPURE_LIBRARIES = ['chokidar', 'fastGlob', 'getTsconfig', 'lockfile', 'writeFileAtomic']
const TESTS = ['**/*.test.ts']

function layer(folder) {
  const later = ORDER.includes(folder) ? ORDER.slice(ORDER.indexOf(folder) + 1) : []
  const banned = [...later, ...Object.keys(FRONT_ENDS)].filter(
    (other) => other !== folder && !FRONT_ENDS[folder]?.includes(other),
  )
  const order = 'A folder imports only from those before it.'
  const patterns = [{ regex: `^(\\.\\./)+(${banned.join('|')})/`, message: order }]
  // `no-restricted-imports` does not see `import()`.
  const syntax = [
    { selector: `ImportExpression[source.value=/^(\\.\\.\\W)+(${banned.join('|')})\\W/]`, message: order },
  ]
  const rules = { 'no-restricted-imports': ['error', { patterns }] }
  if (PURE.includes(folder)) {
    const message = `${folder}/ is pure: no disk, clock, environment or bundler.`
    patterns.push(
      { regex: `^(node:(?!buffer$|crypto$|module$|path/posix$)|(${IMPURE_MODULES.join('|')})$)`, message },
      { regex: '/libraries\\.ts$', importNames: IMPURE_LIBRARIES, message },
    )
    rules['no-restricted-globals'] = [
      'error',
      ...['process', 'performance', 'globalThis'].map((name) => ({ name, message })),
    ]
    syntax.push(
      { selector: 'ImportExpression', message },
      { selector: "CallExpression[callee.name='Date']", message },
      { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message },
      { selector: "MemberExpression[object.name='Date'][property.name='now']", message },
    )
  }
  rules['no-restricted-syntax'] = ['error', ...syntax]
  return { files: [`src/${folder}/**/*.ts`], ignores: TESTS, rules }
}

export default defineConfig(
  { ignores: ['**/dist/', 'fixtures/results/'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['src/**/*.ts'],
    ignores: TESTS,
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'no-restricted-properties': ['error', { property: 'localeCompare', message: 'Sort by code unit.' }],
    },
  },
  [...ORDER, ...Object.keys(FRONT_ENDS)].map(layer),
)
