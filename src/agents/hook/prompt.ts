// What the hook says when a prompt is sent: where the project's documents speak of it. The prompt is never stored.
import { describeHit } from '../../bundle/search-hits.ts'
import { isWanted } from '../../bundle/selection.ts'
import { searchSections, type SectionHit } from '../../features/search.ts'
import { isExpired } from '../../graph/lifetimes.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import { contains, overlaps } from '../../model/spans.ts'
import { createTermReader, type TermReader } from '../../rank/terms.ts'
import type { Project } from '../../workspace/project.ts'
import { prepareSearch } from '../../workspace/search-readiness.ts'
import { type Conversation, withProject } from './conversation.ts'
import { linesGiven } from './given.ts'
import type { Memory } from './memory.ts'

const OPENING = 'Search finds these sections of the project likely to bear on this request:'
const MAX_TOKENS = 300
/** These three are guesses. What a long prompt goes on with is mostly pasted logs and code. */
const MAX_POINTERS = 6
const MAX_PROMPT_CHARACTERS = 2000
/** One word in common is chance. A prompt must have this many that are no small talk, and a section must share them. */
const MIN_SHARED_TERMS = 2

/** Words that steer a conversation, and say nothing of its subject. */
const SMALL_TALK = `again agree ahead alright already another answer anything approve back better carry change check commit
  continue cool correct don done else everything explain fine finish first fix get give go going good great hello help here
  hi hmm idea job keep know last let lgtm like ll look looks make makes much need next nice nope now ok okay one option perfect
  please proceed push re really rest retry right run same second see seems sense something sorry sounds start step still stop
  sure take tell thank thanks thing think time try undo up ve wait want way well work wrong yeah yep yes`

const ownTextKey = (text: string): string => `said ${digest(text.trim())}`

/** OpenCode and Cursor send what the hook says at a stop back to it as a prompt. */
export function noteOwnText(memory: Memory, text: string): string {
  if (text) memory.add([ownTextKey(text)])
  return text
}

export function pointForPrompt(conversation: Conversation, prompt: string): string {
  const { root, memory } = conversation
  // Agents put notices, and what a hook has said, into the prompt within tags. A command's name is no request either.
  const request = prompt
    .slice(0, 20 * MAX_PROMPT_CHARACTERS)
    .replace(/^\s*(?:<([a-z]+[-_][a-z_-]+)>[^]*?<\/\1>\s*)*(?:\/[\w:-]+(?=\s|$))?/, '')
    .slice(0, MAX_PROMPT_CHARACTERS)
  const reader = createTermReader()
  const smallTalk = new Set(reader.termsOf(SMALL_TALK))
  const terms = [...new Set(reader.termsOf(request))].filter((term) => !smallTalk.has(term))
  if (terms.length < MIN_SHARED_TERMS || memory.keys.has(ownTextKey(prompt))) return ''

  function answer(project: Project): string {
    if (!project.config.hookPrompt || !prepareSearch(project)) return ''
    const loaded = conversation.noteInstructions(project)
    const hits = findPointers(project, request, (hit) => !loaded.includes(hit.file) && sharesTerms(hit, terms, reader))
    // The best are chosen first, so that asking the same again does not bring the next best.
    return fitPointers(
      project,
      memory,
      hits.filter((hit) => !isKnown(hit, memory)),
    )
  }
  // Search needs no annotations, so no code is scanned.
  return withProject(root, answer, { onlyFile: CONFIG_FILE })
}

/** A decision is short and about one thing, so it counts as one place. */
const isOnePlace = ({ artifact }: SectionHit): boolean => artifact.type === 'decision'
const keyOfHit = (hit: SectionHit): string => `named ${isOnePlace(hit) ? hit.artifact.id : hit.target}`

function findPointers(project: Project, request: string, isUseful: (hit: SectionHit) => boolean): SectionHit[] {
  const { graph, config, date } = project.live
  const files = request.match(/[\w./-]+\w/g)?.filter((word) => graph.documents.has(word))
  const chosen: SectionHit[] = []
  for (const hit of searchSections(project, request, { files })) {
    const { artifact, span } = hit
    if (chosen.length === MAX_POINTERS) break
    const isRepeat = chosen.some((other) => other.file === hit.file && (isOnePlace(hit) || overlaps(other.span, span)))
    const isLive = isWanted(artifact, config) && !graph.isInactive(artifact) && !isExpired(artifact, date)
    if (!isRepeat && isLive && artifact.type !== 'identity' && isUseful(hit)) chosen.push(hit)
  }
  return chosen
}

function sharesTerms(hit: SectionHit, terms: string[], reader: TermReader): boolean {
  const { title, body } = hit.artifact
  const text = isOnePlace(hit)
    ? body
    : body
        .split('\n')
        .slice(...hit.span)
        .join('\n')
  const held = new Set(reader.termsOf(`${title}\n${text}`))
  return terms.filter((term) => held.has(term)).length >= MIN_SHARED_TERMS
}

const isKnown = (hit: SectionHit, { keys }: Memory): boolean =>
  keys.has(keyOfHit(hit)) ||
  keys.has(`named ${hit.target}`) ||
  linesGiven(hit.artifact, keys).some((given) => contains(given, hit.span))

function fitPointers({ renderCache }: Project, memory: Memory, hits: SectionHit[]): string {
  let text = OPENING
  for (const hit of hits) {
    const longer = `${text}\n${describeHit(hit)}`
    // A token is at least a byte, so a short answer needs no tokenizer.
    if (Buffer.byteLength(longer) > MAX_TOKENS && renderCache.count(longer) > MAX_TOKENS) continue
    text = longer
    memory.add([keyOfHit(hit), `named ${hit.target}`])
  }
  return text === OPENING ? '' : text
}
