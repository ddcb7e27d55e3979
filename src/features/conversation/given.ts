// Tracks which lines of which artifacts a conversation has been given. Each fact is a short string, a "key", such as
// `SPEC-LOANS <digest> lines 4-12`. The hook stores the keys between its calls.
import { createArtifactText, withoutMarks } from '../../bundle/artifact-text.ts'
import type { Graph } from '../../graph/graph.ts'
import type { Artifact, Span } from '../../model/artifact.ts'
import { digest } from '../../model/digest.ts'
import { mergeSpans } from '../../model/spans.ts'

/** The fact that the conversation has an artifact's full text. */
export const WHOLE = 'whole'

/**
 * The key for a fact about an artifact. It includes a digest of the text, so after an edit the artifact counts as not
 * given.
 */
export const keyOf = ({ id, title, status, body }: Artifact, fact: string): string =>
  `${id} ${digest(`${title} ${status} ${body}`)} ${fact}`

export function keysOfLines(artifact: Artifact, spans: Span[]): string[] {
  const prefix = keyOf(artifact, 'lines ')
  return spans.flatMap(([start, end]) => (start < end ? `${prefix}${start}-${end}` : []))
}

export function linesGiven(artifact: Artifact, keys: Set<string>): Span[] {
  if (keys.has(keyOf(artifact, WHOLE))) return [[0, Infinity]]
  const prefix = keyOf(artifact, 'lines ')
  const ranges = [...keys].flatMap((key) => (key.startsWith(prefix) ? key.slice(prefix.length) : []))
  return mergeSpans(ranges.map((range) => range.split('-').map(Number) as Span))
}

/**
 * The keys for the artifact text that the agent got without the hook: in an instruction file, or from one of
 * Contextia's tools. Only text that appears word for word counts, since the file may be stale and the tool's result cut
 * short.
 */
export function findGivenIn({ artifacts }: Graph, received: string): string[] {
  const text = withoutMarks(received)
  const items = new Map<string, string>()
  for (const [item, source] of text.matchAll(/<artifact [^\n]* source="([^"]*)">\n[^]*?<\/artifact>/g)) {
    items.set(source!, (items.get(source!) ?? '') + item)
  }
  return artifacts.flatMap((artifact) => {
    // `show` prints no wrapper, but names the source on its first line.
    const item = items.get(artifact.file) ?? (text.includes(` · ${artifact.file}\n`) && text)
    if (!item) return []
    const artifactText = createArtifactText(artifact, 0)
    const pieces = [
      ...artifactText.parts,
      ...artifact.outline.sections.flatMap(({ kind, span }) => (kind === 'heading' ? [] : [span])),
    ]
    const found = mergeSpans(pieces.filter((span) => item.includes(artifactText.print([span]).join('').trim())))
    return artifactText.gaps(found).length === 0 ? keyOf(artifact, WHOLE) : keysOfLines(artifact, found)
  })
}
