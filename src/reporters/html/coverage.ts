import type { Coverage } from '../../features/coverage/coverage.ts'
import type { TestRun } from '../../features/test-run.ts'
import type { AnnotationLink } from '../../graph/graph.ts'
import { isImplicit } from '../../graph/implicit-links.ts'
import type { Artifact, Section, Span } from '../../model/artifact.ts'
import { groupBy } from '../../model/maps.ts'
import { contains } from '../../model/spans.ts'
import { combineOutcomes, type Outcome } from '../../model/test.ts'
import { leadingRequirementId } from '../../parse/section-names.ts'
import type { CandidatesOf } from './candidates.ts'
import type { CodeAndTests, Locate, PartCoverage, Site, SpecCoverage } from './data.ts'

export function collectSpecs(
  { graph, specs, isTested }: Coverage,
  run: TestRun | undefined,
  locate: Locate,
  candidatesOf: CandidatesOf,
): SpecCoverage[] {
  function toSites(links: AnnotationLink[], outcomeOf?: (link: AnnotationLink) => Outcome): Site[] {
    const byPlace = groupBy(links, ({ file, annotation }) => `${file}:${annotation.line}`)
    return Array.from(byPlace.values(), (atPlace) => {
      // Links from the config or from a mention are placed at line 1, so a real comment on that line is preferred.
      const link = atPlace.find((one) => !findMaker(one)) ?? atPlace[0]!
      const { line, symbol } = link.annotation
      const outcome = outcomeOf && combineOutcomes(atPlace.map(outcomeOf))
      return { file: locate(link.file), line, symbol, madeBy: findMaker(link), outcome }
    })
  }
  const describe = (code: AnnotationLink[], tests: AnnotationLink[], skipped: AnnotationLink[]): CodeAndTests => ({
    code: toSites(code),
    tests: toSites(tests, run?.outcomeOf),
    skipped: toSites(skipped, run?.outcomeOf ?? (() => 'skipped')),
    isTested: isTested({ tests, skipped }),
    outcome: run && combineOutcomes([...tests, ...skipped].map(run.outcomeOf)),
  })
  const broken = groupBy(graph.comments, ({ found }) =>
    found.kind === 'artifact' && found.missing === '#' ? found.artifact.file : undefined,
  )
  return specs.map(({ spec, implementations, tests, skipped }) => ({
    spec: locate(spec),
    ...describe(implementations, tests, skipped),
    parts: listParts(spec, [...implementations, ...tests, ...skipped]).map(({ span, ...part }) => {
      const inside = (links: AnnotationLink[]) => links.filter(({ section }) => section && contains(span, section.span))
      return { ...part, ...describe(inside(implementations), inside(tests), inside(skipped)) }
    }),
    broken: toSites((broken.get(spec.file) ?? []).map((comment) => ({ ...comment, to: spec }))),
    candidates: candidatesOf(spec),
  }))
}

const findMaker = (link: AnnotationLink): Site['madeBy'] =>
  link.annotation.inConfig ? 'config' : isImplicit(link) && link.how === 'named' ? 'text' : undefined

type Part = Pick<PartCoverage, 'kind' | 'name' | 'section'> & { span: Span }

function listParts(spec: Artifact, annotationLinks: AnnotationLink[]): Part[] {
  const { headings, start } = spec.outline
  const isTitle = (index: number) =>
    headings[index]!.span[0] < start || (index === 0 && headings.findLastIndex(({ level }) => level === 1) === 0)
  const names = new Map(spec.outline.sections.map(({ span, name }) => [span[0], name] as const).reverse())
  const sections = headings.flatMap(({ text, span }, index): Part[] =>
    isTitle(index) ? [] : [{ kind: 'section', name: text, section: names.get(span[0]), span }],
  )
  const items = listItems(spec, annotationLinks).map(({ label, name, span }): Part => ({
    kind: 'item',
    name: label,
    section: name,
    span,
  }))
  return [...sections, ...items]
    .sort((a, b) => a.span[0] - b.span[0])
    .filter(({ span }, index, all) => span[0] !== all[index - 1]?.span[0])
}

/**
 * The rows and list items that count in coverage. A link could name almost any, even `true: keeps the file`, so only
 * those count that are meant to be linked: they have an ID, or code links an entry of their list or table.
 */
function listItems({ outline, body }: Artifact, annotationLinks: AnnotationLink[]): Section[] {
  const headingLines = new Set(outline.headings.map(({ span }) => span[0]))
  const isItem = ({ span }: Section) => !headingLines.has(span[0])
  const named = annotationLinks.flatMap(({ section }) => (section && isItem(section) ? section : []))
  const lines = named.length > 0 ? body.split('\n') : []
  const listOf = ({ span: [line] }: Section) =>
    `${outline.blockEnds.findIndex((end) => end > line)} ${lines[line]?.search(/\S/)}`
  const namedLists = new Set(named.map(listOf))
  const hasId = ({ kind, label }: Section) =>
    kind === 'anchor' || leadingRequirementId(label) !== undefined || (kind === 'item' && /^\d+(\.\d+)+$/.test(label))
  return outline.sections.filter(
    (section) => isItem(section) && (hasId(section) || (named.length > 0 && namedLists.has(listOf(section)))),
  )
}
