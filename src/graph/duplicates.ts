// Decides which of the artifacts that share an ID is the original. It goes by paths only, since file times and git
// state differ between machines.
import type { Artifact } from '../model/artifact.ts'
import { parentOf, stemOf } from '../model/paths.ts'

/** What file managers, editors and browsers add to the name of a copy: `a copy 2`, `Copy of a`, `a (1)`. */
const COPY_MARK = /[ _]copy( ?\d+)?[./]|(^|\/)copy of |\(\d+\)[./]/i

/** Puts the likeliest original first. Where the paths give no sign, the given order stands. */
export function orderDuplicates(artifacts: Artifact[]): Artifact[] {
  if (artifacts.length === 1) return artifacts
  const names = artifacts.map(({ file }) => ({ stem: stemOf(file).toLowerCase(), folder: parentOf(file).slice(0, -1) }))
  const ranked = artifacts.map((artifact, index) => {
    const { stem, folder } = names[index]!
    const extendsAnother = names.some((other) =>
      other.stem === stem ? other.folder !== folder && folder.startsWith(other.folder) : stem.includes(other.stem),
    )
    const ranks = [
      // First by tool and project, in the given order: files of different tools are not copies of each other.
      artifacts.findIndex(({ preset, external }) => preset === artifact.preset && external === artifact.external),
      Number(COPY_MARK.test(artifact.file)),
      Number(!isNamedForId(stem, artifact.id.toLowerCase())),
      Number(extendsAnother),
    ]
    return { artifact, ranks }
  })
  ranked.sort((a, b) => a.ranks.reduce((order, rank, index) => order || rank - b.ranks[index]!, 0))
  return ranked.map(({ artifact }) => artifact)
}

/** `spec-1` and `spec-1-loans` are named for `spec-1`, and `spec-10` is not. */
const isNamedForId = (stem: string, id: string): boolean =>
  stem.startsWith(id) && !/^[\p{L}\p{N}]/u.test(stem.slice(id.length))
