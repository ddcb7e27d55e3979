// The files that a task is about, and the list of them that ends its bundle.
import { isTestPath } from '../graph/document-paths.ts'
import { type AnnotationLink, type Edge, type Graph, targetName } from '../graph/graph.ts'
import type { Artifact } from '../model/artifact.ts'
import { groupBy } from '../model/maps.ts'
import { overlaps } from '../model/spans.ts'
import { listSome } from '../model/wording.ts'
import type { Listing } from './listing.ts'
import type { Choice } from './types.ts'

// The limits here are guesses.
const MAX_FILES = 40
/** A task whose own `paths` hold no more files than this has picked them one by one. */
const MAX_NAMED_FILES = 3
/** The most lines and targets that are named for one file. */
const MAX_PLACES = 4
/** The most that the list may take of the bundle's text. */
const MAX_SHARE = 1 / 5

export interface TaskFiles {
  all: string[]
  /** Those of the task's own `paths`. */
  own: string[]
  /** The annotations that name what the task links. Where it links only sections, they are those of these sections. */
  annotations: AnnotationLink[]
  /** The specs and documents that it links. */
  specs: Set<Artifact>
}

export function findTaskFiles(graph: Graph, task: Artifact, linked: Choice[]): TaskFiles {
  const specs = linked.filter(({ artifact: { type } }) => type === 'spec' || type === 'doc')
  const edges = graph.linksOf(task)
  const related = specs.flatMap(({ artifact, sections }) => {
    const isWhole = sections.length === 0 || edges.some(({ to, section }) => to === artifact && !section)
    const isMeant = ({ section }: Edge) =>
      isWhole || (section && sections.some(({ span }) => overlaps(span, section.span)))
    const all = graph.annotationsOf(artifact)
    const meant = all.filter(isMeant)
    // If the task links sections, files that link the whole spec are listed only when no file links those sections.
    const byPaths = isWhole || meant.length === 0 ? graph.scopes.filesOf(artifact) : []
    return { annotations: meant.length > 0 ? meant : all.filter(({ section }) => !section), byPaths }
  })
  const own = graph.scopes.filesOf(task)
  const annotations = related.flatMap((spec) => spec.annotations)
  const all = new Set([...own, ...related.flatMap(({ byPaths }) => byPaths), ...annotations.map(({ file }) => file)])
  return { all: [...all], own, annotations, specs: new Set(specs.map(({ artifact }) => artifact)) }
}

const isTest = ({ file, annotation }: AnnotationLink): boolean => annotation.tag === 'test' || isTestPath(file)

/**
 * Best first: those that the task picks, then by how many of the task's targets a file implements, then tests, then the
 * task's own paths.
 */
export function listTaskFiles(graph: Graph, { all, own, annotations, specs }: TaskFiles, choices: Choice[]): Listing {
  const rules = new Set(choices.flatMap(({ artifact }) => (specs.has(artifact) ? [] : artifact)))
  const byFile = groupBy(annotations, ({ file }) => file)
  const ownFiles = new Set(own)
  const scored = all.map((file) => {
    const ofSpecs = byFile.get(file) ?? []
    const ofRules = graph.annotationsIn(file).filter(({ to }) => rules.has(to))
    const implemented = new Set(ofSpecs.filter((link) => !isTest(link)).map(targetName))
    const isNamed = own.length <= MAX_NAMED_FILES && ownFiles.has(file)
    const scores = [
      Number(isNamed),
      implemented.size,
      ofSpecs.length,
      Number(ownFiles.has(file)),
      Math.sign(ofRules.length),
    ]
    return { file, links: [...ofSpecs, ...ofRules], scores }
  })
  scored.sort((a, b) => a.scores.reduce((order, score, index) => order || b.scores[index]! - score, 0))
  const best = scored.slice(0, MAX_FILES)
  const entries = best.map(({ file, links }) => describeFile(file, links))
  const briefEntries = best.map(({ file, links: [first] }) => `- ${file}${first ? `:${first.annotation.line}` : ''}`)
  return { heading: 'Files', entries, briefEntries, total: all.length, maxShare: MAX_SHARE }
}

/** As in `- src/fines.ts:8 fineInCents (SPEC-FINES#rate)`. */
export function describeFile(file: string, links: AnnotationLink[]): string {
  const places = [...groupBy(links, ({ annotation }) => annotation.symbol ?? annotation.line).values()].map((group) => {
    const { line, symbol } = group[0]!.annotation
    const targets = group.map((link) => (isTest(link) ? 'tests ' : '') + targetName(link))
    return { at: `${line}${symbol ? ` ${symbol}` : ''}`, targets: listSome([...new Set(targets)], MAX_PLACES) }
  })
  // Neighbours that name the same targets name them once.
  const printed = places.map(({ at, targets }, index) =>
    index + 1 < MAX_PLACES && targets === places[index + 1]?.targets ? at : `${at} (${targets})`,
  )
  return `- ${file}${printed.length > 0 ? `:${listSome(printed, MAX_PLACES)}` : ''}`
}
