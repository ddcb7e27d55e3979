// `contextia rename`, as one edit that the editor makes.
import { join } from 'node:path'
import * as Lsp from 'vscode-languageserver'
import { rangeOfId } from '../checks/check.ts'
import { planRename, type RenamePlan } from '../features/rename/plan.ts'
import { targetName } from '../graph/graph.ts'
import type { WrittenLink } from '../graph/written-links.ts'
import { type Position, type Range, rangeIn } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { isRequirementId } from '../parse/section-names.ts'
import { decodeAsEditor, toUri } from './documents.ts'
import { toTextEdits } from './edits.ts'
import type { Request } from './request.ts'
import { findDeclared, findLink, rangeOfName } from './subject.ts'

interface Renamable {
  at: Range
  /** The text that the editor offers to change. */
  placeholder: string
  /** The old name, as `contextia rename` takes it. */
  from: string
  isSection: boolean
}

/** In `ID#section`, the part that the cursor is on. */
function findInLink({ at, value, found }: WrittenLink, { column }: Position): Renamable | undefined {
  if (found.kind !== 'artifact') return undefined
  const { artifact, head, section } = found
  const labelStart = head ? head.length + 1 : 0
  if (column - at.column < labelStart) {
    // Only an ID that stands in the file can be changed there. Any other follows from the file's path.
    const from = artifact.idAt.line > 1 ? artifact.id : artifact.file
    return { at: rangeIn(at.file, at, head), placeholder: from, from, isSection: false }
  }
  const label = value.slice(labelStart)
  const range = rangeIn(at.file, { line: at.line, column: at.column + labelStart }, label)
  return section && { at: range, placeholder: label, from: `${artifact.id}#${label}`, isSection: true }
}

function findRenamable(request: Request, position: Position): Renamable | undefined {
  const link = findLink(request, position)
  if (link) return findInLink(link, position)
  const edge = findDeclared(request, position)
  if (!edge) return undefined
  const { to, section } = edge
  if (!section)
    return to.idAt.line > 1 ? { at: rangeOfId(to), placeholder: to.id, from: to.id, isSection: false } : undefined
  const at = rangeOfName(to, section)
  const name = to.body.split('\n')[section.span[0]]!.slice(at.column - 1, at.end.column - 1)
  const from = isRequirementId(name) ? `${to.id}#${name}` : targetName(edge)
  return { at: name ? at : rangeIn(at.file, position), placeholder: name || section.label, from, isSection: true }
}

export function prepareRename(request: Request, position: Position): Lsp.PrepareRenameResult | undefined {
  const found = findRenamable(request, position)
  return found && { range: request.locate(found.at).range, placeholder: found.placeholder }
}

/** Puts `#` before a section's new name, unless it was typed as a link. "C# clients" and "Issue #12" are not links. */
const toSectionTarget = (name: string): string => (/^(#|[^\s#]{2,}#[\p{L}\p{N}])/u.test(name) ? name : `#${name}`)

export function rename(request: Request, position: Position, newName: string): Lsp.WorkspaceEdit | undefined {
  const { editor, project, configError, capabilities } = request
  const found = findRenamable(request, position)
  if (!found) return undefined
  if (configError) throw configError
  const { documentChanges, resourceOperations = [] } = capabilities.workspace?.workspaceEdit ?? {}
  // Neovim 0.12 announces `resourceOperations` without `documentChanges`, though a move can only be sent in those.
  const canMove = resourceOperations.includes('rename')
  const change = { from: found.from, to: found.isSection ? toSectionTarget(newName.trim()) : newName.trim() }
  const plan = planRename(project, change, { locate: (path) => path.replace(/^\.?\//, ''), keepsFileName: !canMove })
  if (plan.moves.length > 0 && !canMove) {
    throw new ContextiaError(`This editor cannot move files. Run: contextia rename ${change.from} ${change.to}`)
  }

  const edits = listEdits(request, plan)
  if (!documentChanges && !canMove) return { changes: Object.fromEntries(edits) }
  const versions = new Map(Array.from(editor.documents.values(), ({ uri, version }) => [uri, version]))
  const uriOf = (file: string) => toUri(editor, join(project.root, file))
  return {
    documentChanges: [
      ...Array.from(edits, ([uri, inFile]) =>
        Lsp.TextDocumentEdit.create({ uri, version: versions.get(uri) ?? null }, inFile),
      ),
      ...plan.moves.map(({ from, to }) => Lsp.RenameFile.create(uriOf(from), uriOf(to))),
    ],
  }
}

/** The baseline, the review record and the config are replaced whole. The config's new text includes its link edits. */
function listEdits(request: Request, { rewrites, records }: RenamePlan): Map<string, Lsp.TextEdit[]> {
  const replacements = records.map(({ file, after }): [string, Lsp.TextEdit[]] => {
    const lines = request.linesOf(file)
    const range = Lsp.Range.create(0, 0, lines.length - 1, lines.at(-1)!.length)
    return [request.locate(rangeIn(file)).uri, [{ range, newText: decodeAsEditor(after!) }]]
  })
  return new Map([...rewrites.map(({ edits }) => toTextEdits(request, edits)), ...replacements])
}
