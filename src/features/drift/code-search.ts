// Searches the project's code for words and paths, to see which still occur in it.
import { isTestPath } from '../../graph/document-paths.ts'
import { CONTEXTIA_FOLDER, isMarkdown } from '../../model/artifact.ts'
import { digest } from '../../model/digest.ts'
import { getOrCreate } from '../../model/maps.ts'
import { isWithin } from '../../model/paths.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import { openCache } from '../../workspace/cache.ts'
import type { Progress, Project } from '../../workspace/project.ts'

const NOT_CODE =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|svg|pdf|zip|gz|tgz|woff2?|ttf|otf|eot|mp[34]|mov|webm|wasm|jar|map|snap|lockb?|sum|txt|rst|patch|diff)$|-lock\.(json|yaml)$/i

const anyOf = (texts: string[]): string => texts.map(escapeRegExp).join('|') || '(?!)'

/**
 * Returns those that occur. A word counts anywhere, even in a comment. A path counts only as the end of a string
 * outside tests: such code reads or writes that file, perhaps in a user's project.
 */
export function findInCode(
  { root, files, graph, tree }: Project,
  { words, paths }: { words: string[]; paths: string[] },
  onProgress?: Progress,
): Set<string> {
  if (words.length + paths.length === 0) return new Set()
  const code = graph.files.filter(
    (file) => !isMarkdown(file) && !NOT_CODE.test(file) && !isWithin(file, CONTEXTIA_FOLDER),
  )
  const ofWords = `\\b(?:${anyOf([...new Set(words)])})\\b`
  const inTests = new RegExp(ofWords, 'g')
  const inSource = new RegExp(`${ofWords}|(?<=["'/])(?:${anyOf([...new Set(paths)])})(?=/?["'])`, 'g')

  function search(): string[] {
    const found = new Set<string>()
    for (const [index, file] of code.entries()) {
      onProgress?.(index + 1, code.length, 'Searching the code')
      for (const match of tree.readText(file)?.match(isTestPath(file) ? inTests : inSource) ?? []) found.add(match)
    }
    return [...found]
  }

  const versions = code.map((file) => files.info(file)?.version)
  if (versions.includes(undefined)) return new Set(search())
  const cache = openCache<string[]>(root, 'drift-code', 4)
  const found = getOrCreate(cache, digest(inSource.source + code.join() + versions.join()), search)
  cache.save()
  return new Set(found)
}
