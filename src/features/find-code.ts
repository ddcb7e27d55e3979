import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { formatFile } from '../model/diagnostic.ts'
import { byCodeUnit } from '../model/order.ts'
import { oneLine, plural } from '../model/wording.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'
import { countTokens } from '../workspace/tokenizer.ts'

export interface CodeMatches {
  matches: { file: string; line: number; text: string }[]
  /** How many more there are than the budget holds. */
  omitted: number
}

const MAX_LINE = 160
const DECLARATION = /\b(function|class|interface|type|enum|const|let|var|def|fn|func|struct|trait)\s+[\w$]*$/

const printMatch = ({ file, line, text }: CodeMatches['matches'][number]): string =>
  `${oneLine(formatFile(file))}:${line}: ${text}\n`
const printOmitted = (count: number): string =>
  `… and ${plural(count, 'more line')}. Narrow the search, or raise the budget.\n`

export const printCodeMatches = ({ matches, omitted }: CodeMatches): string =>
  matches.map(printMatch).join('') + (omitted > 0 ? printOmitted(omitted) : '')

/**
 * The lines of source that contain the text, in any letter case. If the budget is short, declarations are kept first,
 * then each file's first match, then each file's second, and so on.
 */
export function findCode(project: Project, text: string, budget: number, within?: string[]): CodeMatches {
  const { graph, scanner } = project
  const needle = text.toLowerCase()
  const found = (within ?? graph.files).flatMap((file) => {
    if (!graph.documents.has(file) || !scanner.reads(file) || file.startsWith(`${CONTEXTIA_FOLDER}/`)) return []
    const source = readProjectFile(project, file) ?? ''
    let earlier = 0
    return (source.toLowerCase().includes(needle) ? source.split('\n') : []).flatMap((line, index) => {
      const at = line.toLowerCase().indexOf(needle)
      if (at < 0) return []
      const start = Math.max(0, Math.min(at - MAX_LINE / 2, line.length - MAX_LINE))
      const rank = DECLARATION.test(line.slice(start, at)) ? -1 : earlier++
      return { rank, match: { file, line: index + 1, text: oneLine(line.slice(start, start + MAX_LINE)).trim() } }
    })
  })

  let room = budget - countTokens(printOmitted(found.length))
  const matches: CodeMatches['matches'] = []
  for (const { match } of found.sort((a, b) => a.rank - b.rank)) {
    room -= countTokens(printMatch(match))
    if (room < 0) break
    matches.push(match)
  }
  return {
    matches: matches.sort((a, b) => byCodeUnit(a.file, b.file) || a.line - b.line),
    omitted: found.length - matches.length,
  }
}
