// What a project already uses: agents, and this package.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Agent, AGENTS } from '../../model/config.ts'
import { PACKAGE } from '../../model/version.ts'
import type { Manifest } from '../../parse/commands.ts'
import { fromRoot, readIfThere } from '../../workspace/files/disk.ts'
import { findPnpFile } from '../../workspace/caches/own-folders.ts'
import { foldersUpFrom } from '../../workspace/files/root.ts'
import { AGENT_FORMATS } from '../agents.ts'
import type { Installation } from './launcher.ts'

export const detectAgents = (root: string): Agent[] =>
  AGENTS.filter((agent) => AGENT_FORMATS[agent].signs.some((sign) => existsSync(join(root, sign))))

/** In a monorepo the package may be installed above the root, or below. `here` is the folder that the user is in. */
export function detectInstallation(root: string, here: string): Installation | undefined {
  const folders = [...foldersUpFrom(root), ...foldersUpFrom(here)]
  const found = folders
    .map((path) => join(path, 'node_modules', PACKAGE))
    .find((folder) => existsSync(join(folder, 'package.json')))
  if (found) return { packageFolder: fromRoot(root, found) }

  const workspace = folders.find((folder) => {
    const { dependencies, devDependencies } = readManifest(folder)
    return [dependencies, devDependencies].flatMap(keysOf).includes(PACKAGE)
  })
  const pnpFile = workspace && findPnpFile(workspace)
  return pnpFile ? { pnpFile: fromRoot(root, pnpFile), workspace: fromRoot(dirname(pnpFile), workspace) } : undefined
}

/** The command that runs the project's own copy of the CLI. npx can't find it under Yarn's Plug'n'Play. */
export const detectRunner = (root: string): 'yarn' | 'npx' => (detectInstallation(root, root)?.pnpFile ? 'yarn' : 'npx')

/**
 * A folder's `package.json`. Unlike `parseManifest`, it takes nothing from a file that is not valid JSON, since `init`
 * writes files from the result.
 */
export function readManifest(folder: string): Manifest {
  try {
    return { ...(JSON.parse(readIfThere(join(folder, 'package.json')) ?? '{}') as object) }
  } catch {
    return {}
  }
}

export const keysOf = (value: unknown): string[] => (typeof value === 'object' && value ? Object.keys(value) : [])
