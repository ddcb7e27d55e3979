import { posix } from 'node:path'
import { isMarkdown } from '../../model/artifact.ts'
import type { Place } from '../../model/diagnostic.ts'
import { isWithin } from '../../model/paths.ts'
import { decode } from '../../parse/encoding.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import type { FileChange } from '../../workspace/edits.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import { renamePath, type Renaming } from './names.ts'

const WORD = /[\p{L}\p{N}_.#/@%-]*[\p{L}\p{N}]/gu

/** The places where the old name will remain after the rename, in text that is not a link and so is not rewritten. */
export function findLeftovers(project: Project, renaming: Renaming, rewrites: FileChange[]): Place[] {
  const { layout, scanner } = project
  const { needle, isOldName } = describeOldName(renaming)
  const rewritten = new Map(rewrites.map(({ file, after }) => [file, decode(after!)]))
  return layout.files
    .filter((file) => isMarkdown(file) || scanner.reads(file))
    .flatMap((file) => {
      const text = rewritten.get(layout.actual.get(file) ?? file) ?? readProjectFile(project, file)
      if (!text?.includes(needle)) return []
      return text
        .split('\n')
        .flatMap((row, index) =>
          (row.includes(needle) ? [...row.matchAll(WORD)] : [])
            .filter(([word]) => word.includes(needle) && isOldName(word, file))
            .map((match) => ({ file: renamePath(renaming.pending, file), line: index + 1, column: match.index + 1 })),
        )
    })
}

function describeOldName({ kind, from, section }: Renaming) {
  const leadsTo = (word: string, file: string, path: string) =>
    ['.', posix.dirname(file)].some((folder) => isWithin(posix.join(folder, word.split('#')[0]!), path))
  if (section) {
    const { id, file: home } = section.artifact
    const needle = from.slice(id.length)
    const isOldName = (word: string, file: string) =>
      word === from || (word.endsWith(needle) && (word === needle ? file === home : leadsTo(word, file, home)))
    return { needle, isOldName }
  }
  if (kind !== 'id') {
    return {
      needle: posix.basename(from),
      isOldName: (word: string, file: string) => /[./]/.test(word) && leadsTo(word, file, from),
    }
  }
  return { needle: from, isOldName: (word: string) => new RegExp(`(^|/)${escapeRegExp(from)}([#./]|$)`).test(word) }
}
