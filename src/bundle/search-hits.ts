// Sections that search found, beside what is declared. Only a live answer has them.
import { isExpired } from '../graph/lifetimes.ts'
import type { Artifact, Section, Span } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { oneLine } from '../model/wording.ts'
import { describeRetirement, isWanted } from './selection.ts'
import type { Choice, View } from './types.ts'

/** `section` is empty for the text that opens a document. */
export interface Hit {
  artifact: Artifact
  section: string
  span: Span
}

export interface TitledHit extends Hit {
  /** The section's heading, or else the document's title. */
  title: string
  /** From 0 to 1. */
  score: number
}

/** One rule of a document of conventions. The rest of the hit is about the section that it stands in. */
export interface RuleHit extends TitledHit {
  parts: Span[]
}

const chooseFound = ({ graph }: View, artifact: Artifact): Choice => ({
  ...{ artifact, asked: 'sections', sections: [], claims: [], isBare: true },
  ...{ reason: 'search', via: [], distance: Infinity, layer: 'semantic' },
  note: describeRetirement(graph, artifact),
})

/** Whether the config and the date allow a found artifact in an answer. */
export const isAllowed = ({ config, date }: View, artifact: Artifact): boolean =>
  isWanted(artifact, config) && !isExpired(artifact, date)

/** A hit in an artifact that is already chosen joins that item, so that no text comes twice. `hits` are best first. */
export function addSearchHits(view: View, declared: Choice[], hits: (Hit | RuleHit)[]): Choice[] {
  const choices = new Map(declared.map((choice) => [choice.artifact, { ...choice, claims: [...choice.claims] }]))
  for (const [order, hit] of hits.entries()) {
    const { artifact, section: name, span } = hit
    const section: Section = { kind: 'heading', name, label: name, span }
    const { claims } = getOrCreate(choices, artifact, () => chooseFound(view, artifact))
    claims.push(
      'parts' in hit ? { by: 'convention', section, parts: hit.parts, order } : { by: 'search', section, order },
    )
  }
  return [...choices.values()]
}

/** A section as an entry of a list: its target, and where to read it. */
export function describeHit({ artifact: { id, file, bodyLine }, section, span }: Hit): string {
  const lines = `lines ${bodyLine + span[0]}-${bodyLine + span[1] - 1}`
  return oneLine(`- ${section ? `${id}#${section}` : id} (${id === file ? '' : `${file}, `}${lines})`)
}
