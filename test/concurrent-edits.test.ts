// Commands that change files, while an editor or another command does too.
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { applyRename, planRename } from '../src/features/rename/plan.ts'
import { createCompiler } from '../src/workspace/compiler.ts'
import { takeTurn } from '../src/workspace/writing/turns.ts'
import { start } from './support/bundlers.ts'
import { withFault } from './support/fault.ts'
import {
  BIN,
  commit,
  contextia,
  ENV,
  git,
  letFilesAge,
  makeProject,
  makeRepository,
  readFile,
  readFiles,
  REPO,
  spec,
  writeFiles,
} from './support/project.ts'

const LINK = '// @spec SPEC-1\n'
const APP = { ...spec('SPEC-1'), 'a.ts': LINK, 'b.ts': LINK, 'c.ts': LINK }
const RENAME = ['rename', 'SPEC-1', 'SPEC-2']

test('rename keeps a line that is saved while it runs, and takes its other edits back', () => {
  const root = makeProject(APP)
  expect(withFault(root, RENAME, 'save 1 c.ts')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/c\.ts.*changed while this command ran.*Nothing was changed/),
  })
  expect(readFiles(root)).toEqual({ ...APP, 'c.ts': `${LINK}Saved.\n` })
})

test('taking edits back spares a file that was saved after its edit, and names it', () => {
  const root = makeProject(APP)
  expect(withFault(root, RENAME, 'save 1 a.ts c.ts').stderr).toContain('All was taken back except in a.ts,')
  expect(readFiles(root)).toEqual({ ...APP, 'a.ts': '// @spec SPEC-2\nSaved.\n', 'c.ts': `${LINK}Saved.\n` })
})

test('a move replaces no file that has appeared at the new place', () => {
  const files = { 'old.md': '# Old\n', 'a.ts': '// @spec old.md\n' }
  const root = makeProject(files)
  expect(withFault(root, ['rename', 'old.md', 'new.md'], 'save 0 new.md').status).toBe(2)
  expect(readFiles(root)).toEqual({ ...files, 'new.md': 'Saved.\n' })
})

test('a save between reading the project and planning stops a rename', async () => {
  const root = makeProject(APP)
  const project = createCompiler(root).load()
  await letFilesAge()
  writeFiles(root, { 'b.ts': LINK + LINK })
  const plan = planRename(project, { from: 'SPEC-1', to: 'SPEC-2' }, { locate: (path) => path })
  expect(() => applyRename(root, plan)).toThrow(/b\.ts.*changed while/)
  expect(readFiles(root)).toEqual({ ...APP, 'b.ts': LINK + LINK })
})

test('drift --fix keeps a line that is saved while it runs', () => {
  const page = 'See [the loans](loans.md).\n'
  const root = makeRepository({ 'a.md': page, 'b.md': page, 'loans.md': '# Loans\n\nThree weeks.\n' })
  git(root, 'mv', 'loans.md', 'lending.md')
  commit(root)
  expect(withFault(root, ['drift', '--fix'], 'save 0 b.md').status).toBe(2)
  expect([readFile(root, 'a.md'), readFile(root, 'b.md')]).toEqual([page, `${page}Saved.\n`])
})

test('sync keeps a line that is saved while it runs, and does the rest', () => {
  const config = { '.contextia/config.yaml': 'agents: [claude, codex]\n' }
  const root = makeProject({ ...config, 'AGENTS.md': '# A\n', 'CLAUDE.md': '# C\n' })
  expect(withFault(root, ['sync'], 'save 0 CLAUDE.md')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Updated: AGENTS\.md\nLeft alone: CLAUDE\.md\. It was changed while/),
  })
  expect(readFile(root, 'CLAUDE.md')).toBe('# C\nSaved.\n')
})

test('renames that start at once take turns, and leave no link broken', async () => {
  const both = '// @spec SPEC-1, SPEC-5\n'
  const root = makeProject({ ...spec('SPEC-1'), ...spec('SPEC-5'), 'a.ts': both, 'b.ts': both, 'c.ts': both })
  const rename = (...names) =>
    promisify(execFile)(
      process.execPath,
      ['--require', join(REPO, 'test/support/fault.cjs'), BIN, 'rename', ...names],
      {
        cwd: root,
        env: { ...ENV, FAULT: 'slow' },
      },
    )
  await Promise.all([rename('SPEC-1', 'SPEC-2'), rename('SPEC-5', 'SPEC-6')])
  expect(['a.ts', 'b.ts', 'c.ts'].map((file) => readFile(root, file))).toEqual(
    Array(3).fill('// @spec SPEC-2, SPEC-6\n'),
  )
  expect(contextia(root, ['check']).status).toBe(0)
})

test('a command says that it waits for another, while a dry run does not wait', async () => {
  const root = makeProject(APP)
  const endTurn = takeTurn(root)
  const waiting = start(root, [BIN, ...RENAME])
  await expect
    .poll(waiting.output)
    .toContain(`Waiting for another command that changes this project (process ${process.pid})`)
  expect(contextia(root, [...RENAME, '--dry-run']).status).toBe(0)
  expect(readFiles(root)).toEqual(APP)
  endTurn()
  await expect.poll(waiting.output).toContain('Renamed SPEC-1')
})
