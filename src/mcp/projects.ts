// The project that a call is about. An agent may enter a worktree long after it has started the server.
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

const ROOTS_TIMEOUT_MS = 2000

interface Projects {
  /** Loads the project anew: in the checkout of the absolute paths among `words`, or else in that of the client's roots. */
  load: (words?: unknown[]) => Promise<Project>
  /**
   * Since the protocol's revision 2026-07-28, a server can't send a request of its own. So a tool's call is first
   * answered with a question for the roots, and the client repeats it with them.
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
