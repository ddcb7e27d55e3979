// One bundle: what it holds, why, what the budget cut, and its text.
import { plural } from '../../../model/wording.ts'
import type { PageBundle, PageItem, PageListing } from '../data.ts'
import { button, type Child, h, set } from './dom.ts'
import { data, joinParagraphs, subject } from './page-data.ts'
import { bar, fold, link, linksTo, list, notice, number, panel } from './widgets.ts'

const CAUSES = { expired: 'has expired', 'old handoff': 'is an old handoff, and is only named' }

export const itemsOf = ({ items }: PageBundle): PageItem[] => items.map((position) => data.items[position]!)
export const usage = ({ size, budget }: PageBundle): string => `${number(size)} of ${number(budget)} tokens`

/** The tokens of the bundle's heading, and of the line that names what is left out. */
const frameSize = (bundle: PageBundle) =>
  [...itemsOf(bundle), ...bundle.listings].reduce((left, { size }) => left - size, bundle.size)

/** The slices of a bar for the tokens that are in no item. */
export const extras = (bundle: PageBundle): { tone: string; label: string; size: number }[] => [
  ...bundle.listings.map(({ heading, size }) => ({ tone: 'file', label: `List: ${heading}`, size })),
  { tone: 'file', label: 'Heading and notes', size: frameSize(bundle) },
]

/** As in "3 items shortened, 1 list dropped". Empty if the budget cut nothing. */
export function describeCuts(bundle: PageBundle): string {
  const items = itemsOf(bundle).filter(({ uncut }) => uncut)
  const lists = bundle.listings.filter(({ isCut }) => isCut)
  const counts = [
    [items.filter(({ depth }) => depth !== 'omitted').length, 'item', 'shortened'],
    [items.filter(({ depth }) => depth === 'omitted').length, 'item', 'left out'],
    [lists.filter(({ size }) => size > 0).length, 'list', 'shortened'],
    [lists.filter(({ size }) => size === 0).length, 'list', 'dropped'],
  ] as const
  return counts.flatMap(([count, noun, how]) => (count > 0 ? `${plural(count, noun)} ${how}` : [])).join(', ')
}

export const describeOverflow = ({ overflow, budget }: PageBundle): Child[] => [
  'No bundle is written: ',
  ...linksTo(overflow),
  ` ${overflow.length === 1 ? 'is' : 'are'} required, but over the budget of ${plural(budget, 'token')}.`,
]

/** A notice that says how a live answer today differs from the text that a build writes. */
function describeToday({ aged }: PageBundle, isIndex: boolean): Child {
  const causes: Child[][] = aged.map(({ subject: position, cause }) => [link(position), ` ${CAUSES[cause]}`])
  return (
    causes.length > 0 &&
    notice(
      'info',
      'Today ',
      isIndex ? 'a live session' : h('code', 'contextia context'),
      isIndex ? ' starts with other text: ' : ' gives other text: ',
      ...causes.flatMap((cause, index) => [index > 0 && '; ', ...cause]),
      '.',
    )
  )
}

const mark = (text: string) => h('span.pill.warning', text)

function itemRow({ subject: position, depth, uncut, size, why, text }: PageItem): HTMLElement {
  const isOmitted = depth === 'omitted'
  const cells = [
    link(position),
    h('span.muted', why),
    h('span.extent', h('span.depth', depth), ' ', uncut && mark(isOmitted ? 'left out' : 'shortened')),
    h('span.figure', number(size), uncut && ` of ${number(uncut.size)}`),
  ]
  return fold([h('span.row.item', ...cells)], () =>
    h(
      'div',
      uncut &&
        h('p.lead.muted', `The budget has no room for its ${plural(uncut.size, 'token')} at depth ${uncut.depth}.`),
      !isOmitted && h('pre', joinParagraphs(text).trimEnd()),
    ),
  )
}

const plainRow = (label: string, size: number, detail = '', extent: Child = false) =>
  h(
    'div.row.item.plain.muted',
    h('span', label),
    h('span', detail),
    h('span.extent', extent),
    h('span.figure', number(size)),
  )

const listingRow = ({ heading, size, shown, total, isCut }: PageListing) =>
  plainRow(
    `List: ${heading}`,
    size,
    `${number(shown)} of ${number(total)} ${total === 1 ? 'entry' : 'entries'}`,
    isCut && mark(size === 0 ? 'dropped' : 'shortened'),
  )

export function bundlePanel(position: number, title: string): HTMLElement {
  const bundle = data.bundles[position]!
  const today = describeToday(bundle, position === data.overview)
  if (!bundle.name)
    return panel(title, false, notice('error', ...describeOverflow(bundle)), bundle.aged.length > 0 && today)

  const items = itemsOf(bundle)
  const cuts = describeCuts(bundle)
  const parts = items
    .filter(({ size }) => size > 0)
    .map((item) => ({ tone: subject(item.subject).type, label: subject(item.subject).id, size: item.size }))
  const text = h(
    'pre.text.scrolls',
    bundle.opening + items.map((item) => joinParagraphs(item.text)).join('') + joinParagraphs(bundle.closing),
  )
  const copy = button('Copy', (button) => {
    getSelection()?.selectAllChildren(text)
    // `navigator.clipboard` is missing on plain HTTP from another machine. The text is then selected, to copy by hand.
    navigator.clipboard?.writeText(text.textContent).then(
      () => (button.textContent = 'Copied'),
      () => (button.textContent = 'Selected'),
    )
  })
  return panel(
    title,
    `${plural(items.length, 'item')} · ${usage(bundle)}`,
    h('div.chart', bar([...parts, ...extras(bundle)], bundle.budget)),
    cuts && notice('warning', `To fit the budget: ${cuts}.`),
    today,
    h(
      'div.row.item.plain.head',
      h('span', 'Item'),
      h('span', 'Why it is here'),
      h('span', 'Depth'),
      h('span.figure', 'Tokens'),
    ),
    list(items, itemRow),
    ...bundle.listings.map(listingRow),
    plainRow('Heading and notes', frameSize(bundle)),
    h('div.row.pair', h('code', bundle.name), copy),
    set(text, { tabindex: '0' }),
  )
}
