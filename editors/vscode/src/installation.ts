// Finds the unplugin-contextia that a project has installed, and tries whether its server starts.
import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

export const PACKAGE = 'unplugin-contextia'

const TRIAL_MS = 60_000
/** A server that has loaded answers the first of these, and then ends with status 0. */
const TRIAL_INPUT = [{ id: 1, method: 'shutdown' }, { method: 'exit' }]
  .map((message) => JSON.stringify({ jsonrpc: '2.0', ...message }))
  .map((json) => `Content-Length: ${json.length}\r\n\r\n${json}`)
  .join('')

interface Manifest {
  name?: string
  bin?: { contextia?: string }
}

function readManifest(folder: string): Manifest | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest
  } catch {
    return undefined
  }
}

/** The package's folder. `require.resolve` won't do: Node 22 remembers a `package.json` that it has once missed. */
export function findPackage(project: string): string | undefined {
  if (readManifest(project)?.name === PACKAGE) return project
  const searched = createRequire(join(project, 'package.json')).resolve.paths(PACKAGE) ?? []
  return searched.map((folder) => join(folder, PACKAGE)).find((folder) => existsSync(folder))
}

/**
 * Gives the script that starts the server, or throws with the reason why it won't. The language client would show
 * several messages about its connection instead, and none with the cause.
 */
export async function checkServer(packageFolder: string): Promise<string> {
  const bin = readManifest(packageFolder)?.bin?.contextia
  if (!bin) throw new Error('its package.json cannot be read')
  const script = join(packageFolder, bin)
  if (!existsSync(script)) throw new Error(`${bin} is missing`)
  const options = { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' }, timeout: TRIAL_MS }
  return new Promise((resolve, reject) => {
    const { stdin } = execFile(process.execPath, [script, 'lsp', '--stdio'], options, (error, _stdout, stderr) => {
      if (!error) return resolve(script)
      const cause = /^\w*Error\b[^:\n]*: (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0]
      reject(new Error(cause?.replace(/\.$/, '') || 'its server does not answer'))
    })
    // A server that fails to load reads nothing.
    stdin?.on('error', () => undefined).write(TRIAL_INPUT)
  })
}
