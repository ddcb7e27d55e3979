import type * as Lsp from 'vscode-languageserver'
import type { Position, Range } from '../model/diagnostic.ts'
import type { ContextiaError } from '../model/error.ts'
import type { Project } from '../workspace/project.ts'
import type { Editor, Locator } from './documents.ts'

/** What a request about one document is answered from. */
export interface Request extends Locator {
  editor: Editor
  capabilities: Lsp.ClientCapabilities
  project: Project
  configError: ContextiaError | undefined
  /** The document's name in the project. */
  file: string
  /** Whether a project path leads to this document. With symlinks, several do. */
  isHere: (file: string) => boolean
  toPosition: (position: Lsp.Position) => Position
}

/** A cursor right after a word is on that word too. */
export const isAt = (range: Range, { line, column }: Position): boolean =>
  range.line === line && range.column <= column && column <= range.end.column
