// Proposes targets for a link that is being typed, spelled the way that the project's other links are.
import { type Edge, type Graph, targetName } from '../../graph/graph.ts'
import { isRelative } from '../../graph/targets.ts'
import { type Artifact, CONTEXTIA_FOLDER, isMarkdown, type Section } from '../../model/artifact.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { isWithin } from '../../model/paths.ts'
import { leadingRequirementId } from '../../parse/section-names.ts'
import type { Project } from '../../workspace/project.ts'
import { spellPath } from '../rename/links.ts'
import { findAllowedTypes, type Typing } from './link-position.ts'
import { rankTargets } from './ranking.ts'

export interface Proposal {
  /** What to put in place of the word, or of what follows its `#`. */
  text: string
  target: string
  detail: string
  isSection: boolean
}

const MAX_LIKELY = 8

/** Best first. Empty if no link can be written at the cursor. */
export function proposeTargets(project: Project, typing: Typing): Proposal[] {
  const types = findAllowedTypes(project, typing)
  if (!types) return []
  const { graph } = project
  const { file, typed } = typing
  const base = file === CONFIG_FILE ? '' : file
  const { scoreOf, likely } = rankTargets(project, typing)
  const { spellFile, spellSection } = createLinkSpelling(graph, typing, base)
  const rank = (candidates: [text: string, Edge][]): Proposal[] =>
    candidates
      .map(([text, edge]) => ({ text, edge, score: scoreOf(edge) }))
      .sort((a, b) => b.score - a.score)
      .map(({ text, edge }) => ({
        text,
        target: targetName(edge),
        detail: edge.section?.label ?? edge.to.title,
        isSection: edge.section !== undefined,
      }))

  if (typed.includes('#')) {
    const found = graph.resolve(typed.slice(0, typed.indexOf('#')), base)
    if (found.kind !== 'artifact') return []
    const to = found.artifact
    // Of two sections with one name, a link reaches the first.
    const reachable = new Map(to.outline.sections.toReversed().map((section) => [spellSection(section), section]))
    return rank(
      [...reachable].sort(([, a], [, b]) => a.span[0] - b.span[0]).map(([text, section]) => [text, { to, section }]),
    )
  }

  const spell = (artifact: Artifact) => (artifact.id === artifact.file ? spellFile(artifact.file) : artifact.id)
  const isOfType = ({ type }: Artifact) =>
    types.length === 0 ? type !== 'log' : type === 'doc' || types.includes(type)
  const fits = (artifact: Artifact) =>
    isOfType(artifact) && artifact.file !== file && !artifact.opaque && !graph.isRetired(artifact)
  const sections = likely.filter(({ to }) => fits(to)).slice(0, MAX_LIKELY)
  // A document that nothing links is not read, unless search has found it.
  const artifacts = [
    ...new Map(
      [...graph.artifacts, ...likely.map(({ to }) => to)].map((artifact) => [artifact.file, artifact]),
    ).values(),
  ]
  const known = new Set(artifacts.map((artifact) => artifact.file))
  const others = graph.files.filter((path) => isMarkdown(path) && !known.has(path) && !isWithin(path, CONTEXTIA_FOLDER))
  return [
    ...rank([
      ...sections.map((edge): [string, Edge] => [`${spell(edge.to)}#${spellSection(edge.section!)}`, edge]),
      ...artifacts
        .filter(fits)
        .flatMap((to): [string, Edge][] => [[spell(to), { to }], ...listRequirements(graph, to)]),
    ]),
    ...others.map((path) => ({ text: spellFile(path), target: path, detail: '', isSection: false })),
  ]
}

/** The requirement IDs of an artifact, such as `FR-001`, that resolve without naming the artifact. */
const listRequirements = (graph: Graph, to: Artifact): [string, Edge][] =>
  to.outline.sections.flatMap((section) => {
    const id = leadingRequirementId(section.label)
    const found = id && graph.resolve(id, '')
    return found && found.kind === 'artifact' && found.section === section ? [[id, { to, section }]] : []
  })

function createLinkSpelling(graph: Graph, { file, before, typed }: Typing, base: string) {
  // The line being typed is not used as an example of the project's spelling: a half-typed `#cap-` already resolves.
  const line = before.split('\n').length
  const others = graph.comments.filter((comment) => comment.file !== file || comment.annotation.line !== line)
  const links = others.flatMap(({ found }) => (found.kind === 'artifact' ? found : []))
  const byPath = links.filter(({ artifact, head }) => head && artifact.type === 'doc')
  const hasExtension = byPath.filter(({ head }) => isMarkdown(head)).length * 2 >= byPath.length
  const example = (isRelative(typed) ? './' : '') + (hasExtension ? 'a.md' : 'a')
  const labels = new Map(links.map(({ section, label }) => [section, label]))
  return {
    spellFile: (path: string) => spellPath(example, path, base)[0]!,
    spellSection: (section: Section): string =>
      labels.get(section) ?? ((section.kind !== 'anchor' && leadingRequirementId(section.label)) || section.name),
  }
}
