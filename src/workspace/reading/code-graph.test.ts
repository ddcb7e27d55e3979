import { expect, test } from 'vitest'
import { makeProject } from '../../../test/support/project.ts'
import { createCompiler } from '../compiler.ts'

/** The file that `app/src/main.ts` gets for a specifier. */
function resolve(specifier, files, configs = {}) {
  const from = 'app/src/main.ts'
  const root = makeProject({
    ...Object.fromEntries(files.map((file) => [file, ''])),
    ...configs,
    [from]: `import '${specifier}'`,
  })
  const { modules, steps } = createCompiler(root).load().codeGraph()
  return modules[steps[modules.findIndex(({ file }) => file === from)][0]?.to]?.file
}

// The first file is the one meant; the others are decoys.
test.each([
  ['./a', 'a.ts', 'a.js', 'a/index.ts'],
  ['./a.js', 'a.ts', 'a.js'],
  ['./a.js', 'a.tsx'],
  ['./a.js', 'a.js'],
  ['./a.jsx', 'a.tsx'],
  ['./a.mjs', 'a.mts', 'a.ts'],
  ['./a.cjs', 'a.cts', 'a.ts'],
  ['./a', 'a.d.ts'],
  ['./a.model', 'a.model.ts', 'a.ts'],
  ['./a', 'a/index.jsx'],
  ['./a/', 'a/index.ts', 'a.ts'],
  ['.', 'index.ts'],
  ['../src/./A.vue', 'A.vue'],
  ['./A.svelte', 'A.svelte'],
  ['./a?worker', 'a.ts'],
])('%s is %s', (specifier, ...names) => {
  const files = names.map((name) => `app/src/${name}`)
  expect(resolve(specifier, files)).toBe(files[0])
})

test.each(['a', './gone', './a.css', '../../../a'])('%s leads to no module', (specifier) => {
  expect(resolve(specifier, ['a.ts', 'app/src/a.ts', 'app/src/a.css'])).toBeUndefined()
})

const options = (compilerOptions, rest = {}) => JSON.stringify({ compilerOptions, ...rest })
const to = (...targets) => ({ paths: { '@/*': targets } })
test.each([
  ['paths', 'app/x/a.ts', { 'app/tsconfig.json': options(to('./gone/*', './x/*', './y/*')) }],
  [
    'comments and closing commas',
    'x/a.ts',
    { 'tsconfig.json': '{ /* a */ "compilerOptions": { "paths": { "@/*": ["x/*",], }, // b\n } }' },
  ],
  ['jsconfig.json', 'x/a.ts', { 'jsconfig.json': options(to('x/*')) }],
  [
    'the nearest config',
    'app/x/a.ts',
    { 'tsconfig.json': options(to('x/*')), 'app/tsconfig.json': options(to('x/*')) },
  ],
  [
    'the longest pattern',
    'app/y/a.ts',
    { 'app/tsconfig.json': options({ paths: { '@*': ['x*'], '@/a': ['y/a.ts'] } }) },
  ],
  ['paths from baseUrl', 'x/a.ts', { 'app/tsconfig.json': options({ baseUrl: '..', ...to('x/*') }) }],
  ['baseUrl alone', 'app/@/a.ts', { 'tsconfig.json': options({ baseUrl: 'app' }) }],
  ['extends', 'x/a.ts', { 'app/tsconfig.json': options({}, { extends: '../base' }), 'base.json': options(to('x/*')) }],
  [
    'an inherited baseUrl',
    'x/a.ts',
    { 'app/tsconfig.json': options(to('x/*'), { extends: ['../base.json'] }), 'base.json': options({ baseUrl: '.' }) },
  ],
  [
    'references',
    'app/x/a.ts',
    { 'app/tsconfig.json': options({}, { references: [{ path: './web.json' }] }), 'app/web.json': options(to('x/*')) },
  ],
  [
    'a base that is not installed',
    'x/a.ts',
    { 'tsconfig.json': options(to('./x/*'), { extends: '@tsconfig/node20' }) },
  ],
  ['a config that extends itself', undefined, { 'tsconfig.json': options({}, { extends: './tsconfig.json' }) }],
  ['a broken config', undefined, { 'tsconfig.json': '{ "compilerOptions": ' }],
  [
    'values of the wrong type',
    undefined,
    { 'tsconfig.json': options({ baseUrl: 1, paths: { '@/*': 2 } }, { extends: 3, references: [null] }) },
  ],
])('an alias, with %s', (_, file, configs) => {
  expect(resolve('@/a', ['x/a.ts', 'app/x/a.ts', 'app/y/a.ts', 'app/@/a.ts'], configs)).toBe(file)
})
