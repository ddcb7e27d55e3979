// The documents that name what no longer exists.
import { plural } from '../../../model/wording.ts'
import type { PageDocumentToMend } from '../data.ts'
import { type Child, h } from './dom.ts'
import { data } from './page-data.ts'
import { problemCard } from './problems.ts'
import { fold, list, panel, pathText } from './widgets.ts'

const documentRow = ({ file, isForAgents, findings }: PageDocumentToMend): HTMLElement =>
  fold(
    [
      h(
        'span.row',
        h(
          'span',
          h('code', ...pathText(file)),
          ' ',
          h('span.pill.warning', plural(findings.length, 'finding')),
          ' ',
          isForAgents && h('span.muted', 'agents are given it'),
        ),
      ),
    ],
    () => list(findings, problemCard, 10),
  )

/** Nothing if no document is known to be wrong. */
export const mendingPanel = (step?: number): Child =>
  data.toMend.length > 0 &&
  panel(
    'Documents to mend',
    'They name what no longer exists. "contextia drift --fix" follows what has only moved',
    list(data.toMend, documentRow, step),
  )
