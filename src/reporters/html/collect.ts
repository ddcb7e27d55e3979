import { basename } from 'node:path'
import { toPublicDiagnostic } from '../../checks/checks.ts'
import { measureCoverage } from '../../features/coverage/coverage.ts'
import { countLinks } from '../../features/status.ts'
import type { TestRun } from '../../features/test-run.ts'
import { toEdge } from '../../graph/annotation-index.ts'
import type { Edge, Graph } from '../../graph/graph.ts'
import { isImplicit } from '../../graph/implicit-links.ts'
import { type Artifact, ARTIFACT_TYPES, CONTEXTIA_FOLDER, KINDS, type Section } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { isWithin } from '../../model/paths.ts'
import type { Project } from '../../workspace/project.ts'
import { createFramer } from '../frame.ts'
import { createBundleTable } from './bundles.ts'
import { type CandidateOptions, findCandidates } from './candidates.ts'
import { collectSpecs } from './coverage.ts'
import type { GraphEdge, Locate, PageData, PageSubject, PageTarget, PathEdges } from './data.ts'
import { listDocumentsToMend } from './mending.ts'

export interface ReportOptions extends CandidateOptions {
  testRun?: TestRun | undefined
}

/** Gathers all that the page shows. */
export function collectPageData(project: Project, { testRun, ...options }: ReportOptions = {}): PageData {
  const coverage = measureCoverage(project, testRun)
  const { graph, specs, figures, outsideGraph, uncounted, isGoverned } = coverage
  const files = graph.files.filter((file) => !isWithin(file, CONTEXTIA_FOLDER))
  const { artifacts, plainFiles, locate } = listSubjects([...graph.artifacts, ...outsideGraph], files)
  const bundleTable = createBundleTable(project, locate)
  const [isListed, sources] = [new Set(files), new Set(project.layout.codeFiles)]
  const describeFile = (file: string) =>
    isListed.has(file) && {
      ...{ governed: isGoverned(file), isSource: sources.has(file) },
      fileBundle: bundleTable.ofFile(file),
      uncounted: uncounted.get(file),
    }

  const subjects: PageSubject[] = [
    ...artifacts.map((artifact) => {
      const { id, type, title, status, summary, file } = artifact
      const { text, sections } = extractBody(artifact)
      return {
        ...{ id, type, status, summary, file, sections },
        title: title === id ? undefined : title,
        past: graph.isInactive(artifact),
        body: bundleTable.store(text),
        taskBundle: bundleTable.ofTask(artifact),
        ...describeFile(file),
      }
    }),
    ...plainFiles.map((id) => ({ id, type: 'file' as const, ...describeFile(id) })),
  ]
  const withoutCode = specs.flatMap(({ spec, implementations }) => (implementations.length > 0 ? [] : spec))
  function findTarget(name: string, section?: string): PageTarget | undefined {
    const edge = toEdge(graph.resolve(name, ''))
    const subject = edge ? locate(edge.to) : -1
    return subject >= 0 ? { subject, section: section ?? edge?.section?.name } : undefined
  }
  const { candidatesOf, searched } = findCandidates(project, withoutCode, locate, options)
  return {
    name:
      artifacts.find(({ type, outline }) => type === 'identity' && outline.start > 0)?.title ?? basename(project.root),
    subjects,
    edges: [...listEdges(graph, files, locate)].filter(([from, to]) => from >= 0 && to >= 0 && from !== to),
    pathEdges: listPathEdges(graph, locate),
    coverage: collectSpecs(coverage, testRun, locate, candidatesOf),
    figures,
    results: testRun && {
      ...testRun.summary,
      targets: testRun.summary.targets.map((one) => ({ ...one, about: findTarget(one.target) })),
    },
    hasLinks: countLinks(project).annotations > 0,
    prefix: project.config.prefix,
    searched,
    overview: bundleTable.ofIndex(),
    ...bundleTable.contents,
    ...collectProblems(project, testRun, findTarget),
    toMend: listDocumentsToMend(project, options),
  }
}

