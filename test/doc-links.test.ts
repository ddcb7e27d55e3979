// Markdown links in artifacts and sources, as a build checks them.
import { describe, expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { guide } from './support/drift.ts'
import { brief, config, contextia, makeProject, readFile, spec, writeFiles } from './support/project.ts'

const SITE = {
  ...config('sources:\n  - { preset: docs, path: docs }'),
  'package.json': '{ "repository": { "url": "git+https://github.com/acme/lib.git" } }',
  '.gitignore': 'docs/api/\n',
  '.gitmodules': '[submodule "a"]\n\tpath = extern\n',
  'docs/fines.md': '# Fines\n\n## 1. The `cap` 🎉\n\n<span id="own"></span>\n\n## Again\n\n## Again\n',
  'docs/my notes.md': '# Notes\n',
  'docs/kit/index.md': '# Kit\n',
  'docs/public/logo.png': '',
  'src/app/(shop)/page.ts': '',
}
const check = async (text, more = {}) =>
  (await compile({ root: makeProject({ ...SITE, ...guide(text), ...more }) })).diagnostics.filter(
    ({ code }) => code === 'broken-doc-link',
  )

test('a link that works on GitHub or on a site is not reported', async () => {
  const addresses = [
    ...[
      'fines.md#1-the-cap-',
      './fines#_1-the-cap',
      'fines.html#own',
      'fines.md#again-1',
      '#use',
      '#top',
      '../src/app/(shop)/page.ts#L1',
    ],
    ...[
      'my%20notes.md',
      '<my notes.md>',
      'kit/',
      '/kit/',
      '/docs/fines.md',
      '/fines.md',
      '/logo.png',
      '../src "The title"',
      'fines.md?plain=1',
    ],
    ...[
      'api/index.md',
      '../dist/a.js',
      '../extern/README.md',
      '../../outside.md',
      '../../../issues',
      '/pricing',
      'mailto:a@example.com',
    ],
    ...[
      'path/to/file.md',
      '{name}.md',
      'https://github.com/acme/other/blob/main/a.md',
      'https://github.com/acme/lib/blob/v1.0/a.md',
    ],
  ]
  const shown = [
    '`[a](b.md)`',
    '<!-- [a](b.md) -->',
    '```md\n[a](b.md)\n```',
    '    [a](b.md)',
    '\\[a\\](b.md)',
    '[^1]: b.md',
  ]
  expect(await check([...addresses.map((address) => `[a](${address})`), ...shown].join('\n\n'))).toEqual([])
})

test('a dead one is, in each of its forms, with what it may have meant', async () => {
  const forms = [
    '[a](fine.md)',
    '![a](a.png)',
    '[a]: fines.md#agian',
    '<a href="gone.md">a</a>',
    '| a |\n| - |\n| [a\\|b](#none) |',
    'https://github.com/acme/lib/blob/main/src/gone.ts.',
  ]
  const found = await check(forms.join('\n\n'))
  expect(
    found.map(({ line, column, message, suggestion = '' }) => `${line}:${column} ${message}. ${suggestion}`.trim()),
  ).toEqual([
    '5:5 docs/fine.md does not exist. Did you mean fines.md?',
    '7:6 docs/a.png does not exist.',
    '9:6 docs/fines.md has no heading #agian. Did you mean fines.md#again?',
    '11:10 docs/gone.md does not exist.',
    '15:10 docs/guide.md has no heading #none.',
    '17:1 src/gone.ts does not exist.',
  ])
  expect(found.map(({ severity }) => severity)).toEqual(found.map(() => 'info'))
})

test('only living artifacts and sources are checked', async () => {
  const dead = '[a](gone.md)'
  const found = await check('', {
    'README.md': dead,
    'docs/archive/a.md': dead,
    ...spec('SPEC-1', '', dead),
    ...spec('SPEC-2', 'status: deprecated', dead),
  })
  expect(brief(found)).toEqual(['broken-doc-link .contextia/system/specs/SPEC-1.md:6:5'])
})

describe('a first init', () => {
  test("makes it an error, and accepts today's dead links", () => {
    const root = makeProject({
      'package.json': '{}',
      ...guide('[a](gone.md) [b](../README.md#setup)'),
      'README.md': '# Setup\n',
    })
    contextia(root, ['init', '--agents', 'none'])
    expect(readFile(root, '.contextia/.baseline.json')).toContain(
      '{"code":"broken-doc-link","target":"docs/gone.md","count":1}',
    )
    expect(contextia(root, ['build']).status).toBe(0)
    // No artifact changes, so a cache that knew only those would miss this.
    const { status, output } = contextia(writeFiles(root, { 'README.md': '# Install\n' }), ['build'])
    expect([status, output]).toEqual([1, expect.stringContaining('README.md has no heading #setup')])
  })

  test('is the only one that does', () => {
    const root = makeProject({ ...config('agents: []'), ...guide('[a](gone.md)') })
    contextia(root, ['init'])
    expect([readFile(root, '.contextia/config.yaml'), contextia(root, ['check']).status]).toEqual([
      expect.not.stringContaining('broken-doc-link'),
      0,
    ])
  })
})
