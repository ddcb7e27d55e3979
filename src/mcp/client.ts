import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server'

/**
 * The client's name. Since MCP 2026-07-28 it is sent in each request's `_meta`, which @modelcontextprotocol/server 2.6
 * gives as `mcpReq.envelope`. Older clients send it once, when they connect.
 */
export function clientNameOf({ server }: McpServer, { mcpReq }: ServerContext): string | undefined {
  const envelope = mcpReq.envelope as Partial<Record<string, { name?: string }>> | undefined
  return (envelope?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name
}

/** Whether the request says that its client can list roots. Only clients of MCP 2026-07-28 or later say so there. */
export function offersRootsByRequest({ mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Partial<Record<string, { roots?: object }>> | undefined
  return envelope?.[CLIENT_CAPABILITIES_META_KEY]?.roots !== undefined
}
