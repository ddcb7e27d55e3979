import type { PageTarget } from '../data.ts'
import { type Parameter, readParameter, writeParameter } from './address.ts'
import { anchor, button, type Child, h, set } from './dom.ts'
import { hrefOf, subject } from './page-data.ts'

export const number = (value: number): string => value.toLocaleString('en')

/**
 * An ID or a path that wraps after its slashes instead of being truncated, since any part may be what identifies it.
 */
export const pathText = (path: string): Child[] => path.split(/(?<=\/)/).map((part) => h('span.part', part))

/** The `aria-label` keeps a screen reader from reading each folder as a separate word. */
export const pathLink = (href: string, path: string, attributes: Record<string, string> = {}): HTMLElement =>
  set(anchor(href, ...pathText(path)), { 'aria-label': path, title: path, ...attributes })

/** A link to a subject, by its ID. */
export function link(position: number): HTMLElement {
  const target = subject(position)
  const { id, type, title } = target
  return pathLink(hrefOf(target), id, { class: `id ${type}`, title: title && !id.includes('/') ? title : id })
}

/** A link to a subject, which opens its text at the section. */
export function targetLink({ subject: position, section }: PageTarget): HTMLElement {
  const { id, type } = subject(position)
  return pathLink(hrefOf(subject(position), section), section ? `${id}#${section}` : id, { class: `id ${type}` })
}

export const panel = (title: string, aside: Child, ...children: Child[]): HTMLElement =>
  set(h('section', h('header', h('h2', title), aside && h('span.muted', aside)), ...children), { 'aria-label': title })

/** A sentence that must not be missed. */
export const notice = (tone: 'error' | 'warning' | 'info', ...children: Child[]): HTMLElement =>
  h(`p.notice.${tone}`, ...children)

/** Links to some subjects, for use within a sentence. */
export const linksTo = (positions: number[]): Child[] =>
  positions.flatMap((position, index) => [index > 0 && ', ', link(position)])

/** A collapsed section, whose content is drawn when it is first opened. */
export function fold(summary: Child[], draw: () => Child): HTMLElement {
  const details = h('details', h('summary', ...summary))
  details.addEventListener('toggle', () => details.append(h('div.inside', draw())), { once: true })
  return details
}

/** Draws the first `step` values, and more on request. */
export function list<T>(values: T[], draw: (value: T) => HTMLElement, step = 50): HTMLElement {
  const rows = h('div.rows')
  const more = button('', () => {
    const first = grow()[0]!
    // A row without a control takes the focus itself, so that Tab goes on from there.
    const control = first.matches('a') ? first : first.querySelector<HTMLElement>('a, summary')
    ;(control ?? set(first, { tabindex: '-1' })).focus()
  })
  more.className = 'more'
  let shown = 0
  function grow(): HTMLElement[] {
    const added = values.slice(shown, (shown += step)).map(draw)
    rows.append(...added, more)
    more.textContent = `Show more (${number(values.length - shown)} left)`
    if (shown >= values.length) more.remove()
    return added
  }
  grow()
  return rows
}

/** A row of buttons, of which one is pressed. The address holds the choice. */
export interface Filter<T> {
  /** The URL parameter that holds the choice, by default `show`; and the label for no filter, by default "All". */
  parameter?: Parameter
  all?: string
  groups: Record<string, string>
  groupsOf: (value: T) => string | string[]
}

/** A list with buttons that narrow it. Each button counts what it would show. */
export function filtered<T>(values: T[], draw: (value: T) => HTMLElement, ...filters: Filter<T>[]): HTMLElement {
  const body = h('div')
  const rows = filters.map(({ parameter = 'show', all = 'All', groups, groupsOf }) => {
    const asked = readParameter(parameter) ?? ''
    const isIn = (key: string) => (value: T) => !key || [groupsOf(value)].flat().includes(key)
    const choices = Object.entries({ '': all, ...groups })
      .filter(([key]) => key === '' || key === asked || values.some(isIn(key)))
      .map(([key, label]) => ({ key, label, element: button('', () => choose(key)) }))
    const row = { chosen: Object.hasOwn(groups, asked) ? asked : '', choices, isIn }
    function choose(key: string): void {
      writeParameter(parameter, (row.chosen = key))
      update()
    }
    return row
  })
  const narrow = (by: typeof rows) => by.reduce((left, { isIn, chosen }) => left.filter(isIn(chosen)), values)
  function update(): void {
    for (const row of rows) {
      const left = narrow(rows.filter((other) => other !== row))
      for (const { key, label, element } of row.choices) {
        element.textContent = `${label} ${number(left.filter(row.isIn(key)).length)}`
        element.setAttribute('aria-pressed', String(key === row.chosen))
      }
    }
    const shown = narrow(rows)
    body.replaceChildren(shown.length > 0 ? list(shown, draw) : h('p.muted', 'There are none.'))
  }
  update()
  return h('div', ...rows.map(({ choices }) => h('div.filters', ...choices.map(({ element }) => element))), body)
}

export function bar(parts: { tone: string; size: number; label: string }[], whole: number): HTMLElement {
  const shown = parts.filter(({ size }) => size > 0)
  const slices = shown.map(({ tone, size, label }) => {
    const slice = set(h(`i.${tone}`), { title: `${label}: ${number(size)}` })
    slice.style.width = `${(100 * size) / whole}%`
    return slice
  })
  const used = shown.reduce((sum, { size }) => sum + size, 0)
  return set(h('span.bar', ...slices), { role: 'img', 'aria-label': `${number(used)} of ${number(whole)}` })
}
