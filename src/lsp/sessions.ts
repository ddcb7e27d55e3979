// Which projects are served: that of each workspace folder, those nested in them, and that of each open document.
import { dirname, join } from 'node:path'
import { CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { isOutside } from '../model/paths.ts'
import { fromRoot, statIfThere } from '../workspace/disk.ts'
import type { Project } from '../workspace/project.ts'
import { findRoot } from '../workspace/root.ts'
import { openSession, type Session, type SessionHost } from './session.ts'

export interface Sessions {
  /** Opens a session for each project that is to be served now, and closes the others. */
  update(): Session[]
  /** The session of the project that a file belongs to. */
  find(path: string): Session | undefined
  list(): Session[]
}

const isProject = (folder: string): boolean => statIfThere(join(folder, CONTEXTIA_FOLDER))?.isDirectory() === true

const listNested = ({ root, layout }: Project): string[] =>
  layout.nestedProjects.map((folder) => join(root, folder.slice(0, -1))).filter(isProject)

export function createSessions(host: SessionHost): Sessions {
  const { editor } = host
  const sessions = new Map<string, Session>()
  const open = (root: string) => getOrCreate(sessions, root, () => openSession(root, host))

  /** Outside the workspace folders, only a project with a `.contextia/` is served. One in `node_modules` never is. */
  function rootOf(path: string): string | undefined {
    if (/[/\\]node_modules[/\\]/.test(path)) return undefined
    const nearest = findRoot(dirname(path))
    if (isProject(nearest)) return nearest
    const folders = [...editor.folders.keys()].filter((folder) => !isOutside(fromRoot(folder, path)))
    const innermost = folders.sort((a, b) => b.length - a.length)[0]
    return innermost && findRoot(innermost)
  }

  return {
    update() {
      const roots = new Set([
        ...[...editor.folders.keys()].map(findRoot),
        ...[...editor.documents.keys()].flatMap((path) => rootOf(path) ?? []),
      ])
      // The loop also reaches the nested roots that it adds.
      for (const root of roots) {
        const { project } = open(root).compiled()
        for (const nested of project ? listNested(project) : []) roots.add(nested)
      }
      for (const [root, session] of sessions) {
        if (roots.has(root)) continue
        session.close()
        sessions.delete(root)
      }
      return [...sessions.values()]
    },
    find(path) {
      const root = rootOf(path)
      return root ? open(root) : undefined
    },
    list: () => [...sessions.values()],
  }
}
