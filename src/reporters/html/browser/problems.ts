import type { Place } from '../../../model/diagnostic.ts'
import { plural } from '../../../model/wording.ts'
import type { PageProblem, PageTarget } from '../data.ts'
import { anchor, type Child, h } from './dom.ts'
import { data, hrefOf, pathOf, subject } from './page-data.ts'
import { findSection } from './text.ts'
import { filtered, notice, panel, pathLink, targetLink } from './widgets.ts'

const byFile = new Map(data.subjects.map((subject) => [pathOf(subject), subject]))

function place({ file, line, column }: Place): HTMLElement {
  const [subject, text] = [byFile.get(file), `${file}:${line}:${column}`]
  return h('code', subject ? pathLink(hrefOf(subject), text) : text)
}

/** A link that names a missing section leads to the whole document. */
const documentLink = ({ subject: position, section }: PageTarget): HTMLElement =>
  targetLink({ subject: position, section: section && findSection(subject(position), section) && section })

export function problemCard(problem: PageProblem): HTMLElement {
  const { severity, message, code, frame, suggestion, related = [], about } = problem
  return h(
    'article',
    h('div.headline', h(`span.pill.${severity}`, severity), h('b', message), h('code.muted', code)),
    place(problem),
    frame && h('pre.frame', frame),
    suggestion && h('p', suggestion),
    about && pathOf(subject(about.subject)) !== problem.file && h('p', 'Open ', documentLink(about)),
    ...related.map((other) => h('p', 'See ', place(other))),
  )
}

/** The notice for views that show bundles or errors, since one error anywhere keeps all bundles from being written. */
export const buildFailureNotice = (): Child =>
  data.buildErrors > 0 &&
  notice(
    'error',
    'The build fails on ',
    anchor('#problems&show=error', plural(data.buildErrors, 'error')),
    ' and writes nothing: no bundle in this report is written until that is mended.',
  )

export const problemsPage = (): Child[] => [
  buildFailureNotice(),
  panel(
    'Findings',
    data.accepted > 0 && `The baseline accepts ${plural(data.accepted, 'other finding')}`,
    data.problems.length > 0
      ? filtered(data.problems, problemCard, {
          groups: { error: 'Errors', warning: 'Warnings', info: 'Notes' },
          groupsOf: ({ severity }) => severity,
        })
      : h('p.muted', 'There is nothing to report.'),
  ),
]
