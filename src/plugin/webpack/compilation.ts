// What the plugin takes from a compilation, and what it adds to one.
import type { Compiler, Module, WebpackError } from 'webpack'
import { TAGGED } from '../../model/annotation.ts'
import type { LoadedModule } from '../../workspace/reading/loaded-modules.ts'

export const describeModules = (modules: Iterable<Module>): LoadedModule[] => [...modules].flatMap(describeModule)

export function toWebpackError({ webpack }: Compiler, text: string, place = ''): WebpackError {
  return Object.assign(new webpack.WebpackError(text), { stack: '', hideStack: true }, place && { file: place })
}

function describeModule(module: Module): LoadedModule[] {
  const { resource: id } = module as Module & { resource?: string }
  if (!id || id.startsWith('data:') || /[/\\]node_modules[/\\]/.test(id)) return []
  const code = module.type.startsWith('javascript/') ? module.originalSource()?.source().toString() : undefined
  return [code && TAGGED.test(code) ? { id, code, isCompiled: true } : { id }]
}
