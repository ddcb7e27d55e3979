// How much of an instruction file or a style guide comes with a file. Such a document covers a whole folder or
// project, and is often long, so it must not crowd out the rules that were written for that file.
import type { Governor } from '../graph/governors.ts'
import type { PathMatch } from '../graph/scopes.ts'
import type { Artifact, Heading, Section } from '../model/artifact.ts'
import { groupBy } from '../model/maps.ts'
import { contains } from '../model/spans.ts'
import { findOpeningEnd } from './summary.ts'

/** The usual ratio for English prose. An estimate is enough, since the bundle is fitted afterwards. */
const CHARACTERS_PER_TOKEN = 4
/** Up to this length, a document costs little more than naming it. A guess. */
const SHORT_CHARACTERS = 600

/** Headings about taking part in a project. Chosen from the guides of six public repositories. */
const PROCESS =
  /\b(conduct|licen[cs](e|ing)|cla|dco|contents|contribut(e|ing|ions?|ors)|issues?|reporting|pull requests?|prs?|commits?|git|branch(es|ing)|releas(es?|ing)|rfcs?|adrs|decision records|proposals?|community|chat|contact|where to start|questions|help|thank(s| you)|set ?up|install(ing|ation)?|prerequisites|getting started|subagents?)\b/i
const CODE = /\b(test(s|ing)?|style|conventions?|standards|quality|naming|lint(ing)?|formatting|errors?)\b/i
export const isAboutProcess = (text: string): boolean => PROCESS.test(text) && !CODE.test(text)
/** A guide of this title opens with a welcome, and may have sections about anything. */
const CONTRIBUTING = /contribut.*/i

/**
 * Less than one step of distance, and the smaller the more a glob spells out. Claude Code loads all of a file's rules
 * whole, so teams write more than a bundle holds: the one for tests then goes before the one for all Go files.
 */
export const breadthOf = (governor: Governor): number =>
  'scope' in governor && governor.to.preset === 'claude'
    ? 1 / (2 + governor.scope.value.replace(/[*/]/g, '').length)
    : 0

/** Its scope follows from where it lies or from the config. */
export const isConvention = (governor: Governor): governor is PathMatch =>
  'scope' in governor && governor.scope.isImplied === true

export interface ConventionPart extends Pick<PathMatch, 'to' | 'scope'> {
  section?: Section
  /** The section comes without the document's opening. */
  isBare?: boolean
  /** There is room for its name alone. */
  isOnlyNamed?: true
}

/** `others` are the file's other governors. Narrower scopes come first. */
export function chooseConventions(matches: PathMatch[], others: Governor[], budget: number): ConventionPart[] {
  const sizes = new Map(others.map(({ to, section }) => [section ?? to, measure({ to, section })]))
  let left = budget - sum([...sizes.values()])
  const unique = [...new Map(matches.map((match) => [match.to, match])).values()]
  const isGuide = ({ to }: PathMatch) => Number(to.preset === 'conventions')
  const ordered = unique.sort((a, b) => b.scope.value.length - a.scope.value.length || isGuide(a) - isGuide(b))

  // Of a folder of thirty guides, the first three by name are no better than the others. So all come, or only their names.
  return [
    ...groupBy(
      ordered,
      ({ to, scope }) => `${to.preset === 'instructions' ? to.file : to.preset} ${scope.value}`,
    ).values(),
  ].flatMap((group) => {
    const parts = group.flatMap(findPartsAboutCode)
    const texts = parts.filter(({ isOnlyNamed }) => !isOnlyNamed)
    const size = sum(texts.map(measure))
    const mayBeCut =
      new Set(texts.map(({ to }) => to)).size === 1 && (group[0]!.scope.value !== '**' || left >= budget / 2)
    if (size > left && !mayBeCut) return group.map((match) => ({ ...match, isOnlyNamed: true as const }))
    left -= size
    return parts
  })
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

const measure = ({ to, section }: { to: Artifact; section?: Section | undefined }): number =>
  (section
    ? to.body
        .split('\n')
        .slice(...section.span)
        .join('\n')
    : to.body
  ).length / CHARACTERS_PER_TOKEN

/** The whole document, or its outermost sections that hold no section about process, those about code first. */
function findPartsAboutCode(match: PathMatch): ConventionPart[] {
  const { title, body, outline } = match.to
  if (body.length <= SHORT_CHARACTERS) return [match]
  if (isAboutProcess(title.replace(CONTRIBUTING, ''))) return [{ ...match, isOnlyNamed: true }]

  const headings = outline.headings.filter(({ span }) => span[0] >= findOpeningEnd(match.to))
  const isProcess = ({ span }: Heading) => {
    const telling = headings.findLast(
      (above) => contains(above.span, span) && (PROCESS.test(above.text) || CODE.test(above.text)),
    )
    return telling !== undefined && isAboutProcess(telling.text)
  }
  const process = headings.filter(isProcess)
  if (process.length === 0) return [match]
  const clean = headings.filter(({ span }) => !process.some((other) => contains(span, other.span)))
  const parts = clean
    .filter((heading) => !clean.some((other) => other !== heading && contains(other.span, heading.span)))
    .flatMap(
      ({ span }) => outline.sections.find((section) => section.kind === 'heading' && section.span[0] === span[0]) ?? [],
    )
    .sort((a, b) => Number(CODE.test(b.label)) - Number(CODE.test(a.label)))
    .map((section) => ({ ...match, section, isBare: CONTRIBUTING.test(title) }))
  return parts.length > 0 ? parts : [{ ...match, isOnlyNamed: true }]
}
