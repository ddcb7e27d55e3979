import type { AgentFormat } from './agent.ts'

/** Any agent that reads AGENTS.md. It gets no MCP server, so its managed block mentions only the CLI. */
export const agentsMd: AgentFormat = {
  title: 'AGENTS.md',
  signs: ['AGENTS.md', '.agents'],
  skills: '.agents/skills',
  instructions: 'AGENTS.md',
}
