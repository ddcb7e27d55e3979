// A place in a file, as a person types it: `FILE:LINE[:COLUMN]`, `FILE:FROM-TO` or `FILE#symbol`.
import { explainBrokenTarget } from '../checks/links.ts'
import { createNearMisses } from '../graph/near-misses.ts'
import { isMarkdown, type Span } from '../model/artifact.ts'
import { ContextiaError } from '../model/error.ts'
import { contains, type Declaration } from '../model/spans.ts'
import { createSpeller } from '../model/spelling.ts'
import { didYouMean, listSome, plural } from '../model/wording.ts'
import { readSourceOutline, type SourceOutline } from '../parse/declarations.ts'
import { extensionOf, syntaxOf } from '../parse/languages.ts'
import { type Project, readProjectFile } from '../workspace/project.ts'

/** For each file, lines counted from 0. */
export type Places = Map<string, Span[]>

const LINES = /^(.+?)(?::|#L)(\d+)(?:-L?(\d+)|:\d+)?:?$/
const SYMBOL = /^([^#]+)#(.+)$/
const MAX_LISTED_SYMBOLS = 12

/** The outline of a project file in a language that has comments. */
export function outlineOf(project: Project, file: string): SourceOutline | undefined {
  const extension = extensionOf(file)
  const syntax = syntaxOf(extension, project.config.commentSyntax)
  const text = syntax && readProjectFile(project, file)
  return syntax && text ? readSourceOutline(text, extension, syntax) : undefined
}

/** Returns undefined if the word does not look like a place. Throws if it does, but no such place exists. */
export function findPlace(
  project: Project,
  word: string,
  toPath: (word: string) => string,
): { file: string; spans: Span[] } | undefined {
  const [, written, from, to = from] = LINES.exec(word) ?? []
  const [, name = written, symbol = ''] = written ? [] : (SYMBOL.exec(word) ?? [])
  if (!name) return undefined
  const { graph } = project
  const path = toPath(name).normalize()
  const named = graph.documents.has(path) ? undefined : graph.resolve(name, '.')
  const file = named?.kind === 'artifact' ? named.artifact.file : path
  if (!graph.documents.has(file)) {
    if (/\s/.test(word)) return undefined
    const guess = didYouMean(createNearMisses(graph).forTarget(name, path))
    throw new ContextiaError(
      `${word} names a place in ${name}, which is not among the project's files.${guess ? ` ${guess}` : ''}`,
    )
  }
  if (written) return { file, spans: [findLines(project, file, Number(from), Number(to))] }
  return { file, spans: isMarkdown(file) ? [findSection(project, file, symbol)] : findSymbol(project, file, symbol) }
}

function findLines(project: Project, file: string, from: number, to: number): Span {
  const count = (readProjectFile(project, file) ?? '').replace(/\n$/, '').split('\n').length
  if (from < 1 || to < from)
    throw new ContextiaError('Lines count from 1, and a range goes from the lower to the higher.')
  if (from > count) throw new ContextiaError(`${file} has ${plural(count, 'line')}, so there is no line ${from}.`)
  return [from - 1, to]
}

function findSection({ graph }: Project, file: string, name: string): Span {
  const target = `${file}#${name}`
  const found = graph.resolve(`./${target}`, '')
  if (found.kind === 'artifact' && found.section) {
    const { artifact, section } = found
    return [section.span[0] + artifact.bodyLine - 1, section.span[1] + artifact.bodyLine - 1]
  }
  const { message = `${target} names no section`, suggestion = '' } = explainBrokenTarget(target, found, graph) ?? {}
  throw new ContextiaError(`${message}. ${suggestion}`.trim())
}

/** `Class.method` and `Type::method` narrow the search where several declarations share a name. */
function findSymbol(project: Project, file: string, symbol: string): Span[] {
  const declarations = outlineOf(project, file)?.declarations ?? []
  const [name = '', owner] = symbol
    .replace(/\(\)$|(?<=::)\$/g, '')
    .split(/\.|::|#/)
    .filter(Boolean)
    .reverse()
  const namesakes = declarations.filter((declaration) => declaration.name === name)
  const ownersOf = ({ span, receiver }: Declaration) => [
    receiver,
    ...declarations.flatMap((outer) => (outer.span !== span && contains(outer.span, span) ? outer.name : [])),
  ]
  const meant = namesakes.filter((declaration) => !owner || ownersOf(declaration).includes(owner))
  if (meant.length > 0) return meant.map(({ span }) => span)
  if (namesakes.length > 0) {
    const spellings = namesakes.map((one) => [ownersOf(one).filter(Boolean).at(-1), name].filter(Boolean).join('.'))
    throw new ContextiaError(`${file} declares no "${symbol}". It declares ${listSome([...new Set(spellings)])}.`)
  }

  const names = [...new Set(declarations.flatMap((declaration) => declaration.name ?? []))]
  const others =
    names.length > 0 ? `It declares ${listSome(names, MAX_LISTED_SYMBOLS)}.` : `Name a line, as in ${file}:1.`
  throw new ContextiaError(`${file} declares no "${symbol}". ${didYouMean(createSpeller(names)(name)) ?? others}`)
}
