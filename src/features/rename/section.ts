import { isSameBlock } from '../../graph/fingerprints.ts'
import type { Graph } from '../../graph/graph.ts'
import type { Artifact, Section } from '../../model/artifact.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import { ContextiaError } from '../../model/error.ts'
import { createSpeller } from '../../model/spelling.ts'
import { didYouMean } from '../../model/wording.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import { readOutline } from '../../parse/outline.ts'
import { isRequirementId, leadingRequirementId, sectionKey } from '../../parse/section-names.ts'
import { inFormOf, inStyleOf } from './heading-form.ts'
import { NO_NAMES, type Renaming, type SectionChange } from './names.ts'

const PLAIN_LABEL = /^[\p{L}\p{N}](?:[\p{L}\p{N}_.-]*[\p{L}\p{N}])?$/u
/**
 * How many lines above a section are searched for its name, since an anchor on a line of its own names the block below.
 */
const LINES_ABOVE = 6
/** The most occurrences that `rewriteName` tries, since each try parses the document again. A guess. */
const MAX_TRIES = 20

export function unknownSection({ id, outline }: Artifact, label: string): ContextiaError {
  const guess = createSpeller(outline.sections.map(({ name }) => name))(label)
  return new ContextiaError(`${id} has no section "${label}".${guess ? ` ${didYouMean(`#${guess}`)}` : ''}`)
}

/** `typed` is the new name as a link has it, or as the heading should read. */
export function renameSection(graph: Graph, artifact: Artifact, label: string, typed: string): Renaming {
  if (!sectionKey(typed) || /\p{Cc}/u.test(typed)) {
    throw new ContextiaError('The name of a section needs a letter or a digit, and fits on one line.')
  }
  const find = (wanted: string) => {
    const found = graph.resolve(`${artifact.id}#${wanted}`, '')
    return found.kind === 'artifact' ? found.section : undefined
  }
  const old = find(label)
  const name = old && !find(typed) ? inFormOf(old, artifact, typed) : typed
  const taken = find(name)
  // The name to write in links: as typed if it is plain, or else GitHub's slug, which works in a Markdown link too.
  const spell = (section: Section) => {
    // "Deadline" is how the heading should read, and links get `#deadline`. An ID such as `FR-9` stays as typed.
    const isWording = section.kind === 'heading' && /^\p{Lu}\p{Ll}+$/u.test(name)
    return PLAIN_LABEL.test(name) && !isWording ? name : (section.slug ?? section.name)
  }
  const finish = (edits: TextEdit[], section: SectionChange): Renaming => {
    const [from, to] = [`${artifact.id}#${label}`, `${artifact.id}#${name}`]
    return { kind: 'section', from, to, pending: NO_NAMES, done: NO_NAMES, edits, section }
  }

  if (taken) {
    if (old && !isSameBlock(old, taken)) throw new ContextiaError(`${artifact.id} already has a section "${name}".`)
    const relabel = (written: string, section: Section | undefined) =>
      section === old && sectionKey(written) === sectionKey(label) ? spell(taken) : undefined
    return finish([], { artifact, after: artifact, relabel })
  }
  if (!old) throw unknownSection(artifact, label)
  if (artifact.external) {
    throw new ContextiaError(`${artifact.id} belongs to another project. Rename it there, then run this command here.`)
  }

  const { edit, after } = rewriteName(artifact, old, name)
  const relabel = (written: string, section: Section | undefined) => {
    const next = section && after.outline.sections[artifact.outline.sections.indexOf(section)]
    const id = next && isRequirementId(written) && leadingRequirementId(next.label)
    if (id) return id === written ? undefined : id
    // Repeated headings are numbered, so renaming one renumbers those after it.
    return next && next.name !== section.name ? (section === old ? spell(next) : next.name) : undefined
  }
  return finish([edit], { artifact, after, relabel })
}

/**
 * Tries replacing each occurrence of the old name, and takes the first after which the parser gives the section the new
 * name.
 */
function rewriteName(artifact: Artifact, section: Section, name: string): { edit: TextEdit; after: Artifact } {
  const { file, body, bodyLine, outline } = artifact
  const lines = body.split('\n')
  const position = outline.sections.indexOf(section)
  for (const { row, at, from } of findSpellings(artifact, section, lines).slice(0, MAX_TRIES)) {
    const line = lines[row]!
    const isAnchor = /(\{:? ?#|\b(id|name)=["']?)$/i.test(line.slice(0, at))
    const to = isAnchor ? name.replace(/\s+/g, '-') : inStyleOf(from, name)
    const text = lines.with(row, line.slice(0, at) + to + line.slice(at + from.length)).join('\n')
    const after = { ...artifact, body: text, outline: readOutline(text) }
    const { sections } = after.outline
    if (sections.length === outline.sections.length && sectionKey(sections[position]!.name) === sectionKey(name)) {
      return { edit: { file, line: bodyLine + row, column: at + 1, from, to }, after }
    }
  }
  throw new ContextiaError(
    `The name of this section cannot be replaced safely. Change it by hand, then run this command again.`,
    placeIn(file, { line: bodyLine + section.span[0], column: 1 }),
  )
}

function findSpellings({ outline }: Artifact, { name, span }: Section, lines: string[]) {
  const heading = outline.headings.find((candidate) => candidate.span[0] === span[0])
  const letters = [...sectionKey(name).replaceAll('.', '')].map(escapeRegExp).join('[^\\p{L}\\p{N}]*')
  const patterns = [
    ...(heading?.text ? [escapeRegExp(heading.text)] : []),
    `(?<![\\p{L}\\p{N}])${letters}(?![\\p{L}\\p{N}])`,
  ]
  const first = Math.max(0, span[0] - LINES_ABOVE)
  return patterns.flatMap((pattern) =>
    lines
      .slice(first, span[1])
      .flatMap((line, index) =>
        [...line.matchAll(new RegExp(pattern, 'giu'))]
          .map((match) => ({ row: first + index, at: match.index, from: match[0] }))
          .filter(({ from }) => isBalanced(from)),
      ),
  )
}

/** Whether brackets, backticks and asterisks are paired, so that replacing the text leaves no half of a pair behind. */
function isBalanced(text: string): boolean {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0
  return count(/[([]/g) === count(/[)\]]/g) && count(/`/g) % 2 === 0 && count(/\*+/g) % 2 === 0
}
