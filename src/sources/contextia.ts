import { type Artifact, CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import { isOutside } from '../model/paths.ts'
import { isArtifactName, parseArtifact } from '../parse/artifact.ts'
import { compileGlob } from '../parse/glob-matching.ts'
import { hasWildcard } from '../parse/globs.ts'
import type { Preset, PresetFile } from './preset.ts'

/** The specs, decisions and norms of another Contextia project. */
export const contextiaPreset: Preset = {
  usualPaths: [],
  projectFolder: `${CONTEXTIA_FOLDER}/system`,
  holds: (path) => /^\.contextia\/system\/(?!identity\.[a-z]+$)/i.test(path) && isArtifactName(path),
  parse(text, place) {
    const { artifact, diagnostics } = parseArtifact(place.file, text)
    return {
      ...(artifact && artifact.type !== 'identity' && { artifact: rebase(artifact, place) }),
      // That project reports its own misspelled keys. Only what keeps a file from loading is reported here.
      diagnostics: diagnostics.filter(({ code }) => code !== 'unknown-field'),
    }
  },
}

/** Makes the other project's globs relative to this project's root, and drops its links to Markdown files. */
function rebase(artifact: Artifact, { source, rootFromSource }: PresetFile): Artifact {
  const translate = (glob: string) => {
    if (!isOutside(source.path)) return [`${source.path}/${glob}`]
    return isOutside(rootFromSource) ? [] : globsWithin(glob, rootFromSource)
  }
  const paths = artifact.paths.flatMap((scope) => {
    const globs = scope.globs.flatMap(translate)
    const value = (scope.negated ? '!' : '') + (globs.length > 1 ? `{${globs.join()}}` : globs[0])
    return globs.length > 0 ? { ...scope, globs, value } : []
  })
  const links = artifact.links.filter(({ value }) => value.includes('://') || !isMarkdown(value.split('#')[0]!))
  return { ...artifact, paths, links, preset: source.preset, external: true }
}

/** Rewrites a glob as seen from inside `folder`: from `packages/web`, `packages/w?b/src/**` is `src/**`. */
export function globsWithin(glob: string, folder: string): string[] {
  let rests = [glob.split('/')]
  for (const name of folder.split('/')) {
    const step = (rest: string[]): string[][] => {
      const [first, ...others] = rest
      if (first === undefined) return [[]]
      if (first === '**') return [rest, ...(others.length > 0 ? step(others) : [])]
      const endsAtFile = others.length === 0 && hasWildcard(first)
      return !endsAtFile && compileGlob(first)(name) ? [others] : []
    }
    rests = [...new Map(rests.flatMap(step).map((rest) => [rest.join('/'), rest])).values()]
  }
  return rests.map((rest) => rest.join('/') || '**')
}
