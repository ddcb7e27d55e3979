// The language server. This file only connects requests to their answers.
import { pathToFileURL } from 'node:url'
import { TextDocument } from 'vscode-languageserver-textdocument'
import * as Lsp from 'vscode-languageserver/node'
import type { Position } from '../model/diagnostic.ts'
import { ContextiaError } from '../model/error.ts'
import { VERSION } from '../model/version.ts'
import { fromRoot } from '../workspace/disk.ts'
import { createClientWatcher } from './client-watcher.ts'
import { complete, type CompletionData, resolveCompletion } from './completion.ts'
import { createPublisher } from './diagnostics.ts'
import { createLocator, type Editor, pathOf, toPath, toPosition } from './documents.ts'
import { findDefinition, findReferences, hover, listLenses } from './navigation.ts'
import { listQuickFixes } from './quick-fixes.ts'
import { prepareRename, rename } from './rename.ts'
import type { Request } from './request.ts'
import { createSessions } from './sessions.ts'

const CAPABILITIES: Lsp.ServerCapabilities = {
  textDocumentSync: { openClose: true, change: Lsp.TextDocumentSyncKind.Incremental, save: true },
  completionProvider: { triggerCharacters: [' ', '#', '[', '/'], resolveProvider: true },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  codeLensProvider: {},
  renameProvider: { prepareProvider: true },
  codeActionProvider: { codeActionKinds: [Lsp.CodeActionKind.QuickFix] },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
}

/** A guess. It lets the server read the keystrokes that arrived during one compile before it starts the next. */
const DELAY_MS = 10

