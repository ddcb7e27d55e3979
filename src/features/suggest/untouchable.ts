// Recognises files that must not be given a comment in any language: a tool writes them, or checks that they are
// unchanged.
import { isTestPath } from '../../graph/document-paths.ts'
import { readText } from '../../workspace/files.ts'
import { spawnGit } from '../../workspace/git/run.ts'
import type { Project } from '../../workspace/project.ts'

const GENERATED = 'It is generated.'
const VENDORED = 'It is vendored code or test data.'

const REASONS_BY_PATH: [path: RegExp, reason: string][] = [
  // Flyway, Prisma and others keep a checksum of each migration that has run.
  [
    /(^|\/)((migrations?|migrate|alembic)\/|[VUR][\d._]*__[^/]+$)/i,
    'It is a migration, whose checksum may be on record.',
  ],
  [/(^|\/)_*(vendor|third[-_]party|fixtures|testdata|snapshots|\.yarn)_*\//i, VENDORED],
  [/(^|[/._-])(generated|gen)[/._]|(\.(g|designer|min|pb)|_pb2?(_grpc)?)\.\w+$|(^|\/)\.pnp\./i, GENERATED],
]

const GENERATOR_NOTICE =
  /@generated\b|\bauto(matically)?[- ]?generated\b|\bgenerated (by|from|with|file|code)\b|\b(do not|don't) (edit|modify)\b/i
/**
 * How many characters at the start of a file are searched for a generator's notice, which may follow a licence. A
 * guess.
 */
const NOTICE_SIZE = 2000

const SHELL_SCRIPT = /\.(ba|z)?sh$/
/**
 * A shell script that reads its own source, as a usage text or an installer does. Shell tests are refused too, since
 * they are often run with `sh -v` and their output compared.
 */
const PRINTS_ITSELF = /\b(tail|head|sed|awk|grep|cat|cut)\b.*\$\{?(0|BASH_SOURCE)\b/

const REASONS_BY_ATTRIBUTE: Record<string, string> = { 'linguist-generated': GENERATED, 'linguist-vendored': VENDORED }

/** Gives the reason why a file with this text must not be edited, or undefined if it may be. */
export type FindReason = (file: string, text: string) => string | undefined

export function findUntouchable(project: Project, files: string[]): FindReason {
  const byAttribute = readAttributes(project, files)
  return (file, text) =>
    byAttribute.get(file) ??
    REASONS_BY_PATH.find(([path]) => path.test(file))?.[1] ??
    (GENERATOR_NOTICE.test(text.slice(0, NOTICE_SIZE)) ? GENERATED : undefined) ??
    (SHELL_SCRIPT.test(file) && (isTestPath(file) || PRINTS_ITSELF.test(text))
      ? 'A script like this may print its own lines.'
      : undefined)
}

/** The reason for each file that `.gitattributes` marks. */
function readAttributes({ root, files: disk }: Project, files: string[]): Map<string, string> {
  const args = ['check-attr', '-z', '--stdin', ...Object.keys(REASONS_BY_ATTRIBUTE)]
  const { status, stdout } = spawnGit(root, args, { input: files.map((file) => `${file}\0`).join('') })
  if (status !== 0) {
    const unknown = readText(disk, '.gitattributes')?.includes('linguist-') ? files : []
    return new Map(unknown.map((file) => [file, 'Git could not say whether .gitattributes marks it as generated.']))
  }
  const rows = [...stdout.toString().matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)]
  const marked = rows.filter(([, , , value]) => value === 'set' || value === 'true')
  return new Map(marked.map(([, file, attribute]) => [file!, REASONS_BY_ATTRIBUTE[attribute!]!]))
}
