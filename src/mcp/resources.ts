import type { McpServer } from '@modelcontextprotocol/server'
import { textOf } from '../bundle/bundle.ts'
import { renderOverview } from '../features/context/overview.ts'
import { show } from '../features/lookup/show.ts'
import { identityOf } from '../graph/graph.ts'
import type { Project } from '../workspace/project.ts'

export function registerResources(server: McpServer, load: () => Promise<Project>, user: boolean): void {
  const resources: Record<string, [description: string, read: (project: Project) => string]> = {
    identity: [
      'What this project is',
      (project) => {
        const artifact = identityOf(project.graph)
        return artifact ? show(project, { artifact }).text : 'This project has no .contextia/system/identity.md.'
      },
    ],
    index: [
      'The identity, always-on rules, open tasks, skills, references and areas',
      (project) => textOf(renderOverview(project, { user })),
    ],
  }
  for (const [name, [description, read]] of Object.entries(resources)) {
    const mimeType = 'text/markdown'
    server.registerResource(name, `contextia://${name}`, { description, mimeType }, async ({ href }) => ({
      contents: [{ uri: href, mimeType, text: read(await load()) }],
    }))
  }
}
