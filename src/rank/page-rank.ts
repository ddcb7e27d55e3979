/** A weighted edge to the node with the index `to`. */
export interface Step {
  to: number
  weight: number
}

/** The usual value for PageRank: the chance that the walk follows an edge, and does not restart. */
const DAMPING = 0.85
/** 0.85¹⁰⁰ is under 10⁻⁷. A fixed count, in a fixed order, gives the same digits on every machine. */
const ROUNDS = 100

/**
 * Personalized PageRank. `steps` are each node's outgoing edges. The random walk restarts at a node chosen by the
 * `restart` weights, and always does so from a node without edges.
 */
export function pageRank(steps: Step[][], restart: number[]): Float64Array {
  const sum = (values: number[]) => values.reduce((a, b) => a + b, 0)
  const total = sum(restart)
  const start = Float64Array.from(restart, (weight) => weight / total)
  const outgoing = steps.map((list) => sum(list.map(({ weight }) => weight)))

  let ranks = start
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(ranks.length)
    let restarting = 1 - DAMPING
    for (let from = 0; from < ranks.length; from++) {
      const moving = DAMPING * ranks[from]!
      if (outgoing[from] === 0) restarting += moving
      else if (moving > 0) for (const { to, weight } of steps[from]!) next[to]! += (moving * weight) / outgoing[from]!
    }
    for (let node = 0; node < next.length; node++) next[node]! += restarting * start[node]!
    ranks = next
  }
  return ranks
}
