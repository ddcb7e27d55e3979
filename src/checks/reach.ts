// Artifacts that no agent would ever be given.
import type { Graph } from '../graph/graph.ts'
import type { Artifact } from '../model/artifact.ts'
import type { Config } from '../model/config.ts'
import { defineRule, type Diagnostic, type Rule } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { listSome } from '../model/wording.ts'
import { aboutArtifact, defineCheck, ownArtifacts } from './check.ts'

const ORPHAN_SPEC = defineRule('orphan-spec', 'warning', 'A live spec has no task and no annotation')
const EMPTY_SCOPE = defineRule('empty-scope', 'warning', 'A norm or pattern reaches no bundle')

export const reachCheck = defineCheck({
  rules: [ORPHAN_SPEC, EMPTY_SCOPE],
  reads: ['graph', 'config'],
  *run({ graph, config }) {
    const unannotated = ownArtifacts(graph).filter(
      (artifact) => !graph.isRetired(artifact) && graph.annotationsOf(artifact).length === 0,
    )
    const isOrphan = (artifact: Artifact) =>
      artifact.type === 'spec' && !graph.linkersOf(artifact).some(({ type }) => type === 'task')
    const isUnreached = (artifact: Artifact) =>
      (artifact.type === 'norm' || artifact.type === 'pattern') &&
      !artifact.always &&
      artifact.paths.length + graph.linkersOf(artifact).length === 0 &&
      !supersedesLinkedArtifact(artifact, graph)

    for (const [first, ...others] of groupByPreset(unannotated.filter(isOrphan), ORPHAN_SPEC, config)) {
      const message = `No task or annotation names ${listIds(first!, others)}`
      const advice =
        others.length > 0
          ? '"contextia suggest" proposes links.'
          : `Add "@spec ${first!.id}" to the code that implements it.`
      yield lowerIfFromPreset(aboutArtifact(ORPHAN_SPEC, first!, message, advice), first!)
    }
    for (const [first, ...others] of groupByPreset(unannotated.filter(isUnreached), EMPTY_SCOPE, config)) {
      const message = `${listIds(first!, others)} ${others.length > 0 ? 'reach' : 'reaches'} no bundle`
      const advice = first!.preset
        ? 'A comment, or "links" in the config, can link a rule of another tool.'
        : 'Give it paths, link it, or mark it "always: true".'
      yield lowerIfFromPreset(aboutArtifact(EMPTY_SCOPE, first!, message, advice), first!)
    }
  },
})

/**
 * Another tool's files start out with no links, so each preset's files share one diagnostic instead of getting one
 * each, unless the config sets the rule's severity.
 */
const groupByPreset = (artifacts: Artifact[], { code }: Rule, { rules }: Config): Iterable<Artifact[]> =>
  groupBy(artifacts, (artifact) => (rules[code] ? artifact : (artifact.preset ?? artifact))).values()

const lowerIfFromPreset = (diagnostic: Diagnostic, { preset }: Artifact): Diagnostic =>
  preset ? { ...diagnostic, severity: 'info' } : diagnostic

const MAX_LISTED_IDS = 3

const listIds = (first: Artifact, others: Artifact[]): string =>
  listSome(
    [first, ...others].map(({ id }) => id),
    MAX_LISTED_IDS,
  )

/** A link to a retired artifact brings its successor into the bundle. */
const supersedesLinkedArtifact = (successor: Artifact, graph: Graph): boolean =>
  successor.links.some(({ key, value }) => {
    const found = key === 'supersedes' ? graph.resolve(value, successor.file) : undefined
    return (
      found?.kind === 'artifact' &&
      graph.linkersOf(found.artifact).length + graph.annotationsOf(found.artifact).length > 0
    )
  })
