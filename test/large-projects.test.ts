// What keeps search and the hook quick in a large project. How quick is for the benchmark to say.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, existsSync, readdirSync, statSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { isRunning } from '../src/workspace/writing/atomic-write.ts'
import { guide } from './support/drift.ts'
import {
  BIN,
  contextia,
  ENV,
  makeProject,
  makeRepository,
  prose,
  readFile,
  run,
  spec,
  writeFiles,
} from './support/project.ts'

const many = (count, toEntry) => Object.fromEntries(Array.from({ length: count }, (_, n) => toEntry(n)))
const SLOWLY = { interval: 500, timeout: 90_000 }

describe('the search index', () => {
  const MANUAL = {
    'package.json': '{}',
    ...many(60, (n) => [`docs/page-${n}.md`, `# Page ${n}\n\n## Terms\n\nAbout topic${n}.\n\n${prose(8000)}\n`]),
  }
  const find = (root, text) =>
    JSON.parse(contextia(root, ['find', '--sections', text, '--json']).stdout).sections.map(({ file }) => file)

  /** Each segment's file, with the time at which it was written. */
  function listSegments(root) {
    const folder = join(root, 'node_modules/.cache/contextia/search-segments')
    const names = existsSync(folder) ? readdirSync(folder) : []
    return names.map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`)
  }

  test('is made again only around a document that is edited, added or removed', () => {
    const root = makeProject(MANUAL)
    expect(find(root, 'topic7')).toEqual(['docs/page-7.md'])
    expect(listSegments(root).length).toBeGreaterThan(10)
    for (const [files, found] of [
      [{ 'docs/page-7.md': MANUAL['docs/page-7.md'].replace('topic7', 'parcels') }, ['docs/page-7.md']],
      [{ 'docs/page-30a.md': '# Post\n\nParcels.\n' }, ['docs/page-30a.md', 'docs/page-7.md']],
      [{ 'docs/page-7.md': null }, ['docs/page-30a.md']],
    ]) {
      const before = listSegments(root)
      expect(find(writeFiles(root, files), 'parcels')[0]).toBe(found[0])
      expect(listSegments(root).filter((segment) => !before.includes(segment)).length).toBeLessThanOrEqual(2)
    }
  })

  test('keeps what a killed process has made of it', async () => {
    const root = makeProject(MANUAL)
    const child = spawn(process.execPath, [BIN, 'find', '--sections', 'topic7'], { cwd: root, env: ENV })
    const closed = once(child, 'close')
    await expect.poll(() => listSegments(root).length, { interval: 5 }).toBeGreaterThan(3)
    child.kill('SIGKILL')
    await closed
    const before = listSegments(root)
    expect(find(root, 'topic59')).toEqual(['docs/page-59.md'])
    // The kill may have cut one short.
    expect(before.filter((segment) => !listSegments(root).includes(segment)).length).toBeLessThanOrEqual(1)
  })

  test('is the same for the hook, which sees only the links of one file', () => {
    const root = makeProject({ ...MANUAL, 'a.ts': '// @spec docs/page-7.md\n', 'b.ts': 'export const topic9 = 1\n' })
    find(root, 'topic7')
    const before = listSegments(root)
    expect(converse(root)('PostToolUse', read('b.ts'))).toContain('docs/page-9.md')
    expect(listSegments(root)).toEqual(before)
  })
})

/** Makes the clock race, so that the hook's deadline has passed at once. The processes that it starts keep real time. */
const RACING_CLOCK = 'data:text/javascript,let now=0;performance.now=()=>now+=60000'

function converse(root) {
  const session_id = randomUUID()
  return (hook_event_name, event = {}, { isLate, env } = {}) => {
    const input = JSON.stringify({ session_id, cwd: root, hook_event_name, ...event })
    const flags = isLate ? ['--import', RACING_CLOCK] : []
    const { status, stdout, stderr } = run(process.execPath, [...flags, BIN, 'hook'], { cwd: root, input, env })
    expect([status, stderr]).toEqual([0, ''])
    const answer = JSON.parse(stdout || '{}')
    return answer.reason ?? answer.hookSpecificOutput?.additionalContext ?? ''
  }
}
const read = (file_path) => ({ tool_name: 'Read', tool_input: { file_path } })

describe('the hook, when it is called twice at once,', () => {
  const LOANS = { ...spec('SPEC-1', 'paths: [src]', 'Due in 21 days.'), 'src/a.ts': '', 'src/b.ts': '' }
  const readOf = (file) => ({ hook_event_name: 'PostToolUse', ...read(file) })
  const START = { hook_event_name: 'SessionStart', source: 'startup' }
  const PROMPT = { hook_event_name: 'UserPromptSubmit', prompt: 'yes, go on' }

  /** Returns both answers. The call for `inner` runs from start to end while that for `outer` is opening the spec. */
  function sendAtOnce(root, outer, inner) {
    const toInput = (event) => JSON.stringify({ session_id: 'one', cwd: root, ...event })
    const folder = makeProject({
      'meanwhile.cjs': `const fs = require('node:fs')
        const { readFileSync } = fs
        fs.readFileSync = (path, ...rest) => {
          if (String(path).endsWith('SPEC-1.md')) {
            fs.readFileSync = readFileSync
            const input = ${JSON.stringify(toInput(inner))}
            const answer = require('node:child_process').execFileSync(process.execPath, process.argv.slice(1), { input })
            fs.writeSync(2, 'Inner answer: ' + answer)
          }
          return readFileSync(path, ...rest)
        }`,
    })
    const args = ['--require', join(folder, 'meanwhile.cjs'), BIN, 'hook']
    const { stdout, stderr } = run(process.execPath, args, { cwd: root, input: toInput(outer) })
    expect(stderr).toMatch(/^Inner answer: /)
    return [stdout, stderr]
  }
  const holding = (text, answers) => answers.filter((answer) => answer.includes(text))

  test('gives a rule once', () => {
    const answers = sendAtOnce(makeProject(LOANS), readOf('src/a.ts'), readOf('src/b.ts'))
    expect(holding('Due in 21 days.', answers)).toHaveLength(1)
  })

  test('gives the overview once, at the start and after a compaction', () => {
    const root = makeProject({ ...LOANS, '.contextia/system/identity.md': '# Library\n\nLends books.\n' })
    expect(holding('Lends books.', sendAtOnce(root, START, PROMPT))).toHaveLength(1)
    converse(root)('PostCompact', { session_id: 'one' })
    expect(holding('Lends books.', sendAtOnce(root, PROMPT, PROMPT))).toHaveLength(1)
  })
})

describe('the hook, when its time is up,', () => {
  const LOANS = { ...spec('SPEC-1', 'paths: [src]', 'Due in 21 days.'), 'src/loans.ts': 'export const days = 21\n' }
  const LATE = { isLate: true }

  test('still gives the whole answer in a small project', () => {
    expect(converse(makeProject(LOANS))('PostToolUse', read('src/loans.ts'), LATE)).toContain('Due in 21 days.')
  })

  test('says nothing before it has listed the project, has the caches filled, and answers at the next read', async () => {
    const root = makeProject({ ...LOANS, 'package.json': '{}', ...many(300, (n) => [`lib/${n}/a.ts`, '']) })
    const send = converse(root)
    expect(send('SessionStart', { source: 'startup' }, LATE)).toBe('')
    expect(send('PostToolUse', read('src/loans.ts'), LATE)).toBe('')
    await expect.poll(() => existsSync(join(root, 'node_modules/.cache/contextia/search-segments')), SLOWLY).toBe(true)
    await expect.poll(() => send('PostToolUse', read('src/loans.ts')), SLOWLY).toContain('Due in 21 days.')
    // The overview that there was no time for.
    await expect.poll(() => send('PostToolUse', read('src/loans.ts')), SLOWLY).toContain('SPEC-1')
  })

  test('has the caches filled again if it is late soon after they were, as after a switch of branches', async () => {
    const root = makeProject({ ...LOANS, 'package.json': '{}', ...many(300, (n) => [`lib/${n}/a.ts`, '']) })
    const record = 'node_modules/.cache/contextia/warm-up-started'
    const lastWarmUp = () => Number(/"pid":(\d+)/.exec(readFile(root, record))[1])
    const untilEnded = (pid) => expect.poll(() => isRunning(pid), SLOWLY).toBe(false)
    converse(root)('PostToolUse', read('src/loans.ts'), LATE)
    const first = lastWarmUp()
    await untilEnded(first)
    writeFiles(
      root,
      many(300, (n) => [`other/${n}/a.ts`, '']),
    )
    const env = { NODE_OPTIONS: '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+15000' }
    expect(converse(root)('PostToolUse', read('src/loans.ts'), { ...LATE, env })).toBe('')
    expect(lastWarmUp()).not.toBe(first)
    await untilEnded(lastWarmUp())
  })

  test('gives the declared rules without the sections that name the file', async () => {
    const pages = many(300, (n) => [`docs/${n}.md`, `# Page ${n}\n`])
    const root = makeProject({ ...LOANS, ...pages, ...guide('Loans are kept in `src/loans.ts`.') })
    const hurried = converse(root)('PostToolUse', read('src/loans.ts'), LATE)
    expect([hurried.includes('Due in 21 days.'), hurried.includes('Loans are kept')]).toEqual([true, false])
    await expect.poll(() => converse(root)('PostToolUse', read('src/loans.ts')), SLOWLY).toContain('Loans are kept')
  })

  test.skipIf(process.platform === 'win32')('lets the agent stop while git is slow, and tells it later', async () => {
    const root = makeRepository({ ...guide('See `src/mine.ts`.'), 'src/mine.ts': 'export {}\n' })
    const send = converse(root)
    writeFiles(root, { 'src/mine.ts': null })
    send('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'rm src/mine.ts' } })

    // Its first call hangs.
    const real = run('sh', ['-c', 'command -v git']).stdout.trim()
    const bin = makeProject({
      git: `#!/bin/sh\nmkdir "$0.called" 2>/dev/null && exec sleep 100\nexec "${real}" "$@"\n`,
    })
    chmodSync(join(bin, 'git'), 0o755)
    expect(send('Stop', {}, { env: { PATH: bin + delimiter + process.env.PATH } })).toBe('')
    const prompt = () => send('UserPromptSubmit', { prompt: 'yes, go on' })
    await expect.poll(prompt, SLOWLY).toContain('src/mine.ts no longer exists')
    expect([prompt(), send('Stop')]).toEqual(['', ''])
  })
})
