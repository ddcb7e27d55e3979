import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { commit, git, makeProject, writeFiles } from '../../../test/support/project.ts'
import { changedFiles } from './changes.ts'
import { currentBranch } from './run.ts'

afterEach(() => vi.unstubAllEnvs())

function makeRepository(files, branch = 'main') {
  const root = makeProject()
  git(root, 'init', '-b', branch)
  if (files) commit(root, files)
  return root
}

test('lists what this branch changed, and not what the default branch did meanwhile', () => {
  const root = makeRepository({ '.gitignore': 'out\n', same: '1', edited: '1', removed: '1' })
  git(root, 'branch', 'feature/x')
  commit(root, { 'on-main': '1' })
  git(root, 'switch', 'feature/x')
  commit(root, { committed: '1', removed: null })
  git(writeFiles(root, { staged: '1' }), 'add', 'staged')
  writeFiles(root, { edited: '2', 'new/é "x" y': '1', 'out/ignored': '1' })

  expect(currentBranch(root)).toBe('feature/x')
  expect(changedFiles(root)).toEqual(['committed', 'edited', 'new/é "x" y', 'removed', 'staged'])
  expect(changedFiles(root, 'HEAD')).toEqual(['edited', 'new/é "x" y', 'staged'])
})

test('keeps to a root below the top of the repository', () => {
  const root = makeRepository({ 'app/a': '1', b: '1' }, 'trunk')
  writeFiles(root, { 'app/a': '2', b: '2', 'app/c': '1', d: '1' })
  expect(changedFiles(join(root, 'app'))).toEqual(['a', 'c'])
})

test('works before the first commit', () => {
  const root = writeFiles(makeRepository(), { staged: '1', untracked: '1' })
  git(root, 'add', 'staged')
  expect([currentBranch(root), changedFiles(root)]).toEqual(['main', ['staged', 'untracked']])
})

test('has no branch on a detached HEAD', () => {
  const root = makeRepository({ a: '1' })
  git(root, 'switch', '--detach')
  expect(currentBranch(root)).toBeUndefined()
})

test.each(['nowhere', '--all', ''])('refuses the ref "%s"', (ref) => {
  expect(() => changedFiles(makeRepository({ a: '1' }), ref)).toThrow(`no branch, tag or commit "${ref}"`)
})

test('says so when there is no repository, or no git', () => {
  const root = makeProject()
  vi.stubEnv('LC_ALL', 'C')
  expect(() => changedFiles(root)).toThrow('not a git repository')
  vi.stubEnv('PATH', root)
  expect(() => changedFiles(root)).toThrow('This needs git')
  expect(currentBranch(root)).toBeUndefined()
})
