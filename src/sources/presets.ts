import type { Artifact } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import { groupBy } from '../model/maps.ts'
import { byCodeUnit } from '../model/order.ts'
import { adrPreset } from './adr.ts'
import { backlogPreset } from './backlog.ts'
import { claudePreset } from './claude.ts'
import { contextiaPreset } from './contextia.ts'
import { conventionsPreset } from './conventions.ts'
import { copilotPreset } from './copilot.ts'
import { cursorPreset } from './cursor.ts'
import { docsPreset } from './docs.ts'
import { instructionsPreset } from './instructions.ts'
import { kiroPreset } from './kiro.ts'
import { openspecPreset } from './openspec.ts'
import { pathInSource, type Preset, type PresetFile, type ReadSettings, type RealPath } from './preset.ts'
import { specKitPreset } from './spec-kit.ts'

/** Every preset, by its name in the config. */
export const PRESETS: Record<string, Preset> = {
  adr: adrPreset,
  openspec: openspecPreset,
  backlog: backlogPreset,
  cursor: cursorPreset,
  copilot: copilotPreset,
  contextia: contextiaPreset,
  'spec-kit': specKitPreset,
  kiro: kiroPreset,
  docs: docsPreset,
  claude: claudePreset,
  instructions: instructionsPreset,
  conventions: conventionsPreset,
}

export const presetOf = ({ preset }: Source): Preset => PRESETS[preset]!

export const isPresetFile = (source: Source, file: string): boolean =>
  !source.path || file.startsWith(`${source.path}/`) || (file === source.path && presetOf(source).takesFile)
    ? presetOf(source).holds(pathInSource(source, file))
    : (presetOf(source).outerFile?.(source).includes(file) ?? false)

/** Sorts sources by precedence, for a file that several of them cover: generic presets come last. */
export const inClaimOrder = (sources: Source[]): Source[] =>
  sources.toSorted((a, b) => Number(presetOf(a).isGeneric ?? false) - Number(presetOf(b).isGeneric ?? false))

/** Lets each preset see all of its files together. Both the argument and the result are sorted by path. */
export const relateFiles = (places: PresetFile[], read: ReadSettings, realPath: RealPath): PresetFile[] =>
  [...groupBy(places, ({ source }) => presetOf(source))]
    .flatMap(([preset, own]) => preset.relate?.(own, read, realPath) ?? own)
    .sort((a, b) => byCodeUnit(a.file, b.file))

export type NamesByFile = Map<string, Pick<Artifact, 'id' | 'aliases'>>

/**
 * The IDs and aliases that the sources would give these files, judging by path alone. Files that get none are left out.
 */
export function nameFiles(sources: Source[], files: string[]): NamesByFile {
  const ordered = inClaimOrder(sources)
  const places = files.toSorted().flatMap((file) => {
    const source = ordered.find((candidate) => isPresetFile(candidate, file))
    return source ? { source, file, rootFromSource: '' } : []
  })
  const names: NamesByFile = new Map()
  for (const { source, file, known } of relateFiles(
    places,
    () => undefined,
    () => undefined,
  )) {
    const id = known?.id ?? presetOf(source).idFromPath?.(pathInSource(source, file))
    if (id) names.set(file, { id, aliases: known?.aliases ?? [] })
  }
  return names
}
