import { plural } from '../../../model/wording.ts'
import { readParameter, readState, toHash, writeParameter, writeState } from './address.ts'
import { anchor, h, set } from './dom.ts'
import { find, type Match } from './matching.ts'
import { hrefOf } from './page-data.ts'
import { list, pathText } from './widgets.ts'

export interface Search {
  /** Restores the query of the current history entry, and highlights the result that has this address. */
  follow(href: string | undefined): void
}

function row(match: Match): HTMLElement {
  if ('folder' in match) {
    const { folder } = match
    const link = anchor(toHash([['folder', folder]]), h('span.id.file', ...pathText(folder)), h('small', 'folder'))
    return set(link, { title: folder, 'aria-label': `${folder} folder` })
  }
  const { subject, section } = match
  const { id, type, title, past } = subject
  const detail = [title, section && `#${section}`].filter(Boolean).join(' ')
  const link = anchor(
    hrefOf(subject, section),
    h(`span.id.${type}`, ...pathText(id)),
    h('small', type),
    detail && h('span.title', detail),
  )
  link.classList.toggle('past', past === true)
  return set(link, { title: id, 'aria-label': [...new Set([id, type, detail])].join(' ').trim() })
}

function describeCounts(found: Match[]): string {
  const subjects = found.flatMap((match) => ('subject' in match ? match.subject : []))
  const [files, folders] = [subjects.filter(({ type }) => type === 'file').length, found.length - subjects.length]
  const counts = [plural(subjects.length - files, 'artifact'), plural(files, 'file')]
  return [...counts, ...(folders > 0 ? [plural(folders, 'folder')] : [])].join(', ')
}

/** The list of all artifacts and files beside every view, and the field that narrows it. */
export function mountSearch(side: HTMLElement): Search {
  const input = set(document.createElement('input'), {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search artifacts and files',
    spellcheck: 'false',
  })
  const status = set(h('p.muted'), { role: 'status' })
  const results = h('div.results')
  side.append(h('div.field', input, h('kbd', '/')), h('div.found', status, results))

  let currentHref: string | undefined

  const links = () => [...results.querySelectorAll('a')]
  function markCurrent(): void {
    for (const link of links())
      link.setAttribute('aria-current', link.hash.split('&')[0] === currentHref ? 'page' : 'false')
  }
  function update(): void {
    const found = find(input.value)
    status.textContent = found.length > 0 ? describeCounts(found) : 'Nothing matches'
    results.replaceChildren(list(found, row, 80))
    results.scrollTop = 0
    markCurrent()
  }

  function edit(): void {
    update()
    setOpen(true)
    writeParameter('q', input.value, { query: input.value })
  }
  /** On a narrow screen the results lie over the view, and only while they are open. */
  const setOpen = (isOpen: boolean) => side.classList.toggle('open', isOpen)

  function move(step: number): void {
    const stops = [input, ...results.querySelectorAll<HTMLElement>('a, button')]
    stops[stops.indexOf(document.activeElement as HTMLElement) + step]?.focus()
  }
  const keys: Record<string, () => void> = {
    ArrowDown() {
      setOpen(true)
      move(1)
    },
    ArrowUp: () => move(-1),
    Escape() {
      input.value = ''
      input.focus()
      edit()
      setOpen(false)
    },
  }
  side.addEventListener('keydown', (event) => {
    if (event.isComposing) return
    const act = event.key === 'Enter' && event.target === input ? () => links()[0]?.click() : keys[event.key]
    if (!act) return
    event.preventDefault()
    act()
  })
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target === input || event.metaKey) return
    event.preventDefault()
    input.focus()
    input.select()
  })
  input.addEventListener('input', edit)
  for (const event of ['focus', 'click']) input.addEventListener(event, () => setOpen(true))
  results.addEventListener('click', ({ target }) => (target as Element).closest('a') && setOpen(false))
  for (const event of ['pointerdown', 'focusin'])
    addEventListener(event, ({ target }) => side.contains(target as Node) || setOpen(false))
  update()

  return {
    follow(href) {
      // Following a link keeps the search, without putting it in the new view's address.
      const query = readParameter('q') ?? readState().query ?? input.value
      currentHref = href
      writeState({ query })
      if (query !== input.value) {
        input.value = query
        update()
      }
      markCurrent()
    },
  }
}
