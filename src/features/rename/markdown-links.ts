// The edits that keep Markdown links, such as `[the cap](fines.md#cap)`, on their targets through a rename.
import { join } from 'node:path'
import posix from 'node:path/posix'
import { mayHoldLinks } from '../../checks/doc-links.ts'
import { findAnchor, splitAddress } from '../../graph/mentions/links.ts'
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { createMentionResolver } from '../../graph/mentions/resolver.ts'
import type { Tree } from '../../graph/mentions/tree.ts'
import { percentDecode } from '../../graph/targets.ts'
import { isMarkdown, type Section } from '../../model/artifact.ts'
import { placeIn, type TextEdit } from '../../model/diagnostic.ts'
import type { Mention } from '../../model/mention.ts'
import { parentOf, withFolders } from '../../model/paths.ts'
import { isGenerated } from '../../rank/standing.ts'
import { fromRoot } from '../../workspace/disk.ts'
import type { Project } from '../../workspace/project.ts'
import { editLink } from '../drift/dead-links.ts'
import { allMoves, type Names, NO_NAMES, renamePath, type Renaming, reverse, type SectionChange } from './names.ts'

type Rewrite = (link: Mention, file: string) => TextEdit[]

/** Generated files are not edited. */
export function rewriteMarkdownLinks(project: Project, renaming: Renaming): TextEdit[] {
  const { tree } = project
  if (!renaming.section && allMoves(renaming).paths.length === 0) return []
  const rewrite = renaming.section ? followSection(project, renaming.section) : followMoves(project, renaming)
  return tree.files
    .filter((file) => isMarkdown(file) && !tree.isSymlinked(file) && mayHoldLinks({ body: tree.readText(file) ?? '' }))
    .flatMap((file) => {
      const links = tree.mentionsOf(file).mentions.filter(({ kind }) => kind === 'link')
      const edits = links.flatMap((link) => rewrite(link, file))
      // The title is blanked so that only a "generated" notice counts: a "CLI reference" may well be written by hand.
      return edits.length > 0 && isGenerated({ ...tree.readDocument(file), title: '' }) ? [] : edits
    })
}

/** Finds the file or folder that a link leads to, whatever its anchor, as if `moves` had been made. */
function createPathFinder(tree: Tree, moves: Names): (link: Mention, from: string) => Meaning {
  const files = tree.files.map((file) => renamePath(moves, file))
  const paths = withFolders(files)
  const { resolve } = createMentionResolver({ ...tree, has: (path) => paths.has(path) })
  return ({ text }, from) => {
    const { start, path } = splitAddress(text)
    return resolve({ kind: 'link', text: start + path }, from)
  }
}

const pathOf = (meaning: Meaning): string | undefined => (meaning.is === 'present' ? meaning.path : undefined)

const slugOf = ({ slug, name }: Section): string => slug ?? name

function followSection({ tree, layout }: Project, change: SectionChange): Rewrite {
  const { artifact, after } = change
  const findPath = createPathFinder(tree, NO_NAMES)
  const onDisk = (file: string) => layout.actual.get(file) ?? file
  // A link to a folder shows its README or index.
  const isHome = (path: string | undefined) =>
    path !== undefined &&
    [path, posix.join(path, 'README.md'), posix.join(path, 'index.md')].map(onDisk).includes(onDisk(artifact.file))

  function findNewAnchor(anchor: string): string | undefined {
    const old = findAnchor(artifact, anchor)
    // The heading may have been renamed by hand already.
    if (after === artifact) {
      const label = change.relabel(anchor, old)
      const taken = label && findAnchor(after, label)
      return taken ? slugOf(taken) : undefined
    }
    const next = old && after.outline.sections[artifact.outline.sections.indexOf(old)]
    if (!next) return undefined
    // Contextia would also find "Late fees" by `#latefees`, but GitHub knows only the slug.
    const stillWorks = anchor === slugOf(old) ? anchor === slugOf(next) : findAnchor(after, anchor) === next
    return stillWorks ? undefined : slugOf(next)
  }

  return (link, file) => {
    const [, start, prefix = '', anchor] = /^([^#]*#)(user-content-)?(.+)/.exec(link.text) ?? []
    const to = anchor && isHome(pathOf(findPath(link, file))) && findNewAnchor(percentDecode(anchor).normalize())
    return to && to !== anchor ? [{ ...placeIn(file, link), from: link.text, to: start! + prefix + to }] : []
  }
}

function followMoves({ root, tree }: Project, renaming: Renaming): Rewrite {
  const { pending, done } = renaming
  const undone = reverse(done)
  const findBefore = createPathFinder(tree, undone)
  const findNow = createPathFinder(tree, NO_NAMES)
  const findAfter = createPathFinder(tree, pending)

  /**
   * For a link whose target is ignored by git or lies outside the root: corrects the relative path if the document
   * moves.
   */
  function followUncheckable(link: Mention, file: string): TextEdit[] {
    const { path: from } = splitAddress(link.text)
    const newFile = renamePath(pending, file)
    if (!/^\.\.?\//.test(from) || parentOf(newFile) === parentOf(file)) return []
    const target = renamePath(pending, posix.join(parentOf(file), from))
    if (posix.join(parentOf(newFile), from) === target) return []
    const to = fromRoot(join(root, parentOf(newFile)), join(root, target)) || '.'
    return [{ ...placeIn(file, link), from, to: from.endsWith('/') ? `${to}/` : to }]
  }

  return (link, file) => {
    const meaning = findNow(link, file)
    const current = pathOf(meaning)
    // A link that is dead now may have worked before a move by hand, so it is resolved as if that were undone.
    const path = current ?? (done.paths.length > 0 ? pathOf(findBefore(link, renamePath(undone, file))) : undefined)
    if (path === undefined) return meaning.is === 'uncheckable' ? followUncheckable(link, file) : []
    const now = renamePath(current === undefined ? allMoves(renaming) : pending, path)
    const newFile = renamePath(pending, file)
    if (pathOf(findAfter(link, newFile)) === now) return []
    // A link text that names the file, as in [`a.md`](docs/a.md), is kept if the new path still ends in it.
    const label = link.label && `/${now}`.endsWith(`/${link.label.text}`) ? undefined : link.label
    return editLink({ tree }, newFile, { ...link, label }, { path, now }).map((edit) => ({ ...edit, file }))
  }
}
