// GitHub's Spec Kit: a spec for each feature, and the project's constitution.
import type { Artifact } from '../model/artifact.ts'
import { foldersAbove } from '../model/paths.ts'
import { definePreset, hyphenate, normalizeStatus, pathInSource, type PresetFile } from './preset.ts'
import { isSetAside } from './set-aside.ts'

const CONSTITUTION = '.specify/memory/constitution.md'
/** `001-login`, or with a team's prefix `FIN-2-pay`. Features may be grouped in folders. */
const FEATURE = /^((?:[^/]+\/)*(?:\d{3,}|(?:[a-z][a-z\d]*[-_])+\d+)[-_][^/]+)\/spec\.md$/i

export const specKitPreset = definePreset(
  {
    usualPaths: ['specs', '.specify/specs'],
    relate: (places) => places.flatMap(nameGroupedFeature),
    outerFile: ({ path }) => [
      ...foldersAbove(path)
        .map((folder) => `${folder}/${CONSTITUTION}`)
        .reverse(),
      CONSTITUTION,
    ],
  },
  {
    files: FEATURE,
    type: 'spec',
    id: hyphenate,
    fallbackTitle: ({ id }) => id,
    finish: readStatus,
  },
  {
    files: /(?:^|\/)\.specify\/memory\/(constitution)\.md$/,
    type: 'norm',
    id: hyphenate,
    // `specify init` creates this file as a template. Until it is filled in, it is not given to agents.
    finish: (norm) => (norm.always = !norm.title.includes('[PROJECT_NAME]')),
  },
)

/** Gives `billing/001-pay` the alias `001-pay`, and drops features in a folder such as `archive/` or `templates/`. */
function nameGroupedFeature(place: PresetFile): PresetFile[] {
  const [, group, name] = /^(.+\/)([^/]+)\/spec\.md$/i.exec(pathInSource(place.source, place.file)) ?? []
  if (!group) return [place]
  return isSetAside(group) ? [] : [{ ...place, known: { aliases: [hyphenate(name!)] } }]
}

/** The template has a line such as `**Status**: Draft` below the title. Later ones belong to single stories. */
function readStatus(spec: Artifact): void {
  const end = spec.outline.headings.find(({ level }) => level > 1)?.span[0]
  const opening = spec.body.split('\n').slice(0, end).join('\n')
  const stated = /^\*\*status(?:\*\*:|:\*\*) *(\S.*)/im.exec(opening)?.[1]
  if (stated) spec.status ??= normalizeStatus(stated)
}
