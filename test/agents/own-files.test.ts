// The team's own rule and instruction files reach each agent's model once: by the agent itself, or else by the hook.
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { converse, marksIn, setUpShop } from './support/converse.ts'
import { DRIVERS } from './support/drivers.js'

const FILES = {
  'AGENTS.md': 'MARK_ROOTAGENTS\n',
  'CLAUDE.md': 'MARK_ROOTCLAUDE\n\n@notes/imported.md\n',
  'notes/imported.md': 'MARK_IMPORTED\n',
  'CONTRIBUTING.md': 'MARK_GUIDE\n',
  '.claude/rules/all.md': 'MARK_RULEALL\n',
  '.claude/rules/api.md': '---\npaths:\n  - "api/**"\n---\n\nMARK_RULEAPI\n',
  'api/AGENTS.md': 'MARK_APIAGENTS\n',
  'api/GEMINI.md': 'MARK_APIGEMINI\n',
  'api/v1/a.ts': 'export {}\n',
}
const ALL = marksIn(Object.values(FILES).join())
const teamMarksIn = (request) => marksIn(request).filter((mark) => ALL.includes(mark))

describe.each(Object.entries(DRIVERS))('%s', (agent, { read, shell, tool }) => {
  test('has each of them once after it has read a file', () => {
    const root = setUpShop(agent, FILES)
    expect(teamMarksIn(converse(agent, root, [read(join(root, 'api/v1/a.ts'))]).at(-1))).toEqual(ALL)
  })

  test.each(['cat', 'head -n 5', 'sed -n 1,5p', 'nl'])('has each of them once after `%s`', (command) => {
    const root = setUpShop(agent, FILES)
    expect(teamMarksIn(converse(agent, root, [shell(`${command} api/v1/a.ts`)]).at(-1))).toEqual(ALL)
  })

  test.each([
    ['server', tool('load_context', { target: 'api/v1/a.ts' })],
    ['CLI', shell('node_modules/.bin/contextia context api/v1/a.ts')],
  ])('has each of them once after it has asked the %s, and then read the file', (_, call) => {
    const root = setUpShop(agent, FILES)
    const [, asked, last] = converse(agent, root, [call, read(join(root, 'api/v1/a.ts'))])
    expect(asked).toContain('MARK_GUIDE')
    expect(teamMarksIn(last)).toEqual(ALL)
  })
})
