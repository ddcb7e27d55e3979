import { plural } from '../../../model/wording.ts'
import { describeKinds } from '../../coverage.ts'
import { taskList } from './bundle-list.ts'
import { coverageChart, specList } from './coverage.ts'
import { anchor, type Child, h, set } from './dom.ts'
import { ungovernedPanel } from './files.ts'
import { mendingPanel } from './mending.ts'
import { nextStepsPanel } from './next-steps.ts'
import { countedKinds, data } from './page-data.ts'
import { buildFailureNotice, problemCard } from './problems.ts'
import { testRunPanel } from './test-run.ts'
import { list, number, panel } from './widgets.ts'

const tile = (href: string, figure: number, whole: number | undefined, label: string, tone = '') =>
  set(
    anchor(
      href,
      h('span', h('b', number(figure)), whole !== undefined && ` of ${number(whole)}`),
      ' ',
      h('span', label),
    ),
    {
      class: `tile ${tone}`,
    },
  )

export function overviewPage(): Child[] {
  const { specs, implemented, tested, files, governed } = data.figures
  const kinds = describeKinds(data.figures)
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (level) => data.problems.filter(({ severity }) => severity === level).length,
  )
  const serious = data.problems.slice(0, errors + warnings)
  return [
    nextStepsPanel(),
    h(
      'div.tiles',
      tile('#coverage&show=no-code', implemented, specs, `${countedKinds} implemented`),
      tile('#coverage&show=no-test', tested, specs, `${countedKinds} tested`),
      tile('#folder=&show=ungoverned', governed, files, 'source files governed'),
      tile(
        '#problems',
        errors,
        undefined,
        `${errors === 1 ? 'error' : 'errors'}, ${plural(warnings, 'warning')}`,
        errors > 0 ? 'error' : warnings > 0 ? 'warning' : data.hasLinks ? 'both' : '',
      ),
    ),
    buildFailureNotice(),
    serious.length > 0 && panel('Problems', false, list(serious, problemCard, 3)),
    testRunPanel(5),
    mendingPanel(5),
    panel('Specs', `${kinds ? `${kinds}. ` : ''}The least covered first`, specs > 0 && coverageChart(), specList(8)),
    panel('Open tasks', 'Each bundle against its budget', taskList(8)),
    ungovernedPanel(8),
  ]
}
