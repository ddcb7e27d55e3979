// Diagnostics in the formats that CI services read. SARIF and GitHub need paths from the top of the repository.
import { posix } from 'node:path'
import { RULES } from '../checks/checks.ts'
import { CONFIG_FILE } from '../model/config.ts'
import { type Diagnostic, formatPlace, type Place, type Position, type Rule } from '../model/diagnostic.ts'
import { VERSION } from '../model/version.ts'
import { oneLine } from '../model/wording.ts'
import { fromRoot } from '../workspace/disk.ts'
import { findCheckoutTop } from '../workspace/root.ts'

function createLocator(root: string): (file: string) => string {
  const top = findCheckoutTop(root) ?? root
  return (file) => posix.join(fromRoot(top, root), file)
}

const describe = ({ message, suggestion }: Diagnostic): string => (suggestion ? `${message}. ${suggestion}` : message)

const MAX_PLACES = 10

/** The message with the related places appended, for formats that have only one place for each diagnostic. */
function describeWithPlaces(diagnostic: Diagnostic, locate = (file: string) => file): string {
  const { related = [] } = diagnostic
  const places = related.slice(0, MAX_PLACES).map((place) => formatPlace({ ...place, file: locate(place.file) }))
  if (related.length > MAX_PLACES) places.push(`and ${related.length - MAX_PLACES} more`)
  return describe(diagnostic) + (places.length > 0 ? ` (see ${places.join(', ')})` : '')
}

/** The form that compilers use, and that editors and log viewers know. */
export const formatLine = (diagnostic: Diagnostic): string =>
  oneLine(`${formatPlace(diagnostic)}: ${diagnostic.severity}: ${describeWithPlaces(diagnostic)} [${diagnostic.code}]`)

const SARIF_LEVELS = { error: 'error', warning: 'warning', info: 'note' }

const adviseOnCheck = (code: string): string =>
  [
    `"npx contextia check --rule ${code}" shows each place, with the likely fix if there is one.`,
    `To change its severity or turn it off, set ${code} under check.rules in ${CONFIG_FILE}.`,
  ].join(' ')

export function formatSarif(
  diagnostics: Diagnostic[],
  root: string,
  known: Rule[] = RULES,
  advise = adviseOnCheck,
): string {
  const locate = createLocator(root)
  const physicalLocation = ({ file, line, column }: Place, end: Position = { line, column }) => ({
    artifactLocation: { uri: locate(file).split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region: { startLine: line, startColumn: column, endLine: end.line, endColumn: end.column },
  })
  const rules = known.map(({ code, severity, description }) => ({
    id: code,
    shortDescription: { text: description },
    fullDescription: { text: `${description}.` },
    help: { text: `${description}. ${advise(code)}` },
    defaultConfiguration: { level: SARIF_LEVELS[severity] },
  }))
  const results = diagnostics.map((diagnostic) => ({
    ruleId: diagnostic.code,
    ruleIndex: rules.findIndex(({ id }) => id === diagnostic.code),
    level: SARIF_LEVELS[diagnostic.severity],
    message: { text: describe(diagnostic) },
    locations: [{ physicalLocation: physicalLocation(diagnostic, diagnostic.end) }],
    relatedLocations: diagnostic.related?.map((place, id) => ({ id, physicalLocation: physicalLocation(place) })),
  }))
  const runs = [
    { tool: { driver: { name: 'contextia', version: VERSION, rules } }, columnKind: 'utf16CodeUnits', results },
  ]
  return JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs }, null, 2)
}

/** GitHub Actions' workflow commands, which become annotations on a pull request. */
export function formatGithub(diagnostics: Diagnostic[], root: string): string[] {
  const locate = createLocator(root)
  return diagnostics.map((diagnostic) => {
    const { severity, code, file, line, column } = diagnostic
    const path = locate(file).replace(/[%\r\n:,]/g, encodeURIComponent)
    // The place is repeated in the text, since GitHub annotates only ten of each level, and only logs the text of the
    // rest.
    const place = formatPlace({ file: locate(file), line, column })
    const text = `${place}: ${describeWithPlaces(diagnostic, locate)}`.replace(/[%\r\n]/g, encodeURIComponent)
    return `::${severity === 'info' ? 'notice' : severity} file=${path},line=${line},col=${column},title=${code}::${text}`
  })
}
