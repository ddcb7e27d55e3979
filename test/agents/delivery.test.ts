// What each agent's model is sent: the rules once, whole, and before the change.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readFile, spec, task } from '../support/project.ts'
import { converse, marksIn, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

const AT_START = ['## Project context', 'ALWAYS', 'IDENTITY']
const plus = (...marks) => [...AT_START, ...marks].sort()

describe.each(Object.entries(DRIVERS))('%s', (agent, { read, write, edit, shell, tool }) => {
  test('starts with the identity, the norms and the tool, and gets the rules of a file once', () => {
    const root = setUpShop(agent)
    const file = join(root, 'src/auth/login.ts')
    const calls = [read(file), read(file), edit(file, '// @spec SPEC-AUTH', '// @spec SPEC-AUHT')]
    const requests = converse(agent, root, calls)
    expect(JSON.stringify(JSON.parse(requests[0]).tools)).toContain('load_context')
    expect(requests.map(marksIn)).toEqual([AT_START, ...calls.map(() => plus('AUTH', 'DECISION'))])
    expect(requests.at(-1)).toContain('SPEC-AUHT names no artifact')
  })

  test('is pointed to the sections that its prompt is about, and not for small talk', () => {
    const root = setUpShop(agent, {
      'docs/billing.md': '# Billing\n\n## Rounding\n\nInvoices round down. Yes, go on.\n',
    })
    const pointersFor = (prompt) =>
      converse(agent, root, [], '.', prompt)[0].match(/docs\/billing\.md#\w+|Search finds/g)
    expect(pointersFor('Fix the rounding of invoices')).toEqual(['Search finds', 'docs/billing.md#rounding'])
    expect(pointersFor('yes, go on')).toBeNull()
  })

  test('gets the rule of a new file before the file is written', () => {
    const root = setUpShop(agent)
    const [first, second] = ['src/pay/first.ts', 'src/pay/second.ts']
    const requests = converse(agent, root, [write(join(root, first), 'a'), write(join(root, second), 'b')])
    expect(requests.map(marksIn)).toEqual([AT_START, plus('PAY'), plus('PAY')])
    expect([readFile(root, first), readFile(root, second)?.trim()]).toEqual([undefined, 'b'])
  })

  test('is not held up for rules that it has asked for', () => {
    const root = setUpShop(agent)
    const calls = [tool('load_context', { target: 'src/pay/new.ts' }), write(join(root, 'src/pay/new.ts'), 'a')]
    expect(marksIn(converse(agent, root, calls).at(-1))).toEqual(plus('PAY'))
    expect(readFile(root, 'src/pay/new.ts')).toContain('a')
  })

  test('gets a long answer whole, or fitted with the way to the rest', () => {
    const chapter = (n) =>
      `## Part ${n}\n\n${'Understanding internationalization requirements thoroughly. '.repeat(30)}\n`
    const long = Array.from({ length: 50 }, (_, n) => chapter(n)).join('\n')
    const root = setUpShop(agent, { ...spec('SPEC-LONG', '', long), ...task('TASK-1', 'implements: [SPEC-LONG]') })
    const calls = [
      tool('load_context', { target: 'TASK-1' }),
      tool('show', { id: 'SPEC-LONG' }),
      shell('node_modules/.bin/contextia context TASK-1'),
      shell('node_modules/.bin/contextia show SPEC-LONG'),
    ]
    const last = converse(agent, root, calls).at(-1)
    const answers = last.split(/(?=## Part 0\\n)/).slice(1)
    expect(answers).toHaveLength(calls.length)
    for (const answer of answers) {
      const parts = answer.match(
        /(?<=## Part )\d+(?=\\n\\n(?:Understanding internationalization requirements thoroughly\. ?){30})/g,
      )
      expect(parts).toEqual(parts.map((_, n) => `${n}`))
      if (parts.length < 50) expect(answer).toContain(`[Left out: Part ${parts.length} (lines`)
    }
  })

  test('has the server and the norms in a sub-folder', ({ skip }) => {
    skip(agent === 'gemini', 'It reads settings from the working folder only.')
    const root = setUpShop(agent)
    const requests = converse(agent, root, [tool('load_context', { target: 'src/pay/pay.ts' })], 'src')
    expect(marksIn(requests.at(-1))).toEqual(expect.arrayContaining(['ALWAYS', 'PAY']))
  })
})

test.each(['claude', 'codex', 'gemini', 'opencode'])('with all agents set up, %s gets each text once', (agent) => {
  const root = setUpShop('claude,cursor,copilot,codex,gemini,opencode')
  const requests = converse(agent, root, [DRIVERS[agent].read(join(root, 'src/auth/login.ts'))])
  expect(requests.map(marksIn)).toEqual([AT_START, plus('AUTH', 'DECISION')])
})

test("Copilot CLI is understood through Claude Code's hook", () => {
  const root = setUpShop('claude')
  const requests = converse('copilot', root, [DRIVERS.copilot.read(join(root, 'src/auth/login.ts'))])
  expect(requests.map(marksIn)).toEqual([AT_START, plus('AUTH', 'DECISION')])
})
