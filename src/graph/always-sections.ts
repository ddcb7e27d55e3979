import type { Artifact, Outline, Section } from '../model/artifact.ts'
import { getOrCreate } from '../model/maps.ts'
import { sectionKey } from '../parse/section-names.ts'

/** Caches the result by `names` and outline, since an artifact is in many bundles and its outline never changes. */
const found = new WeakMap<string[], WeakMap<Outline, Section[]>>()

/** The sections that `context.always_sections` names: by their name, or by a heading's text without its number. */
export function findAlwaysSections({ outline }: Artifact, names: string[]): Section[] {
  const byOutline = getOrCreate(found, names, () => new WeakMap<Outline, Section[]>())
  return getOrCreate(byOutline, outline, () => {
    const keys = names.map((name) => sectionKey(name))
    return outline.sections.filter(
      ({ kind, name, label }) =>
        (kind === 'heading' || kind === 'anchor') &&
        (keys.includes(sectionKey(name)) || keys.includes(sectionKey(label.replace(/^[\d.)]+ /, '')))),
    )
  })
}
