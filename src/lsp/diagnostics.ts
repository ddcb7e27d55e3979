// The compiler's diagnostics as the editor shows them.
import { isDeepStrictEqual } from 'node:util'
import * as Lsp from 'vscode-languageserver'
import { withPossiblyNew } from '../checks/baseline.ts'
import { findKnown } from '../features/drift/known.ts'
import { listWrittenLinks } from '../graph/written-links.ts'
import { isMarkdown } from '../model/artifact.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { type Diagnostic, formatPlace, placeIn, rangeIn } from '../model/diagnostic.ts'
import type { ContextiaError } from '../model/error.ts'
import { append, getOrCreate, lazy } from '../model/maps.ts'
import { toDiagnostics } from '../reporters/drift.ts'
import { fromRoot } from '../workspace/disk.ts'
import type { Project } from '../workspace/project.ts'
import { createLocator, type Editor, type Locator } from './documents.ts'
import type { Compiled, Session } from './session.ts'

const SEVERITIES = {
  error: Lsp.DiagnosticSeverity.Error,
  warning: Lsp.DiagnosticSeverity.Warning,
  info: Lsp.DiagnosticSeverity.Information,
}
const MAX_RELATED = 20

const results = new WeakMap<Project, Diagnostic[]>()
const diagnosticsOf = (project: Project): Diagnostic[] =>
  getOrCreate(results, project, () =>
    withPossiblyNew(project.check({ live: true }).diagnostics).flatMap(createStaleLinkSplitter(project)),
  )

/** `check` gives one `stale-link` for a changed section. This makes one for each link to it, so that all are marked. */
function createStaleLinkSplitter({ graph }: Project): (diagnostic: Diagnostic) => Diagnostic[] {
  const ranges = lazy(() => new Map(listWrittenLinks(graph).map(({ at }) => [formatPlace(at), at])))
  return (diagnostic) =>
    diagnostic.code === 'stale-link'
      ? [diagnostic, ...(diagnostic.related ?? [])].map((place) => ({
          ...diagnostic,
          ...ranges().get(formatPlace(place)),
          related: [],
        }))
      : [diagnostic]
}

const fromError = ({ reason, place = placeIn(CONFIG_FILE) }: ContextiaError): Diagnostic => ({
  ...rangeIn(place.file, place),
  ...{ code: '', severity: 'error', message: reason, target: { name: place.file } },
})

/** What `drift` has found in the open documents, without the dead links that `check` reports already. */
function listDrift(project: Project, editor: Editor): Diagnostic[] {
  const { root, graph } = project
  const reported = new Set(diagnosticsOf(project).map(formatPlace))
  const open = Array.from(editor.documents.keys(), (path) => fromRoot(root, path).normalize())
  return open
    .filter((file) => isMarkdown(file) && graph.documents.has(file))
    .flatMap((file) =>
      toDiagnostics(
        findKnown(
          project,
          file,
          graph.artifacts.find((artifact) => artifact.file === file),
        ),
      ),
    )
    .flatMap((finding) => (reported.has(formatPlace(finding)) ? [] : { ...finding, severity: 'warning' as const }))
}

export function listDiagnostics({ project, configError }: Compiled, editor: Editor): Diagnostic[] {
  const errors = [configError ?? [], project?.recordFaults.map(({ error }) => error) ?? []].flat()
  // While the config is broken, the project was compiled with an earlier one, whose line numbers no longer fit.
  const found = project ? diagnosticsOf(project).filter(({ file }) => !configError || file !== CONFIG_FILE) : []
  return [...errors.map(fromError), ...found, ...(project ? listDrift(project, editor) : [])]
}

export function toLspDiagnostic(diagnostic: Diagnostic, { locate, linesOf }: Locator): [uri: string, Lsp.Diagnostic] {
  const { file, code, severity, message, suggestion, related = [] } = diagnostic
  const { uri, range } = locate(diagnostic)
  // Where only the start is known, the rest of the line is marked.
  if (range.end.character === range.start.character && range.end.line === range.start.line) {
    range.end.character = Math.max(range.end.character, linesOf(file)[range.start.line]?.length ?? 0)
  }
  const relatedInformation = related
    .slice(0, MAX_RELATED)
    .map((place) => ({ location: locate(rangeIn(place.file, place)), message: 'See also' }))
  return [
    uri,
    {
      ...{ range, severity: SEVERITIES[severity], source: 'contextia', ...(code && { code }) },
      message: suggestion ? `${message}. ${suggestion}` : message,
      ...(related.length > 0 && { relatedInformation }),
    },
  ]
}

/** Gives the function that publishes diagnostics: for each file in which they have changed, and for each URI in `edited`. */
export function createPublisher(editor: Editor, send: (params: Lsp.PublishDiagnosticsParams) => void) {
  const converted = new WeakMap<Compiled, [string, Lsp.Diagnostic][]>()
  let sent = new Map<string, Lsp.Diagnostic[]>()

  function convertAll(session: Session): [string, Lsp.Diagnostic][] {
    const compiled = session.compiled()
    return getOrCreate(converted, compiled, () => {
      const locator = createLocator(editor, compiled.project ?? session)
      return listDiagnostics(compiled, editor).map((diagnostic) => toLspDiagnostic(diagnostic, locator))
    })
  }

  return (sessions: Session[], edited: Set<string>): void => {
    const current = new Map<string, Lsp.Diagnostic[]>()
    for (const [uri, diagnostic] of sessions.flatMap(convertAll)) append(current, uri, diagnostic)
    const versions = new Map(Array.from(editor.documents.values(), ({ uri, version }) => [uri, version]))
    for (const uri of new Set([...edited, ...sent.keys(), ...current.keys()])) {
      const diagnostics = current.get(uri) ?? []
      if (edited.has(uri) || !isDeepStrictEqual(diagnostics, sent.get(uri) ?? [])) {
        send({ uri, version: versions.get(uri), diagnostics })
      }
    }
    sent = current
  }
}
