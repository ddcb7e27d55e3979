/** The one way to sort text here: a locale would make the output differ between machines. */
export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** Interleaves lists: `[a1, a2], [b1, b2]` gives `[a1, b1, a2, b2]`. */
export const alternate = <T>(...lists: T[][]): T[] =>
  lists
    .flatMap((list) => list.map((item, place) => ({ item, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item)
