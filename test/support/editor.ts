// An editor, as far as the protocol goes: a real client that keeps documents and applies edits.
import { spawn } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { onTestFinished } from 'vitest'
import { createProtocolConnection } from 'vscode-languageserver-protocol/node'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { BIN, ENV } from './project.ts'

const CAPABILITIES = {
  textDocument: {
    hover: { contentFormat: ['markdown', 'plaintext'] },
    completion: { completionItem: { documentationFormat: ['markdown', 'plaintext'] } },
  },
  workspace: { workspaceFolders: true, workspaceEdit: { resourceOperations: ['rename'] } },
}

/** Files are named from `root`. In a text, `‸` marks the cursor. */
export async function openEditor(
  root,
  { folders = [''], capabilities = CAPABILITIES, initializationOptions, nodeFlags = [] } = {},
) {
  const child = spawn(process.execPath, [...nodeFlags, BIN, 'lsp', '--stdio'], {
    env: ENV,
    stdio: ['pipe', 'pipe', 'inherit'],
  })
  const exited = new Promise((resolve) => child.on('exit', resolve))
  onTestFinished(() => child.kill() && exited)
  const connection = createProtocolConnection(child.stdout, child.stdin)
  const documents = new Map()
  const published = new Map()

  const uriOf = (file) => pathToFileURL(join(root, file)).href
  const fileOf = (uri) => relative(root, fileURLToPath(uri)).replaceAll('\\', '/')
  const toFolder = (name) => ({ uri: uriOf(name), name })
  const read = (file) =>
    documents.get(file) ?? TextDocument.create(uriOf(file), '', 0, readFileSync(join(root, file), 'utf8'))
  const request = (method, params) => connection.sendRequest(method, params)

  connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) =>
    published.set(fileOf(uri), diagnostics),
  )
  const [registered, warnings] = [[], []]
  connection.onRequest(
    'client/registerCapability',
    ({ registrations }) => void registered.push(...registrations.map(({ method }) => method)),
  )
  connection.onRequest('window/showMessageRequest', ({ message }) => void warnings.push(message))
  connection.listen()
  await request('initialize', {
    processId: process.pid,
    rootUri: null,
    capabilities,
    initializationOptions,
    workspaceFolders: folders.map(toFolder),
  })
  await connection.sendNotification('initialized', {})

  /** Opens a file, or changes its text without saving. Gives the cursor's place. */
  function type(file, marked = read(file).getText()) {
    const [uri, text, version] = [uriOf(file), marked.replace('‸', ''), (documents.get(file)?.version ?? 0) + 1]
    if (version === 1)
      connection.sendNotification('textDocument/didOpen', { textDocument: { uri, languageId: 'text', version, text } })
    else
      connection.sendNotification('textDocument/didChange', {
        textDocument: { uri, version },
        contentChanges: [{ text }],
      })
    documents.set(file, TextDocument.create(uri, '', version, text))
    return { textDocument: { uri }, position: read(file).positionAt(marked.indexOf('‸')) }
  }

  /** A location as `file:line text`, where the text is what its range holds in the editor. */
  const describe = ({ uri, range }) => `${fileOf(uri)}:${range.start.line + 1} ${read(fileOf(uri)).getText(range)}`

  function save(uri, edits) {
    const file = fileOf(uri)
    const text = TextDocument.applyEdits(read(file), edits)
    if (documents.has(file)) close(file)
    writeFileSync(join(root, file), text)
  }

  function close(file) {
    documents.delete(file)
    connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(file) } })
  }

  return {
    ...{ type, close, describe, request, published, exited, registered, warnings },
    notify: (method, params) => connection.sendNotification(method, params),
    /** Opens a file with the cursor at the `‸` in some of its text. */
    point: (file, marked) => type(file, read(file).getText().replace(marked.replace('‸', ''), marked)),
    ask: (method, place, more) => request(`textDocument/${method}`, { ...place, ...more }),
    changeFolders: (added, removed) =>
      connection.sendNotification('workspace/didChangeWorkspaceFolders', {
        event: { added: added.map(toFolder), removed: removed.map(toFolder) },
      }),
    errors: () =>
      [...published]
        .flatMap(([file, all]) =>
          all.filter(({ severity }) => severity === 1).map(({ range }) => describe({ uri: uriOf(file), range })),
        )
        .sort(),
    /** Makes a workspace edit, and saves. */
    apply({ changes = {}, documentChanges = [] }) {
      for (const [uri, edits] of Object.entries(changes)) save(uri, edits)
      for (const change of documentChanges) {
        if (change.kind !== 'rename') save(change.textDocument.uri, change.edits)
        else {
          mkdirSync(dirname(fileURLToPath(change.newUri)), { recursive: true })
          renameSync(fileURLToPath(change.oldUri), fileURLToPath(change.newUri))
        }
      }
    },
  }
}
