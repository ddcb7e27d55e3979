import { findCode, printCodeMatches } from '../../features/search/find-code.ts'
import { findArtifacts, type Query } from '../../features/search/find.ts'
import { findFiles } from '../../features/lookup/lookup.ts'
import { searchSections, type SectionHit } from '../../features/search/search.ts'
import { ContextiaError } from '../../model/error.ts'
import { oneLine, printable } from '../../model/wording.ts'
import { type CommonFlags, openProject, paint, report, toProjectPath } from '../io.ts'
import { formatTable } from '../table.ts'

interface Flags extends CommonFlags, Pick<Query, 'type' | 'status' | 'tag'> {
  path?: string
  code?: string | true
  sections?: string | true
  budget?: number
}

const NOTHING = 'Nothing matches.'
const MAX_SECTIONS = 10

export function run(words: string[], flags: Flags): void {
  const { project } = openProject(flags)
  const files = flags.path === undefined ? undefined : findFiles(project, toProjectPath(project.root, flags.path))
  const text = [flags.code, flags.sections, ...words].filter((word) => typeof word === 'string').join(' ')

  if (flags.sections !== undefined) {
    if (!text.trim()) throw new ContextiaError('--sections needs a text to look for.')
    const sections = searchSections(project, text, { files, isExact: true }).slice(0, MAX_SECTIONS).map(toRow)
    return report(flags, { sections }, () => sections.map(printSection).join('\n\n') || NOTHING)
  }
  if (flags.code === undefined) {
    return report(flags, { artifacts: findArtifacts(project, { ...flags, text, files }) }, ({ artifacts }) => {
      const rows = artifacts.map(({ id, type, status, title }) => [id, type, status ?? '', title])
      return rows.length > 0 ? formatTable(['ID', 'Type', 'Status', 'Title'], rows) : NOTHING
    })
  }
  if (!text.trim()) throw new ContextiaError('--code needs a text to look for.')
  const found = findCode(project, text, flags.budget ?? project.config.pathMaxTokens, files)
  report(flags, found, () => printable(printCodeMatches(found)) || NOTHING)
}

function toRow({ target, title, file, line, score, snippet }: SectionHit) {
  return { target, title, file, line, score, snippet }
}

const printSection = ({ target, file, line, score, snippet }: ReturnType<typeof toRow>): string =>
  `${score.toFixed(2)}  ${paint.bold(oneLine(target))}  ${paint.dim(oneLine(`${file}:${line}`))}\n      > ${oneLine(snippet)}`
