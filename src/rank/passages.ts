// Cuts a document into passages: the sections that a search can answer with.
import type { Artifact, Heading, Span } from '../model/artifact.ts'
import type { TermReader } from './terms.ts'

/** From this level down, a section keeps its sub-sections, as a requirement keeps its scenarios. */
const WHOLE_FROM_LEVEL = 3
/** In characters. A larger section is searched by its sub-sections, whatever its level. */
const MAX_WHOLE_SIZE = 12_000
/** How many times the words of a passage's own heading count. */
const HEADING_REPEATS = 3
/** The key words of RFC 2119 and their like, in English and some other languages. */
export const RULE_WORD =
  /\b(must|shall|should|never|always|required?|requirements?|muss|müssen|doit|doivent|deben?|devem?)\b|必须|必須|应当|不得|禁止|해야|долж/i

/**
 * The address of a link repeats the words of its text, so a list of links would outrank the sections on their subject.
 */
const WEB_ADDRESS = /(?<=\])\(https?:[^\s()]*\)/g

export interface Passage {
  /** The lines of the section. Those of a section with sub-sections cover other passages. */
  span: Span
  /** The section's name. Empty for the text that opens a document. */
  name: string
  /** Of the whole span, in characters. */
  size: number
  /** Whether it says what must or must not be. */
  hasRule: boolean
}

interface PassageText {
  /** Separated by spaces. They come from the headings above the passage, and the text that is in no other passage. */
  terms: string
  /** The words of that text that may be paths of files. */
  paths: string[]
}

export interface DocumentText<P = Passage> {
  /** The distinct terms of its title and its file's name. */
  nameTerms: string[]
  passages: (P & PassageText)[]
}

export const readDocumentText = (artifact: Artifact, reader: TermReader): DocumentText => ({
  nameTerms: [...new Set(reader.termsOf(nameOf(artifact)))],
  passages: readPassages(artifact, reader),
})

function readPassages(artifact: Artifact, { termsOf }: TermReader): DocumentText['passages'] {
  const lines = artifact.body.split('\n')
  const offsets = [0]
  for (const line of lines) offsets.push(offsets.at(-1)! + line.length + 1)
  const sizeOf = ([start, end]: Span) => (offsets[end] ?? offsets.at(-1)!) - offsets[start]!
  const names = new Map(artifact.outline.sections.toReversed().map(({ span, name }) => [span.join(), name]))
  const headings = withoutTitle(artifact.outline.headings).filter(({ span }) => names.has(span.join()))
  const documentName = nameOf(artifact)

  const passages: DocumentText['passages'] = []
  function add(name: string, span: Span, textEnd: number, context: string): void {
    const text = lines.slice(span[0], textEnd).join('\n')
    if (!/^(?!#{1,6}\s|[=-]+$).*[\p{L}\p{N}]/mu.test(text)) return
    const terms = termsOf(`${documentName} ${context} ${text.replace(WEB_ADDRESS, '')}`).join(' ')
    passages.push({ name, span, size: sizeOf(span), hasRule: RULE_WORD.test(text), terms, paths: findPaths(text) })
  }

  const openingEnd = headings[0]?.span[0] ?? lines.length
  add('', [0, openingEnd], openingEnd, [artifact.summary ?? '', ...artifact.tags, ...artifact.triggers].join(' '))
  let above: Heading[] = []
  let covered = 0
  for (const [index, heading] of headings.entries()) {
    const { span, level, text } = heading
    if (span[0] < covered) continue
    above = above.filter((other) => other.span[1] > span[0])
    const isWhole = level >= WHOLE_FROM_LEVEL && sizeOf(span) <= MAX_WHOLE_SIZE
    covered = isWhole ? span[1] : Math.min(span[1], headings[index + 1]?.span[0] ?? span[1])
    const context = [...above.map((other) => other.text), `${text} `.repeat(HEADING_REPEATS - 1)].join(' ')
    add(names.get(span.join())!, span, covered, context)
    above.push(heading)
  }
  return passages
}

/** A top-level heading that spans all the others is the document's title, and names no part of it. */
export function withoutTitle(headings: Heading[]): Heading[] {
  const [first] = headings
  return first?.level === 1 && first.span[1] === headings.at(-1)!.span[1] ? headings.slice(1) : headings
}

/** The title, and the file's name with its folder's, since many are called `spec.md` or `README.md`. */
export const nameOf = ({ title, file }: Artifact): string =>
  [
    title,
    ...file
      .replace(/\.\w+$/, '')
      .split('/')
      .slice(-2),
  ].join(' ')

const findPaths = (text: string): string[] => [
  ...new Set(
    (text.match(/[\w@+./-]{4,200}/g) ?? [])
      .map((word) => word.replace(/^[./@]+|[./]+$/g, ''))
      .filter((word) => /\w\.[a-z]\w{0,5}$|\w\/\w/.test(word)),
  ),
]
