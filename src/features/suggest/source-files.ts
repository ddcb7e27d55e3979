// Which files get suggestions without being named.
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { isWithin } from '../../model/paths.ts'
import { compilePatterns } from '../../parse/glob-matching.ts'
import { extensionOf } from '../../parse/languages.ts'
import type { Project } from '../../workspace/project.ts'

/** They take comments, but are settings, lock files or a bundler's output. */
const NOT_SOURCE = /\.(ya?ml|toml|min\.\w+)$/i
/** Languages whose comments are not read unless `comment_syntax` says how. The config can link their files. */
const OTHER_LANGUAGES = new Set(
  'clj cljc cljs cr dart elm erl ex exs f90 fs gd gleam groovy hs jl lua m ml mm nim pl pm ps1 r scala sol tf vb zig'.split(
    ' ',
  ),
)

export function sourceFilesOf({ layout, config: { sourcePaths } }: Project): string[] {
  const isInSourcePaths = sourcePaths.length > 0 ? compilePatterns(sourcePaths) : () => true
  const others = layout.files.filter(
    (file) => OTHER_LANGUAGES.has(extensionOf(file)) && isInSourcePaths(file) && !isWithin(file, CONTEXTIA_FOLDER),
  )
  return [...new Set([...layout.codeFiles.filter((file) => !NOT_SOURCE.test(file)), ...others])]
}

const RE_EXPORT = /^(?:export (?:type )?(?:\*[ \w]*|\{[^{}]*\} )from ["'].*|pub (?:use|mod) [^;]*;)$/gm

/** Such a file implements nothing, and its few words match many sections in full. */
export const onlyReExports = (text: string): boolean =>
  text.trim() !== '' && text.replaceAll('\r', '').replace(RE_EXPORT, '').trim() === ''
