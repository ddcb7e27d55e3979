import { groupBy } from '../model/maps.ts'
import { foldersAbove, isWithin, stemOf } from '../model/paths.ts'
import { parseDocument } from '../parse/artifact.ts'
import { findDecisionFolder } from './adr.ts'
import type { Preset } from './preset.ts'
import { isSetAside } from './set-aside.ts'

const USUAL_PATHS = ['docs', 'doc', 'documentation', 'specs', 'spec']
const isPage = (path: string): boolean => /\.(md|markdown|mdx)$/i.test(path)

/** A folder of plain Markdown. Each file is parsed just as if a link had named it by its path. */
export const docsPreset: Preset = {
  usualPaths: USUAL_PATHS,
  // Folders of decisions are included: the `adr` preset skips files without a number, which are still documents.
  locate: (files) =>
    [
      ...new Set([
        ...files.filter(isPage).flatMap((file) => findDecisionFolder(file) ?? []),
        ...findPageFolders(files),
      ]),
    ].filter((folder) => !USUAL_PATHS.some((usual) => isWithin(folder, usual))),
  isGeneric: true,
  skipsIgnored: true,
  holds: isPage,
  parse: (text, { file, source }) => ({
    artifact: { ...parseDocument(file, text), preset: source.preset },
    diagnostics: [],
  }),
}

/**
 * A folder of documents has at least this many, and they make up at least this share of its files. Both are guesses.
 */
const MIN_PAGES = 3
const MIN_PAGE_SHARE = 0.75

/** Folders whose Markdown is not documentation: the product's content, test data, a tool's files, history or plans. */
const NO_DOCUMENTS =
  /(^|\/)(\.[^/]*|[^/]*[-_](prompts|tests?)|_*(src|tests?|e2e|snapshots?|assets|public|content|blog|_?posts|news|i18n|locales?|translations?|prompts?|skills?|agents|commands|plans?|planning|tasks|drafts|change(set|log)?s?|releases?|release[-_]notes|licen[cs]es|openspec|backlog)_*)\//i
const ILLUSTRATION = /\.(png|jpe?g|gif|svg|webp|pdf|drawio|excalidraw|puml|mmd)$|(^|\/)\.[^/]*$/i

/** Finds the folders, of any name, that hold mostly Markdown documents. */
function findPageFolders(files: string[]): string[] {
  const entries = files
    .filter((file) => !ILLUSTRATION.test(file) && !isSetAside(file))
    .flatMap((file) => foldersAbove(file).map((folder) => ({ folder, file })))
  // READMEs don't count, or a folder of packages with one in each would pass for documentation.
  const isDocument = (file: string) =>
    isPage(file) && !NO_DOCUMENTS.test(file) && !/^(readme|changelog|skill|agents|claude)$/i.test(stemOf(file))
  return [...groupBy(entries, ({ folder }) => folder)].flatMap(([folder, held]) => {
    const documents = held.filter(({ file }) => isDocument(file)).length
    const others = held.filter(({ file }) => !isPage(file)).length
    return documents >= MIN_PAGES && documents >= MIN_PAGE_SHARE * (documents + others) ? folder : []
  })
}
