import * as Lsp from 'vscode-languageserver'
import { proposeTargets } from '../features/completion/proposals.ts'
import { toEdge } from '../graph/annotation-index.ts'
import { normalizeText } from '../parse/encoding.ts'
import { describe } from './navigation.ts'
import type { Request } from './request.ts'

/** What `resolveCompletion` needs of an item. */
export interface CompletionData {
  uri: string
  target: string
}

export function complete(
  { project, file, linesOf }: Request,
  uri: string,
  { line, character }: Lsp.Position,
): Lsp.CompletionItem[] {
  const lines = linesOf(file)
  const text = lines[line] ?? ''
  const typed = /[^\s,[{`"']*$/.exec(text.slice(0, character))![0]
  const rest = /^[\p{L}\p{N}_./#%-]*?(?=\.?(?:-->|[^\p{L}\p{N}_./#%-]|$))/u.exec(text.slice(character))![0]
  const [start, end] = [character - typed.length, character + rest.length]
  const proposals = proposeTargets(project, {
    file,
    before: normalizeText([...lines.slice(0, line), text.slice(0, start)].join('\n')),
    typed: typed.normalize(),
    after: normalizeText([text.slice(end), ...lines.slice(line + 1)].join('\n')),
  })
  const range = Lsp.Range.create(line, start + typed.indexOf('#') + 1, line, end)
  return proposals.map(({ text: newText, target, detail, isSection }, index) => ({
    label: newText,
    detail,
    kind: isSection ? Lsp.CompletionItemKind.Reference : Lsp.CompletionItemKind.File,
    sortText: String(index).padStart(6, '0'),
    textEdit: { range, newText },
    data: { uri, target } satisfies CompletionData,
  }))
}

/** Adds the target's text, once the editor shows an item. */
export function resolveCompletion({ project, capabilities }: Request, item: Lsp.CompletionItem): Lsp.CompletionItem {
  const edge = toEdge(project.graph.resolve((item.data as CompletionData).target, ''))
  const formats = capabilities.textDocument?.completion?.completionItem?.documentationFormat
  return edge ? { ...item, documentation: describe(project, edge, formats) } : item
}
