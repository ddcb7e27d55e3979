// Starts the language server that the project has installed. All that it knows is in that server.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { commands, type ExtensionContext, type StatusBarItem, window, workspace } from 'vscode'
import { LanguageClient, type Location, type Position, TransportKind } from 'vscode-languageclient/node'
import { checkServer, findPackage, PACKAGE } from './installation.ts'
import { createSuggestions } from './suggestions.ts'

const MAX_NESTED_PROJECTS = 50
const RESTART = 'contextia.restart'
/** How soon to look again. VS Code's file watchers may leave out `node_modules`. Trying a damaged server starts a process. */
const RETRY_MS = { missing: 2000, damaged: 10_000 }
const NOT_INSTALLED = `Contextia is not checking links, because ${PACKAGE} is not installed in this project. Run "npm install --save-dev ${PACKAGE}", and it will start by itself.`

const suggestions = createSuggestions()
let client: LanguageClient | undefined
/** Shown for as long as the server can't start, since an editor without errors would look like a project without any. */
let status: StatusBarItem
let hasWarned = false
let retry: NodeJS.Timeout | undefined
let queue = Promise.resolve()

const listFolders = (): string[] => workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? []

/** The workspace folders that have a `.contextia/`, and the projects nested in any. */
async function findProjects(): Promise<string[]> {
  const configs = await workspace.findFiles('**/.contextia/config.yaml', '**/node_modules/**', MAX_NESTED_PROJECTS)
  const nested = configs.map(({ fsPath }) => join(fsPath, '../..'))
  return [...listFolders().filter((folder) => existsSync(join(folder, '.contextia'))), ...nested]
}

/** Warns once. What changes after that, as during an install, shows in the status bar. */
function waitForInstall(message: string, delay: number, projects: string[]): void {
  if (!hasWarned) window.showWarningMessage(message)
  hasWarned = true
  status.tooltip = message
  status.show()
  retry = setTimeout(() => void enqueue(() => start(projects)), delay)
}

/** One server serves all folders: the first that a workspace folder has, or else a project nested in one. */
async function start(knownProjects?: string[]): Promise<void> {
  clearTimeout(retry)
  if (client) return
  const inFolder = listFolders().map(findPackage).find(Boolean)
  const projects = knownProjects ?? (inFolder ? [] : await findProjects())
  const installed = inFolder ?? projects.map(findPackage).find(Boolean)
  if (!installed) return projects.length > 0 ? waitForInstall(NOT_INSTALLED, RETRY_MS.missing, projects) : status.hide()

  let module: string
  try {
    module = await checkServer(installed)
  } catch (error) {
    const message = `Contextia is not checking links, because ${workspace.asRelativePath(installed)} is damaged: ${(error as Error).message}. Install ${PACKAGE} again, and it will start by itself.`
    return waitForInstall(message, RETRY_MS.damaged, projects.length > 0 ? projects : listFolders())
  }
  status.hide()
  client = new LanguageClient(
    'contextia',
    'Contextia',
    { module, args: ['lsp'], transport: TransportKind.stdio },
    {
      documentSelector: [{ scheme: 'file' }],
      middleware: suggestions.middleware,
      // A tab outlasts its file, and the server would take its text for a new file's.
      initializationOptions: () => ({
        savedDocuments: workspace.textDocuments.filter(({ isDirty }) => !isDirty).map(({ uri }) => uri.toString()),
        // VS Code watches the workspace folders anyway, so a large project needs no second set of watches.
        watchesFiles: true,
      }),
    },
  )
  await client.start()
}

/** Runs the steps one at a time, so that two events never start two servers. */
const enqueue = (step: () => Promise<void>): Promise<void> => (queue = queue.then(step, step))

export async function deactivate(): Promise<void> {
  clearTimeout(retry)
  const stopping = client
  client = undefined
  if (stopping?.isRunning()) await stopping.dispose()
}

async function restart(): Promise<void> {
  await deactivate()
  hasWarned = false
  await start()
  if (!client && !hasWarned) window.showWarningMessage(NOT_INSTALLED.replace(/, and it .*/, ', then this command.'))
}

/** What a code lens does when it is clicked. */
function showReferences(uri: string, position: Position, locations: Location[]): void {
  const convert = client!.protocol2CodeConverter
  const places = locations.map((location) => convert.asLocation(location))
  commands.executeCommand('editor.action.showReferences', convert.asUri(uri), convert.asPosition(position), places)
}

export function activate({ subscriptions }: ExtensionContext): Promise<void> {
  status = Object.assign(window.createStatusBarItem(), { text: '$(warning) Contextia is off', command: RESTART })
  const newProjects = workspace.createFileSystemWatcher('**/{.contextia,.contextia/config.yaml}', false, true, true)
  subscriptions.push(
    status,
    newProjects,
    commands.registerCommand(RESTART, () => enqueue(restart)),
    commands.registerCommand('contextia.showReferences', showReferences),
    newProjects.onDidCreate(() => enqueue(start)),
    workspace.onDidChangeWorkspaceFolders(() => enqueue(start)),
    workspace.onDidChangeTextDocument((event) => client && suggestions.onChange(event)),
  )
  return enqueue(() => start())
}
