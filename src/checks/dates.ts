// What has aged by a given day.
import { isExpired, isStaleHandoff, logsOf } from '../graph/lifetimes.ts'
import { isClosed } from '../model/artifact.ts'
import { defineRule } from '../model/diagnostic.ts'
import { daysBetween } from '../parse/dates.ts'
import { aboutArtifact, aboutEntry, defineCheck } from './check.ts'

const MAX_REFERENCE_DAYS = 180

const EXPIRED = defineRule('expired', 'warning', 'A pattern is past its date')
const STALE_REFERENCE = defineRule(
  'stale-reference',
  'warning',
  `A reference has not been verified for ${MAX_REFERENCE_DAYS} days`,
)
const STALE_TASK = defineRule('stale-task', 'info', "An open task's latest log is old")

export const dateCheck = defineCheck({
  rules: [EXPIRED, STALE_REFERENCE, STALE_TASK],
  reads: ['graph', 'config', 'date'],
  needsDate: true,
  *run({ graph, config, date }) {
    for (const artifact of graph.artifacts) {
      if (graph.isRetired(artifact) || artifact.external) continue
      const { id, expires, verified } = artifact
      if (expires && isExpired(artifact, date)) {
        yield aboutEntry(
          EXPIRED,
          artifact,
          expires,
          `${id} expired on ${expires.value}`,
          'Renew its date if it still holds, or remove it.',
        )
      }
      if (verified && daysBetween(verified.value, date!) > MAX_REFERENCE_DAYS) {
        yield aboutEntry(
          STALE_REFERENCE,
          artifact,
          verified,
          `${id} was last verified on ${verified.value}`,
          'Check that it still holds, and update "verified".',
        )
      }
      const handoff = artifact.type === 'task' && !isClosed(artifact) && logsOf(artifact, graph).at(-1)
      if (handoff && isStaleHandoff(handoff, date, config)) {
        yield aboutArtifact(
          STALE_TASK,
          artifact,
          `The latest log of ${id} is from ${handoff.date}`,
          'Write a new log, or close the task.',
        )
      }
    }
  },
})
