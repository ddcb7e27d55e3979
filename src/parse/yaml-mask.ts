// People leave globs, colons and @names unquoted, which YAML would read as syntax. Such characters are masked: replaced
// by Unicode noncharacters before parsing, and restored afterwards. Unlike adding quotes, that keeps every column.
import { ParseError, toName } from './yaml-node.ts'

const SYNTAX = '*&!@`%|>[]{},:#"\'\\?-'
const FIRST_MASK = 0xfdd0
const mask = (char: string): string => String.fromCharCode(FIRST_MASK + SYNTAX.indexOf(char))

export const unmask = (text: string): string =>
  text.replace(/[\ufdd0-\ufdef]/g, (char) => SYNTAX[char.charCodeAt(0) - FIRST_MASK] ?? char)

const PROSE_KEYS = ['title', 'summary', 'description']
const PATH_KEYS = ['paths', 'scope', 'path', 'globs', 'apply_to', 'source_paths', 'ignore_patterns', 'out_dir']
const KEY = /[^\s*&!@`%|>[\]{},#"'?:-](?:(?!\s#).){0,199}?|"(?:[^"\\]|\\.){0,199}"|'(?:[^']|''){0,199}'/
const OPENING = new RegExp(`^( *(?:- +)*)(?:(${KEY.source}) {0,9}:(?:[ \\t]+|$))?`)
/** An anchor or a standard tag before a value. */
const PROPERTIES = /^(?:(?:&[\w-]+|!!\w+)(?:[ \t]+|$)){0,2}/
const TAB_INDENT = /^ *\t\s*[^\s#]/
/** A top-level field that lacks the space after its colon, as in `id:A-1`. A key such as `og:image` does not match. */
const TIGHT_FIELD = /^(?:title:\S|[A-Za-z_][\w-]*:(?![\w-]+:(?:\s|$))[^\s/])/
const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y
const COMMENT = /^(\s+#.*|\s*)$/

export function maskLines(lines: string[], firstLine: number): string[] {
  const anchors = new Set(lines.flatMap((line) => [...line.matchAll(/[\s[,]&([\w-]+)/g)].map((match) => match[1]!)))
  const masked = [...lines]
  let key = ''
  let topKey = ''
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index]!
    const at = (column: number) => ({ line: firstLine + index, column })
    if (TAB_INDENT.test(line)) throw tabError(firstLine + index)
    if (TIGHT_FIELD.test(line)) throw new ParseError(at(line.indexOf(':') + 1), 'A space is missing after the colon')

    const [opening = '', dashes = '', ownKey] = OPENING.exec(line) ?? []
    if (ownKey) key = toName(ownKey.trim().replace(/^["']|["']$/g, ''))
    if (ownKey && !dashes) topKey = key
    const isProse = ownKey !== undefined && PROSE_KEYS.includes(key)
    const isItem = dashes.includes('-')
    const start = opening.length + (isProse ? 0 : PROPERTIES.exec(line.slice(opening.length))![0].length)
    const value = line.slice(start)
    const isComment = isProse ? /^#(?!\d)/.test(value) : value.startsWith('#')
    const isAlias = anchors.has(/^\*([\w-]+)(?:\s+#.*|\s*)$/.exec(value)?.[1] ?? '')
    if (!value || value === '-' || isComment || isAlias || !(ownKey || isItem || /^[[{"'|>]/.test(value))) continue

    // The value may go on over the lines that are indented further, and a bracket may close it on a line of its own.
    const indent = ownKey ? dashes.length : isItem ? dashes.lastIndexOf('-') : dashes.length - 1
    let end = index + 1
    while (end < lines.length && continues(lines[end]!, indent)) end++
    const below = lines.slice(index + 1, end)

    const result = maskValue([value, ...below].join('\n'), isProse, PATH_KEYS.includes(key) || topKey === 'paths')
    if (result === 'unclosed') throw new ParseError(at(start + 1), `${UNCLOSED[value[0]!]} is opened but never closed`)
    const tab = result === 'plain' ? below.findIndex((text) => text.startsWith('\t') && TAB_INDENT.test(text)) : -1
    if (tab >= 0) throw tabError(firstLine + index + 1 + tab)
    const texts = result === 'plain' ? maskPlain(value, below, isProse) : result.masked.split('\n')
    for (const [offset, text] of texts.entries()) masked[index + offset] = offset ? text : line.slice(0, start) + text
    index = end - 1
  }
  return masked
}

const UNCLOSED: Record<string, string> = { '[': 'A list', '{': 'A brace', '"': 'A quote', "'": 'A quote' }

const tabError = (line: number): ParseError =>
  new ParseError({ line, column: 1 }, 'A line is indented with a tab', 'Indent with spaces.')

function continues(line: string, indent: number): boolean {
  const start = line.search(/\S/)
  return start < 0 || start > indent || /^ *[\]}]/.test(line)
}

function maskValue(value: string, isProse: boolean, isPath: boolean): { masked: string } | 'plain' | 'unclosed' {
  const first = value.split('\n', 1)[0]!
  if (/^[|>][+\d-]{0,2}(\s+#.*|\s*)$/.test(first)) return { masked: value }
  const text = isPath ? maskBackslashes(value) : value
  const endsLine = (rest: string) => COMMENT.test(rest.split('\n', 1)[0]!)

  if (/^["']/.test(first)) {
    const end = endOfQuoted(text, 0)
    if (end < 0) return 'unclosed'
    if (endsLine(text.slice(end))) return { masked: text }
  } else if (/^(\[|\{\s*(\}|$)|\{[^{}]*(":|:(\s|$)))/.test(first)) {
    const flow = maskFlow(text)
    if (flow && endsLine(flow.rest)) return { masked: flow.masked + flow.rest }
    if (!flow && !isProse) return 'unclosed'
  }
  return 'plain'
}

/** Colons on later lines stay as they are: such a line is more likely a key that was indented by mistake. */
function maskPlain(first: string, below: string[], isProse: boolean): string[] {
  // In prose, `#12` is text; `# 12` is still a comment.
  const comment = first.search(isProse ? /\s#(\s|$)/ : /\s#/)
  const text = comment < 0 ? first : first.slice(0, comment)
  return [
    text.replace(/^[*&!@`%|>[\]{},"'?#-]|:(?=\s|$)|(?<=\s)#/g, mask) + first.slice(text.length),
    ...below.map((line) => (isProse ? line.replace(/(?<=\s)#(?=\d)/g, mask) : line)),
  ]
}

/** `"src\new"` is a Windows path, not a line break. */
const maskBackslashes = (text: string): string => text.replace(/\\\\|\\/g, (found) => (found[1] ? found : mask(found)))

function endOfQuoted(text: string, start: number): number {
  const quoted = new RegExp(QUOTED)
  quoted.lastIndex = start
  return quoted.test(text) ? quoted.lastIndex : -1
}

/**
 * Masks the plain items of a `[…]` or `{…}`. Brackets and braces within an item are part of it: `[src/[id]/*.{a,b}]`.
 */
function maskFlow(text: string): { masked: string; rest: string } | undefined {
  let masked = ''
  let depth = 0
  let withinItem = 0
  let atStart = true
  for (let index = 0; index < text.length; index++) {
    const char = text[index]!
    const ahead = text.slice(index, index + 200)
    if (/\s/.test(char)) masked += char
    else if (char === '#' && /\s/.test(text[index - 1] ?? '')) {
      const lineEnd = text.indexOf('\n', index)
      if (lineEnd < 0) return undefined
      masked += text.slice(index, lineEnd)
      index = lineEnd - 1
    } else if (atStart && (char === '"' || char === "'")) {
      const end = endOfQuoted(text, index)
      if (end < 0) return undefined
      masked += text.slice(index, end)
      index = end - 1
      atStart = false
    } else if (char === '[' || char === '{') {
      const opensGlob = /^(\[+[^[\],"']*\]+[/.]|\{[^{}:"']*\}[/.])/.test(ahead)
      const isSyntax: boolean = depth === 0 || (atStart && !opensGlob)
      masked += isSyntax ? char : mask(char)
      if (isSyntax) depth++
      else withinItem++
      atStart = isSyntax
    } else if (withinItem > 0) {
      if (char === ']' || char === '}') withinItem--
      masked += SYNTAX.includes(char) ? mask(char) : char
    } else if (char === ']' || char === '}') {
      masked += char
      atStart = false
      if (--depth === 0) return { masked, rest: text.slice(index + 1) }
    } else {
      masked += atStart && '*&!@`%|>?'.includes(char) ? mask(char) : char
      atStart = char === ',' || /^:\s/.test(ahead) || (char === ':' && text[index - 1] === '"')
    }
  }
  return undefined
}
