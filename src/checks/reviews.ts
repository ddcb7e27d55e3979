import { fingerprint, groupByTarget } from '../graph/fingerprints.ts'
import { idKey } from '../graph/targets.ts'
import { rangeOfTarget } from '../model/annotation.ts'
import { defineRule, diagnose, placeIn } from '../model/diagnostic.ts'
import { defineCheck } from './check.ts'

const STALE_LINK = defineRule('stale-link', 'warning', 'Linked text has changed since it was reviewed')

export const reviewCheck = defineCheck({
  rules: [STALE_LINK],
  reads: ['graph', 'reviews'],
  *run({ graph, reviews }) {
    if (reviews.size === 0) return
    const accepted = new Map([...reviews].map(([target, fingerprints]) => [idKey(target), fingerprints]))
    for (const [name, links] of groupByTarget(graph)) {
      const { to, section } = links[0]!
      if (accepted.get(idKey(name))?.includes(fingerprint(links[0]!)) !== false) continue
      // A link in the config is listed once, however many files it matches.
      const written = new Map(links.map((link) => [link.annotation.inConfig ?? link, link]))
      const [first, ...others] = Array.from(written.values(), ({ file, annotation }) => rangeOfTarget(file, annotation))
      yield diagnose(STALE_LINK, first!, {
        target: { name: to.id, section: section?.name },
        message: `${name} has changed since it was reviewed`,
        suggestion: `Look at the code that links it, then run: contextia review ${name}`,
        ...(others.length > 0 && { related: others.map((other) => placeIn(other.file, other)) }),
      })
    }
  },
})
