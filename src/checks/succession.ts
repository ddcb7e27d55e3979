import type { ResolvedLink } from '../graph/graph.ts'
import { listSuccessions } from '../graph/retirement.ts'
import type { Artifact } from '../model/artifact.ts'
import { defineRule, diagnose, type Diagnostic, rangeIn } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { defineCheck } from './check.ts'

const SUPERSEDE_CYCLE = defineRule('supersede-cycle', 'error', 'Artifacts supersede each other in a circle')

export const successionCheck = defineCheck({
  rules: [SUPERSEDE_CYCLE],
  reads: ['graph'],
  run: ({ graph }) => findCycles(graph.links),
})

/** Reports each cycle once, at the link that closes it. */
function* findCycles(links: ResolvedLink[]): Generator<Diagnostic> {
  const steps = groupBy(listSuccessions(links), ({ newer }) => newer)
  const visited = new Set<Artifact>()

  for (const start of steps.keys()) {
    if (visited.has(start)) continue
    // A depth-first search with an explicit stack, since a long chain could overflow the call stack.
    const trail = [{ artifact: start, next: 0 }]
    const onTrail = new Map([[start, 0]])
    for (let top = trail.at(-1); top; top = trail.at(-1)) {
      visited.add(top.artifact)
      const step = steps.get(top.artifact)?.[top.next++]
      if (!step) onTrail.delete(trail.pop()!.artifact)
      else if (onTrail.has(step.older)) {
        yield describeCycle(
          step.resolvedLink,
          trail.slice(onTrail.get(step.older)).map(({ artifact }) => artifact.id),
        )
      } else if (!visited.has(step.older)) {
        onTrail.set(step.older, trail.push({ artifact: step.older, next: 0 }) - 1)
      }
    }
  }
}

function describeCycle({ from, link }: ResolvedLink, ids: string[]): Diagnostic {
  const [name = '', ...others] = ids
  return diagnose(SUPERSEDE_CYCLE, rangeIn(from.file, link, link.value), {
    target: { name, ...(others.length > 0 && { detail: others.join(' ') }) },
    message: `These supersede each other: ${[...ids, name].join(' → ')}`,
  })
}
