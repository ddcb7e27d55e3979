import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server'

/** Since the protocol's revision 2026-07-28, a client names itself in each request. Before that, it did so once, at the start. */
export function clientNameOf({ server }: McpServer, { mcpReq }: ServerContext): string | undefined {
  const envelope = mcpReq.envelope as Partial<Record<string, { name?: string }>> | undefined
  return (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name
}

/** Only a client of that revision states its capabilities in each request. */
export function offersRootsByRequest({ mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Partial<Record<string, { roots?: object }>> | undefined
  return envelope?.[CLIENT_CAPABILITIES_META_KEY]?.roots !== undefined
}
