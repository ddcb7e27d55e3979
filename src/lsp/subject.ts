// What the cursor is on: a link, or something that links can name.
import { toEdge } from '../graph/annotation-index.ts'
import type { Edge } from '../graph/graph.ts'
import { listWrittenLinks, type WrittenLink } from '../graph/written-links.ts'
import { type Artifact, isMarkdown, type Section } from '../model/artifact.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { type Position, type Range, rangeIn } from '../model/diagnostic.ts'
import { leadingRequirementId } from '../parse/section-names.ts'
import { isAt, type Request } from './request.ts'

export function findLink({ project, configError, isHere }: Request, position: Position): WrittenLink | undefined {
  if (configError && isHere(CONFIG_FILE)) return undefined
  return listWrittenLinks(project.graph).find(({ at }) => isAt(at, position) && isHere(at.file))
}

/** The artifact or linked document that the request is about. Nothing for any other file. */
export const findArtifact = ({ project, file, isHere }: Request): Artifact | undefined =>
  isMarkdown(file) ? project.graph.artifacts.find((artifact) => isHere(artifact.file)) : undefined

export const lineOf = ({ bodyLine }: Artifact, { span }: Section): number => bodyLine + span[0]

/** The words that name a section, or else the start of its first line. */
export function rangeOfName(artifact: Artifact, section: Section): Range {
  const text = artifact.body.split('\n')[section.span[0]] ?? ''
  const id = section.kind !== 'heading' && leadingRequirementId(section.label)
  const name = [id, section.label].find((spelling) => spelling && text.includes(spelling)) || ''
  return rangeIn(artifact.file, { line: lineOf(artifact, section), column: text.indexOf(name) + 1 }, name)
}

/** The ID or the section that is declared on a line. Of two names on one line, the one under the cursor, or the heading. */
export function findDeclared(request: Request, position: Position): Edge | undefined {
  const to = findArtifact(request)
  if (!to) return undefined
  const sections = to.outline.sections.filter((section) => lineOf(to, section) === position.line)
  const section =
    sections.find((one) => isAt(rangeOfName(to, one), position)) ??
    sections.find(({ kind }) => kind !== 'anchor') ??
    sections[0]
  return section || to.idAt.line === position.line ? { to, section } : undefined
}

export function findSubject(request: Request, position: Position): Edge | undefined {
  const link = findLink(request, position)
  return link ? toEdge(link.found) : findDeclared(request, position)
}
