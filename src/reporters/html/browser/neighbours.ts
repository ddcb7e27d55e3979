// What links to what, looked up for one subject at a time.
import { append, lazy } from '../../../model/maps.ts'
import { data } from './page-data.ts'

/** Edges with one label, from a subject to each of a set. Subjects that match the same `paths` share one set. */
interface EdgeSet {
  others: Set<number>
  label: string
}

const edgeSets = lazy(() => {
  const [outgoing, incoming] = [new Map<number, EdgeSet[]>(), new Map<number, EdgeSet[]>()]
  function add(from: number[], to: number[], label: string): void {
    const [sources, targets] = [new Set(from), new Set(to)]
    for (const position of from) append(outgoing, position, { others: targets, label })
    for (const position of to) append(incoming, position, { others: sources, label })
  }
  for (const [from, to] of data.pathEdges) add(from, to, 'paths')
  for (const [from, to, label] of data.edges) add([from], [to], label)
  return { outgoing, incoming }
})

const around = (position: number, all: EdgeSet[] = []): number[] =>
  [...new Set(all.flatMap(({ others }) => [...others]))].filter((other) => other !== position).sort((a, b) => a - b)

export const linkedBy = (position: number): number[] => around(position, edgeSets().outgoing.get(position))
export const linking = (position: number): number[] => around(position, edgeSets().incoming.get(position))

/** Empty if the first does not link the second. */
export function labelOf(from: number, to: number): string {
  const all = from === to ? [] : (edgeSets().outgoing.get(from) ?? [])
  return [...new Set(all.filter(({ others }) => others.has(to)).map(({ label }) => label))].join(', ')
}
