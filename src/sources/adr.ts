// Architecture decision records.
import posix from 'node:path/posix'
import type { Artifact } from '../model/artifact.ts'
import { groupBy } from '../model/maps.ts'
import { foldersAbove, isWithin, parentOf } from '../model/paths.ts'
import { flatten } from '../parse/values.ts'
import { findStatus, readSupersession, toStatus } from './adr-status.ts'
import { definePreset, hyphenate, pathInSource, type PresetFile } from './preset.ts'

/**
 * `0007-title.md`, `adr_7.md`, `20240131-title.md` or `WEB-ADR-0007-title.md`. The first group is the name up to the
 * end of the number, and the second the rest.
 */
const FILE =
  /(?:^|\/)((?:(?:[a-z\d]+[-_])?adr[-_ ]?(?:[a-z]+[-_])?)??(?:\d{1,5}|\d{8}))([-_ ][^/]*)?\.(?:md|markdown)$/i

/** `0007` and `adr_0007` become `ADR-0007`. A name with the team's own prefix, such as `WEB-ADR-0007`, is kept. */
const toId = (name: string): string => hyphenate(name.replace(/^(?:adr[-_ ]?)?(?=\d+$)/i, 'ADR-'))

export const adrPreset = definePreset(
  {
    usualPaths: ['docs/adr', 'docs/adrs', 'docs/decisions', 'doc/adr', 'docs/architecture/decisions', 'adr'],
    locate,
    relate: (places) => [...groupBy(places, plainIdOf).values()].flatMap(nameRecords),
  },
  {
    files: FILE,
    type: 'decision',
    id: toId,
    fields: { status: (record, { value }) => (record.status = toStatus(flatten(value))) },
    finish: readStatus,
  },
)

const FOLDER_NAME = /(?:^|[/._ -])(?:adrs?|decisions|decision[-_ ]?(?:records?|logs?))$/i
const NOT_THE_PROJECTS =
  /(?:^|[/_-])(?:fixtures?|tests?|e2e|testdata|examples?|samples?|templates?|vendor|third[-_]party)_*\//i

/** The outermost folder above a file that is named for the project's decisions. */
export const findDecisionFolder = (file: string): string | undefined =>
  NOT_THE_PROJECTS.test(file) ? undefined : foldersAbove(file).find((folder) => FOLDER_NAME.test(folder))

/** Finds the folders of numbered files that are either named like `adr/`, or hold mostly files that look like ADRs. */
function locate(files: string[], read: (file: string) => string): string[] {
  const numbered = files.filter((file) => FILE.test(file) && file.includes('/') && !NOT_THE_PROJECTS.test(file))
  const folderOf = (file: string) => findDecisionFolder(file) ?? parentOf(file).slice(0, -1)
  function isRecord(file: string): boolean {
    const text = read(file)
    return /adr/i.test(FILE.exec(file)![1]!) || (/^#+ +decision\b/im.test(text) && findStatus(text) !== undefined)
  }
  return [...groupBy(numbered, folderOf)].flatMap(([folder, inFolder]) =>
    FOLDER_NAME.test(folder) || inFolder.filter(isRecord).length * 2 > inFolder.length ? folder : [],
  )
}

/** The "number" of `2024-01-31-title.md` or `20240131-title.md` is a year or a day, which is expected to repeat. */
const DATED = /^ADR-\d{4}(-\d\d-|\d\d)\d\d\b/

const plainIdOf = ({ file }: PresetFile): string => toId(FILE.exec(file)![1]!)

/**
 * Gives IDs to the records that share a number. Each gets the shortest unique one: `ADR-0002`, `ui/ADR-0002` or
 * `ui/ADR-0002-use-react`. The longer forms always work as aliases, so a link that uses one still resolves after
 * another record takes the same number.
 */
function nameRecords(places: PresetFile[]): PresetFile[] {
  const inSource = ({ source, file }: PresetFile) => parentOf(pathInSource(source, file))
  const byFolder = groupBy(places, ({ file }) => parentOf(file))
  // Folders relative to their source may not be unique, if there are two sources. Then the path from the root is used.
  const isClearInSource = new Set(places.map(inSource)).size === byFolder.size
  return places.map((place) => {
    const { file } = place
    const plain = plainIdOf(place)
    const full = plain + hyphenate(FILE.exec(file)![2] ?? '').replace(/^[-_]?(?=.)/, '-')
    const [near, far] = [hyphenate(inSource(place)), hyphenate(parentOf(file))]
    const folder = byFolder.size === 1 ? '' : isClearInSource ? near : far
    const isRepeat = byFolder.get(parentOf(file))!.length > 1
    const names = isRepeat && DATED.test(full) ? [full] : [plain, full]
    const aliases = [...new Set(['', near, far].flatMap((prefix) => names.map((name) => prefix + name)))]
    return { ...place, known: { id: folder + (isRepeat ? full : plain), aliases } }
  })
}

function readStatus(artifact: Artifact, text: string, place: PresetFile): void {
  const stated = findStatus(text)
  const status = artifact.status ?? (stated && toStatus(stated.text))
  if (status) artifact.status = status

  const successor = /\bby\b(.*)/i.exec(readSupersession(stated?.text ?? '') ?? '')?.[1] ?? ''
  const [, number, title = ''] = /(\d+)([-_][^/\s[\]()]*)\.md/i.exec(successor) ?? /(\d+)/.exec(successor) ?? []
  if (!stated || !number) return
  const id = plainIdOf(place).replace(/\d+$/, (own) => number.padStart(own.length, '0'))
  const value = findOtherFolder(successor, place) + (DATED.test(id + title) ? id + title : id)
  artifact.links.push({ key: 'superseded_by', value, line: stated.line, column: 1 })
}

/**
 * If the successor's Markdown link leads to another folder of the source, returns that folder from the root, which is
 * the prefix of the successor's alias. Otherwise returns the empty string.
 */
function findOtherFolder(text: string, { source, file }: PresetFile): string {
  const written = /\]\(([\w.-][\w./-]*\/)[^/)]*\)/.exec(text)?.[1]
  if (!written || isWithin(written, source.path)) return ''
  const folder = posix.join(parentOf(file), written)
  return folder !== parentOf(file) && isWithin(folder, source.path) ? folder : ''
}
