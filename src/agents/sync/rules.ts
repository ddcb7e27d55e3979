// Decides which artifacts become rule files, and for which files. The globs are not yet in any agent's syntax.
import { chooseWhole } from '../../bundle/select.ts'
import { byPosition, isPointer, isWanted } from '../../bundle/selection.ts'
import type { Choice, Claim, View } from '../../bundle/types.ts'
import { findAlwaysSections } from '../../graph/always-sections.ts'
import type { AnnotationLink, Graph } from '../../graph/graph.ts'
import { isExpired } from '../../graph/lifetimes.ts'
import { type Artifact, KINDS, type Scope } from '../../model/artifact.ts'
import { append } from '../../model/maps.ts'
import { compileGlob } from '../../parse/glob-matching.ts'
import { hasWildcard } from '../../parse/globs.ts'
import { INSTRUCTION_FILES } from '../agents.ts'

export interface AgentRule {
  choice: Choice
  /** Unset for a rule that is always on. */
  globs?: string[]
  /**
   * The negated globs. No agent documents negation, so the rule loads for these files too, and its text says that it
   * does not apply to them.
   */
  exceptions: string[]
}

export const isLive = ({ graph, date }: View, artifact: Artifact): boolean =>
  !graph.isInactive(artifact) && !isExpired(artifact, date) && !artifact.damaged

export function selectRules(view: View): AgentRule[] {
  const { graph } = view
  const inherited = inheritAnnotations(graph)

  return graph.artifacts.flatMap((artifact): AgentRule | [] => {
    if (!isLive(view, artifact) || !isWanted(artifact, view.config)) return []
    const choice = choose(view, artifact)
    if (artifact.always) return { choice: { ...choice, reason: 'always' }, exceptions: [] }

    // A guide for all files gets no rule file, which would be loaded whole with every file. The hook gives its relevant
    // parts.
    const isGeneralGuide = artifact.preset === 'conventions' && artifact.paths.every(({ value }) => value === '**')
    const paths = KINDS[artifact.type].governs && !isGeneralGuide ? artifact.paths : []
    const scoped = paths.filter(({ negated }) => !negated).flatMap((scope) => spellOut(scope, graph))
    const annotationLinks = [...graph.annotationsOf(artifact), ...(inherited.get(artifact) ?? [])]
    const isCovered = (file: string) => paths.length > 0 && graph.scopes.covers(artifact, file)
    const annotated = annotationLinks.flatMap(({ file }) => (isCovered(file) ? [] : file.replaceAll('*', '?'))).sort()
    const globs = [...new Set([...scoped, ...annotated])]
    if (globs.length === 0) return []

    const linked = annotationLinks.flatMap(({ section }) => section ?? [])
    const claimed = [...new Set([...linked, ...findAlwaysSections(artifact, view.config.alwaysSections)])]
    const claims = claimed.map((section, order): Claim => ({ by: 'link', section, order }))
    const isWhole = scoped.length > 0 || annotationLinks.some(({ section }) => !section)
    const asked = choice.asked === 'full' && !choice.pin && !isWhole ? 'sections' : choice.asked
    const exceptions = paths.flatMap(({ negated, value }) => (negated ? value.slice(1) : []))
    return { choice: { ...choice, asked, sections: claimed.sort(byPosition), claims }, globs, exceptions }
  })
}

/** A choice for one artifact by itself, at the depth that a bundle would ask for. */
export function choose({ config }: View, artifact: Artifact): Choice {
  const choice: Choice = { ...chooseWhole(artifact), reason: 'path', distance: 1, layer: 'semantic' }
  if (isPointer(artifact)) return { ...choice, asked: 'meta' }
  return artifact.required ? { ...choice, asked: 'full', pin: 'required' } : { ...choice, asked: config.defaultDepth }
}

/** A file that links a retired artifact gets its successor. */
function inheritAnnotations(graph: Graph): Map<Artifact, Pick<AnnotationLink, 'file' | 'section'>[]> {
  const annotationLinks = new Map<Artifact, Pick<AnnotationLink, 'file'>[]>()
  for (const retired of graph.artifacts.filter((artifact) => graph.isRetired(artifact))) {
    for (const { file } of graph.annotationsOf(retired))
      for (const successor of graph.successorsOf(retired)) append(annotationLinks, successor, { file })
  }
  return annotationLinks
}

/**
 * A scope's globs for an agent. One that ends in a plain name may mean a file or a folder, so unless the project's
 * files show which, `src/a` gives both `src/a` and `src/a/**`.
 */
function spellOut(scope: Scope, graph: Graph): string[] {
  return scope.globs.flatMap((glob) => {
    const name = glob.slice(glob.lastIndexOf('/') + 1)
    if (hasWildcard(name)) return glob
    // Instruction files are ignored here: `sync` creates and removes them, which must not change what its next run
    // writes.
    const matches = graph.scopes.table.filesMatching(glob).filter((file) => !INSTRUCTION_FILES.includes(file))
    const named = matches.filter((file) => `/${file}`.endsWith(`/${name}`))
    const isFolder = matches.some(compileGlob(`${glob}/**`))
    return [...(named.length > 0 || !isFolder ? [glob] : []), ...(isFolder || named.length === 0 ? [`${glob}/**`] : [])]
  })
}
