// Whether `paths` match any files, and agree with the annotations.
import type { ResolvedAnnotation } from '../graph/graph.ts'
import { matchTestFiles } from '../graph/test-links.ts'
import { rangeOfTarget } from '../model/annotation.ts'
import type { Artifact } from '../model/artifact.ts'
import { type Config, CONFIG_FILE, type Source } from '../model/config.ts'
import { defineRule, diagnose, type Diagnostic, placeIn, rangeIn, respell } from '../model/diagnostic.ts'
import { aboutEntry, type CheckInput, defineCheck, ownArtifacts } from './check.ts'

const BROKEN_PATH = defineRule('broken-path', 'warning', 'A paths entry matches no file')
const OUTSIDE_PATHS = defineRule('outside-paths', 'warning', 'A file has @spec for a spec whose paths leave it out')
const UNANNOTATED_PATH = defineRule('unannotated-path', 'info', "No file under one of a spec's paths has its @spec")

type PathInput = Pick<CheckInput, 'graph' | 'config' | 'nearMisses'>

export const pathCheck = defineCheck({
  rules: [BROKEN_PATH, OUTSIDE_PATHS, UNANNOTATED_PATH],
  reads: ['graph', 'config', 'nearMisses'],
  *run(input) {
    for (const artifact of ownArtifacts(input.graph)) yield* checkEntries(artifact, input)
    yield* checkAnnotatedFiles(input.graph.annotations, input)
    yield* checkConfigPaths(input)
  },
})

const applyStrictness = (diagnostic: Diagnostic, { strictBidirectional }: Config): Diagnostic =>
  strictBidirectional ? { ...diagnostic, severity: 'error' } : diagnostic

function* checkEntries(artifact: Artifact, { graph, config, nearMisses }: PathInput): Generator<Diagnostic> {
  if (artifact.paths.length === 0 || graph.isInactive(artifact)) return
  const isSpec = artifact.type === 'spec'
  const implementations = graph.annotationsOf(artifact).filter(({ annotation }) => annotation.tag === 'spec')
  for (const scope of artifact.paths.filter(({ negated, isImplied }) => !negated && !isImplied)) {
    if (graph.scopes.filesMatching(scope).length === 0) {
      const diagnostic = aboutEntry(BROKEN_PATH, artifact, scope, `${scope.value} matches no file`)
      // A draft may name code that is not written yet.
      const isImplemented = isSpec && !artifact.preset && /^(current|implemented)$/.test(artifact.status ?? '')
      yield {
        ...diagnostic,
        ...respell(diagnostic, scope.value, nearMisses.forGlob(scope.value)),
        ...(isImplemented && { severity: 'error' }),
      }
    } else if (
      isSpec &&
      !implementations.some(({ file }) => graph.documents.has(file) && graph.scopes.matches(scope, file))
    ) {
      const message = `No file under ${scope.value} has @spec ${artifact.id}`
      yield applyStrictness(aboutEntry(UNANNOTATED_PATH, artifact, scope, message), config)
    }
  }
}

function* checkConfigPaths({ graph, config, nearMisses }: PathInput): Generator<Diagnostic> {
  for (const scope of config.links.flatMap(({ paths }) => paths)) {
    if (scope.negated || graph.scopes.filesMatching(scope).length > 0) continue
    const at = rangeIn(CONFIG_FILE, scope, scope.value)
    yield diagnose(BROKEN_PATH, at, {
      target: { name: 'links', detail: scope.value },
      message: `${scope.value} matches no file`,
      ...respell(at, scope.value, nearMisses.forGlob(scope.value)),
    })
  }
}

export function* checkAnnotatedFiles(
  annotations: ResolvedAnnotation[],
  { graph, config }: PathInput,
): Generator<Diagnostic> {
  const isTestFile = matchTestFiles(config)
  const reportedInConfig = new Set<unknown>()
  for (const { file, annotation, found } of annotations) {
    if (reportedInConfig.has(annotation)) continue
    if (annotation.tag !== 'spec' || found.kind !== 'artifact' || found.missing === '#') continue
    const spec = found.artifact
    const hasPaths = spec.type === 'spec' && spec.paths.length > 0 && !graph.isRetired(spec)
    if (!hasPaths || !graph.documents.has(file) || graph.scopes.covers(spec, file) || isTestFile(file)) continue
    if (annotation.inConfig) reportedInConfig.add(annotation)
    const diagnostic = diagnose(OUTSIDE_PATHS, rangeOfTarget(file, annotation), {
      target: { name: spec.id },
      message: `The paths of ${spec.id} leave out a file that implements it`,
      suggestion: annotation.inConfig
        ? `Add ${file} to the paths in ${spec.file}, or narrow this link.`
        : `Add the file to the paths in ${spec.file}, or use @test in a test.`,
      related: [placeIn(spec.file, spec.paths[0])],
    })
    yield applyStrictness(diagnostic, config)
  }
}

const aboutConfig = (name: string, message: string, suggestion: string): Diagnostic =>
  diagnose(BROKEN_PATH, rangeIn(CONFIG_FILE), { target: { name }, message, suggestion })

const SOURCES_ADVICE = 'Correct "sources", or remove the entry.'

export const missingSource = (folder: string): Diagnostic =>
  aboutConfig(folder, `The source folder ${folder} does not exist`, SOURCES_ADVICE)

export const unfitSource = (folder: string, preset: string): Diagnostic =>
  aboutConfig(folder, `No file in the source folder ${folder || '.'} fits the preset "${preset}"`, SOURCES_ADVICE)

export const unmatchedSource = ({ path, paths = [] }: Source): Diagnostic =>
  aboutConfig(path, `The paths of the source ${path || '.'} match no file: ${paths.join(', ')}`, SOURCES_ADVICE)

export const emptySourcePaths = (paths: string[]): Diagnostic =>
  aboutConfig(
    'source_paths',
    `No file is under ${paths.join(', ')}, so no annotation is read`,
    'Correct "source_paths".',
  )
