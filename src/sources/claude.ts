// Claude Code's rule files.
import { stemOf } from '../model/paths.ts'
import { definePreset, hyphenate, impliedScope, readLooseGlobs } from './preset.ts'

export const CLAUDE_RULES_FOLDER = '.claude/rules'

export const claudePreset = definePreset(
  {
    usualPaths: [],
    // The ID is the path. Teams often have a rule of the same name for each agent, so the name alone is only an alias.
    relate: (places) =>
      places.map((place) => ({ ...place, known: { id: place.file, aliases: [hyphenate(stemOf(place.file))] } })),
  },
  {
    files: /\.md$/i,
    type: 'norm',
    fields: { paths: readLooseGlobs },
    finish(artifact) {
      if (artifact.paths.length === 0 && !artifact.damaged) artifact.paths.push(impliedScope('**'))
    },
  },
)
