// An artifact's ID, and the fields that the config asks of its type.
import { aliasKey } from '../graph/aliases.ts'
import type { Artifact } from '../model/artifact.ts'
import { defineRule, type Diagnostic, placeIn } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { parentOf } from '../model/paths.ts'
import { missingField } from '../parse/diagnostics.ts'
import { aboutArtifact, defineCheck, ownArtifacts } from './check.ts'

const DUPLICATE_ID = defineRule('duplicate-id', 'error', 'Two artifacts have the same ID')

export const fieldCheck = defineCheck({
  rules: [DUPLICATE_ID],
  reads: ['graph', 'config'],
  *run({ graph, config }) {
    for (const [first, ...copies] of graph.duplicates) {
      const { file, idAt } = first!
      for (const copy of copies) {
        const message = `${copy.id} is already the ID of ${file}`
        yield {
          ...aboutArtifact(DUPLICATE_ID, copy, message, 'Give this one another ID.'),
          related: [placeIn(file, idAt)],
        }
      }
    }
    yield* checkNumbers(graph.artifacts)
    for (const { file, type, keys, preset } of ownArtifacts(graph)) {
      for (const field of (!preset && config.requiredFields[type]) || []) {
        // These two are always needed, and their absence is reported where the file is read.
        if (field !== 'id' && field !== 'title' && !keys.includes(field)) yield missingField(file, type, field)
      }
    }
  },
})

/**
 * Warns of files in one folder that have the same number, such as two ADRs `0002`. Each is still read, with a longer
 * ID.
 */
function* checkNumbers(artifacts: Artifact[]): Generator<Diagnostic> {
  const aliased = artifacts.filter(({ aliases }) => aliases?.length)
  const groups = groupBy(aliased, ({ file, aliases }) => parentOf(file) + aliasKey(aliases![0]!))
  for (const [first, ...repeats] of groups.values()) {
    for (const repeat of repeats) {
      const message = `${repeat.aliases![0]} is also the number of ${first!.file}`
      yield {
        ...aboutArtifact(DUPLICATE_ID, repeat, message, `Renumber one, or link them as ${first!.id} and ${repeat.id}.`),
        severity: 'warning',
        related: [placeIn(first!.file, first!.idAt)],
      }
    }
  }
}
