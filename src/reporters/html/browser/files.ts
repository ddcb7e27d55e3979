// The project's files by folder, and those of them that nothing governs.
import { groupBy, lazy } from '../../../model/maps.ts'
import { byCodeUnit } from '../../../model/order.ts'
import { foldersAbove, parentOf } from '../../../model/paths.ts'
import { plural } from '../../../model/wording.ts'
import { toHash } from './address.ts'
import { anchor, type Child, h } from './dom.ts'
import { data, hrefOf, pathOf, subject } from './page-data.ts'
import { filtered, fold, list, number, panel, pathLink } from './widgets.ts'

const pathAt = (position: number) => pathOf(subject(position))
const files = [...data.subjects.keys()].filter((position) => subject(position).governed !== undefined)
const sources = files.filter((position) => subject(position).isSource)

/** Without closing slashes. */
export const listFolders = lazy(() => [...new Set(files.flatMap((position) => foldersAbove(pathAt(position))))])

const STATES = { ungoverned: 'Ungoverned', governed: 'Governed', other: 'Not source' }
function stateOf(position: number): keyof typeof STATES {
  const { isSource, governed } = subject(position)
  return !isSource ? 'other' : governed ? 'governed' : 'ungoverned'
}

const fileLink = (position: number) =>
  pathLink(hrefOf(subject(position)), pathAt(position), { class: `id ${subject(position).type}` })

/**
 * Groups the ungoverned source files: by the outermost folder in which nothing is governed, or else by their own
 * folder.
 */
export function ungovernedPanel(step: number): HTMLElement {
  const byState = groupBy(sources, stateOf)
  const [governed = [], ungoverned = []] = [byState.get('governed'), byState.get('ungoverned')]
  const reached = new Set(governed.flatMap((position) => foldersAbove(pathAt(position))))
  const governedIn = groupBy(governed, (position) => parentOf(pathAt(position)))
  const groups = groupBy(ungoverned, (position) => {
    const outermost = foldersAbove(pathAt(position)).find((folder) => !reached.has(folder))
    return outermost ? `${outermost}/` : parentOf(pathAt(position))
  })
  const rows = [...groups].sort(([a, inA], [b, inB]) => inB.length - inA.length || byCodeUnit(a, b))

  function row([folder, members]: (typeof rows)[number]): HTMLElement {
    const others = governedIn.get(folder)?.length ?? 0
    const count = `${others > 0 ? `${number(members.length)} of ` : ''}${plural(members.length + others, 'source file')}`
    const withSubfolders = folder !== '' && !reached.has(folder.slice(0, -1))
    const href = toHash([
      [withSubfolders ? 'folder' : 'files', folder],
      ['show', 'ungoverned'],
    ])
    const name = pathLink(href, folder || './', { class: 'id file' })
    return fold([h('span.row.pair', name, h('span.muted', count))], () =>
      list(members, (position) => h('div.row', fileLink(position))),
    )
  }
  return panel(
    'Files that nothing governs',
    `${number(ungoverned.length)} of ${plural(sources.length, 'source file')}`,
    rows.length > 0 ? list(rows, row, step) : h('p.muted', 'There are none.'),
  )
}

export function folderPage(folder: string, { withSubfolders }: { withSubfolders: boolean }): Child[] {
  const within = files.filter((at) => pathAt(at).startsWith(folder)).sort((a, b) => byCodeUnit(pathAt(a), pathAt(b)))
  const shown = withSubfolders ? within : within.filter((at) => parentOf(pathAt(at)) === folder)
  const rest = within.length - shown.length
  const toRest =
    rest > 0 && anchor(toHash([['folder', folder]]), `Include the ${plural(rest, 'file')} in its subfolders`)
  const row = (position: number) => h('div.row.pair', fileLink(position), h('span.muted', STATES[stateOf(position)]))
  return [
    h('h1', folder || (withSubfolders ? 'All files' : './')),
    panel('Files', toRest, filtered(shown, row, { groups: STATES, groupsOf: stateOf })),
  ]
}
