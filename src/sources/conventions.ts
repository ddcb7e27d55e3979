// Style guides, CONTRIBUTING.md, a `rules/` folder: plain Markdown that says how all code is to be written.
import { stemOf } from '../model/paths.ts'
import { blankManagedBlock } from '../parse/managed-block.ts'
import { isInstructionFile, ownText } from './instructions.ts'
import { impliedScope, parseNorm, type Preset } from './preset.ts'

/** The name of a guide to writing documents, which says nothing about code. */
const ABOUT_PROSE = /(^|[-_])(docs|documentation|markdown|prose|editorial|writing[-_]style)([-_]|$)/i

export const conventionsPreset: Preset = {
  usualPaths: [],
  skipsIgnored: true,
  takesFile: true,
  takesPaths: true,
  holds: (path) => /\.(md|markdown|mdx)$/i.test(path) && !isInstructionFile(path),
  // Empty files are dropped. One that can't be read is kept, so that it gets reported.
  relate: (places, read) => places.filter(({ file }) => read(file, ownText) !== ''),
  parse(text, place) {
    const paths = place.source.paths ?? (ABOUT_PROSE.test(stemOf(place.file)) ? ['**/*.md', '**/*.mdx'] : ['**'])
    return parseNorm(blankManagedBlock(text), place, paths.map(impliedScope))
  },
}
