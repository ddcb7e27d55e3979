// Which files in an output folder are this tool's. It may share the folder with others, and touches only its own.
import { type ContextIndex, INDEX_FILE, MANIFEST_FILE, NO_BUNDLE, POINTER } from '../../model/output.ts'
import { type Files, readText } from '../files/files.ts'
import { walk } from './walk.ts'

export const NPM_IGNORE_FILE = '.npmignore'
export const NPM_IGNORE_HEAD = '# Keeps the context that Contextia wrote out of npm packages.\n'
export const GENERATOR = 'contextia'

const OWN_NAME = /^(?:index\.md|index\.json|catalog\.md|\.npmignore|\.manifest\.json|(?:tasks|paths)\/[^\\]+\.md)$/

/** A manifest may be edited or come from anywhere, so a name in it counts only if this tool could have written it. */
const isOwnName = (name: unknown): name is string =>
  typeof name === 'string' && OWN_NAME.test(name) && !/\/\.{0,2}\//.test(name)

function readJson(files: Files, file: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(readText(files, file) ?? '') as Record<string, unknown>
  } catch {
    return undefined
  }
}

/** Here and below, `folder` ends in `/`, unless it is the root of `files`. */
export function readIndex(files: Files, folder = ''): ContextIndex | undefined {
  const index = readJson(files, folder + INDEX_FILE)
  const isOurs =
    index?.tokenizer === 'o200k_base' && typeof index.inputs === 'string' && index.bundles instanceof Object
  return isOurs ? (index as unknown as ContextIndex) : undefined
}

/** @spec SPEC-WRITING#ownership */
export function listOwnFiles(files: Files, folder = ''): string[] {
  const manifest = readJson(files, folder + MANIFEST_FILE)
  if (manifest?.generator === GENERATOR && Array.isArray(manifest.files)) return manifest.files.filter(isOwnName)

  // Some tools drop dotfiles when they copy a folder. The index then names the bundles; the rest shows by its text.
  const index = readIndex(files, folder)
  if (!index) return []
  const opensWith = (name: string, ...starts: string[]) => {
    const text = readText(files, folder + name)
    return starts.some((start) => text?.startsWith(start))
  }
  const notes = walk(files, `${folder}paths/`, (_, entries) => entries)
    .map((file) => file.slice(folder.length))
    .filter((name) => !(name in index.bundles) && opensWith(name, `${POINTER}paths/`, NO_BUNDLE))
  return [
    ...[INDEX_FILE, 'catalog.md', ...Object.keys(index.bundles), ...notes],
    ...(opensWith(NPM_IGNORE_FILE, NPM_IGNORE_HEAD) ? [NPM_IGNORE_FILE] : []),
    ...(manifest ? [] : [MANIFEST_FILE]),
  ].filter(isOwnName)
}
