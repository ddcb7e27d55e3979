// Keeps a view for each entry of the browser's history, so that Back and Forward show it as it was left.
import { readState, writeState } from './address.ts'

const MAX_KEPT = 30

/** A view that the user has left. Its elements remember which rows were open and how much of each list was shown. */
interface Kept {
  view: HTMLElement
  focused: Element | null
  scrolls: { element: Element; left: number; top: number }[]
}

/** `draw` makes the view that the address names. `onShow` is called after each change of view. */
export function followHistory(main: HTMLElement, draw: () => HTMLElement, onShow: () => void): void {
  const kept = new Map<string, Kept>()
  let current: { id: string; view: HTMLElement } | undefined

  function keep({ id, view }: { id: string; view: HTMLElement }): void {
    const scrolls = [main, ...view.querySelectorAll('.scrolls')].map((element) => ({
      ...{ element, left: element.scrollLeft, top: element.scrollTop },
    }))
    kept.set(id, { view, scrolls, focused: view.contains(document.activeElement) ? document.activeElement : null })
    if (kept.size > MAX_KEPT) kept.delete(kept.keys().next().value!)
  }

  function show(): void {
    const { id = String(Math.random()), scrollTop } = readState()
    if (id === current?.id) return
    if (current) keep(current)
    const { view = draw(), focused, scrolls = [{ element: main, left: 0, top: scrollTop ?? 0 }] } = kept.get(id) ?? {}
    const isFirstVisit = !kept.delete(id) && scrollTop === undefined
    current = { id, view }
    writeState({ id })
    main.replaceChildren(view)
    onShow()
    for (const { element, left, top } of scrolls) element.scrollTo(left, top)
    if (isFirstVisit) view.querySelector('mark')?.scrollIntoView()
    const target = focused instanceof HTMLElement ? focused : main
    target.focus({ preventScroll: true })
  }

  history.scrollRestoration = 'manual'
  // Moving between two entries with the same hash fires only `popstate`.
  for (const event of ['popstate', 'hashchange']) addEventListener(event, show)
  main.addEventListener('scrollend', () => writeState({ scrollTop: main.scrollTop }))
  show()
}
