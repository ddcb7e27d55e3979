// Finds the project that a call is about, since an agent may switch to a git worktree long after it started the server.
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import {
  type CallToolResult,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type McpServer,
  type Root,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { refreshDrift } from '../features/drift/refresh.ts'
import { getOrCreate } from '../model/maps.ts'
import { createCheckoutFinder } from '../workspace/checkouts.ts'
import type { Compiler } from '../workspace/compiler.ts'
import type { Project } from '../workspace/project.ts'
import { createSavingCompiler } from '../workspace/saving-compiler.ts'
import { offersRootsByRequest } from './client.ts'

/** How long to wait for a client's roots before going on without them. A guess. */
const ROOTS_TIMEOUT_MS = 2000

interface Projects {
  /**
   * Loads the project afresh: from the worktree of an absolute path among `words`, or else of the client's roots, or
   * else the server's own root.
   */
  load: (words?: unknown[]) => Promise<Project>
  /**
   * Wraps a tool's handler so that the client's roots are known. Since MCP 2026-07-28 a server can't send requests, so
   * the call is first answered with `inputRequired`, and the client repeats it with the roots.
   */
  withRoots: <Input>(handler: ToolHandler<Input>) => ToolHandler<Input>
}

type ToolHandler<Input> = (input: Input, request: ServerContext) => Promise<CallToolResult | InputRequiredResult>

export function openProjects({ server }: McpServer, root: string): Projects {
  const compilers = new Map<string, Compiler>()
  const findCheckout = createCheckoutFinder(root)
  const firstCheckout = (paths: string[]) => paths.map(findCheckout).find(Boolean)

  let answeredRoots: Root[] | undefined

  async function listRoots(): Promise<string[]> {
    const ask = () => server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => undefined)
    const roots = answeredRoots ?? (server.getClientCapabilities()?.roots && (await ask())?.roots) ?? []
    return roots.flatMap(({ uri }) => (uri.startsWith('file:///') ? fileURLToPath(uri) : []))
  }

  const withRoots: Projects['withRoots'] = (handler) => async (input, request) => {
    const { inputResponses } = request.mcpReq
    if (!inputResponses && offersRootsByRequest(request))
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } })
    const response = inputResponse(inputResponses, 'roots')
    if (response.kind === 'roots') answeredRoots = response.roots
    return handler(input, request)
  }

  async function load(words: unknown[] = []): Promise<Project> {
    const paths = words.flat().filter((word): word is string => typeof word === 'string' && isAbsolute(word))
    const chosen = firstCheckout(paths) ?? firstCheckout(await listRoots()) ?? root
    refreshDrift(chosen)
    return getOrCreate(compilers, chosen, () => createSavingCompiler(chosen)).load()
  }
  return { load, withRoots }
}
