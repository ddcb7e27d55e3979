// AGENTS.md, CLAUDE.md and GEMINI.md. Each is a norm for the folder that it lies in.
import posix from 'node:path/posix'
import { isMarkdown, type Link } from '../model/artifact.ts'
import { parentOf } from '../model/paths.ts'
import { withoutCode } from '../parse/blocks.ts'
import { blankManagedBlock } from '../parse/managed-block.ts'
import { folderScope, parseNorm, type Preset, type PresetFile, type ReadSettings, type RealPath } from './preset.ts'
import { isVendoredOrFixture } from './set-aside.ts'

export const isInstructionFile = (path: string): boolean => /(^|\/)(AGENTS|CLAUDE|GEMINI)\.md$/.test(path)

/**
 * The folder that an instruction file applies to, with a trailing slash, or empty for the root. Claude Code 2.1 also
 * reads a folder's CLAUDE.md from its `.claude/`.
 */
export const governedFolder = (file: string): string => parentOf(file).replace(/(^|\/)\.claude\/$/, '$1')

export const instructionsPreset: Preset = {
  usualPaths: [],
  skipsIgnored: true,
  holds: (path) => isInstructionFile(path) && !isVendoredOrFixture(path),
  relate,
  parse: (text, place) => parseNorm(blankManagedBlock(text), place, [folderScope(governedFolder(place.file))]),
}

/**
 * Whether a file's text is only the path of another instruction file. Git checks a symlink out that way when
 * `core.symlinks` is off, as is usual on Windows.
 */
export const isLinkAsText = (text = ''): boolean => /^(\.\.?\/)*(AGENTS|CLAUDE|GEMINI)\.md$/.test(text)

/** The Markdown files that an instruction file imports with `@path`, from the root. */
export function listImports(file: string, text: string): (Link & { file: string })[] {
  return withoutCode(text.split('\n')).flatMap((row, index) =>
    [...row.replace(/`[^`]*`/g, '').matchAll(/(?<=^|\s)@([\w.][^\s#]*\w)/g)]
      .map(([, path]) => posix.join(parentOf(file), path!))
      .filter(isMarkdown)
      .map((path) => ({ key: 'links', value: path, file: path, line: index + 1, column: 1, isImplied: true })),
  )
}

/** A file's text without the managed block. Empty if only headings and imports are left. */
export function ownText(text = ''): string {
  const own = blankManagedBlock(text).trim()
  return isLinkAsText(own) || !/\S/.test(own.replace(/^(#+ .*|@\S+[ \t]*)$/gm, '')) ? '' : own
}

/**
 * Drops each file that has no content of its own, or repeats another file that applies to its folder, as a symlink or a
 * copy does. A file's `@path` imports become its links.
 */
function relate(places: PresetFile[], read: ReadSettings, realPath: RealPath): PresetFile[] {
  const isSymlink = ({ file }: PresetFile) => Number(realPath(file) !== file)
  const depthOf = ({ file }: PresetFile) => governedFolder(file).length
  const kept: { place: PresetFile; content: string }[] = []
  for (const place of places.toSorted((a, b) => depthOf(a) - depthOf(b) || isSymlink(a) - isSymlink(b))) {
    const { file } = place
    const governsHere = (other: string) => governedFolder(file).startsWith(governedFolder(other))
    const text = read(file, blankManagedBlock)
    const links = listImports(file, text ?? '').flatMap(({ file: imported, ...link }) =>
      realPath(imported) && !(isInstructionFile(imported) && governsHere(imported)) ? link : [],
    )
    const content = ownText(text) || links.map(({ value }) => value).join()
    const isRepeat = kept.some((other) => other.content === content && governsHere(other.place.file))
    if (content && !isRepeat) kept.push({ place: { ...place, known: { links } }, content })
  }
  return kept.map(({ place }) => place)
}
