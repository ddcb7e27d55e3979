// GitHub Copilot's instruction files.
import type { Entry, Scope } from '../model/artifact.ts'
import { readScope } from '../parse/globs.ts'
import { asEntries } from '../parse/values.ts'
import { definePreset, hyphenate } from './preset.ts'

export const copilotPreset = definePreset(
  { usualPaths: ['.github/instructions'] },
  {
    files: /([^/]+)\.instructions\.md$/i,
    type: 'norm',
    id: hyphenate,
    fields: { apply_to: (artifact, field) => artifact.paths.push(...asEntries(field).map(readPattern)) },
  },
)

/**
 * Reads an `applyTo` pattern as VS Code does, which lets it start in any folder (`_matches` in VS Code's
 * computeAutomaticInstructions.ts).
 */
function readPattern(entry: Entry): Scope {
  const scope = readScope(entry)
  const withClasses = readScope({ ...entry, value: entry.value.replace(CHARACTER_CLASS, toAlternatives) })
  const isAnchored = /^!?\.?\//.test(entry.value)
  // Brackets keep their plain meaning too, for folders such as `app/[id]`.
  const globs = [...scope.globs, ...withClasses.globs]
    // Within a name, `**` is the same as `*`.
    .map((glob) => glob.replace(/[^/]+/g, (name) => (name === '**' ? name : name.replace(/\*{2,}/g, '*'))))
    .map((glob) => (isAnchored || /^\*\*(\/|$)/.test(glob) ? glob : `**/${glob}`))
  return { ...scope, globs: [...new Set(globs)] }
}

const CHARACTER_CLASS = /(?<!\\)\[([!^]?)([\w-]+)\]/g

/** Rewrites `[jt]` as `{j,t}`. Our globs cannot exclude a character, so a negated class becomes `?`. */
function toAlternatives(_class: string, negation: string, members: string): string {
  if (negation) return '?'
  const listed = members.replace(/(\w)-(\w)/g, (_range, first: string, last: string) => {
    const [from, to] = [first.charCodeAt(0), last.charCodeAt(0)]
    return String.fromCharCode(...Array.from({ length: to - from + 1 }, (_, offset) => from + offset))
  })
  const characters = [...new Set(listed.match(/[\w-]/g))]
  return characters.length > 1 ? `{${characters.join()}}` : characters.join('')
}
