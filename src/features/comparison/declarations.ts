// Finds which declarations of a source file a branch has changed. It compares their texts, since a line diff may
// attribute a deleted function's brace or comment marker to its neighbour.
import type { Annotation } from '../../model/annotation.ts'
import type { Span } from '../../model/artifact.ts'
import type { Declaration } from '../../model/spans.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import { outlineOf } from '../places.ts'

export interface SourceVersion {
  declarations: Declaration[]
  /** The declaration that an annotation is about. Undefined if it is about the whole file. */
  subjectOf: (annotation: Annotation) => Declaration | undefined
  /** The text of some lines, or of the whole file, without blank lines and lines that hold only annotations. */
  codeOf: (span?: Span) => string
}

export interface SourceChange {
  before: SourceVersion
  after: SourceVersion
  isChanged: boolean
  /** The declarations of `after` whose text is new. One that contains a changed declaration has changed too. */
  changed: Set<Declaration>
}

function readVersion(project: Project, file: string): SourceVersion {
  const text = readProjectFile(project, file) ?? ''
  const lines = text.split('\n')
  for (const { line, column, tag, ifUnresolved } of project.scanner.scan(file, text)) {
    const opening = lines[line - 1]!.slice(0, column - 1).toLowerCase()
    if (ifUnresolved !== 'prose' && !/[\p{L}\p{N}]/u.test(opening.replace(tag, ''))) lines[line - 1] = ''
  }
  const outline = outlineOf(project, file)
  return {
    declarations: outline?.declarations ?? [],
    subjectOf({ line, inConfig }) {
      const subject = inConfig ? undefined : outline?.subjectAt(line - 1)
      return subject === 'file' ? undefined : subject
    },
    codeOf: (span = [0, lines.length]) =>
      lines
        .slice(...span)
        .flatMap((line) => line.trimEnd() || [])
        .join('\n'),
  }
}

export function compareSource(past: Project, oldFile: string, now: Project, file: string): SourceChange {
  const [before, after] = [readVersion(past, oldFile), readVersion(now, file)]
  const oldTexts = new Set(before.declarations.map(({ span }) => before.codeOf(span)))
  const changed = new Set(after.declarations.filter(({ span }) => !oldTexts.has(after.codeOf(span))))
  return { before, after, changed, isChanged: before.codeOf() !== after.codeOf() }
}
