import { plural } from '../../../model/wording.ts'
import { anchor, h, set } from './dom.ts'
import { labelOf, linkedBy, linking } from './neighbours.ts'
import { hrefOf, pathOf, subject } from './page-data.ts'
import { fold, link, list, number, panel } from './widgets.ts'

const MAX_IN_COLUMN = 10
const ROW_PIXELS = 50
/** The share of a column's width that its boxes take. */
const BOX = 0.75

const svg = (tag: string, attributes: Record<string, string>) =>
  set(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes)

function arrange(centre: number): { shown: number[]; hidden: number }[] {
  const seen = new Set([centre])
  const column = (candidates: number[]) => {
    const fresh = [...new Set(candidates)].filter((position) => !seen.has(position))
    for (const position of fresh) seen.add(position)
    return { shown: fresh.slice(0, MAX_IN_COLUMN), hidden: Math.max(0, fresh.length - MAX_IN_COLUMN) }
  }
  const near = column(linkedBy(centre))
  const before = column(linking(centre))
  const far = column(near.shown.flatMap((position) => linkedBy(position)))
  return [before, { shown: [centre], hidden: 0 }, near, far].filter(({ shown }) => shown.length > 0)
}

/** The shortest ending of a path that none of the others has: `loans/spec.md` beside `fines/spec.md`. */
function shorten(path: string, others: string[]): string {
  const endings = path.split('/').map((_, index, parts) => parts.slice(index).join('/'))
  return (
    endings.findLast((ending) => !others.some((other) => other !== path && `/${other}`.endsWith(`/${ending}`))) ?? path
  )
}

function draw(centre: number): HTMLElement {
  const columns = arrange(centre)
  const ids = columns.flatMap(({ shown }) => shown.map((position) => subject(position).id))
  const slots = Math.max(3, columns.length)
  const width = slots - 1 + BOX
  const rows = Math.max(...columns.map(({ shown, hidden }) => shown.length + Math.sign(hidden)))
  const lines = svg('svg', { viewBox: `0 0 ${width} ${rows}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' })
  const canvas = h('div.graph', lines)
  canvas.style.height = `${rows * ROW_PIXELS}px`
  const points = new Map<number, { x: number; y: number; box: HTMLElement }>()

  for (const [index, { shown, hidden }] of columns.entries()) {
    const x = index + (slots - columns.length) / 2
    const top = (rows - shown.length - Math.sign(hidden)) / 2 + 0.5
    const put = (box: HTMLElement, y: number) => {
      Object.assign(box.style, {
        left: `${(100 * x) / width}%`,
        width: `${(100 * BOX) / width}%`,
        top: `${y * ROW_PIXELS}px`,
      })
      return canvas.appendChild(box)
    }
    for (const [row, position] of shown.entries()) {
      const { id, type, title, past } = subject(position)
      const isPath = id === pathOf(subject(position))
      const folder = isPath ? id.slice(0, -shorten(id, ids).length) : ''
      const box = set(
        anchor(
          hrefOf(subject(position)),
          h('b', id.slice(folder.length)),
          h('small', title ?? (isPath ? folder || './' : type)),
        ),
        {
          class: `box ${type}${past ? ' past' : ''}${position === centre ? ' centre' : ''}`,
          title: [id, labelOf(position, centre) || labelOf(centre, position)].filter(Boolean).join('\n'),
        },
      )
      points.set(position, { x, y: top + row, box: put(box, top + row) })
    }
    if (hidden > 0) put(h('span.box.rest.muted', `and ${number(hidden)} more`), top + shown.length)
  }

  for (const [from, a] of points) {
    for (const [to, b] of points) {
      const label = labelOf(from, to)
      if (!label || b.x !== a.x + 1) continue
      const middle = (a.x + BOX + b.x) / 2
      const d = `M${a.x + BOX} ${a.y}C${middle} ${a.y} ${middle} ${b.y} ${b.x} ${b.y}`
      const line = lines.appendChild(svg('path', { d, class: label === 'paths' ? 'by-path' : '' }))
      for (const { box } of [a, b]) {
        for (const event of ['mouseenter', 'focus']) box.addEventListener(event, () => line.classList.add('lit'))
        for (const event of ['mouseleave', 'blur']) box.addEventListener(event, () => line.classList.remove('lit'))
      }
    }
  }
  return canvas
}

/** Draws what lies around a subject: on its left what links to it, on its right what it links, for two hops. */
export function linksPanel(centre: number): HTMLElement {
  const edges = [
    ...linkedBy(centre).map((to) => [centre, to] as const),
    ...linking(centre).map((from) => [from, centre] as const),
  ]
  if (edges.length === 0) return panel('Links', false, h('p.muted', 'No working link leads to it or from it.'))
  // At this width narrow.css hides the graph, so the list is opened instead.
  const isNarrow = matchMedia('(width < 760px)').matches
  const step = isNarrow ? 5 : undefined
  const row = ([from, to]: readonly [number, number]) =>
    h('div.row.tie', link(from), h('span.muted', `${labelOf(from, to)} →`), link(to))
  const all = fold([h('span.row.muted', `List its ${plural(edges.length, 'link')}`)], () => list(edges, row, step))
  all.toggleAttribute('open', isNarrow)
  return panel('Links', h('span.wide', 'From left to right; a dashed line is a match of paths'), draw(centre), all)
}
