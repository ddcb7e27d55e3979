import { readParameter } from './address.ts'
import { bundlePanel } from './bundle.ts'
import { specDetails } from './coverage.ts'
import { type Child, h } from './dom.ts'
import { linksPanel } from './graph.ts'
import { data, pathOf, subject } from './page-data.ts'
import { buildFailureNotice, problemCard } from './problems.ts'
import { findSection, textPanel } from './text.ts'
import { uncountedNotice } from './uncounted.ts'
import { list, notice, panel } from './widgets.ts'

function bundlesOf(position: number): Child[] {
  const { type, taskBundle, fileBundle, governed, past } = subject(position)
  const title = 'What an agent gets'
  const explain = (why: string) => panel(title, false, h('p.muted', why))
  if (type !== 'file') {
    return [
      taskBundle !== undefined && bundlePanel(taskBundle, title),
      type === 'task' && past && explain('A closed task has no bundle.'),
      fileBundle !== undefined && bundlePanel(fileBundle, `${title} for editing this file`),
    ]
  }
  if (fileBundle !== undefined) return [bundlePanel(fileBundle, title)]
  return [
    explain(
      governed
        ? 'No bundle is written: what applies has expired, is turned off, or is linked only implicitly.'
        : 'No artifact governs this file.',
    ),
  ]
}

/** The page of one artifact or file. */
export function detailPage(position: number): Child[] {
  const { id, type, title, status, summary, file, uncounted, taskBundle, fileBundle } = subject(position)
  const problems = data.problems.filter(
    (problem) => problem.file === pathOf(subject(position)) || problem.about?.subject === position,
  )
  const coverage = data.coverage.find(({ spec }) => spec === position)
  const sectionName = readParameter('section')
  const section = sectionName ? findSection(subject(position), sectionName) : undefined
  return [
    h(
      'div',
      h('h1', title ?? id),
      h(
        'div.facts',
        h(`span.id.${type}`, title ? id : type),
        title && h('span.tag', type),
        status && h('span.tag', status),
        file !== id && file && h('code.muted', file),
      ),
      summary && h('p', summary),
    ),
    !!sectionName && !section && notice('warning', `It has no section "${sectionName}".`),
    uncounted && uncountedNotice(uncounted),
    problems.length > 0 && panel('Problems', false, list(problems, problemCard, 5)),
    linksPanel(position),
    coverage && panel('Coverage', false, specDetails(coverage)),
    (taskBundle ?? fileBundle) !== undefined && buildFailureNotice(),
    ...bundlesOf(position),
    textPanel(subject(position), section),
  ]
}
