import { plural } from '../../../model/wording.ts'
import { taskList } from './bundle-list.ts'
import { coverageChart, specList } from './coverage.ts'
import { anchor, type Child, h, set } from './dom.ts'
import { sources, ungovernedPanel } from './files.ts'
import { mendingPanel } from './mending.ts'
import { data, subject } from './page-data.ts'
import { buildFailureNotice, problemCard } from './problems.ts'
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
  const specs = data.coverage
  const [errors = 0, warnings = 0] = ['error', 'warning'].map(
    (level) => data.problems.filter(({ severity }) => severity === level).length,
  )
  const serious = data.problems.slice(0, errors + warnings)
  return [
    h(
      'div.tiles',
      tile('#coverage', specs.filter(({ code }) => code.length > 0).length, specs.length, 'specs implemented'),
      tile('#coverage', specs.filter(({ tests }) => tests.length > 0).length, specs.length, 'specs tested'),
      tile(
        '#folder=&show=ungoverned',
        sources.filter((at) => subject(at).governed).length,
        sources.length,
        'source files governed',
      ),
      tile(
        '#problems',
        errors,
        undefined,
        `${errors === 1 ? 'error' : 'errors'}, ${plural(warnings, 'warning')}`,
        errors > 0 ? 'error' : warnings > 0 ? 'warning' : 'both',
      ),
    ),
    buildFailureNotice(),
    serious.length > 0 && panel('Problems', false, list(serious, problemCard, 3)),
    mendingPanel(5),
    panel('Specs', 'The least covered first', specs.length > 0 && coverageChart(), specList(8)),
    panel('Open tasks', 'Each bundle against its budget', taskList(8)),
    ungovernedPanel(8),
  ]
}
