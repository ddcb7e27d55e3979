// The tagged modules that Vite's dev server has loaded, for as long as the app imports them.
import type { DevEnvironment, EnvironmentModuleNode } from 'vite'
import type { LoadedModule } from '../../workspace/reading/loaded-modules.ts'

export interface DevModules {
  /** Takes a module's text. A module that has lost its tags is given without. */
  feed(environment: DevEnvironment, module: LoadedModule): void
  /** To be called once Vite has read a module's imports. */
  noteImports(environment: DevEnvironment, id: string): void
  /** Drops the text that was loaded from a file. Vite loads it again only if a page still asks for it. */
  noteChange(file: string): void
  list(): LoadedModule[]
}

export function createDevModules(): DevModules {
  const tagged = new Map<string, { environment: DevEnvironment; module: LoadedModule }>()
  const everImported = new WeakSet<EnvironmentModuleNode>()

  /** Vite keeps every module that it has seen. One is in use if its importers lead to an entry, which never had any. */
  function isInUse(start: EnvironmentModuleNode | undefined): boolean {
    const reached = new Set(start && [start])
    for (const node of reached) {
      if (!everImported.has(node)) return true
      for (const importer of node.importers) reached.add(importer)
    }
    return !start
  }

  return {
    feed(environment, module) {
      const key = `${environment.name} ${module.id}`
      if (module.code === undefined) tagged.delete(key)
      else if (!module.id.includes('/node_modules/')) tagged.set(key, { environment, module })
    },
    noteImports({ moduleGraph }, id) {
      for (const imported of moduleGraph.getModuleById(id)?.importedModules ?? []) everImported.add(imported)
    },
    noteChange(file) {
      for (const entry of tagged.values())
        if (entry.module.id.replace(/\?.*/, '') === file) entry.module = { id: entry.module.id }
    },
    list: () =>
      [...tagged.values()]
        .filter(({ environment, module }) => isInUse(environment.moduleGraph.getModuleById(module.id)))
        .map(({ module }) => module),
  }
}
