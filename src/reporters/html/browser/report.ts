// Draws the frame of the page, and shows the view that the address names.
import '../styles/frame.css'
import '../styles/theme.css'
import '../styles/tones.css'
import '../styles/views.css'
import '../styles/graph.css'
import '../styles/narrow.css'
import { readView, toHash } from './address.ts'
import { bundlesPage } from './bundle-list.ts'
import { coveragePage } from './coverage.ts'
import { detailPage } from './detail.ts'
import { anchor, type Child, h, set } from './dom.ts'
import { folderPage } from './files.ts'
import { followHistory } from './history.ts'
import { overviewPage } from './overview.ts'
import { data, hrefOf, pathOf, subject } from './page-data.ts'
import { problemsPage } from './problems.ts'
import { mountSearch } from './search.ts'
import { number } from './widgets.ts'

const tabs = [
  { kind: 'overview', title: 'Overview', draw: overviewPage },
  { kind: 'coverage', title: 'Coverage', draw: coveragePage },
  { kind: 'bundles', title: 'Bundles', draw: bundlesPage },
  { kind: 'problems', title: 'Problems', draw: problemsPage },
].map((tab) => ({ ...tab, link: anchor(`#${tab.kind}`, tab.title) }))
const [worst] = data.problems
if (worst) tabs.at(-1)!.link.append(h(`span.pill.${worst.severity}`, number(data.problems.length)))

const main = set(h('main'), { tabindex: '-1' })
const side = h('aside')
const nav = h('nav', ...tabs.map(({ link }) => link))
document.body.append(h('header.top', h('strong', data.name), nav, h('span.muted', 'Contextia report')), main, side)
const search = mountSearch(side)

/**
 * The position of the subject that an address names, or -1. An artifact is found by its ID or its path. A match in
 * letter case is preferred, but not required.
 */
function findSubject(kind: string, id: string): number {
  if (kind !== 'file' && kind !== 'artifact') return -1
  const positions = [(text: string) => text, (text: string) => text.toLowerCase()].flatMap((fold) => [
    kind === 'artifact' ? data.subjects.findIndex((one) => fold(one.id) === fold(id) && one.type !== 'file') : -1,
    data.subjects.findIndex((one) => fold(pathOf(one)) === fold(id)),
  ])
  return positions.find((position) => position >= 0) ?? -1
}

/** `href` is the address of its subject, if it has one. */
function choose(): { title: string; href?: string; draw: () => Child[] } {
  const [kind, id] = readView()
  const tab = tabs.find((one) => one.kind === kind)
  if (tab) return { title: tab.title, draw: () => [h('h1', tab.title), ...tab.draw()] }
  if (kind === 'folder')
    return {
      title: id || 'All files',
      href: toHash([[kind, id]]),
      draw: () => folderPage(id, { withSubfolders: true }),
    }
  if (kind === 'files') return { title: id || './', draw: () => folderPage(id, { withSubfolders: false }) }
  const position = findSubject(kind, id)
  if (position >= 0)
    return { title: subject(position).id, href: hrefOf(subject(position)), draw: () => detailPage(position) }
  return { title: 'Not found', draw: () => [h('h1', 'Not found'), h('p', `This report has no "${id || kind}".`)] }
}

followHistory(
  main,
  () => h('div.view', ...choose().draw()),
  () => {
    const { title, href } = choose()
    document.title = `${title} · ${data.name}`
    for (const { kind, link } of tabs) link.setAttribute('aria-current', kind === readView()[0] ? 'page' : 'false')
    search.follow(href)
  },
)
addEventListener('keydown', ({ key, target, ctrlKey, metaKey, altKey }) => {
  if (/^[1-9]$/.test(key) && !(target instanceof HTMLInputElement || ctrlKey || metaKey || altKey))
    tabs[Number(key) - 1]?.link.click()
})
