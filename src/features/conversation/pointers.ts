// Lists the sections that search finds for a prompt. Each entry, a "pointer", names a section without quoting it.
import { describeHit } from '../../bundle/search-hits.ts'
import { isWanted } from '../../bundle/selection.ts'
import { isExpired } from '../../graph/lifetimes.ts'
import { contains, overlaps } from '../../model/spans.ts'
import { createTermReader, type TermReader } from '../../rank/terms.ts'
import type { Project } from '../../workspace/project.ts'
import { searchSections, type SectionHit } from '../search/search.ts'
import { prepareSearch } from '../search/warm-up.ts'
import { linesGiven } from './given.ts'
import { type Answer, NO_ANSWER } from './recipient.ts'

const OPENING = 'Search finds these sections of the project likely to bear on this request:'
/** This limit and the next are guesses. */
const MAX_TOKENS = 300
const MAX_POINTERS = 6
/**
 * A prompt needs this many terms that are not small talk, and a section must share as many with it. One shared term is
 * often chance. A guess.
 */
const MIN_SHARED_TERMS = 2

/** Words that steer a conversation, and say nothing of its subject. */
const SMALL_TALK = `again agree ahead alright already another answer anything approve back better carry change check commit
  continue cool correct don done else everything explain fine finish first fix get give go going good great hello help here
  hi hmm idea job keep know last let lgtm like ll look looks make makes much need next nice nope now ok okay one option perfect
  please proceed push re really rest retry right run same second see seems sense something sorry sounds start step still stop
  sure take tell thank thanks thing think time try undo up ve wait want way well work wrong yeah yep yes`

function findSubjectTerms(request: string, reader: TermReader): string[] {
  const smallTalk = new Set(reader.termsOf(SMALL_TALK))
  return [...new Set(reader.termsOf(request))].filter((term) => !smallTalk.has(term))
}

/** Whether a prompt is worth a search: false for "yes, go on". It is cheap, since it does not load the project. */
export const hasSubject = (request: string): boolean =>
  findSubjectTerms(request, createTermReader()).length >= MIN_SHARED_TERMS

/** `keys` are what the conversation has been given, and `loaded` the files that the agent has loaded by itself. */
export function pointToSections(project: Project, request: string, keys: Set<string>, loaded: string[]): Answer {
  if (!prepareSearch(project)) return NO_ANSWER
  const reader = createTermReader()
  const terms = findSubjectTerms(request, reader)
  const hits = findPointers(project, request, (hit) => !loaded.includes(hit.file) && sharesTerms(hit, terms, reader))
  // Known sections are dropped only after the best are chosen, so that a repeated prompt does not bring ever weaker
  // hits.
  const unknown = hits.filter((hit) => !isKnown(hit, keys))
  return fitPointers(project, unknown)
}

/** A decision record is short and about one thing, so it gets one pointer, whichever of its sections match. */
const countsAsOneSection = ({ artifact }: SectionHit): boolean => artifact.type === 'decision'
const keyOfHit = (hit: SectionHit): string => `named ${countsAsOneSection(hit) ? hit.artifact.id : hit.target}`

function findPointers(project: Project, request: string, isUseful: (hit: SectionHit) => boolean): SectionHit[] {
  const { graph, config, date } = project.live
  const files = request.match(/[\w./-]+\w/g)?.filter((word) => graph.documents.has(word))
  const chosen: SectionHit[] = []
  for (const hit of searchSections(project, request, { files, withoutHistory: true })) {
    const { artifact, span } = hit
    if (chosen.length === MAX_POINTERS) break
    const isRepeat = chosen.some(
      (other) => other.file === hit.file && (countsAsOneSection(hit) || overlaps(other.span, span)),
    )
    const isLive = isWanted(artifact, config) && !graph.isInactive(artifact) && !isExpired(artifact, date)
    if (!isRepeat && isLive && artifact.type !== 'identity' && isUseful(hit)) chosen.push(hit)
  }
  return chosen
}

function sharesTerms(hit: SectionHit, terms: string[], reader: TermReader): boolean {
  const { title, body } = hit.artifact
  const text = countsAsOneSection(hit)
    ? body
    : body
        .split('\n')
        .slice(...hit.span)
        .join('\n')
  const inSection = new Set(reader.termsOf(`${title}\n${text}`))
  return terms.filter((term) => inSection.has(term)).length >= MIN_SHARED_TERMS
}

const isKnown = (hit: SectionHit, keys: Set<string>): boolean =>
  keys.has(keyOfHit(hit)) ||
  keys.has(`named ${hit.target}`) ||
  linesGiven(hit.artifact, keys).some((given) => contains(given, hit.span))

function fitPointers({ renderCache }: Project, hits: SectionHit[]): Answer {
  let text = OPENING
  const keys: string[] = []
  for (const hit of hits) {
    const longer = `${text}\n${describeHit(hit)}`
    // A token is at least a byte, so a short answer needs no tokenizer.
    if (Buffer.byteLength(longer) > MAX_TOKENS && renderCache.count(longer) > MAX_TOKENS) continue
    text = longer
    keys.push(keyOfHit(hit), `named ${hit.target}`)
  }
  return keys.length > 0 ? { text, keys } : NO_ANSWER
}
