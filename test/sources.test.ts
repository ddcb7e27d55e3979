import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import { findRuleSources } from '../src/sources/rule-sources.ts'
import { brief, config, makeProject, norm } from './support/project.ts'

const source = (preset, path) => config(`sources: [{ preset: ${preset}, path: ${path} }]`)
const RULE = '---\nglobs: *.ts\n---\nUse tabs.\n'

test('reads rules that git ignores', async () => {
  const root = makeProject({ ...source('cursor', 'rules'), '.gitignore': 'rules', 'rules/a.mdc': RULE, 'b.ts': '' })
  const { diagnostics, index } = await compile({ root })
  expect([diagnostics, Object.keys(index.artifacts), Object.keys(index.paths)]).toEqual([[], ['a'], ['b.ts']])
})

test('reads a rule that is a symlink within the project', async () => {
  const root = makeProject({ ...source('cursor', 'rules'), 'rules/a.mdc': RULE, 'common/b.md': RULE, 'c.ts': '' })
  symlinkSync('../common/b.md', join(root, 'rules/b.mdc'))
  expect(Object.keys((await compile({ root })).index.artifacts)).toEqual(['a', 'b'])
})

test.each([
  [{}, 'does not exist'],
  [{ 'docs/a.md': '# A' }, 'fits the preset "adr"'],
])('warns of a source that gives nothing', async (files, cause) => {
  const { diagnostics } = await compile({ root: makeProject({ ...source('adr', 'docs'), ...files }) })
  expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining(cause) }])
})

test('reports a task whose ID is missing or repeated', async () => {
  const task = '---\nid: t-1\n---\n'
  const files = { 'b/completed/a.md': task, 'b/tasks/b.md': task, 'b/tasks/c.md': 'Text' }
  const { diagnostics } = await compile({ root: makeProject({ ...source('backlog', 'b'), ...files }) })
  expect(brief(diagnostics)).toEqual(['duplicate-id b/tasks/b.md:2:5', 'missing-required-field b/tasks/c.md:1:1'])
})

test("reads a monorepo's paths from its own root", async () => {
  const top = makeProject({
    ...norm('N-1', 'paths: packages/*/src/'),
    'packages/web/.contextia/config.yaml': 'sources: [{ preset: contextia, path: ../.. }]',
    'packages/web/src/a.ts': '',
    'packages/web/b.ts': '',
  })
  const { diagnostics, index } = await compile({ root: join(top, 'packages/web') })
  expect([diagnostics, Object.keys(index.paths)]).toEqual([[], ['src/a.ts']])
})

const governorsOf = async (root: string, file: string) => {
  const { index, diagnostics } = await compile({ root })
  expect(diagnostics).toEqual([])
  return (index.bundles[index.paths[file]!]?.items ?? []).map(({ id }) => id).sort()
}

test("Claude Code's rules govern their paths, and all files if they have none", async () => {
  const root = makeProject({
    ...source('claude', '.claude/rules'),
    '.claude/rules/go/tests.md': '---\npaths:\n  - "*_test.go"\n---\n# Tests\n\nNo sleeping.\n',
    '.claude/rules/tests.md': '# All\n\nBe brief.\n',
    'pkg/a_test.go': '',
    'pkg/a.go': '',
  })
  expect(await governorsOf(root, 'pkg/a_test.go')).toEqual(['.claude/rules/go/tests.md', '.claude/rules/tests.md'])
  expect(await governorsOf(root, 'pkg/a.go')).toEqual(['.claude/rules/tests.md'])
})

test('an instruction file governs its folder, and its imports, symlinks and copies count once', async () => {
  const root = makeProject({
    ...source('instructions', '.'),
    'CLAUDE.md': '# Root\n\nBe brief.\n',
    'GEMINI.md': '# Root\r\n\r\nBe brief.\r\n',
    'app/[id]/AGENTS.md': 'Check the tenant, as in @../../notes/tenants.md. Not `@a.md`, nor @missing.md.\n',
    'app/[id]/CLAUDE.md': '# Claude\n\n@AGENTS.md\n',
    'app/[id]/a.ts': '',
    'notes/tenants.md': 'One database each.\n',
    'b.ts': '',
  })
  symlinkSync('CLAUDE.md', join(root, 'AGENTS.md'))
  expect(await governorsOf(root, 'app/[id]/a.ts')).toEqual(['CLAUDE.md', 'app/[id]/AGENTS.md', 'notes/tenants.md'])
  expect(await governorsOf(root, 'b.ts')).toEqual(['CLAUDE.md'])
})

test("conventions govern all files, or the source's paths", async () => {
  const root = makeProject({
    ...config(`sources:
  - { preset: docs, path: docs }
  - { preset: conventions, path: docs/style.md }
  - { preset: conventions, path: rules, paths: [web/, "!**/*.css"] }`),
    'docs/style.md': '---\ntitle: [\n---\nUse tabs.\n',
    'rules/a.md': 'No inline styles.\n',
    'web/a.ts': '',
    'web/a.css': '',
  })
  expect(await governorsOf(root, 'web/a.ts')).toEqual(['docs/style.md', 'rules/a.md'])
  expect(await governorsOf(root, 'web/a.css')).toEqual(['docs/style.md'])
})

test("warns in the config of a source's paths that match nothing", async () => {
  const root = makeProject({ ...source('conventions', 'STYLE.md, paths: wbe/'), 'STYLE.md': 'Use tabs.\n' })
  expect(brief((await compile({ root })).diagnostics)).toEqual(['broken-path .contextia/config.yaml:1:1'])
})

test("finds the team's rules by their names, and no product's manual or old copy", () => {
  const rules = [
    '.claude/rules/a.md',
    'api/AGENTS.md',
    '.github/CONTRIBUTING.md',
    'rules/ipc.md',
    'web/docs/style-guide.md',
  ]
  const others = [
    'web/a.ts',
    'src/rules/a.ts',
    'docs/rules/a.md',
    'docs/guide/conventions.md',
    '_archive/STYLEGUIDE.md',
  ]
  expect(findRuleSources([...rules, ...others])).toEqual([
    { preset: 'claude', path: '.claude/rules' },
    { preset: 'instructions', path: '' },
    { preset: 'conventions', path: '.github/CONTRIBUTING.md' },
    { preset: 'conventions', path: 'rules' },
    { preset: 'conventions', path: 'web/docs/style-guide.md', paths: ['web/'] },
  ])
  expect(findRuleSources(others)).toEqual([])
})
