import type { ParseResult, ParserPlugin } from '@babel/parser'
import { babel } from '../model/libraries.ts'

/** See `nestsGenericCallsTooDeep`. A guess. */
const MAX_GENERIC_CALL_DEPTH = 8

/** Babel's tree of a JS or TS file, or nothing if Babel can't recover from a syntax error or would take too long. */
export function parseScript(text: string, extension: string): ParseResult | undefined {
  if (nestsGenericCallsTooDeep(text)) return undefined
  // With `jsx`, a `.ts` file's `<T>value` would be read as an element.
  const dialect: ParserPlugin[] = /^[cm]?ts$/.test(extension)
    ? ['typescript']
    : [extension === 'tsx' ? 'typescript' : 'flow', 'jsx']
  try {
    return babel().parse(text, {
      sourceType: 'module',
      errorRecovery: true,
      attachComment: false,
      plugins: [...dialect, 'decorators-legacy', 'decoratorAutoAccessors'],
    })
  } catch {
    return undefined
  }
}

/**
 * Babel 7.29 parses `f<T>(…)` speculatively and may parse its arguments twice, so each level of nested generic calls
 * doubles the time (`parseSubscript` in its TypeScript plugin).
 */
function nestsGenericCallsTooDeep(text: string): boolean {
  /** For each open parenthesis, the number of generic calls that it lies in. */
  const depths: number[] = []
  for (const [token] of text.matchAll(/(?<!=)>\s*\(|[()]/g)) {
    if (token === ')') depths.pop()
    else depths.push((depths.at(-1) ?? 0) + Number(token !== '('))
    if (depths.at(-1)! > MAX_GENERIC_CALL_DEPTH) return true
  }
  return false
}
