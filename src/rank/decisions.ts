// Finds the "Decision" section of an architecture decision record (ADR). Its context, options and references only tell
// how the team got there.
import type { Artifact, Section } from '../model/artifact.ts'

/** The headings of Nygard's and MADR's templates, in English and some other languages. */
const DECISION_HEADING =
  /^[\d.\s]*((the )?decision( outcome| made)?|décision|decisión|decisão|entscheidung|決定|决策|결정):?$/i
const RECORD_HEADING = /^[\d.\s]*(context\b|status$|consequences$)/i

const BACKGROUND_HEADING =
  /^[\d.\s]*(context\b|status$|references?$|related\b|open questions|(considered )?(alternatives|options))/i

/**
 * Whether a heading of a decision record, such as "Context" or "Considered options", stands above background and not
 * above the decision.
 */
export const isBackground = (heading: string): boolean => BACKGROUND_HEADING.test(heading)

/** The "Decision" section. Undefined if the document is no decision record, or has several such sections. */
export function findDecision({ type, outline }: Artifact): Section | undefined {
  const headings = outline.sections.filter(({ kind }) => kind === 'heading')
  const decisions = headings.filter(({ label }) => DECISION_HEADING.test(label))
  // A record that is not in `sources` has the type `doc`, and is recognised by its headings.
  const isRecord = type === 'decision' || (type === 'doc' && headings.some(({ label }) => RECORD_HEADING.test(label)))
  return isRecord && decisions.length === 1 ? decisions[0] : undefined
}
