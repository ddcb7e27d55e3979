// Live answers that hold what search found: for a query, and where nothing governs a file.
import fc from 'fast-check'
import { getEncoding } from 'js-tiktoken'
import { describe, expect, test } from 'vitest'
import { compile } from '../src/api.ts'
import {
  config,
  contextia,
  makeProject,
  makeRepository,
  norm,
  prose,
  spec,
  task,
  writeFiles,
} from './support/project.ts'

const BILLING = `# Billing

## Refunds

A refund must go back to the card that paid, within five days.

## Tax

Tax must be rounded for each line of an invoice.

## Dunning

A reminder must follow an unpaid invoice after two weeks.
`
const SHOP = {
  'package.json': '{}',
  'docs/billing.md': BILLING,
  'docs/shipping.md': '# Shipping\n\n## Parcels\n\nA parcel must weigh under thirty kilos.\n',
  'src/refund.ts': 'export function refundToCard(card, paid) {\n  return card.refund(paid)\n}\n',
  'src/colour.ts': 'export const purple = 1\n',
}
const REQUEST = 'pay refunds to another card'
const ask = (root, ...args) => contextia(root, ['context', ...args])
const itemsOf = (root, ...args) => JSON.parse(ask(root, ...args, '--json').stdout).items

test('a query alone gets the related sections, whole and marked, with no set-up', () => {
  const root = makeProject(SHOP)
  const { stdout, status } = ask(root, '--query', REQUEST)
  expect(status).toBe(0)
  expect(stdout).toMatch(/via="search".*## Refunds\n\nA refund must go back to the card that paid, within five days\./s)
  expect(stdout).not.toMatch(/rounded|kilos/)
  expect(itemsOf(root, '--query', REQUEST)).toEqual([
    { id: 'docs/billing.md', depth: 'sections', reason: 'search', via: [], sections: ['refunds'] },
  ])
})

test('a guess in a linked document joins its item, and no text comes twice', () => {
  const root = makeProject({ ...SHOP, 'src/tax.ts': '// @spec docs/billing.md#tax\n' })
  const { stdout } = ask(root, 'src/tax.ts', '--query', `${REQUEST}, and round the tax`)
  expect(stdout.match(/<artifact .*|found by search: .*|^## .*/gm)).toEqual([
    expect.stringContaining('via="files"'),
    'found by search: #refunds',
    '## Refunds',
    '## Tax',
  ])
})

test('a task keeps its bundle, and search comes last', () => {
  const root = makeProject({ ...SHOP, ...spec('SPEC-1'), ...task('TASK-1', 'implements: [SPEC-1]') })
  expect(itemsOf(root, 'TASK-1', '--query', REQUEST).map(({ id, reason }) => `${id} ${reason}`)).toEqual([
    'TASK-1 task',
    'SPEC-1 link',
    'docs/billing.md search',
  ])
})

test('a section that is too long for the budget is named, with its lines', () => {
  const root = makeProject({ ...SHOP, 'docs/billing.md': BILLING.replace('five days.', `five days. ${prose(600)}`) })
  const { stdout } = ask(root, '--query', REQUEST, '--budget', '300')
  expect(stdout).toContain('- docs/billing.md: Refunds 3-6')
  expect(stdout).not.toContain('five days')
})

test('a retired spec says so', () => {
  const root = makeProject(spec('SPEC-1', 'status: deprecated', '## Refunds\n\nRefunds go to any card.'))
  expect(ask(root, '--query', REQUEST).stdout).toMatch(/id="SPEC-1".*\nretired\n/s)
})

test.each([true, false])('search keeps to include_norms: %s', (isIncluded) => {
  const root = makeProject({
    ...norm('NORM-1', '', '## Refunds\n\nLog refunds, but not the card.'),
    ...config(`context: { include_norms: ${isIncluded} }`),
  })
  expect(ask(root, '--query', REQUEST).stdout.includes('NORM-1')).toBe(isIncluded)
})

test('no answer is over its budget', () => {
  const encoding = getEncoding('o200k_base')
  const chapters = Array.from({ length: 30 }, (_, n) => `## Refund rule ${n}\n\nRefund card ${n}. ${prose(n * 9)}\n`)
  const root = makeProject({
    ...SHOP,
    'docs/rules.md': chapters.join('\n'),
    'a.ts': '// @spec docs/rules.md#refund-rule-9\n',
  })
  const property = fc.property(fc.integer({ min: 300, max: 3000 }), fc.subarray(['a.ts']), (budget, files) => {
    const { text, tokens } = JSON.parse(
      ask(root, ...files, '--query', REQUEST, '--budget', `${budget}`, '--json').stdout,
    )
    expect(encoding.encode(text).length).toBe(tokens)
    expect(tokens).toBeLessThanOrEqual(budget)
  })
  fc.assert(property, { numRuns: 8 })
})

test('an unrelated query says so, and an empty one is a usage error', () => {
  const root = makeProject(SHOP)
  expect(ask(root, '--query', 'zebra')).toMatchObject({
    status: 0,
    stdout: 'No section matches the query. No document has the words: zebra.\n',
  })
  expect(ask(root, '--query', ' ')).toMatchObject({ status: 2, stderr: expect.stringContaining('The query is empty') })
})

test('where nothing governs a file, a live answer names the likely sections, and no emitted file does', async () => {
  const root = makeProject(SHOP)
  expect(ask(root, 'src/refund.ts').stdout).toMatch(/^No artifact governs this code\.\n.*- docs\/billing\.md#refunds/s)
  expect(ask(root, 'src/colour.ts').stdout).toBe('No artifact governs this code.\n')
  expect(JSON.stringify((await compile({ root })).files)).not.toContain('billing')
})

test('the hook names a likely section once in a conversation', () => {
  const root = makeProject({ ...SHOP, ...config('{}'), 'src/refunds.ts': SHOP['src/refund.ts'] })
  const read = (file_path) => {
    const event = { hook_event_name: 'PostToolUse', session_id: 'a', cwd: root, tool_name: 'Read' }
    return contextia(root, ['hook'], { input: JSON.stringify({ ...event, tool_input: { file_path } }) }).stdout
  }
  expect(read('src/colour.ts')).toBe('')
  expect(read('src/refund.ts')).toContain('docs/billing.md#refunds (lines 3-6)')
  expect([read('src/refund.ts'), read('src/refunds.ts')]).toEqual(['', ''])
})

test.each([
  [0, /^# Weak guesses.*No document has the words: bake, sourdough, rye\..*## Tax/s],
  [200, /^No section matches the query\. No document has the words: bake, sourdough, rye\.\n$/],
])('with %i more sections, one stray word in common is no answer', (count, answer) => {
  const more = Array.from({ length: count }, (_, n) => `## Part ${n}\n\nText ${n}.\n`).join('\n')
  const root = makeProject({ ...SHOP, 'docs/more.md': more })
  expect(ask(root, '--query', 'bake a rounded sourdough with rye').stdout).toMatch(answer)
})

test('a weaker hit is not given, but named with its document and lines', () => {
  const root = makeProject({
    ...spec(
      'SPEC-1',
      '',
      '## Refunds\n\nA refund must go to the card that paid.\n\n## Vouchers\n\nA voucher must pay no refunds.',
    ),
    ...spec('SPEC-2', '', '## Parcels\n\nA parcel must weigh under thirty kilos.'),
  })
  const [given, further] = ask(root, '--query', 'refund the card that paid').stdout.split('## Further sections')
  expect(given).toContain('must go to the card')
  expect(given).not.toContain('Vouchers')
  expect(further).toMatch(/^, with their lines\n\n- \S+SPEC-1\.md: Vouchers \d+-\d+\n+$/)
})

describe('a decision record', () => {
  const record = (decision) =>
    `# Money\n\n## Context\n\nRounding went wrong.\n\n## Decision\n\n${decision}\n\n## References\n\nA paper on rounding.\n`

  test.each([{}, config('sources: [{ preset: adr, path: docs/adr }]')])(
    'gives its decision, and no more: %j',
    (more) => {
      const root = makeProject({ ...more, 'docs/adr/0001-money.md': record('Amounts are whole cents.') })
      const { stdout } = ask(root, '--query', 'rounding')
      expect(stdout).toContain('## Decision\n\nAmounts are whole cents.')
      expect(stdout).not.toMatch(/went wrong|paper|Further/)
      expect(contextia(root, ['find', '--sections', 'went wrong']).stdout).toContain('#context')
    },
  )

  test('gives only the part of a long decision that matches', () => {
    const parts = `### Storage\n\n${prose(1200)}\n\n### Display\n\nAmounts show two decimals.`
    const { stdout } = ask(makeProject({ 'adr/money.md': record(parts) }), '--query', 'decimals')
    expect(stdout).toContain('Amounts show two decimals.')
    expect(stdout).not.toContain('Each loan')
  })
})

describe.each([
  ['without a config', {}],
  [
    'as sources',
    config('sources:\n  - { preset: claude, path: .claude/rules }\n  - { preset: conventions, path: STYLE_GUIDE.md }'),
  ],
])('conventions, %s', (_, sources) => {
  const fillers = (line) => Array.from({ length: 60 }, (_, n) => line(`widget${n}`)).join('\n')
  const RULES = {
    ...SHOP,
    ...sources,
    '.claude/rules/ts.md': '---\npaths: ["*.ts"]\n---\n\n# TypeScript\n\nNever log personal data.\n',
    '.claude/rules/go.md': '---\npaths: ["*.go"]\n---\n\n# Go\n\nAlways wrap errors.\n',
    'STYLE_GUIDE.md': `# Style

## Habits

Never do these:

${fillers((name) => `- Paint ${name} in a shade that the theme lacks, or size it in points.`)}
- Keep a card number in memory.
- Leave a socket open after a timeout.

## Mistakes

| Wrong | Right |
| --- | --- |
${fillers((name) => `| Nesting ${name} | Always flatten ${name} before it is drawn on the page |`)}
| Floats for what was paid | Always use cents |
`,
  }

  test('come without a word in common, but only those in scope', () => {
    const { stdout } = ask(makeProject(RULES), 'src/refund.ts', '--query', REQUEST)
    expect(stdout).toContain('Never log personal data.')
    expect(stdout).not.toContain('wrap errors')
  })

  test('a long guide gives its best bullets and rows, each under what introduces it, and leaves room', () => {
    const { text, tokens } = JSON.parse(
      ask(makeProject(RULES), 'src/refund.ts', '--query', REQUEST, '--budget', '700', '--json').stdout,
    )
    expect(text).toMatch(/## Habits\n\nNever do these:\n.*- Keep a card number in memory\./s)
    expect(text).toMatch(/\| Wrong \| Right \|\n\| --- \| --- \|\n(\|.*\n)*\| Floats for what was paid/)
    expect(text).toContain('within five days')
    expect(text).not.toContain('widget59')
    expect(getEncoding('o200k_base').encode(text).length).toBe(tokens)
    expect(tokens).toBeLessThanOrEqual(700)
  })

  test('--changed ranks them by the lines that were written', () => {
    const root = makeRepository(RULES)
    writeFiles(root, { 'src/refund.ts': `${SHOP['src/refund.ts']}socket.setTimeout(5)\n` })
    const { stdout } = ask(root, '--changed', '--budget', '500')
    expect(stdout).toContain('Leave a socket open')
    expect(stdout).not.toContain('card number')
  })

  test('a file that only they govern still gets its likely documents', () => {
    const { stdout } = ask(makeProject(RULES), 'src/refund.ts', '--budget', '300')
    expect(stdout).toContain('docs/billing.md#refunds')
    expect(stdout).toContain('.claude/rules/ts.md')
  })
})

test('a guide that a comment links as a whole is not cut to its rules', () => {
  const root = makeProject({
    ...config('sources: [{ preset: conventions, path: STYLE_GUIDE.md }]'),
    'STYLE_GUIDE.md': `# Style\n\n## History\n\nWe began in a shed. ${prose(300)}\n\n## Cards\n\nNever store a card.\n`,
    'a.ts': '// @norm STYLE_GUIDE.md\n',
    'b.ts': 'export {}\n',
  })
  expect(ask(root, 'a.ts', '--query', REQUEST).stdout).toContain('in a shed')
  expect(ask(root, 'b.ts', '--query', REQUEST).stdout).not.toContain('in a shed')
})

test('a page keeps its text and lines beside a managed block, also from the cache', () => {
  const block = '<!-- contextia:start -->\nAsk for context first.\n<!-- contextia:end -->\n'
  const root = makeProject({
    'package.json': '{}',
    'AGENTS.md': `# Agents\n\n## Cards\n\nNever store a card.\n\n${block}`,
  })
  for (const query of ['card', 'store'])
    expect(ask(root, '--query', query).stdout).toContain('## Cards\n\nNever store a card.')
})

test('the likely documents take at most 150 tokens, in an answer and in the hook', () => {
  const specs = Array.from({ length: 12 }, (_, n) =>
    spec(
      `SPEC-REFUNDS-TO-CARDS-IN-REGION-${n}`,
      '',
      `## Refunds\n\nA refund goes to the card that paid, in zone ${n}.`,
    ),
  )
  const root = makeProject(Object.assign({ ...SHOP, ...config('{}') }, ...specs))
  const event = { hook_event_name: 'PostToolUse', session_id: 'a', cwd: root, tool_name: 'Read' }
  const input = JSON.stringify({ ...event, tool_input: { file_path: 'src/refund.ts' } })
  const hinted = JSON.parse(contextia(root, ['hook'], { input }).stdout).hookSpecificOutput.additionalContext
  for (const text of [hinted, ask(root, 'src/refund.ts').stdout.replace(/^.*\n\n/, '')]) {
    expect(text.match(/^- /gm).length).toBeGreaterThan(1)
    expect(getEncoding('o200k_base').encode(text).length).toBeLessThanOrEqual(150)
  }
})