/** `namedRoot` is served beside the editor's workspace folders. */
export function serveLsp(namedRoot: string | undefined): void {
  const connection = Lsp.createConnection(process.stdin, process.stdout)
  const editor: Editor = { documents: new Map(), folders: new Map(), savedTexts: new WeakMap() }
  const clientWatcher = createClientWatcher(connection, editor, () => sessions.list())
  const sessions = createSessions({
    editor,
    onChange: schedule,
    warn: (message) => connection.window.showWarningMessage(message),
    delegateWatching: clientWatcher.tryWatch,
  })
  const publish = createPublisher(editor, (params) => void connection.sendDiagnostics(params))
  const edited = new Set<string>()
  let capabilities: Lsp.ClientCapabilities = {}
  /** The URIs of the documents that were open and unedited before the server started, if the editor has said so. */
  let savedAtStart = new Set<unknown>()
  let lastFailure = ''
  let timer: NodeJS.Timeout | undefined
  let isShutDown = false

  function schedule(): void {
    clearTimeout(timer)
    if (!isShutDown) timer = setTimeout(refresh, DELAY_MS)
  }

  function refresh(): void {
    try {
      publish(sessions.update(), edited)
      edited.clear()
      if (capabilities.workspace?.codeLens?.refreshSupport)
        connection.sendRequest(Lsp.CodeLensRefreshRequest.type).catch(() => undefined)
    } catch (error) {
      // An exception in a timer would end the server.
      connection.console.error(`The diagnostics are out of date: ${String(error)}`)
      const failure = String(error instanceof Error ? error.message : error).split('\n')[0]!
      const advice = failure.startsWith('Cannot find ') ? ' Install unplugin-contextia again.' : ''
      if (failure !== lastFailure)
        connection.window.showErrorMessage(`Contextia cannot check links: ${failure}.${advice}`)
      lastFailure = failure
    }
  }

  function setFolders(added: { uri: string }[], removed: { uri: string }[] = []): void {
    for (const { uri } of removed) editor.folders.delete(toPath(uri) ?? '')
    for (const { uri } of added) {
      const path = toPath(uri)
      if (path) editor.folders.set(path, uri)
    }
    schedule()
  }

  function refuseAfterShutdown(): void {
    if (isShutDown) throw new Lsp.ResponseError(Lsp.ErrorCodes.InvalidRequest, 'The server has been shut down.')
  }

  /** A document that belongs to no project gets `null`. */
  function answer<T>(uri: string, respond: (request: Request) => T | undefined): T | null {
    refuseAfterShutdown()
    const path = toPath(uri)
    const { project, configError } = (path && sessions.find(path)?.compiled()) || {}
    if (!path || !project) return null
    const request: Request = {
      ...{ editor, capabilities, project, configError, ...createLocator(editor, project) },
      file: fromRoot(project.root, path).normalize(),
      isHere: (file) => pathOf(project, file) === path,
      toPosition: (position) => toPosition(editor, path, position),
    }
    try {
      return respond(request) ?? null
    } catch (error) {
      throw error instanceof ContextiaError
        ? new Lsp.ResponseError(Lsp.LSPErrorCodes.RequestFailed, error.message)
        : error
    }
  }
  const atCursor =
    <Params extends Lsp.TextDocumentPositionParams, T>(
      respond: (request: Request, position: Position, params: Params) => T | undefined,
    ) =>
    (params: Params) =>
      answer(params.textDocument.uri, (request) => respond(request, request.toPosition(params.position), params))

  connection.onInitialize(({ capabilities: given, workspaceFolders, rootUri, initializationOptions }) => {
    capabilities = given
    const { savedDocuments, watchesFiles } = (initializationOptions ?? {}) as Record<string, unknown>
    if (watchesFiles === true && given.workspace?.didChangeWatchedFiles?.dynamicRegistration) clientWatcher.enable()
    savedAtStart = new Set(Array.isArray(savedDocuments) ? savedDocuments : [])
    connection.onInitialized(() => {
      const uris = [
        ...(workspaceFolders?.map(({ uri }) => uri) ?? [rootUri]),
        namedRoot && pathToFileURL(namedRoot).href,
      ]
      setFolders(uris.flatMap((uri) => (uri ? { uri } : [])))
      if (given.workspace?.workspaceFolders)
        connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => setFolders(added, removed))
    })
    return { capabilities: CAPABILITIES, serverInfo: { name: 'contextia', version: VERSION } }
  })

  connection.onShutdown(() => {
    refuseAfterShutdown()
    isShutDown = true
    clearTimeout(timer)
  })

  const documents = new Lsp.TextDocuments(TextDocument)
  function track(document: TextDocument, isOpen: boolean): void {
    // The file may have moved since it was opened, so its path is not worked out again.
    const path = [...editor.documents].find(([, { uri }]) => uri === document.uri)?.[0] ?? toPath(document.uri)
    if (!path) return
    if (isOpen) editor.documents.set(path, document)
    else editor.documents.delete(path)
    if (isOpen) edited.add(document.uri)
    for (const session of sessions.list()) session.touch(path)
    schedule()
  }
  const markSaved = (document: TextDocument) => editor.savedTexts.set(document, document.getText())
  documents.onDidOpen(({ document }) => savedAtStart.delete(document.uri) && markSaved(document))
  documents.onDidSave(({ document }) => markSaved(document))
  documents.onDidChangeContent(({ document }) => track(document, true))
  documents.onDidClose(({ document }) => track(document, false))
  documents.listen(connection)

  connection.onCompletion(({ textDocument: { uri }, position }) =>
    answer(uri, (request) => complete(request, uri, position)),
  )
  connection.onCompletionResolve(
    (item) =>
      answer((item.data as CompletionData | undefined)?.uri ?? '', (request) => resolveCompletion(request, item)) ??
      item,
  )
  connection.onHover(atCursor(hover))
  connection.onDefinition(atCursor(findDefinition))
  connection.onReferences(
    atCursor((request, position, { context }) => findReferences(request, position, context.includeDeclaration)),
  )
  connection.onCodeLens(({ textDocument }) => answer(textDocument.uri, listLenses))
  connection.onPrepareRename(atCursor(prepareRename))
  connection.onRenameRequest((params) => {
    // The edit must fit files that were saved a moment ago, which the watcher has yet to report.
    for (const session of sessions.list()) session.forgetDisk()
    return atCursor((request, position) => rename(request, position, params.newName))(params)
  })
  connection.onCodeAction(({ textDocument, range }) =>
    answer(textDocument.uri, (request) => listQuickFixes(request, range)),
  )
  connection.listen()
}
