import { grayMatter } from '../model/libraries.ts'
import { CLOSING_LINE, errorOnLine, findMisplacedFrontmatter, runsIntoBody } from './frontmatter-mistakes.ts'
import { ParseError, type YamlMap } from './yaml-node.ts'
import { readYaml } from './yaml.ts'

export interface Frontmatter {
  /** Undefined if the file has no frontmatter, or if it can't be read. */
  map?: YamlMap
  error?: ParseError
  body: string
  /** The line of the file at which the body starts. */
  bodyLine: number
}

const OPENING_LINE = /^(?:-{3,}\s*([a-z]+)?|(\+\+\+))(?:\s#.*)?$/i

/** Splits a Markdown file and reads its frontmatter. Nothing in it is ever run. See `readYaml` for `only`. */
export function splitFrontmatter(text: string, only?: string[]): Frontmatter {
  const lines = text.split('\n')
  const bodyFrom = (index: number) => ({ body: lines.slice(index).join('\n'), bodyLine: index + 1 })

  const open = lines.findIndex((line) => line.trim())
  if (open < 0) return bodyFrom(0)
  const opening = OPENING_LINE.exec(lines[open]!.trim())
  if (!opening) return { ...bodyFrom(0), error: findMisplacedFrontmatter(lines, open) }

  const [, language, toml] = opening
  const block = cutBlock(lines.slice(open + 1), toml ?? '---')
  const close = open + 1 + block.length
  const isClosed = toml ? close < lines.length : CLOSING_LINE.test(lines[close] ?? '')
  const rest = bodyFrom(isClosed ? close + 1 : open + 1)
  if (toml || (language && !/^ya?ml$/i.test(language))) {
    return { ...rest, error: errorOnLine(open, `The frontmatter is in ${language ?? 'TOML'}`, 'Write it in YAML.') }
  }
  if (!isClosed || runsIntoBody(block)) {
    const error = errorOnLine(open, 'The frontmatter is opened but never closed', 'End it with a line of ---.')
    return { ...bodyFrom(open + 1), error }
  }
  try {
    return { ...rest, map: readYaml(block.join('\n'), open + 2, only) }
  } catch (error) {
    if (!(error instanceof ParseError)) throw error
    return { ...rest, error }
  }
}

/**
 * Returns the lines up to the closing delimiter. gray-matter 4.0 evaluates a `---js` block
 * (gray-matter/lib/engines.js), so it gets a plain `---` in place of the file's opening line. Its YAML engine is
 * replaced by one that does nothing: `readYaml` parses the block, and keeps positions.
 */
function cutBlock(lines: string[], closing: string): string[] {
  const { matter } = grayMatter()(['---', ...lines].join('\n'), {
    delimiters: ['---', closing],
    engines: { yaml: () => ({}) },
  })
  const block = matter.split('\n').slice(1)
  // YAML also lets a document end in three dots.
  return closing === '---' && block.some((line) => CLOSING_LINE.test(line)) ? cutBlock(block, '...') : block
}
