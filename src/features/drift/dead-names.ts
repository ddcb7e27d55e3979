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
  // A name that was replaced in its place does not live on in another spelling, as a flag may in a field.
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

/** Of the names that documents import from a package, this many must be in its code. A guess. */
const [MIN_IMPORTS, MIN_FOUND_SHARE] = [5, 0.8]
const PASSES_ON_DEPENDENCY = /^export (?:type )?\* from ['"]([^.'"][^'"]*)/gm

/**
 * Whether a name that the code lacks is really gone, and has not moved into a dependency or been generated.
 * `all` are the suspects, and `absent` those of them that the code lacks.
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
  const passesOnDependency = memoize((folder: string) =>
    tree.files.some(
      (file) =>
        file.startsWith(folder) &&
        isModule(file) &&
        [...(tree.readText(file) ?? '').matchAll(PASSES_ON_DEPENDENCY)].some(
          ([, module]) => !resolver.packages.ownerOf(module!),
        ),
    ),
  )
  // A line that gives a name together with its deleted file is about this project's code, wherever that went.
  const lines = groupBy(absent, ({ file, line }) => `${file} ${line}`)
  const placed = new Set(
    [...lines.values()].flatMap((line) =>
      line.flatMap(({ text, causes }) =>
        line.some((other) => /link|path/.test(other.kind) && other.causes.includes(causes[0]!)) ? text : [],
      ),
    ),
  )
  return ({ kind, text, namedBefore, packageFolder }) => {
    if (kind === 'identifier') return !namedBefore!.addsDependency || placed.has(text)
    if (packageFolder === undefined) return true
    return (namedBefore !== undefined || isWrittenByHand(packageFolder)) && !passesOnDependency(packageFolder)
  }
}
