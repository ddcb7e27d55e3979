/** The one way to sort text here: a locale would make the output differ between machines. */
export const byCodeUnit = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0)

/** The first of each list, then the second of each, and so on. */
export const alternate = <T>(...lists: T[][]): T[] =>
  lists
    .flatMap((list) => list.map((item, place) => ({ item, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item)
