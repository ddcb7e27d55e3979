// Resolves mentions of every kind. One that resolves links a document to code; one that no longer does is drift.
import { type Artifact, KINDS } from '../../model/artifact.ts'
import { lazy } from '../../model/maps.ts'
import type { Mention, MentionKind } from '../../model/mention.ts'
import { parentOf } from '../../model/paths.ts'
import type { CommandKind } from '../../parse/mentions/words.ts'
import { isDatedPath, isPastPath, isWorkPath } from '../document-paths.ts'
import type { Graph } from '../graph.ts'
import { createLinkResolver } from './links.ts'
import { UNCHECKABLE, type Meaning } from './meaning.ts'
import { type Packages, readPackages } from './packages.ts'
import { createPathResolver } from './paths.ts'
import type { Tree } from './tree.ts'

export interface MentionResolver {
  /** `from` is the document. */
  resolve: (mention: Pick<Mention, 'kind' | 'text' | 'owner' | 'isElsewhere'>, from: string) => Meaning
  packages: Packages
}

/** `moreRepositories` gives repository addresses of the project that its manifests don't state, such as git remotes. */
export function createMentionResolver(tree: Tree, moreRepositories: () => string[] = () => []): MentionResolver {
  const packages = readPackages(tree)
  const resolveLink = createLinkResolver(
    tree,
    lazy(() => [...packages.repositories(), ...moreRepositories()]),
  )
  const resolvePath = createPathResolver(tree)
  const byKind: Record<MentionKind, MentionResolver['resolve']> = {
    link: ({ text }, from) => resolveLink(text, from),
    path: ({ text }, from) => resolvePath(text, from),
    command({ text, owner, isElsewhere }, from) {
      const definers = packages.definersOf(owner as CommandKind, text)
      if (definers.length === 0) return { is: 'absent', paths: [] }
      // In a monorepo, a document beside a package.json means that package's scripts, not those of a package further
      // down.
      const own = `${parentOf(from)}package.json`
      const isShadowed =
        owner === 'script' && !isElsewhere && tree.has(own) && !definers.some((file) => from.startsWith(parentOf(file)))
      return isShadowed ? { is: 'absent', paths: [own] } : { is: 'present' }
    },
    import({ text, owner: module }) {
      const own = packages.ownerOf(module ?? text)
      if (!own) return UNCHECKABLE
      if (module) return own.offers(module) ? { is: 'word', spellings: [text] } : UNCHECKABLE
      return own.offers(text) ? { is: 'present' } : { is: 'dead', path: `${own.folder}package.json` }
    },
    identifier: ({ text }) => ({ is: 'word', spellings: listSpellings(text) }),
  }
  return { packages, resolve: (mention, from) => byKind[mention.kind](mention, from) }
}

/**
 * The spellings under which the code may hold a name, since libraries derive flags and environment variables from
 * fields: `--dry-run` from `dryRun`, and `APP_MAX_SIZE` from `max_size`.
 */
function listSpellings(name: string): string[] {
  const words = name.split(/[-_]+|(?<=[a-z\d])(?=[A-Z])/).flatMap((word) => word.toLowerCase() || [])
  const hasPrefix = /^--no-|^[A-Z\d]+_[A-Z\d_]+$/.test(name) && (words.length > 2 || name.startsWith('-'))
  const spellings = [words, ...(hasPrefix ? [words.slice(1)] : [])].flatMap((parts) => {
    const capitals = parts.map((word) => word[0]!.toUpperCase() + word.slice(1))
    return [parts.join('_'), parts.join('-'), parts[0] + capitals.slice(1).join(''), capitals.join('')]
  })
  return [...new Set([name, ...spellings])]
}

/** Whether a document is "living": meant to be true today. Tasks, plans and records of the past are not. */
export function isLiving(graph: Graph, tree: Tree, file: string, artifact: Artifact | undefined): boolean {
  const isPlain = !artifact || artifact.type === 'doc'
  if (
    isPlain
      ? isPastPath(file) ||
        isWorkPath(file) ||
        isDatedPath(file) ||
        isWorkingNote(tree, file) ||
        isForOlderVersion(tree, file)
      : !isLivingArtifact(graph, artifact)
  )
    return false
  return !tree.isSymlinked(file) && tree.mentionsOf(file).isLiving
}

/** Whether a file lies beside a `tasks.md` and a plan, design or proposal, as planning tools lay out one change. */
const isWorkingNote = (tree: Tree, file: string): boolean =>
  parentOf(parentOf(file)) !== '' &&
  tree.has(`${parentOf(file)}tasks.md`) &&
  ['plan', 'design', 'proposal'].some((name) => tree.has(`${parentOf(file)}${name}.md`)) &&
  !/\/(spec|requirements)\.md$/.test(file)

/** Whether a file is in the manual of an older version: in `docs/v2/`, once there is a `docs/v3/`. */
function isForOlderVersion(tree: Tree, file: string): boolean {
  const [, folder, version] = /^(.*\/|)v(\d+)\//.exec(file) ?? []
  return version !== undefined && tree.has(`${folder}v${Number(version) + 1}`)
}

const isLivingArtifact = (graph: Graph, artifact: Artifact): boolean =>
  (KINDS[artifact.type].governs === true || artifact.type === 'identity') &&
  !artifact.external &&
  !graph.isInactive(artifact)
