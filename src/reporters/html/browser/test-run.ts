// The results of a test run, if the report was given some.
import { type Outcome, OUTCOMES } from '../../../model/test.ts'
import { describeOutcomes, describeStrays } from '../../coverage.ts'
import { type Child, h } from './dom.ts'
import { data } from './page-data.ts'
import { list, notice, panel, targetLink } from './widgets.ts'

const TONES: Record<Outcome, string> = { failing: 'error', passing: 'both', skipped: 'warning', 'not run': 'warning' }

export const outcomePill = (outcome: Outcome): HTMLElement => h(`span.pill.${TONES[outcome]}`, outcome)

export function testRunPanel(step: number): Child {
  const { results } = data
  if (!results) return false
  const place = ({ outcome }: { outcome: Outcome }) =>
    outcome === 'passing' ? OUTCOMES.length : OUTCOMES.indexOf(outcome)
  const targets = results.targets.toSorted((a, b) => place(a) - place(b))
  return panel(
    'Test results',
    describeOutcomes(results),
    ...describeStrays(results).map((text) => notice('warning', text)),
    list(
      targets,
      ({ target, outcome, about }) => h('div.row.pair', about ? targetLink(about) : target, outcomePill(outcome)),
      step,
    ),
  )
}
