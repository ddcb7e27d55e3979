// Adapts a live answer to the agent that asks, which is recognised by its shell or its MCP client.
import type { Subject } from '../features/lookup.ts'
import { governorsOfAll } from '../graph/governors.ts'
import { listSome, oneLine } from '../model/wording.ts'
import type { Project } from '../workspace/project.ts'
import type { AgentFormat } from './agent.ts'
import { listLoadedFiles } from './own-files.ts'

/**
 * Returns the project set to leave out the files that the agent loads by itself, and a sentence that names those of
 * them that govern the subject.
 */
export function withoutOwnFiles(
  project: Project,
  agent: AgentFormat | undefined,
  subject?: Subject,
): { project: Project; mention?: string } {
  const own = agent?.hook?.ownFiles
  if (!own) return { project }
  const { graph, live } = project
  const files = subject && 'files' in subject ? subject.files : []
  // An agent reads an existing file before changing it, which loads its rules. A new file's rules are not loaded in
  // time.
  const read = own.loadsOn.length > 0 ? files.filter((file) => graph.documents.has(file)) : []
  const loadedFiles = listLoadedFiles(project, own, read)
  if (loadedFiles.length === 0) return { project }

  const governing = new Set(governorsOfAll(graph, files).map(({ to }) => to.file))
  const leftOut = loadedFiles.filter((file) => governing.has(file))
  return {
    project: { ...project, live: { ...live, config: { ...live.config, loadedFiles } } },
    ...(leftOut.length > 0 && {
      mention: oneLine(
        `These apply too, and are left out since ${agent.title} loads them itself: ${listSome(leftOut)}`,
      ),
    }),
  }
}
