// A full disk, a killed process, a refused rename, and a run as root.
import { chmodSync, chownSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { withFault } from './support/fault.ts'
import { BIN, contextia, makeProject, readFiles, run, spec } from './support/project.ts'

const SPEC_FILE = '.contextia/system/specs/SPEC-1.md'
const APP = {
  ...spec('SPEC-1', '', 'Lead.\n\n## Renewal\n\nTwice.\n\n### Fees\n\nNone.'),
  'src/a.ts': '// @spec SPEC-1#renewal\n// @spec SPEC-1\n',
  'src/b.ts': '// @spec SPEC-1#fees\n',
}

describe('on a full disk', () => {
  test('build says so, and the next one does not wait', () => {
    const root = makeProject(APP)
    expect(withFault(root, ['build'], 'full')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cannot be written to dist/context: no space left on device'),
    })
    expect(readFiles(join(root, 'dist'))).toEqual({})
    expect(withFault(root, ['build'])).toMatchObject({ status: 0, stderr: '' })
  })

  test.each([[['new', 'spec', '--title', 'Fines']], [['rename', 'SPEC-1', 'SPEC-2']], [['review']]])(
    '%j leaves every file as it was',
    (args) => {
      const root = makeProject(APP)
      expect(withFault(root, args, 'full')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('no space left on device'),
      })
      expect(readFiles(root)).toEqual(APP)
    },
  )
})

test('wherever a section rename is killed, no link is stale, and running it again finishes it', () => {
  const RENAME = ['rename', 'SPEC-1#renewal', 'extension']
  const prepare = () => {
    const root = makeProject(APP)
    expect(contextia(root, ['review']).status).toBe(0)
    return root
  }
  const codesIn = (root) => JSON.parse(contextia(root, ['check', '--json']).stdout).diagnostics.map(({ code }) => code)
  const withoutReviews = (root) => ({ ...readFiles(root), '.contextia/.reviews.json': '' })
  const finished = prepare()
  contextia(finished, RENAME)

  let step = 0
  for (let root = prepare(); withFault(root, RENAME, `kill ${step}`).status !== 0; root = prepare(), step++) {
    expect(codesIn(root)).not.toContain('stale-link')
    expect(withFault(root, RENAME).status).toBe(0)
    expect(codesIn(root)).toEqual([])
    expect(withoutReviews(root)).toEqual(withoutReviews(finished))
  }
  expect(step).toBe(4)
})

test("the next command that writes removes a killed one's draft, and no file of the user's", () => {
  const mine = { [`${SPEC_FILE}.20260101`]: 'A backup.' }
  const root = makeProject({ ...APP, ...mine })
  const project = () => Object.keys(readFiles(root)).filter((file) => !file.startsWith('dist/'))
  const before = project()
  withFault(root, ['rename', 'SPEC-1', 'SPEC-2'], 'kill 0')
  expect(project()).toHaveLength(before.length + 1)
  withFault(root, ['build'])
  expect(project()).toEqual(before)
})

test.each([[['build']], [['rename', 'SPEC-1', 'SPEC-2']], [['rename', 'src', 'lib']]])(
  '%j retries a rename that is refused for a moment',
  (args) => {
    const [root, calm] = [makeProject(APP), makeProject(APP)]
    expect(withFault(root, args, 'busy 3')).toMatchObject({ status: 0, stderr: '' })
    contextia(calm, args)
    expect(readFiles(root)).toEqual(readFiles(calm))
  },
)

test.each([
  [['new', 'spec', '--title', 'A', '--id', 'CON']],
  [['new', 'spec', '--title', 'A', '--id', 'com1.x']],
  [['rename', 'SPEC-1', 'nul']],
])('%j makes no file that Windows could not check out', (args) => {
  const root = makeProject(APP)
  expect(contextia(root, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('Windows reserves') })
  expect(readFiles(root)).toEqual(APP)
})

test.runIf(process.getuid?.() === 0)("run as root, commands leave the user's files the user's", () => {
  const root = makeProject({ ...APP, 'package.json': '{}', 'docs/a.md': '# A\n', 'src/c.ts': '// @spec docs/a.md\n' })
  const paths = () => ['', ...readdirSync(root, { recursive: true })].map((name) => join(root, name))
  for (const path of paths()) chownSync(path, 1234, 5678)
  chmodSync(join(root, 'src/a.ts'), 0o751)
  const input = JSON.stringify({
    hook_event_name: 'PostToolUse',
    session_id: 'a',
    tool_name: 'Read',
    tool_input: { file_path: join(root, 'src/a.ts') },
  })
  expect(contextia(root, ['hook'], { input }).stdout).toContain('Twice.')
  for (const args of [
    ...[['check'], ['build'], ['report'], ['context', '--query', 'fees']],
    ['review'],
    ['rename', 'SPEC-1', 'SPEC-2'],
    ['rename', 'docs/a.md', 'guides/new/a.md'],
    ['new', 'norm', '--title', 'A'],
  ]) {
    expect(contextia(root, args).status).toBe(0)
  }
  expect(paths().filter((path) => statSync(path).uid !== 1234 || statSync(path).gid !== 5678)).toEqual([])
  expect(statSync(join(root, 'src/a.ts')).mode & 0o777).toBe(0o751)
})

describe('the temporary folder', () => {
  test('need not be writable', () => {
    const root = makeProject({ ...APP, blocked: '' })
    const env = { TMPDIR: join(root, 'blocked/tmp') }
    for (const args of [['build'], ['rename', 'SPEC-1', 'SPEC-2']]) {
      expect(contextia(root, args, { env })).toMatchObject({ status: 0, stderr: '' })
    }
  })

  test('may differ between the command that was killed and the next', () => {
    const root = makeProject({ ...APP, 'package.json': '{}' })
    const sources = () => Object.keys(readFiles(root)).filter((file) => !/^(dist|node_modules)\//.test(file))
    const before = sources()
    withFault(root, ['rename', 'SPEC-1', 'SPEC-2'], 'kill 0')
    expect(sources()).toHaveLength(before.length + 1)
    contextia(root, ['build'], { env: { TMPDIR: makeProject() } })
    expect(sources()).toEqual(before)
  })
})

test.skipIf(process.platform === 'win32')('a limit on the size of files is an error, and no signal', () => {
  const root = makeProject(APP)
  const limited = (command) =>
    run('sh', ['-c', `ulimit -f 0; "$0" "$1" ${command}`, process.execPath, BIN], { cwd: root })
  expect(limited('build')).toMatchObject({ status: 2, stderr: expect.stringContaining('file too large') })
  expect(limited('review')).toMatchObject({ status: 2, stderr: expect.stringContaining('.reviews.json') })
})
