// Cuts a document into passages, the units that search indexes and returns. A passage is a section, or the text before
// the first one.
import type { Artifact, Heading, Span } from '../model/artifact.ts'
import type { TermReader } from './terms.ts'

/**
 * From this heading level down, a section and its sub-sections are one passage, such as a requirement with its
 * scenarios.
 */
const WHOLE_FROM_LEVEL = 3
/** In characters. A larger section is split into its sub-sections, whatever its level. A guess. */
const MAX_WHOLE_SIZE = 12_000
/** How many times the words of a passage's own heading count. A guess. */
const HEADING_REPEATS = 3
/** The key words of RFC 2119 and their like, in English and some other languages. */
export const RULE_WORD =
  /\b(must|shall|should|never|always|required?|requirements?|muss|müssen|doit|doivent|deben?|devem?)\b|必须|必須|应当|不得|禁止|해야|долж/i

/**
 * The URL of a Markdown link. It is not indexed: it repeats the link's text, so a list of links would outrank the
 * sections on their subject.
 */
const WEB_ADDRESS = /(?<=\])\(https?:[^\s()]*\)/g

export interface Passage {
  /** The lines of the whole section, including sub-sections that are passages of their own. */
  span: Span
  /** The section's name. Empty for the text that opens a document. */
  name: string
  /** The length of `span`, in characters. */
  size: number
  /** Whether its text has a word such as "must" or "never". */
  hasRule: boolean
}

interface PassageText {
  /**
   * Its search terms, separated by spaces: those of the document's name, the headings above it, and its own text.
   * Sub-sections that are passages of their own are left out.
   */
  terms: string
  /** The words of its own text that look like file paths. */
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
    // Skips a passage that holds nothing but headings.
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

/** Drops a first `#` heading that spans all the others, since that is the document's title and not a section. */
export function withoutTitle(headings: Heading[]): Heading[] {
  const [first] = headings
  return first?.level === 1 && first.span[1] === headings.at(-1)!.span[1] ? headings.slice(1) : headings
}

/**
 * The words that name a document: its title, folder and file name, as in "Loans billing spec". The folder counts since
 * many files are called `spec.md` or `README.md`.
 */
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
