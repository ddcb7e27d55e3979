// Finds what to serve first for the lines that were asked about: in code, the links of the declarations at those lines;
// in a document, the sections at those lines.
import type { Listing } from '../bundle/listing.ts'
import type { Focus } from '../bundle/select.ts'
import { findOpeningEnd, openingSection } from '../bundle/summary.ts'
import { describeFile } from '../bundle/task-files.ts'
import type { AnnotationLink } from '../graph/graph.ts'
import type { Artifact, Section, Span } from '../model/artifact.ts'
import { groupBy } from '../model/maps.ts'
import { contains, overlaps } from '../model/spans.ts'
import type { Project } from '../workspace/project.ts'
import { outlineOf, type Places } from './places.ts'

const MAX_LINKING_FILES = 40

export interface Focused {
  /** Most important first. */
  focus: Focus[]
  /** The code that links the sections at those places. */
  listings: Listing[]
}

export function findFocus(project: Project, places: Places): Focused {
  const { graph } = project
  const documents = new Map(graph.artifacts.flatMap((artifact) => (artifact.opaque ? [] : [[artifact.file, artifact]])))
  const focus: Focus[] = []
  const linkers: AnnotationLink[] = []
  for (const [file, spans] of places) {
    const artifact = documents.get(file)
    if (!artifact) focus.push(...focusInCode(project, file, spans))
    else {
      const inBody = spans.map(([start, end]): Span => [start - artifact.bodyLine + 1, end - artifact.bodyLine + 1])
      const links = graph.annotationsOf(artifact)
      const ofSections = links.filter(({ section }) => section && inBody.some((span) => overlaps(span, section.span)))
      focus.push(...focusInDocument(artifact, inBody, ofSections))
      linkers.push(...ofSections, ...links.filter(({ section }) => !section))
    }
  }
  const files = [...groupBy(linkers, ({ file }) => file)]
  const entries = files.slice(0, MAX_LINKING_FILES).map(([file, links]) => describeFile(file, links))
  return {
    focus: [...focus.filter(({ by }) => by === 'place'), ...focus.filter(({ by }) => by === 'header')],
    listings: [{ heading: 'Code that links this text', entries, total: files.length }],
  }
}

/** The innermost declaration around a place comes first, then those further out, then those within the place. */
function focusInCode(project: Project, file: string, spans: Span[]): Focus[] {
  const links = project.graph.annotationsIn(file)
  const outline = links.length > 0 ? outlineOf(project, file) : undefined
  const ranked = links.flatMap(
    ({ to, section, annotation: { line, inConfig } }): { focus: Focus; size: number } | [] => {
      const subject = inConfig ? 'file' : outline?.subjectAt(line - 1)
      const edge = { to, section, reason: 'annotation' as const }
      if (subject === 'file') return { focus: { ...edge, by: 'header' }, size: Infinity }
      const span: Span = subject?.span ?? [line - 1, line]
      if (!spans.some((place) => overlaps(place, span))) return []
      const isAround = spans.some((place) => contains(span, place))
      return { focus: { ...edge, by: 'place' }, size: isAround ? span[1] - span[0] : Number.MAX_SAFE_INTEGER }
    },
  )
  return ranked.sort((a, b) => Math.sign(a.size - b.size) || 0).map(({ focus }) => focus)
}

/** The sections that contain the lines, followed by the sections there that code links. */
function focusInDocument(artifact: Artifact, spans: Span[], links: AnnotationLink[]): Focus[] {
  const toFocus = (section?: Section): Focus => ({ to: artifact, section, by: 'place', reason: 'place' })
  const headings = artifact.outline.sections.filter(
    ({ kind, span }) => kind === 'heading' && span[0] >= findOpeningEnd(artifact),
  )
  // A heading's own text ends at the next heading of any level.
  const touched = headings.filter(({ span: [start, end] }, index) =>
    spans.some((span) => overlaps(span, [start, Math.min(end, headings[index + 1]?.span[0] ?? end)])),
  )
  const opening = openingSection(artifact)
  const isInFrontmatter = spans.some(([start]) => start < 0)
  const sections = [...(spans.some((span) => overlaps(span, opening.span)) ? [opening] : []), ...touched]
  return [...sections, ...links.map(({ section }) => section), ...(isInFrontmatter ? [undefined] : [])].map(toFocus)
}
