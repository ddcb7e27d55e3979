// Repositories in which git can't answer all questions.
import { chmodSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, test } from 'vitest'
import { commit, contextia, git, makeProject, makeRepository, readFile, run, spec } from './support/project.ts'

const NEW_SPEC = ['new', 'spec', '--title', 'Next']
const LIBRARY = { ...spec('SPEC-001', '', 'Due in 21 days.'), 'a.ts': '// @spec SPEC-001\n' }

describe('in a partial clone', () => {
  function cloneBranch(files, branch, filter = 'blob:none') {
    const origin = makeRepository(LIBRARY)
    git(origin, 'config', 'uploadpack.allowFilter', 'true')
    git(origin, 'checkout', '-b', 'work')
    commit(origin, files)
    const root = makeProject()
    git(root, 'clone', `--filter=${filter}`, '--branch', branch, pathToFileURL(origin).href, '.')
    return root
  }
  const listMissing = (root) => git(root, 'rev-list', '--objects', '--all', '--missing=print').stdout.match(/^\?.*/gm)

  test('new goes by the names of the files that it lacks, and says when a name tells nothing', () => {
    const root = cloneBranch({ ...spec('SPEC-007'), '.contextia/system/specs/fines.md': '# Fines\n' }, 'main')
    const missing = listMissing(root)
    const { stdout, stderr } = contextia(root, NEW_SPEC)
    expect(stdout).toContain('SPEC-008')
    expect(stderr).toMatch(/may have SPEC-008 too.*partial clone.*fines\.md/)
    expect(listMissing(root)).toEqual(missing)
  })

  test('new warns if it lacks the folders too', () => {
    const { status, stderr } = contextia(cloneBranch(spec('SPEC-007'), 'main', 'tree:0'), NEW_SPEC)
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Another branch may have.*partial clone/)])
  })

  test('impact fetches nothing, names what is missing, and its advice works', () => {
    const root = cloneBranch(spec('SPEC-001', '', 'Due in 28 days.'), 'work')
    const missing = listMissing(root)
    const { status, stderr } = contextia(root, ['impact', 'origin/main'])
    expect([status, stderr]).toEqual([2, expect.stringContaining('SPEC-001.md')])
    expect(listMissing(root)).toEqual(missing)
    git(root, ...stderr.match(/run: git (.*)/)[1].split(' '))
    expect(contextia(root, ['impact', 'origin/main']).stdout).toContain('28 days')
  })
})

test("where git refuses the folder, new warns and impact fails, both with git's advice", () => {
  const root = makeRepository(LIBRARY)
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1', GIT_CONFIG_GLOBAL: join(root, 'none'), GIT_CONFIG_NOSYSTEM: '1' }
  expect([NEW_SPEC, ['impact']].map((args) => contextia(root, args, { env }))).toMatchObject([
    { status: 0, stderr: expect.stringMatching(/may have SPEC-002 too.*--add safe\.directory/) },
    { status: 2, stderr: expect.stringContaining('--add safe.directory') },
  ])
})

test.skipIf(process.platform === 'win32')(
  'a git log that has failed is tried again, and one that has not is kept',
  () => {
    const root = commit(makeRepository({ ...LIBRARY, 'package.json': '{}', '.gitignore': 'node_modules\n' }), {
      'b.ts': 'due',
    })
    const realGit = run('sh', ['-c', 'command -v git']).stdout.trim()
    const bin = makeProject({
      git: `#!/bin/sh\ncase "$*" in *--max-count=2000*) echo "$FAILS" >> "$0.calls"; [ "$FAILS" = no ] || exit 1;; esac\nexec ${realGit} "$@"\n`,
    })
    chmodSync(join(bin, 'git'), 0o755)
    for (const FAILS of ['yes', 'no', 'no'])
      contextia(root, ['suggest', 'b.ts'], { env: { FAILS, PATH: bin + delimiter + process.env.PATH } })
    expect(readFile(bin, 'git.calls')).toBe('yes\nno\n')
  },
)
