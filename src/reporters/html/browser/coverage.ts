import { plural } from '../../../model/wording.ts'
import { describeKinds } from '../../coverage.ts'
import type { CodeAndTests, PageCandidate, PartCoverage, Site, SpecCoverage } from '../data.ts'
import { anchor, type Child, h, set } from './dom.ts'
import { ungovernedPanel } from './files.ts'
import { data, hrefOf, pathOf, subject } from './page-data.ts'
import { outcomePill, testRunPanel } from './test-run.ts'
import { uncountedPanel } from './uncounted.ts'
import { bar, type Filter, filtered, fold, link, list, notice, number, panel, pathLink } from './widgets.ts'

const STATES = {
  both: 'Implemented and tested',
  code: 'Implemented only',
  tests: 'Tested only',
  failing: 'Failing',
  idle: 'Only a test, not run',
  unlinked: 'Unlinked',
}
type Side = 'code' | 'tests'
type State = keyof typeof STATES
const GAPS = { 'no-code': 'Has no code', 'no-test': 'Has no test', likely: 'Has likely files' }
const NO_SPECS = 'There are no specs or linked documents yet.'
const MAX_CELLS = 10

function stateOf({ code, tests, skipped, isTested, outcome }: CodeAndTests): State {
  if (outcome === 'failing') return 'failing'
  if (code.length > 0) return isTested ? 'both' : 'code'
  return isTested ? 'tests' : tests.length + skipped.length > 0 ? 'idle' : 'unlinked'
}
export const hasLikelyFiles = ({ candidates = [] }: SpecCoverage): boolean => candidates.length > 0
export const lacksTest = ({ isTested, outcome }: CodeAndTests): boolean => !isTested && outcome !== 'failing'
const gapsOf = (one: SpecCoverage): string[] => [
  ...(one.code.length === 0 ? ['no-code'] : []),
  ...(lacksTest(one) ? ['no-test'] : []),
  ...(hasLikelyFiles(one) ? ['likely'] : []),
]
const badge = (state: State) => h(`span.state.${state}`, STATES[state])
const partsOf = ({ parts }: SpecCoverage, kind: PartCoverage['kind']) => parts.filter((part) => part.kind === kind)
const count = (all: CodeAndTests[], side: Side) => all.filter((one) => one[side].length > 0).length

/**
 * The keys to sort a spec by: the share of its sections with code, then of its items, then the same for tests. A spec
 * without sections uses its items, and one without either counts as a whole. At equal coverage, a spec comes before a
 * plain document.
 */
function sortKeysOf(coverage: SpecCoverage): number[] {
  const levels = [partsOf(coverage, 'section'), partsOf(coverage, 'item'), [coverage]].filter(({ length }) => length)
  const shares = (side: Side) =>
    [0, 1, 2].map((at) => levels[at] ?? [coverage]).map((level) => count(level, side) / level.length)
  return [...shares('code'), ...shares('tests'), Number(subject(coverage.spec).type === 'doc')]
}

const sorted = data.coverage
  .map((coverage) => ({ coverage, keys: sortKeysOf(coverage) }))
  .sort((a, b) => a.keys.reduce((order, key, at) => order || key - b.keys[at]!, 0))
  .map(({ coverage }) => coverage)

function line(coverage: SpecCoverage): HTMLElement[] {
  const { spec, candidates = [], outcome } = coverage
  const pill =
    (candidates.length > 0 && h('span.pill.info', plural(candidates.length, 'likely file'))) ||
    ((outcome === 'skipped' || outcome === 'not run') && outcomePill(outcome))
  const [sections, items] = [partsOf(coverage, 'section'), partsOf(coverage, 'item')]
  const parts = sections.length > 0 ? sections : items
  const cells = parts.map((part) => set(h(`i.${stateOf(part)}`), { title: `${part.name}: ${STATES[stateOf(part)]}` }))
  const figure = (all: PartCoverage[], noun: string) =>
    all.length > 0 && h('div', `${number(count(all, 'code'))}/${plural(all.length, noun)}`)
  return [
    h('span.name', link(spec), ' ', h('span.muted', subject(spec).title), ' ', pill),
    h(parts.length > MAX_CELLS ? 'span.cells.dense' : 'span.cells', ...cells),
    h('span.muted.figure', figure(sections, 'section'), figure(items, 'item')),
    badge(stateOf(coverage)),
  ]
}

