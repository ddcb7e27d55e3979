// Resolves Markdown links. A link is dead only if it works neither on GitHub nor on a site generated from the files.
import posix from 'node:path/posix'
import { type Artifact, isMarkdown } from '../../model/artifact.ts'
import { getOrCreate } from '../../model/maps.ts'
import { foldersAbove, isOutside, parentOf } from '../../model/paths.ts'
import { escapeRegExp } from '../../parse/languages.ts'
import { createSectionLookup } from '../section-lookup.ts'
import { percentDecode } from '../targets.ts'
import { UNCHECKABLE, type Meaning } from './meaning.ts'
import type { Tree } from './tree.ts'

/** The start of a GitHub or GitLab URL for a file on the main branch. URLs with a tag or commit never go stale. */
const HOSTED = /^https:\/\/([^/]+\/.+?)\/(?:-\/)?(?:blob|tree|raw|edit)\/(?:main|master|trunk|develop|dev|HEAD)\//
const PLACEHOLDER = /[{}<>$*|…\\]|\.\.\.|^(\.\/)?(path\/to|link|url|todo|tbd|x+|foo)(?![\w-])|\bpath-?to\b|NNN|XXX/i
/** Anchors that GitHub or the browser provides, such as `#L12` or `#top`. */
const BUILT_IN_ANCHOR = /^(L\d+.*|top|readme|fn.*|[:/!].*|)$/i
/** Include directives and components, which may add headings to a page when its site is built. */
const INCLUDES =
  /<!--\s*@include|--8<--|^:{3} +[\w]+\.[\w.]+ *$|\{% *include|\{\{[<%#]|^import .* from |^<[A-Z]\w+[\s/]/m
/** In MyST, a link may lead to a target such as `(setup)=` on any page of the site. */
const MYST = /^\([\w.:-]+\)= *$|^(`{3,}|:{3,})\{[\w-]+\}/m

/** Splits a link's address. `start` is the host, repository and branch, if any; `rest` is the query and anchor. */
export function splitAddress(address: string): { start: string; path: string; rest: string } {
  const start = HOSTED.exec(address)?.[0] ?? ''
  const [path] = /^[^#?]*/.exec(address.slice(start.length))!
  return { start, path, rest: address.slice(start.length + path.length) }
}

const lookups = new WeakMap<Artifact, ReturnType<typeof createSectionLookup>>()

export const findAnchor = (document: Artifact, anchor: string): ReturnType<ReturnType<typeof createSectionLookup>> =>
  getOrCreate(lookups, document, () => createSectionLookup(document.outline.sections))(
    anchor.replace(/^user-content-/, ''),
  )

function hasAnchor(document: Artifact, anchor: string): boolean {
  if (BUILT_IN_ANCHOR.test(anchor) || document.opaque || findAnchor(document, anchor)) return true
  const asId = new RegExp(`\\b(id|name|slug)=\\{?["']?${escapeRegExp(anchor)}(?![\\w-])`, 'i')
  return [asId, INCLUDES, MYST].some((pattern) => pattern.test(document.body))
}

/** The files that a site may serve for a path. */
function pagesAt(path: string): string[] {
  const stem = path.replace(/\.html?$|\/index\.html?$/, '')
  const pages = ['.md', '.mdx', '/index.md', '/index.mdx', '/README.md'].map((ending) => stem + ending)
  return [path, ...pages, ...(path.endsWith('.md') ? [`${path}x`] : [])]
}

/** `repositories` gives the project's own addresses, as in `github.com/owner/name`, in lower case. */
export function createLinkResolver(
  tree: Tree,
  repositories: () => string[],
): (address: string, from: string) => Meaning {
  /** The paths that an address may mean, the likeliest first. */
  function listCandidates(path: string, from: string): string[] {
    const folders = foldersAbove(from).reverse()
    // A site's root may be any folder above the page, and may serve a folder of assets.
    const fromSiteRoots = [...folders, '.'].flatMap((root) =>
      ['', 'public', 'static'].map((at) => posix.join(root, at, path)),
    )
    if (path.startsWith('/')) return [path.slice(1), ...fromSiteRoots]
    const direct = posix.join(parentOf(from), path)
    // MkDocs serves `a.md` as the folder `a/`.
    const asFolder = isMarkdown(path) ? [] : [posix.join(from.replace(/\.\w+$/, ''), path)]
    // Agents read a path in their own files, which lie in a dot-folder, from the root.
    const fromRoot = /^\.[^/]+\//.test(from) && !path.startsWith('..') ? [posix.normalize(path)] : []
    // In an MDX page, `img/a.png` is relative to the page's URL, which may be the site's root.
    const asAsset = from.endsWith('.mdx') && !isMarkdown(path) && !path.startsWith('..') ? fromSiteRoots : []
    return /^\.\w/.test(path) ? [...fromRoot, direct, ...asFolder] : [direct, ...asFolder, ...fromRoot, ...asAsset]
  }

  return (address, from) => {
    const { start, path: written, rest } = splitAddress(address)
    const path = percentDecode(written).normalize()
    const anchor = percentDecode(/#(.*)/.exec(rest)?.[1] ?? '')
    const isOwn =
      start && repositories().includes(HOSTED.exec(start)![1]!.toLowerCase()) && path.startsWith(tree.prefix())
    if (start ? !isOwn : /^([a-z][\w+.-]*:|\/\/|[@~]|www\.)|^[\w.+-]+@/i.test(address)) return UNCHECKABLE
    if (PLACEHOLDER.test(path + anchor)) return UNCHECKABLE

    const all = start ? [path.slice(tree.prefix().length)] : path ? listCandidates(path, from) : [from]
    const candidates = all.map((reading) => reading.replace(/^\.$|\/+$/g, ''))
    const found = candidates.flatMap(pagesAt).filter((page) => page === '' || tree.has(page))
    if (found.length > 0) {
      const pages = found.filter(isMarkdown)
      const lacksAnchor =
        anchor && pages.length > 0 && !pages.some((page) => hasAnchor(tree.readDocument(page), anchor))
      return lacksAnchor ? { is: 'dead', path: pages[0]!, anchor } : { is: 'present', path: found[0]! }
    }
    if (isOutside(candidates[0]!) || candidates.flatMap(pagesAt).some((page) => tree.isLeftOut(page)))
      return UNCHECKABLE
    // Without an extension it may be a route of a site, or GitHub's own `../../issues`.
    const namesFile = path.startsWith('/')
      ? isMarkdown(path)
      : /\.(?!html?$|com$|org$|io$|dev$|net$)[a-z]\w*$/i.test(path)
    return start || namesFile
      ? { is: 'dead', path: candidates[0]! }
      : { is: 'absent', paths: candidates.flatMap(pagesAt) }
  }
}
