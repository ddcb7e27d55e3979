// The project that a call is about. An agent may enter a worktree long after it has started the server.
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { McpServer } from '@modelcontextprotocol/server'
import { refreshDrift } from '../features/drift/refresh.ts'
import { getOrCreate } from '../model/maps.ts'
import { createCheckoutFinder } from '../workspace/checkouts.ts'
import type { Compiler } from '../workspace/compiler.ts'
import type { Project } from '../workspace/project.ts'
import { createSavingCompiler } from '../workspace/saving-compiler.ts'

const ROOTS_TIMEOUT_MS = 2000

/** Loads the project anew: in the checkout of the absolute paths among `words`, or else in that of the client's roots. */
export function createProjectLoader({ server }: McpServer, root: string): (words?: unknown[]) => Promise<Project> {
  const compilers = new Map<string, Compiler>()
  const findCheckout = createCheckoutFinder(root)
  const firstCheckout = (paths: string[]) => paths.map(findCheckout).find(Boolean)

  async function listRoots(): Promise<string[]> {
    if (!server.getClientCapabilities()?.roots) return []
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => ({ roots: [] }))
    return roots.flatMap(({ uri }) => (uri.startsWith('file:///') ? fileURLToPath(uri) : []))
  }

  return async (words = []) => {
    const paths = words.flat().filter((word): word is string => typeof word === 'string' && isAbsolute(word))
    const chosen = firstCheckout(paths) ?? firstCheckout(await listRoots()) ?? root
    refreshDrift(chosen)
    return getOrCreate(compilers, chosen, () => createSavingCompiler(chosen)).load()
  }
}
