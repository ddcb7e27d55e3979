// Paths that no longer exist, with the commit that removed each and its new place.
import posix from 'node:path/posix'
import { isCommonPath, isSamplePath, isTestPath } from '../../graph/document-paths.ts'
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { placeIn } from '../../model/diagnostic.ts'
import type { Mention } from '../../model/mention.ts'
import { isWithin, parentOf } from '../../model/paths.ts'
import { isFileName } from '../../parse/mentions/words.ts'
import { findWithOtherExtension, type RemovedPath } from './history.ts'
import type { Inquiry } from './inquiry.ts'
import { fromRemoved, suspect, type Suspect } from './suspect.ts'

export const relativeTo = (file: string, path: string): string =>
  posix.relative(`/${parentOf(file)}`, `/${path}`) || '.'

/** Spells a new path like the old one: relative to the same folder, and with or without its extension. */
export function respellPath(written: string, { path, now }: { path: string; now: string }, file: string): string {
  const [, start = '', middle = '', end = ''] = /^((?:\.{0,2}\/)*)(.*?)(\/?)$/.exec(written)!
  const hasExtension = posix.extname(middle) !== '' || posix.extname(path) === ''
  const [old, fresh] = [path, now].map((one) => (hasExtension ? one : one.replace(/\.\w+$/, ''))) as [string, string]
  const base = old.endsWith(middle) ? old.slice(0, old.length - middle.length) : ''
  if (start.startsWith('.') && !(start === './' && base === '' && file.includes('/'))) {
    const relative = relativeTo(file, fresh)
    return (relative.startsWith('..') ? '' : './') + relative + end
  }
  return start + (fresh.startsWith(base) ? fresh.slice(base.length) : fresh) + end
}

/** The folder of a tool's settings, such as `.claude/skills/`. A document may well mean the reader's. */
const TOOL_FOLDER = /^\.[\w-]+\/([\w-]+\/?)?$/

/**
 * The removed paths that end in the mentioned one. If the document names the folder of one earlier on, that one wins.
 */
function findByEnding(
  { history, tree }: Inquiry,
  file: string,
  { text, line, isExample }: Mention,
  ending: string,
): RemovedPath[] {
  const all = history().endingIn(ending)
  // `/users/inbox` is more likely a route than the end of a path.
  if (all.length === 0 || isExample || text.startsWith('/')) return []
  const above = tree.mentionsOf(file).mentions.filter((other) => other.kind === 'path' && other.line <= line)
  const folders = [...above.map(({ text }) => text.replace(/^\.?\/|\/$/g, '')).reverse(), posix.dirname(file)]
  const isBelow = (path: string, folder: string) => `/${path}`.includes(`/${folder}/${ending}`)
  const named = folders.map((folder) => all.find((path) => isBelow(path, folder))).find(Boolean)
  // Whether the ending is specific enough to mean this path. A one-word name such as `handler.ts` could be in any
  // folder.
  const isSpecific = (path: string) =>
    isWithin(path, posix.dirname(file)) ||
    (!isCommonPath(ending) &&
      !/^[a-z]+\.\w+$/.test(ending) &&
      (isFileName(ending) || text.endsWith('/')) &&
      !isSamplePath(path) &&
      (!isTestPath(path) || isTestPath(ending)))
  return (named ? [named] : all.filter(isSpecific)).map((path) => history().findPath(path)!)
}

/** The lines of a document that name both the old and the new place of a path. */
function findLinesWithBoth({ tree }: Inquiry, file: string, { path, now }: RemovedPath): string[] {
  const paths = tree.mentionsOf(file).mentions.filter(({ kind }) => kind === 'path')
  const linesNaming = (wanted: string | undefined) =>
    paths.flatMap(({ text, line }) => (text.replace(/^\.?\/|\/$/g, '') === wanted ? line : []))
  const withOld = new Set(linesNaming(path))
  return linesNaming(now).flatMap((line) =>
    withOld.has(line) ? (tree.readText(file)?.split('\n')[line - 1] ?? []) : [],
  )
}

/** As in "Move it from `staging/` into `packages/`". Such a folder is meant to be empty at times, and git then drops it. */
const DESCRIBES_MOVE = /\bfrom\b.*\b(in)?to\b/i

export function judgePath(inquiry: Inquiry, file: string, mention: Mention, meaning: Meaning): Suspect | undefined {
  const { history, tree } = inquiry
  if (meaning.is !== 'absent' || TOOL_FOLDER.test(mention.text)) return undefined
  const { paths, ending = '' } = meaning
  const withEdit = (path: string, now: string | undefined) => {
    // A bare `views/` may name a convention for folders, and replacing it by a longer path would lose that meaning.
    const isConvention = now && /^[^/]+\/$/.test(mention.text) && parentOf(now) !== parentOf(path)
    const to = now && !isConvention && respellPath(mention.text, { path, now }, file)
    return to && { now, edits: [{ ...placeIn(file, mention), from: mention.text, to }] }
  }

  const withExtension = history()
    .endingIn(ending)
    .filter((path) => paths.includes(path.replace(/\.\w+$/, '')))
  const direct = [...paths, ...withExtension].flatMap((path) => history().findPath(path) ?? []).slice(0, 1)
  const candidates = direct.length > 0 ? direct : findByEnding(inquiry, file, mention, ending)
  const [removed] = candidates
  if (!removed) {
    // A dot-file written with `.yaml` for `.yml`, or the reverse, is a typo that needs no history to report.
    const path = paths.find((one) => /^(.*\/)?\.[^/]*\.ya?ml$/.test(one) && findWithOtherExtension(one, tree))
    if (!path || tree.isLeftOut(path)) return undefined
    const now = findWithOtherExtension(path, tree)
    return suspect(file, mention, {
      message: `${path} is spelled ${now}`,
      causes: [path],
      unlessString: ending,
      ...withEdit(path, now),
    })
  }
  if ([...paths, removed.path].some((path) => tree.isLeftOut(path))) return undefined
  const now = candidates.every((other) => other.now === removed.now) ? removed.now : undefined
  const linesWithBoth = findLinesWithBoth(inquiry, file, removed)
  if (linesWithBoth.some((line) => DESCRIBES_MOVE.test(line))) return undefined
  return suspect(file, mention, {
    ...fromRemoved({ ...removed, now }),
    // A document that tells the two places apart would become nonsense if one were replaced by the other.
    ...(linesWithBoth.length === 0 && withEdit(removed.path, now)),
    namedBefore: removed.removal,
    // If the document gives a full path and git saw it move, it is reported even if some code still has the old path.
    ...(!(now && direct.length > 0 && /^[^.].*\//.test(ending)) && { unlessString: ending }),
  })
}
