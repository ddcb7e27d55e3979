// Hover, definition, references and code lenses.
import type * as Lsp from 'vscode-languageserver'
import { rangeOfId } from '../checks/check.ts'
import { show } from '../features/show.ts'
import { toEdge } from '../graph/annotation-index.ts'
import type { Edge } from '../graph/graph.ts'
import { listWrittenLinks, type WrittenLink } from '../graph/written-links.ts'
import type { Artifact, Section } from '../model/artifact.ts'
import { type Position, type Range, rangeIn } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { contains, mergeSpans, spansOf } from '../model/spans.ts'
import { plural } from '../model/wording.ts'
import { leadingRequirementId } from '../parse/section-names.ts'
import { codeSpan } from '../reporters/markdown.ts'
import type { Project } from '../workspace/project.ts'
import type { Request } from './request.ts'
import { findArtifact, findLink, findSubject, lineOf, rangeOfName } from './subject.ts'

/** A guess at how much anyone reads in a tooltip. */
const MAX_HOVER_CHARACTERS = 6000
/** The client implements it, as the protocol has no such command. It takes a URI, a position and the locations. */
const SHOW_REFERENCES = 'contextia.showReferences'

/** A section's text, or the start of a long one. `formats` are the editor's, with the one it prefers first. */
export function describe(project: Project, { to, section }: Edge, formats: Lsp.MarkupKind[] = []): Lsp.MarkupContent {
  const kind = formats[0] === 'markdown' ? 'markdown' : 'plaintext'
  const literal = kind === 'markdown' ? codeSpan : String
  const text = section
    ? project.renderCache
        .artifactTextOf(to)
        .print(mergeSpans(spansOf([section])))
        .join('')
    : show(project, { artifact: to }).text
  const place = section ? `${to.file}:${lineOf(to, section)}` : to.file
  const head = [to.type, to.status && literal(to.status), literal(place)]
  const isLong = text.length > MAX_HOVER_CHARACTERS
  const shown = isLong ? text.slice(0, MAX_HOVER_CHARACTERS).replace(/\n[^\n]*$/, '') : text
  // The note stands above the text, which may be cut within a code block.
  const note = isLong ? ['only its start is shown'] : []
  return { kind, value: `${[...head, ...note].filter(Boolean).join(' · ')}\n\n${shown}` }
}

export function hover(request: Request, position: Position): Lsp.Hover | undefined {
  const link = findLink(request, position)
  const edge = link && toEdge(link.found)
  const formats = request.capabilities.textDocument?.hover?.contentFormat
  return edge && { contents: describe(request.project, edge, formats), range: request.locate(link.at).range }
}

const rangeOfEdge = ({ to, section }: Edge): Range => (section ? rangeOfName(to, section) : rangeOfId(to))

/** A link to a section that is missing leads to its document. */
export function findDefinition(request: Request, position: Position): Lsp.Location[] {
  const found = findLink(request, position)?.found
  if (!found || found.kind === 'url') return []
  const edges =
    found.kind === 'artifact'
      ? [{ to: found.artifact, section: found.section }]
      : (found.definers ?? []).map((to) => ({ to }))
  return edges.map((edge) => request.locate(rangeOfEdge(edge)))
}

type LinkTo = WrittenLink & { section: Section | undefined }

const listLinksTo = ({ graph }: Project, artifact: Artifact): LinkTo[] =>
  listWrittenLinks(graph).flatMap((link) => {
    const edge = toEdge(link.found)
    return edge?.to === artifact ? { ...link, section: edge.section } : []
  })

/** The links to a section or to its sub-sections; without a section, all of them. */
const within = (links: LinkTo[], section: Section | undefined): LinkTo[] =>
  section ? links.filter((link) => link.section && contains(section.span, link.section.span)) : links

export function findReferences(request: Request, position: Position, includeDeclaration: boolean): Lsp.Location[] {
  const edge = findSubject(request, position)
  if (!edge) return []
  const ranges = within(listLinksTo(request.project, edge.to), edge.section).map(({ at }) => at)
  return [...(includeDeclaration ? [rangeOfEdge(edge)] : []), ...ranges].map(request.locate)
}

function countLinks({ graph, tests }: Project, links: LinkTo[]): string {
  function roleOf({ from, base, at, under }: LinkTo): string {
    if (from) return 'frontmatter'
    const comment = graph
      .annotationsIn(base)
      .find(({ annotation }) => !annotation.inConfig && annotation.line === at.line)
    return comment ? tests.roleOf(comment) : under === 'test' ? 'test' : 'code'
  }
  const roles = links.map(roleOf)
  const count = (role: string) => roles.filter((one) => one === role).length
  return [
    `${count('code')} in code`,
    plural(count('test'), 'test'),
    ...(count('skipped') > 0 ? [`${count('skipped')} skipped`] : []),
    ...(count('frontmatter') > 0 ? [`${count('frontmatter')} in frontmatter`] : []),
  ].join(', ')
}

/** One lens for the artifact, and one for each line that starts a linked section or a requirement. */
export function listLenses(request: Request): Lsp.CodeLens[] {
  const artifact = findArtifact(request)
  if (!artifact) return []
  const links = listLinksTo(request.project, artifact)
  function toLens(at: Range, own: LinkTo[]): Lsp.CodeLens {
    const { uri, range } = request.locate(at)
    const locations = own.map((link) => request.locate(link.at))
    return {
      range,
      command: {
        title: countLinks(request.project, own),
        command: SHOW_REFERENCES,
        arguments: [uri, range.start, locations],
      },
    }
  }
  const { sections, start } = artifact.outline
  const isRequirement = ({ label }: Section) =>
    leadingRequirementId(label) !== undefined || /^Requirement\b/.test(label)
  // The title heading gets no lens as a section: the artifact's lens counts its links.
  const byLine = groupBy(
    sections.filter(({ span }) => span[0] >= start),
    ({ span }) => span[0],
  )
  const lenses = [...byLine.values()].flatMap((onOneLine) => {
    const section = onOneLine.reduce((widest, other) => (other.span[1] > widest.span[1] ? other : widest))
    const own = within(links, section)
    const at = rangeIn(artifact.file, { line: lineOf(artifact, section), column: 1 })
    return own.length > 0 || onOneLine.some(isRequirement) ? toLens(at, own) : []
  })
  const title = start > 0 && artifact.idAt.line === 1 ? artifact.outline.headings[0] : undefined
  const top = title
    ? rangeIn(artifact.file, { line: artifact.bodyLine + title.span[0], column: 1 })
    : rangeOfId(artifact)
  const isLinkable = links.length > 0 || /^(spec|doc|norm|decision|pattern)$/.test(artifact.type)
  return [
    ...(isLinkable ? [toLens(top, links)] : []),
    ...lenses.sort((a, b) => a.range.start.line - b.range.start.line),
  ]
}
