// The fixes of the compiler's diagnostics, as code actions.
import * as Lsp from 'vscode-languageserver'
import type { Diagnostic, Fix, TextEdit } from '../model/diagnostic.ts'
import { groupBy } from '../model/maps.ts'
import { plural } from '../model/wording.ts'
import { listDiagnostics, toLspDiagnostic } from './diagnostics.ts'
import { pathOf } from './documents.ts'
import { toTextEdits } from './edits.ts'
import { isAt, type Request } from './request.ts'

const describeEdits = ({ edits }: Fix): string => JSON.stringify(edits.map(({ from, to }) => [from, to]))

/** The diagnostic under the cursor, or else all on the selected lines. */
function selectAt(request: Request, diagnostics: Diagnostic[], { start, end }: Lsp.Range): Diagnostic[] {
  const onLines = diagnostics.filter(
    ({ file, line }) => request.isHere(file) && start.line < line && line <= end.line + 1,
  )
  const underCursor = onLines.filter((one) => [start, end].every((at) => isAt(one, request.toPosition(at))))
  return underCursor.length > 0 ? underCursor : onLines
}

/** Each fix of the diagnostics in a range; and where the same mistake stands elsewhere, one fix for all of them. */
export function listQuickFixes(request: Request, range: Lsp.Range): Lsp.CodeAction[] {
  const { project, configError, editor } = request
  const fixable = listDiagnostics({ project, configError }, editor).filter(({ fixes }) => fixes)
  const selected = selectAt(request, fixable, range)

  function toAction(title: string, diagnostic: Diagnostic, edits: TextEdit[]): Lsp.CodeAction {
    const byFile = groupBy(edits, ({ file }) => pathOf(project, file)).values()
    const changes = Object.fromEntries(Array.from(byFile, (inFile) => toTextEdits(request, inFile)))
    const diagnostics = [toLspDiagnostic(diagnostic, request)[1]]
    return { title, kind: Lsp.CodeActionKind.QuickFix, diagnostics, edit: { changes } }
  }

  /** Where several links have fixes, each title says which link it is for. */
  function titlePrefixes(diagnostic: Diagnostic): { one: string; all: string } {
    if (selected.length === 1) return { one: '', all: '' }
    const { start, end } = request.locate(diagnostic).range
    const text = request.linesOf(diagnostic.file)[start.line]!.slice(start.character, end.character)
    return { one: `${text} (${start.line + 1}:${start.character + 1}): `, all: `${text}: ` }
  }

  const offered = new Set<Fix>()
  return selected.flatMap((diagnostic) =>
    diagnostic.fixes!.flatMap((fix) => {
      const names = titlePrefixes(diagnostic)
      const single = { ...toAction(names.one + fix.title, diagnostic, fix.edits), isPreferred: true }
      const sameFixes = fixable
        .filter(({ target }) => target.name === diagnostic.target.name)
        .flatMap(({ fixes }) => fixes!.filter((other) => describeEdits(other) === describeEdits(fix)))
      if (sameFixes.length < 2 || offered.has(fix)) return [single]
      for (const other of sameFixes) offered.add(other)
      const title = `${names.all}${fix.title} in all ${plural(sameFixes.length, 'place')}`
      const edits = sameFixes.flatMap((other) => other.edits)
      return [single, toAction(title, diagnostic, edits)]
    }),
  )
}