function sites(all: Site[], side: string): HTMLElement {
  const draw = ({ file, line, symbol, madeBy, outcome }: Site) =>
    h(
      'div.site',
      pathLink(hrefOf(subject(file)), pathOf(subject(file)) + (madeBy ? '' : `:${line}`)),
      madeBy && h('span.muted', madeBy === 'config' ? ' by the config' : ' named in the text'),
      symbol !== null && h('span.muted', ` ${symbol}`),
      ...(outcome ? [' ', outcomePill(outcome)] : []),
    )
  const known = all.filter(({ file }) => file >= 0)
  return known.length > 0 ? set(list(known, draw, 5), { 'data-label': side }) : h('span.muted.none', '–')
}

function candidateList(candidates: PageCandidate[]): Child[] {
  const { files, of } = data.searched
  const row = ({ file, target, score, reasons }: PageCandidate) =>
    h(
      'div.row.candidate',
      link(file),
      h('div', h('code', target), h('div.muted', reasons.join('; '))),
      h('span.figure', score.toFixed(2)),
    )
  const suggest = h('code', 'contextia suggest')
  if (of === 0)
    return [h('p.lead', suggest, ' proposes links for source files that have none, and there is no such file.')]
  if (files === 0)
    return [h('p.lead', 'This project is too large for the dev server to search. For candidates, run ', suggest, '.')]
  return [
    candidates.length > 0
      ? h('p.lead', 'Likely files, as ', suggest, ' scores them from 0 to 1:')
      : h('p.lead', suggest, ` finds no likely file among the ${number(files)} searched. Run it for weaker guesses.`),
    ...candidates.map(row),
    files < of &&
      h(
        'p.lead.muted',
        `Only ${number(files)} of the ${plural(of, 'file')} without a link were searched. The command searches all.`,
      ),
  ]
}

/** The sections of one spec, with the code and tests that name them. */
export function specDetails(coverage: SpecCoverage): HTMLElement {
  const { broken, candidates, parts } = coverage
  const row = (part: PartCoverage) =>
    h(
      'div.row.evidence',
      h(
        part.kind === 'item' ? 'span.within' : 'span',
        part.section ? anchor(hrefOf(subject(coverage.spec), part.section), part.name) : part.name,
      ),
      sites(part.code, 'Code'),
      sites([...part.tests, ...part.skipped], 'Tests'),
      badge(stateOf(part)),
    )
  return h(
    'div',
    broken.length > 0 &&
      h(
        'div.lead',
        notice('error', `A section that it lacks is named in ${plural(broken.length, 'comment')}:`),
        sites(broken, ''),
      ),
    ...(candidates ? candidateList(candidates) : []),
    h('div.row.evidence.head', ...['Section', 'Code', 'Tests', ''].map((name) => h('span', name))),
    list([{ ...coverage, kind: 'section' as const, name: 'Anywhere in it' }, ...parts], row),
  )
}

/** The bar of all specs by state, with its legend. */
export function coverageChart(): HTMLElement {
  const parts = Object.entries(STATES)
    .map(([tone, label]) => ({ tone, label, size: sorted.filter((one) => stateOf(one) === tone).length }))
    .filter(({ size }) => size > 0)
  const legend = parts.map(({ tone, label, size }) => h(`span.state.${tone}`, `${label} ${number(size)}`))
  const note = parts.some(({ tone }) => tone === 'unlinked') && h('span.muted', 'Unlinked: no code or test names it')
  const meaning = data.results
    ? 'Tested: a test that links it has passed, and none has failed.'
    : 'Tested: a test links it, and is not marked as skipped or todo. No test was run for this report.'
  return h('div.chart', bar(parts, sorted.length), h('div.legend', ...legend, note), h('p.muted.meaning', meaning))
}

/** One line for each spec, the least covered first. */
export const specList = (step: number): HTMLElement =>
  sorted.length > 0 ? list(sorted, (one) => h('div.row.covered', ...line(one)), step) : h('p.muted', NO_SPECS)

export function coveragePage(): Child[] {
  const row = (one: SpecCoverage) => fold([h('span.row.covered', ...line(one))], () => specDetails(one))
  const filters: Filter<SpecCoverage>[] = [
    { groups: { ...GAPS, ...STATES }, groupsOf: (one) => [stateOf(one), ...gapsOf(one)] },
  ]
  if (describeKinds(data.figures)) {
    const groups = { spec: 'Specs', doc: 'Documents' }
    filters.unshift({ parameter: 'type', all: 'Both kinds', groups, groupsOf: ({ spec }) => subject(spec).type })
  }
  const content = sorted.length > 0 ? [coverageChart(), filtered(sorted, row, ...filters)] : [h('p.muted', NO_SPECS)]
  return [
    panel('Specs', 'The least covered first', ...content),
    testRunPanel(20),
    uncountedPanel(),
    ungovernedPanel(50),
  ]
}
