// Style guides, CONTRIBUTING.md, a `rules/` folder: plain Markdown that says how all code is to be written.
import { blankManagedBlock } from '../parse/managed-block.ts'
import { isInstructionFile, ownText } from './instructions.ts'
import { impliedScope, parseNorm, type Preset } from './preset.ts'

export const conventionsPreset: Preset = {
  usualPaths: [],
  skipsIgnored: true,
  takesFile: true,
  takesPaths: true,
  holds: (path) => /\.(md|markdown|mdx)$/i.test(path) && !isInstructionFile(path),
  // An empty file holds no rule. One that can't be read stays, so that it is reported.
  relate: (places, read) => places.filter(({ file }) => read(file, ownText) !== ''),
  parse: (text, place) => parseNorm(blankManagedBlock(text), place, (place.source.paths ?? ['**']).map(impliedScope)),
}
