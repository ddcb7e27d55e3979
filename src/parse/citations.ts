// What ties a source file to documents without an annotation: the documents and IDs that its comments cite, and the
// names that it declares, which a document may mention.
import type { Position } from '../model/diagnostic.ts'
import { IGNORE_FILE, IGNORE_LINE } from './annotations.ts'
import { findComments } from './comments.ts'
import type { Syntax } from './languages.ts'
import { isCodeName } from './mentions/words.ts'
import { nameDeclaredBy } from './symbols.ts'

export interface Citation extends Position {
  text: string
}

const CUE = '\\b(?:[Ss]ee(?: also)?|[Pp]er|[Cc]f\\.?|(?:[Ss]pec|[Dd]ocs?|[Dd]esign|[Rr]efs?):) +`?'
const NAME = '[\\w.-]{0,99}[\\w-]'
const PATH = `(?:\\.{1,2}/){0,9}(?:${NAME}/){1,20}${NAME}`
const SECTION = '(?:#[\\w.-]{0,99}\\w)?'
/**
 * `README.md` alone may just be a file that the code handles. So a bare file name, or a path without `.md`, counts only
 * after a cue such as "see".
 */
const CITATION = new RegExp(
  [
    `(?<![\\w./-])${PATH}\\.mdx?\\b${SECTION}`,
    `(?<=${CUE})(?:${NAME}\\.mdx?|${PATH})(?![\\w/])${SECTION}`,
    `(?<![\\w./-])${NAME}\\.mdx?#[\\w.-]{0,99}\\w`,
    // `ADR 7`, and IDs such as `ADR-0007`, `FR-1.2` and `SPEC-LOANS#renewal`.
    '\\bADR[ #]?\\d{1,8}\\b',
    `(?<![\\w./-])[A-Z][A-Z\\d]{0,20}(?:-[A-Z\\d]{1,20}){1,5}(?:\\.\\d+){0,5}(?![\\w-])${SECTION}`,
  ].join('|'),
  'g',
)
const MAY_CITE =
  /\.mdx?\b|\b[A-Z]{2,}[- #]\d|\b[A-Z]{2,}-[A-Z]|\b(?:see|per|cf\.?|specs?:|docs?:|design:|refs?:) +\S+\//i

/** The distinct words anywhere in a text that look like a citation. Most are not one, such as `UTF-8`. */
export const findCitationShapes = (text: string): string[] => [
  ...new Set(
    text.split('\n').flatMap((line) => (line.length < 500 && MAY_CITE.test(line) && line.match(CITATION)) || []),
  ),
]

/** The words that look like a citation and are inside a comment, with their positions. */
export function findCitations(text: string, extension: string, syntax: Syntax): Citation[] {
  const comments = findComments(text, extension, syntax)
  if (comments.some(({ start, end }) => IGNORE_FILE.test(text.slice(start, end)))) return []
  let [line, counted] = [1, 0]
  return comments.flatMap(({ start, end }) => {
    line += text.slice(counted, start).split('\n').length - 1
    counted = start
    const indent = start - text.lastIndexOf('\n', start - 1) - 1
    return text
      .slice(start, end)
      .split('\n')
      .flatMap((row, offset) =>
        Array.from(row.length < 500 && !row.includes(IGNORE_LINE) ? row.matchAll(CITATION) : [], (match) => ({
          text: match[0],
          line: line + offset,
          column: match.index + 1 + (offset === 0 ? indent : 0),
        })),
      )
  })
}

/**
 * The multi-word names, such as `dueDate`, that a file declares at its top level; in JavaScript and TypeScript, only
 * the exported ones. It runs on every source file, so it matches single lines instead of parsing.
 */
export const findDeclaredNames = (text: string, isScript: boolean): string[] =>
  [
    ...new Set(
      (text.match(isScript ? /^export .{5,200}/gm : /^[a-z].{5,200}/gm) ?? []).flatMap(
        (line) => (isCodeName(line) && nameDeclaredBy(line)) || [],
      ),
    ),
  ].filter(isCodeName)
