import type { ResultLimit } from '../features/context/result-limit.ts'
import type { Agent } from '../model/config.ts'
import type { AgentFormat } from './agent.ts'
import { agentsMd } from './agents-md.ts'
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { cursor } from './cursor.ts'
import { gemini } from './gemini.ts'
import { opencode } from './opencode.ts'

export const AGENT_FORMATS: Record<Agent, AgentFormat> = {
  claude,
  cursor,
  copilot,
  codex,
  gemini,
  opencode,
  'agents-md': agentsMd,
}

export const INSTRUCTION_FILES = [
  ...new Set(Object.values(AGENT_FORMATS).flatMap(({ instructions }) => instructions ?? [])),
]

/**
 * The result limit of the agent in whose shell this process runs. If one agent has started another, the lower limit.
 */
export const findShellLimit = (): ResultLimit | undefined =>
  Object.values(AGENT_FORMATS)
    .flatMap(({ title, limits }) =>
      limits && process.env[limits.shell.variable] ? { agent: title, bytes: limits.shell.bytes } : [],
    )
    .sort((a, b) => a.bytes - b.bytes)[0]

/**
 * The agent in whose shell this process runs. Undefined if one agent has started another, since the environment does
 * not show which is the inner one.
 */
export function findShellAgent(): AgentFormat | undefined {
  const found = Object.values(AGENT_FORMATS).filter(({ limits }) => limits && process.env[limits.shell.variable])
  return found.length === 1 ? found[0] : undefined
}

/** `client` is the name that an MCP client gives itself. */
export const findServerAgent = (client = ''): AgentFormat | undefined =>
  Object.values(AGENT_FORMATS).find(({ limits }) => limits?.server.client.test(client))

export function findServerLimit(client = ''): ResultLimit | undefined {
  const format = findServerAgent(client)
  return format?.limits && { agent: format.title, bytes: format.limits.server.bytes }
}