/** The text below the title, and its sections with their lines counted from there. */
function extractBody({ body, outline }: Artifact): { text: string; sections: Section[] } {
  const lines = body.split('\n')
  const firstWithText = lines.findIndex((line, index) => index >= outline.start && line.trim())
  const first = Math.max(outline.start, firstWithText)
  return {
    text: lines.slice(first).join('\n').trimEnd(),
    sections: outline.sections.map(({ kind, name, label, slug, sourceName, isRepeat, span: [start, end] }) => ({
      ...{ kind, name, label, slug, sourceName, isRepeat },
      span: [Math.max(0, start - first), Math.max(0, end - first)],
    })),
  }
}

/** A file has one subject, whether it is reached by its path, as an artifact, or as a document that a link names. */
function listSubjects(
  all: Artifact[],
  files: string[],
): { artifacts: Artifact[]; plainFiles: string[]; locate: Locate } {
  const readable = ARTIFACT_TYPES.flatMap((type) => all.filter((one) => one.type === type && !one.opaque))
  const artifacts = [...groupBy(readable, ({ file }) => file).values()].map(([first]) => first!)
  const positions = new Map(artifacts.map(({ file }, position) => [file, position]))
  const linkedFiles = all.filter(({ opaque }) => opaque).map(({ file }) => file)
  const plainFiles = [...new Set([...files, ...linkedFiles])].filter((file) => !positions.has(file))
  for (const file of plainFiles) positions.set(file, positions.size)
  const locate: Locate = (subject) => positions.get(typeof subject === 'string' ? subject : subject.file) ?? -1
  return { artifacts, plainFiles, locate }
}

function* listEdges(graph: Graph, files: string[], locate: Locate): Generator<GraphEdge> {
  const label = (key: string, section: Edge['section']) => (section?.name ? `${key} #${section.name}` : key)
  for (const { from, link, found } of graph.links) {
    if (found.kind === 'artifact' && found.missing !== '#')
      yield [locate(from), locate(found.artifact), label(link.key, found.section)]
  }
  for (const artifact of graph.artifacts) {
    for (const work of graph.workOf(artifact)) yield [locate(work), locate(artifact), 'task']
  }
  for (const file of files) {
    for (const link of graph.annotationsIn(file)) {
      const key = isImplicit(link)
        ? link.how === 'cited'
          ? 'cites'
          : 'named in'
        : link.annotation.inConfig
          ? 'links in the config'
          : `@${link.annotation.tag}`
      yield [locate(file), locate(link.to), label(key, link.section)]
    }
  }
}

/** Artifacts with the same `paths` share one entry: as single edges, 2,000 specs for 2,000 files would be 4 million. */
function listPathEdges(graph: Graph, locate: Locate): PathEdges[] {
  const scoped = graph.artifacts.filter((artifact) => artifact.paths.length > 0 && !graph.isRetired(artifact))
  const groups = groupBy(scoped, ({ type, paths }) =>
    JSON.stringify([KINDS[type].governs, paths.map(({ globs, negated }) => [globs, negated])]),
  )
  return [...groups.values()].map((group): PathEdges => {
    const files = graph.scopes.filesOf(group[0]!).filter((file) => !isWithin(file, CONTEXTIA_FOLDER))
    const [ofFiles, ofArtifacts] = [files.map(locate), group.map(locate)]
    return KINDS[group[0]!.type].governs ? [ofFiles, ofArtifacts] : [ofArtifacts, ofFiles]
  })
}

function collectProblems(
  project: Project,
  run: TestRun | undefined,
  findTarget: (name: string, section?: string) => PageTarget | undefined,
): Pick<PageData, 'problems' | 'accepted' | 'buildErrors'> {
  const { diagnostics: problems, accepted } = project.check({ live: true, extra: run?.failures })
  const frame = createFramer(project.files)
  // A diagnostic may be about a symlink that leads out of the project, whose content must not be copied into the page.
  const readable = new Set(project.graph.files)
  return {
    accepted,
    // Checked without today's date, as a build is: what has expired since can't fail it.
    buildErrors: project.check().diagnostics.filter(({ severity }) => severity === 'error').length,
    problems: ['error', 'warning', 'info']
      .flatMap((level) => problems.filter(({ severity }) => severity === level))
      .map((problem) => ({
        ...toPublicDiagnostic(problem),
        frame: readable.has(problem.file) ? frame(problem).frame : '',
        about: findTarget(problem.target.name, problem.target.section),
      })),
  }
}
