import type { Section } from '../model/artifact.ts'
import { digest } from '../model/digest.ts'
import { groupBy } from '../model/maps.ts'
import { type AnnotationLink, type Edge, type Graph, targetName } from './graph.ts'

/** For each reviewed target, the fingerprints of its accepted text. A merge or an unfinished rename may leave two. */
export type Reviews = Map<string, string[]>

/** Whether two sections cover the same lines, as a heading and its anchor do. */
export const isSameBlock = (a: Section, b: Section): boolean => a.span[0] === b.span[0] && a.span[1] === b.span[1]

/** The annotations by target, without those that link a file that is not Markdown. */
export const groupByTarget = (graph: Graph): Map<string, AnnotationLink[]> =>
  groupBy(
    graph.artifacts.flatMap((artifact) => (artifact.opaque ? [] : graph.annotationsOf(artifact))),
    targetName,
  )

/**
 * Drops whitespace, and the extra dashes in a table's separator row, so that reformatting does not change a
 * fingerprint.
 */
export const withoutLayout = (text: string): string => text.replace(/\s+/g, '').replace(/-{3,}/g, '---')

export function fingerprint({ to, section }: Edge): string {
  const text = section
    ? to.body
        .split('\n')
        .slice(...section.span)
        .join('\n')
    : to.body
  return digest(withoutLayout(text))
}
