// Finds the decision in a decision record. Its context, options and references only tell how the team got there.
import type { Artifact, Section } from '../model/artifact.ts'

/** The headings of Nygard's and MADR's templates, in English and some other languages. */
const DECISION = /^[\d.\s]*((the )?decision( outcome| made)?|décision|decisión|decisão|entscheidung|決定|决策|결정):?$/i
const RECORD_HEADING = /^[\d.\s]*(context\b|status$|consequences$)/i

const HISTORY =
  /^[\d.\s]*(context\b|status$|references?$|related\b|open questions|(considered )?(alternatives|options))/i

/** Whether a heading of a decision record only tells how the team got there. */
export const isBackground = (heading: string): boolean => HISTORY.test(heading)

/** Nothing for another kind of document, or for a log of several decisions. */
export function findDecision({ type, outline }: Artifact): Section | undefined {
  const headings = outline.sections.filter(({ kind }) => kind === 'heading')
  const decisions = headings.filter(({ label }) => DECISION.test(label))
  // A record that no source lists is told by its headings.
  const isRecord = type === 'decision' || (type === 'doc' && headings.some(({ label }) => RECORD_HEADING.test(label)))
  return isRecord && decisions.length === 1 ? decisions[0] : undefined
}
