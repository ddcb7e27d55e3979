import type { BabelCodeFrameOptions } from '@babel/code-frame'
import type { Diagnostic, Range } from '../model/diagnostic.ts'
import { codeFrame } from '../model/libraries.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { oneLine } from '../model/wording.ts'
import { type Files, readText } from '../workspace/files.ts'

/** Longer lines, as in minified code, are cut to this around the marked place. */
const WIDTH = 100

export interface Frame {
  /** The lines around a range, with a mark under it. Empty if the file can't be shown. */
  frame: string
  /** The marked line and the mark's length, for a bundler that draws its own frame. */
  lineText: string
  length: number
}

export const NO_FRAME: Frame = { frame: '', lineText: '', length: 0 }

export type Framer = (range: Range & Pick<Diagnostic, 'sourceText'>) => Frame

export function createFramer(files: Files): Framer {
  const linesByFile = new Map<string, string[]>()
  function readLines(file: string): string[] {
    // A symlink that is reported for leaving the project must not reveal the content of its target.
    const isShown = isOutside(file) === isOutside(files.resolve(file))
    return (isShown ? readText(files, file, LIMITS.codeBytes) : undefined)?.split('\n') ?? []
  }

  return ({ file, line, column, end, sourceText }) => {
    const lines = sourceText?.split('\n') ?? getOrCreate(linesByFile, file, () => readLines(file))
    const marked = lines[line - 1]
    if (marked === undefined) return NO_FRAME
    const skipped = column > WIDTH - 20 ? column - WIDTH / 2 : 0
    const clip = (text: string) =>
      oneLine(text.slice(skipped, skipped + WIDTH)) + (text.length > skipped + WIDTH ? '…' : '')
    // Where only the start is known, the word there is marked.
    const length =
      end.column - column || /^[^\s,]*[^\s,.:;"'\]*/)]|^\S*/.exec(marked.slice(column - 1, skipped + WIDTH))![0].length

    const [first, last] = [lines[line - 2]?.trim() ? line - 1 : line, lines[line]?.trim() ? line + 1 : line]
    const start = { line, column: column - skipped }
    const location = { start, end: { line, column: Math.min(start.column + length, WIDTH + 1) } }
    // @babel/code-frame 7.29 takes `startLine` (`codeFrameColumns` in lib/index.js), but its types lack it.
    const options = { startLine: first } as BabelCodeFrameOptions
    const frame = codeFrame().codeFrameColumns(
      lines
        .slice(first - 1, last)
        .map(clip)
        .join('\n'),
      location,
      options,
    )
    return { frame, lineText: oneLine(marked), length }
  }
}
