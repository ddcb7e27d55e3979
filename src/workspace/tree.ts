// A project's files as the resolver of mentions sees them.
import type { Tree } from '../graph/mentions/tree.ts'
import { type Artifact, CONTEXTIA_FOLDER } from '../model/artifact.ts'
import { LIMITS } from '../model/limits.ts'
import { getOrCreate, lazy, memoizeWeakly, toSet } from '../model/maps.ts'
import type { DocumentMentions } from '../model/mention.ts'
import { foldersAbove, parentOf } from '../model/paths.ts'
import { opaqueDocument, parseDocument } from '../parse/artifact.ts'
import { readMentions } from '../parse/mentions/mentions.ts'
import { type Files, readText } from './files.ts'
import { enterFolder, type Gitignores, isIgnored, readOuterGitignores } from './gitignore.ts'
import { explainAbsence, type Layout } from './layout.ts'
import { cached, type Parsing, readMarkdown } from './parsed-files.ts'

const NO_MENTIONS: DocumentMentions = { mentions: [], isLiving: false, quietLines: [] }
/** Folders that tools generate. They count as ignored even if no `.gitignore` names them. */
const BUILT = /(^|\/)(node_modules|dist|\.git)(\/|$)/

/** Without closing slashes. */
const listFoldersWithFiles = memoizeWeakly(
  (files: string[]) => new Set([...new Set(files.map(parentOf))].flatMap(foldersAbove)),
)

/** `markdown` parses outlines, and `mentions` what documents name. Nothing is read until it is asked for. */
export function createTree(files: Files, layout: Layout, markdown: Parsing, mentions: Parsing): Tree {
  const locate = (file: string) => layout.actual.get(file) ?? file
  const has = (path: string) => toSet(layout.files).has(path) || listFoldersWithFiles(layout.files).has(path)
  const outer = lazy(() => readOuterGitignores(files))
  const submodules = lazy(() =>
    Array.from((readText(files, '.gitmodules') ?? '').matchAll(/^\s*path *= *(.*\S)/gm), ([, path]) => path),
  )

  const gitignores = new Map<string, Gitignores>()
  const gitignoresIn = (folder: string): Gitignores =>
    getOrCreate(gitignores, folder, () => {
      const own = toSet(layout.files).has(`${folder}.gitignore`) ? readText(files, `${folder}.gitignore`) : undefined
      return enterFolder(folder ? gitignoresIn(parentOf(folder)) : outer().rules, outer().base + folder, own)
    })
  const isIgnoredByGit = (path: string) =>
    [...foldersAbove(path).map((folder) => `${folder}/`), path, `${path}/`].some((one) =>
      isIgnored(gitignoresIn(parentOf(one)), outer().base + one),
    )

  const listed = lazy(() => new Set([...layout.folders, ...layout.sourceFolders]))
  /** A folder that was listed and holds no project file doesn't count: git keeps no empty folders, so a clone lacks it. */
  const isOnDisk = (path: string) => {
    const absence = explainAbsence(files, path)
    return absence === 'folder'
      ? !listed().has(`${path}/`) || files.info(`${path}/${CONTEXTIA_FOLDER}`) !== undefined
      : absence !== 'missing'
  }

  const documents = new Map<string, Artifact>()
  const found = new Map<string, DocumentMentions>()
  return {
    files: layout.files,
    has,
    isLeftOut: (path) =>
      BUILT.test(path) ||
      [...foldersAbove(path), path].some((one) => submodules().includes(one)) ||
      isOnDisk(path) ||
      isIgnoredByGit(path),
    isSymlinked: (file) => locate(file).normalize() !== file,
    readText: (file) => readText(files, locate(file), LIMITS.codeBytes),
    readDocument: (file) =>
      getOrCreate(documents, file, () => {
        const parse = (text: string) => ({ artifact: parseDocument(file, text), diagnostics: [] })
        return (
          readMarkdown(markdown, { file, actual: locate(file) }, 'document', parse).artifact ?? opaqueDocument(file)
        )
      }),
    mentionsOf: (file) =>
      getOrCreate(found, file, () => {
        const request = { file: locate(file), purpose: 'mentions', maxBytes: LIMITS.artifactBytes }
        const result = mentions.read(request, (text = '') => cached(mentions, text, () => readMentions(text)))
        return 'value' in result ? result.value : NO_MENTIONS
      }),
    prefix: () => outer().base,
  }
}
