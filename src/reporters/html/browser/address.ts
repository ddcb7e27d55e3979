// Reads and writes the page's URL hash, which names a view and then its filters: `#coverage&show=no-test&q=loans`, or
// `#file=src/a.ts`.

/** What the browser keeps with each entry of its history, also through a reload. */
export interface EntryState {
  /** Tells entries with the same address apart. */
  id: string
  query: string
  scrollTop: number
}

/** What may follow the view in an address. */
const PARAMETERS = ['section', 'show', 'type', 'q'] as const
export type Parameter = (typeof PARAMETERS)[number]

const readAll = () => new URLSearchParams(location.hash.slice(1))

export const toHash = (parameters: Iterable<[string, string]>): string =>
  `#${String(new URLSearchParams([...parameters]))
    .replaceAll('%2F', '/')
    .replace(/=(?=&|$)/g, '')}`

/** The kind of view and its subject: `#file=src/a.ts` gives `['file', 'src/a.ts']`. */
export function readView(): [kind: string, id: string] {
  const [view = ['overview', '']] = [...readAll()].filter(([name]) => !PARAMETERS.some((one) => one === name))
  return view
}

export const readParameter = (name: Parameter): string | null => readAll().get(name)

export const readState = (): Partial<EntryState> => (history.state ?? {}) as Partial<EntryState>

/** Replaces the current history entry, so that Back goes to the previous view and not through each change of filter. */
function replaceEntry(state: Partial<EntryState>, hash?: string): void {
  try {
    history.replaceState({ ...readState(), ...state }, '', hash)
  } catch {
    // Firefox and Safari limit how often this may be called, and throw beyond that, as when a key is held down.
  }
}

export const writeState = (state: Partial<EntryState>): void => replaceEntry(state)

/** An empty value takes the filter out. */
export function writeParameter(name: Parameter, value: string, state: Partial<EntryState> = {}): void {
  const filters = PARAMETERS.map((key): [string, string] => [key, key === name ? value : (readParameter(key) ?? '')])
  replaceEntry(state, toHash([readView(), ...filters.filter(([, text]) => text)]))
}
