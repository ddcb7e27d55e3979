// Commands, imports and identifiers that the project no longer defines.
import type { Meaning } from '../../graph/mentions/meaning.ts'
import { groupBy, memoize } from '../../model/maps.ts'
import type { Mention } from '../../model/mention.ts'
import { COMMAND_FILES } from '../../parse/commands.ts'
import { isModule } from '../../parse/imports.ts'
import type { CommandKind } from '../../parse/mentions/words.ts'
import { nameKey } from '../../parse/removed-names.ts'
import { suspect, type Suspect } from './suspect.ts'
import type { RemovedDefinition } from './history.ts'
import type { Inquiry } from './inquiry.ts'

const fromDefinition = (name: string, { removal, file, now }: RemovedDefinition) => ({
  message: now ? `${name} is now ${now}, in ${file}` : `${name} is no longer defined in ${file}`,
  ...{ removedIn: removal.commit, causes: [file], now, namedBefore: removal },
})

export function judgeCommand(
  { history }: Inquiry,
  file: string,
  mention: Mention,
  meaning: Meaning,
): Suspect | undefined {
  const { text, owner } = mention
  const removed = meaning.is === 'absent' && history().findName(nameKey(text, owner))
  const isMeant = removed && (meaning.paths.length === 0 || meaning.paths.includes(removed.file))
  return isMeant
    ? suspect(file, mention, fromDefinition(`The ${COMMAND_FILES[owner as CommandKind].noun} ${text}`, removed))
    : undefined
}

export function judgeIdentifier(
  { history }: Inquiry,
  file: string,
  mention: Mention,
  meaning: Meaning,
): Suspect | undefined {
  const removed = history().findName(mention.text)
  if (meaning.is !== 'word' || !removed) return undefined
  // Other spellings normally count as the name still existing, as `dryRun` does for `--dry-run`. Not so if the name was
  // visibly renamed.
  const isRenamed = removed.now !== undefined && !meaning.spellings.includes(removed.now)
  return suspect(file, mention, {
    ...fromDefinition(mention.text, removed),
    unlessWords: isRenamed ? [meaning.spellings[0]!] : meaning.spellings,
  })
}

export function judgeImport(inquiry: Inquiry, file: string, mention: Mention, meaning: Meaning): Suspect | undefined {
  const { text, owner: module } = mention
  if (meaning.is !== 'dead' && meaning.is !== 'word') return undefined
  const { name, folder } = inquiry.resolver.packages.ownerOf(module ?? text)!
  if (meaning.is === 'dead')
    return suspect(file, mention, { message: `${name} does not export ${text}`, causes: [meaning.path!] })
  const removed = inquiry.history().findName(text)
  const message = `${module} ${removed ? 'no longer exports' : 'does not export'} ${text}`
  return suspect(file, mention, {
    ...(removed && fromDefinition(text, removed)),
    message,
    unlessWords: [text],
    packageFolder: folder,
  })
}

/**
 * An imported name that never existed is reported only if documents import at least 5 names from that package, and its
 * code has 80% of them. Otherwise its exports may be generated. Both are guesses.
 */
const [MIN_IMPORTS, MIN_FOUND_SHARE] = [5, 0.8]
const REEXPORTS_PACKAGE = /^export (?:type )?\* from ['"]([^.'"][^'"]*)/gm

/**
 * Returns a test for whether a name that the code lacks is really gone, rather than generated or moved into a
 * dependency. `all` are the suspects, and `absent` those of them that the code lacks.
 */
export function createNameFilter(
  { tree, resolver }: Inquiry,
  all: Suspect[],
  absent: Suspect[],
): (one: Suspect) => boolean {
  const countImports = (suspects: Suspect[], folder: string) =>
    new Set(suspects.flatMap(({ packageFolder, text }) => (packageFolder === folder ? text : []))).size
  const isWrittenByHand = memoize((folder: string) => {
    const total = countImports(all, folder)
    return total >= MIN_IMPORTS && 1 - countImports(absent, folder) / total >= MIN_FOUND_SHARE
  })
  const reexportsDependency = memoize((folder: string) =>
    tree.files.some(
      (file) =>
        file.startsWith(folder) &&
        isModule(file) &&
        [...(tree.readText(file) ?? '').matchAll(REEXPORTS_PACKAGE)].some(
          ([, module]) => !resolver.packages.ownerOf(module!),
        ),
    ),
  )
  // If a line has both a name and the deleted file that defined it, the name means this project's code, and is reported
  // even if it moved into a dependency.
  const lines = groupBy(absent, ({ file, line }) => `${file} ${line}`)
  const namedWithItsFile = new Set(
    [...lines.values()].flatMap((line) =>
      line.flatMap(({ text, causes }) =>
        line.some((other) => /link|path/.test(other.kind) && other.causes.includes(causes[0]!)) ? text : [],
      ),
    ),
  )
  return ({ kind, text, namedBefore, packageFolder }) => {
    if (kind === 'identifier') return !namedBefore!.addsDependency || namedWithItsFile.has(text)
    if (packageFolder === undefined) return true
    return (namedBefore !== undefined || isWrittenByHand(packageFolder)) && !reexportsDependency(packageFolder)
  }
}
