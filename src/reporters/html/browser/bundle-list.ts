// The bundles of all tasks and files, each against its budget.
import { bundlePanel, describeCuts, describeOverflow, extras, itemsOf, usage } from './bundle.ts'
import { type Child, h } from './dom.ts'
import { data, subject } from './page-data.ts'
import { buildFailureNotice } from './problems.ts'
import { bar, link, list, panel } from './widgets.ts'

type Kind = 'taskBundle' | 'fileBundle'

const bundleOf = (position: number, kind: Kind) => data.bundles[subject(position)[kind]!]!

/** One bundle's row. Its bar has one slice for each type of artifact, not for each item. */
function row(position: number, kind: Kind): HTMLElement {
  const bundle = bundleOf(position, kind)
  const name = h('span.name', link(position), ' ', h('span.muted', subject(position).title))
  if (!bundle.name) return h('div.row.usage', name, h('span.remarks.error', ...describeOverflow(bundle)))

  const sizes = new Map<string, number>()
  for (const item of itemsOf(bundle)) {
    const { type } = subject(item.subject)
    sizes.set(type, (sizes.get(type) ?? 0) + item.size)
  }
  const parts = [...sizes].map(([type, size]) => ({ tone: type, label: type, size }))
  const remarks = [describeCuts(bundle), bundle.aged.length > 0 && 'other text today'].filter(Boolean).join(' · ')
  return h(
    'div.row.usage',
    name,
    bar([...parts, ...extras(bundle)], bundle.budget),
    h('span.muted.figure', usage(bundle)),
    remarks && h('small.remarks.warning', remarks),
  )
}

/**
 * The list of all tasks or files that have a bundle: those whose bundle can't be written first, and then the fullest.
 */
function bundleList(kind: Kind, step: number, none: string): HTMLElement {
  function sizeOf(position: number): number {
    const { name, size, budget } = bundleOf(position, kind)
    return name ? size : budget + 1
  }
  const positions = [...data.subjects.keys()].filter((at) => subject(at)[kind] !== undefined)
  positions.sort((a, b) => sizeOf(b) - sizeOf(a))
  return positions.length > 0 ? list(positions, (at) => row(at, kind), step) : h('p.muted', none)
}

export const taskList = (step: number): HTMLElement => bundleList('taskBundle', step, 'No task is open.')

export const bundlesPage = (): Child[] => [
  buildFailureNotice(),
  panel('Open tasks', 'The fullest first', taskList(15)),
  panel('Files', 'The fullest first', bundleList('fileBundle', 15, 'No file has a bundle.')),
  bundlePanel(data.overview, 'What every agent reads first'),
]
