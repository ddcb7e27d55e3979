// What is implemented, tested and governed. `status` and the report both show this, so that their figures agree.
import { governorsOf, isForAllFiles } from '../../graph/governors.ts'
import type { AnnotationLink, Graph } from '../../graph/graph.ts'
import type { Artifact } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { combineOutcomes } from '../../model/test.ts'
import { type Project, withImplicitLinks } from '../../workspace/project.ts'
import type { TestRun } from '../test-run.ts'
import { findUnlinked, type Unlinked } from './unlinked.ts'

export interface SpecLinks {
  spec: Artifact
  implementations: AnnotationLink[]
  tests: AnnotationLink[]
  skipped: AnnotationLink[]
}

export interface CoverageFigures {
  /** The number of specs, including plain documents that count as specs. `documents` is how many of those there are. */
  specs: number
  documents: number
  implemented: number
  tested: number
  files: number
  governed: number
}

export interface Coverage extends Unlinked {
  /** The graph, including implicit links. */
  graph: Graph
  specs: SpecLinks[]
  /** A rule for the whole project does not count, since it says nothing about one file. */
  isGoverned: (file: string) => boolean
  isTested: (links: Pick<SpecLinks, 'tests' | 'skipped'>) => boolean
  figures: CoverageFigures
}

/** With a test run, a spec is tested only if a test of it has passed and none has failed. */
export function measureCoverage(project: Project, run?: TestRun): Coverage {
  const { graph } = withImplicitLinks(project)
  const unlinked = findUnlinked(project, graph)
  const specs = [...project.graph.artifacts, ...unlinked.outsideGraph]
    .filter((one) => /^(spec|doc)$/.test(one.type) && !one.opaque && !graph.isRetired(one))
    .filter(({ file }) => !unlinked.uncounted.has(file))
    .map((spec): SpecLinks => {
      const byRole = groupBy(graph.annotationsOf(spec), project.tests.roleOf)
      const [implementations = [], tests = [], skipped = []] = (['code', 'test', 'skipped'] as const).map((role) =>
        byRole.get(role),
      )
      return { spec, implementations, tests, skipped }
    })
  const isTested: Coverage['isTested'] = ({ tests, skipped }) =>
    run ? combineOutcomes([...tests, ...skipped].map(run.outcomeOf)) === 'passing' : tests.length > 0
  const isGoverned = (file: string) => !governorsOf(graph, file).every(isForAllFiles)
  const { codeFiles } = project.layout
  const figures = {
    specs: specs.length,
    documents: specs.filter(({ spec }) => spec.type === 'doc').length,
    implemented: specs.filter(({ implementations }) => implementations.length > 0).length,
    tested: specs.filter(isTested).length,
    files: codeFiles.length,
    governed: codeFiles.filter(isGoverned).length,
  }
  return { ...unlinked, graph, specs, isGoverned, isTested, figures }
}
