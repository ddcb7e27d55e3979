import { type McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server'
import { z } from 'zod'
import { findServerAgent } from '../agents/agents.ts'
import { withoutOwnFiles } from '../agents/asking-agent.ts'
import { textOf } from '../bundle/bundle.ts'
import { loadContext, mentionErrors } from '../features/context.ts'
import { findTask } from '../features/lookup.ts'
import type { Artifact } from '../model/artifact.ts'
import { ContextiaError } from '../model/error.ts'
import type { Project } from '../workspace/project.ts'
import { clientNameOf } from './client.ts'

/**
 * A prompt can't return an error result as a tool can, and the SDK (2.6) reports any error but a `ProtocolError` as
 * internal.
 */
function findTaskArgument(project: Project, id: string): Artifact {
  try {
    return findTask(project, id)
  } catch (error) {
    throw error instanceof ContextiaError ? new ProtocolError(ProtocolErrorCode.InvalidParams, error.message) : error
  }
}

export function registerPrompts(server: McpServer, load: () => Promise<Project>, user: boolean): void {
  server.registerPrompt(
    'start_task',
    {
      description: "Starts work on a task, with the task's bundle.",
      argsSchema: z.object({ task: z.string().trim().min(1).max(1000).describe('A task ID') }),
    },
    async ({ task: id }, request) => {
      const project = await load()
      const task = findTaskArgument(project, id)
      const agent = findServerAgent(clientNameOf(server, request))
      const ask = `Work on ${task.id}, keeping to the context above. Mark the code that implements a spec with a ${project.config.prefix}spec comment. Before you stop, call check, and leave a handoff with write_log.`
      const parts = [
        textOf(loadContext(withoutOwnFiles(project, agent).project, { task }, { user })).trimEnd(),
        mentionErrors(project),
        ask,
      ]
      return { messages: [{ role: 'user', content: { type: 'text', text: parts.filter(Boolean).join('\n\n') } }] }
    },
  )
}
