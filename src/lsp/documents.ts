// The editor's open documents over the disk, and places as the editor counts them.
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type * as Lsp from 'vscode-languageserver'
import type { TextDocument } from 'vscode-languageserver-textdocument'
import type { Position, Range } from '../model/diagnostic.ts'
import { getOrCreate } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { decodeExactly, detectEncoding, normalizeText } from '../parse/encoding.ts'
import { offsetIn } from '../parse/text-edits.ts'
import { fromRoot, realPath, statIfThere } from '../workspace/disk.ts'
import { readBytes } from '../workspace/edits.ts'
import type { Project } from '../workspace/project.ts'

export interface Editor {
  /** By real path. */
  documents: Map<string, TextDocument>
  /** The URI of each workspace folder, by its real path. */
  folders: Map<string, string>
  /** The text that a document had when it was last known to be the same as its file. */
  savedTexts: WeakMap<TextDocument, string>
}

/**
 * Whether a document is the unedited tab of a file that has been deleted or moved, as by a checkout. The protocol doesn't
 * say which documents are edited, so this also takes note of one that matches its file.
 */
export function isTabOfDeletedFile({ savedTexts }: Editor, path: string, document: TextDocument): boolean {
  const text = document.getText()
  if (!statIfThere(path)) return savedTexts.get(document) === text
  // An editor may add a final newline, and convert mixed line endings.
  const simplify = (one: string) => normalizeText(one).trimEnd()
  if (savedTexts.get(document) !== text && simplify(readAsEditor(path)) === simplify(text))
    savedTexts.set(document, text)
  return false
}

/** Nothing for what is not a file, such as an unnamed buffer or a version from git. */
export function toPath(uri: string): string | undefined {
  try {
    return realPath(fileURLToPath(uri))
  } catch {
    return undefined
  }
}

/** The URI by which the editor knows a real path. It may have opened the folder through a symlink. */
export function toUri({ documents, folders }: Editor, path: string): string {
  const folder = [...folders].find(([real]) => !isOutside(fromRoot(real, path)))
  return (
    documents.get(path)?.uri ??
    pathToFileURL(folder ? join(fileURLToPath(folder[1]), fromRoot(folder[0], path)) : path).href
  )
}

export const pathOf = ({ root, layout }: Pick<Project, 'root'> & Partial<Project>, file: string): string =>
  join(root, layout?.actual.get(file) ?? file)

/** The compiler's text has composed accents and no byte order mark, so its columns may be lower than the editor's. */
export function toPosition({ documents }: Editor, path: string, { line, character }: Lsp.Position): Position {
  const start = documents.get(path)?.getText({ start: { line, character: 0 }, end: { line, character } })
  return { line: line + 1, column: (start === undefined ? character : normalizeText(start).length) + 1 }
}

export interface Locator {
  locate: (range: Range) => Lsp.Location
  /** A file's lines as the editor has them, or would have on opening it. */
  linesOf: (file: string) => string[]
}

/** Converts the compiler's ranges to the protocol's. It caches the lines that it reads, so make one for each request. */
export function createLocator(editor: Editor, project: Parameters<typeof pathOf>[0]): Locator {
  const lines = new Map<string, string[]>()
  function readLines(path: string): string[] {
    return (editor.documents.get(path)?.getText() ?? readAsEditor(path)).split(/\r\n?|\n/)
  }
  const linesOf = (file: string) => getOrCreate(lines, file, () => readLines(pathOf(project, file)))
  function convert(file: string, { line, column }: Position): Lsp.Position {
    const text = linesOf(file)[line - 1] ?? ''
    const mark = Number(text.startsWith('\uFEFF'))
    return { line: line - 1, character: mark + offsetIn(text.slice(mark), column - 1) }
  }
  return {
    linesOf,
    locate: ({ file, end, ...start }) => ({
      uri: toUri(editor, pathOf(project, file)),
      range: { start: convert(file, start), end: convert(file, end) },
    }),
  }
}

/** An editor shows no byte order mark. */
export function decodeAsEditor(bytes: Buffer): string {
  const encoding = detectEncoding(bytes)
  return encoding ? decodeExactly(bytes, encoding).replace(/^\uFEFF/, '') : ''
}

function readAsEditor(path: string): string {
  try {
    return decodeAsEditor(readBytes(path) ?? Buffer.alloc(0))
  } catch {
    // A diagnostic may be about a folder, or about a file that can't be read.
    return ''
  }
}
