// Which artifacts, files and folders a search finds.
import { lazy } from '../../../model/maps.ts'
import type { PageSubject } from '../data.ts'
import { listFolders } from './files.ts'
import { data, joinParagraphs, pathOf } from './page-data.ts'
import { findSection } from './text.ts'

/** `section` is the name after a target's `#`, if the subject has that section. A folder has a closing slash. */
export type Match = { subject: PageSubject; section?: string } | { folder: string }

const foldCase = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

const index = lazy(() =>
  data.subjects.map((subject) => {
    const { id, title, type, status, summary = '', body = [] } = subject
    return {
      subject,
      id: foldCase(id),
      path: foldCase(pathOf(subject)),
      pathWithoutExtension: foldCase(pathOf(subject)).replace(/\.[^./]+$/, ''),
      fileName: foldCase(id.slice(id.lastIndexOf('/') + 1)),
      title: foldCase(title ?? ''),
      name: foldCase([id, title, type, status].join(' ')),
      body: foldCase(`${summary} ${joinParagraphs(body)}`),
    }
  }),
)

/**
 * A position after a path: `:12`, `:12:3`, `:12-20`, `(12,3)` or `#name`. A lone colon matches too, while a line is
 * being typed.
 */
const PLACE = /(?<=.)((:\d+){0,2}:|(:\d+){1,2}(-\d*)?|\(\d+,\d+\)|#.*)$/

/** Normalises a path or target pasted from a terminal, an editor or a comment to the form that the report uses. */
const toPath = (text: string): string =>
  text
    .replace(/\\+/g, '/')
    .replace(/^(\.\.?\/)+/, '')
    .replace(PLACE, '')

const isAbsolute = (path: string): boolean => /^([a-z]:|file:)?\//.test(path)

/** Folders are searched only if the query has a slash. An exact match comes first. */
function findFolders(query: string): Match[] {
  if (!/[/\\]/.test(query)) return []
  const wanted = toPath(query).replace(/\/$/, '')
  const fits = (folder: string) =>
    `/${folder}`.endsWith(`/${wanted}`) || (isAbsolute(wanted) && wanted.endsWith(`/${folder}`))
  const distance = ({ length }: string) => Math.abs(length - wanted.length)
  return listFolders()
    .filter((folder) => fits(foldCase(folder)))
    .sort((a, b) => distance(a) - distance(b))
    .map((folder) => ({ folder: `${folder}/` }))
}

/**
 * Searches the subjects and folders. The order is: an exact ID or path; a path with that ending; a title or file name;
 * folders; matches within names, those in the last part of an ID or path first; and matches in the text.
 */
export function find(typed: string): Match[] {
  const query = foldCase(typed.trim())
  if (!query) return data.subjects.map((subject) => ({ subject }))
  const whole = toPath(query)
  const isTargetOrPath = /[#/\\]/.test(query)
  const sectionName = /.#(.+)/.exec(typed.trim())?.[1]
  const words = query.split(/\s+/).map((word) => ({ word, asPath: toPath(word), isPath: /[/\\.]/.test(word) }))

  const ranks: PageSubject[][] = [[], [], [], [], [], [], []]
  const endings: PageSubject[] = []
  for (const { subject, id, path, pathWithoutExtension, fileName, title, name, body } of index()) {
    const isNamed = ({ word, asPath, isPath }: (typeof words)[number]) =>
      name.includes(word) || id.includes(asPath) || (isPath && path.includes(asPath))
    const rest = words.filter((word) => !isNamed(word))
    // A target may leave out a document's extension.
    const isShortTarget = isTargetOrPath && subject.type !== 'file' && `/${pathWithoutExtension}`.endsWith(`/${whole}`)
    if (id === query) ranks[0]!.push(subject)
    else if (id === whole || path === whole || (isShortTarget && pathWithoutExtension === whole))
      ranks[1]!.push(subject)
    else if (isAbsolute(whole) && whole.endsWith(`/${path}`)) endings.push(subject)
    else if (path.endsWith(`/${whole}`) || isShortTarget) ranks[2]!.push(subject)
    else if (title === query || fileName.replace(/\.[^.]+$/, '') === whole) ranks[3]!.push(subject)
    else if (rest.length === 0) ranks[words.every(({ asPath }) => fileName.includes(asPath)) ? 4 : 5]!.push(subject)
    else if (rest.every(({ word }) => body.includes(word))) ranks[6]!.push(subject)
  }
  // The report does not know the project's location, so an absolute path means the longest project path that it ends
  // in.
  endings.sort((a, b) => pathOf(b).length - pathOf(a).length)
  const toMatch = (subject: PageSubject): Match =>
    sectionName && findSection(subject, sectionName) ? { subject, section: sectionName } : { subject }
  return [
    ...[...endings, ...ranks.slice(0, 4).flat()].map(toMatch),
    ...findFolders(query),
    ...ranks.slice(4, 6).flat().map(toMatch),
    ...ranks[6]!.map((subject) => ({ subject })),
  ]
}
