// What the hook makes of each agent's shell, its compactions and its escaping.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { config, spec } from '../support/project.ts'
import { converse, marksIn, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

test.each(Object.keys(DRIVERS))('after a cd, %s gets the rules of the file that it has read', (agent) => {
  const root = setUpShop(agent, { 'src/pay/src/auth/login.ts': 'export const card = 1\n' })
  const marks = marksIn(converse(agent, root, [DRIVERS[agent].shell('cd src/pay && cat src/auth/login.ts')]).at(-1))
  expect([marks.includes('PAY'), marks.includes('AUTH')]).toEqual([true, false])
})

test.each([
  ['gemini', 700_000],
  ['copilot', 125_000],
])('after a compaction, %s gets the rules again, and only then', (agent, usedTokens) => {
  const { read: view, shell, write } = DRIVERS[agent]
  // Gemini CLI compacts only between turns. The request for lessons starts a second one.
  const root = setUpShop(agent, config(`agents: [${agent}]\ncapture: true`))
  const [read, wait] = [view(join(root, 'src/auth/login.ts')), shell('sleep 2')]
  const calls = [read, read, write(join(root, 'new.txt'), 'a'), { usedTokens }, wait, wait, read, read]
  const requests = converse(agent, root, calls).map(marksIn)
  const timesOf = (wanted) => requests.map((marks) => marks.filter((mark) => mark === wanted).length)
  expect(timesOf('AUTH').join('')).toMatch(/^01{3,}0+11$/)
  expect(timesOf('IDENTITY').at(-1)).toBe(1)
})

test('Gemini CLI gets no entities in place of angle brackets', () => {
  const root = setUpShop('gemini', spec('SPEC-PAY', 'paths: [src/pay]', 'Return `Promise<Cents>`.'))
  const last = converse('gemini', root, [DRIVERS.gemini.read(join(root, 'src/pay/pay.ts'))]).at(-1)
  expect(last).toContain('Promise＜Cents＞')
  expect(last).not.toContain('&lt;')
})
