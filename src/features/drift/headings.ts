// Finds the commit that removed a heading, and its new name if it was renamed.
import { findAnchor } from '../../graph/mentions/links.ts'
import type { Artifact, Section } from '../../model/artifact.ts'
import { digest } from '../../model/digest.ts'
import type { Commit } from '../../model/mention.ts'
import { parseDocument } from '../../parse/artifact.ts'
import { pairParts, splitParts } from '../comparison/parts.ts'
import type { Inquiry } from './inquiry.ts'

export interface RemovedHeading {
  removedIn: Commit | undefined
  /** Its name today, as GitHub spells it. */
  now: string | undefined
}

const slugOf = ({ slug, name }: Section): string => slug ?? name

/** Returns undefined if none of the document's recent versions had that heading. */
export function findRemovedHeading(
  { repository, tree }: Inquiry,
  file: string,
  anchor: string,
): RemovedHeading | undefined {
  const today = tree.readDocument(file)
  return (
    repository.remember(`heading ${file} ${anchor} ${digest(today.body)}`, () => {
      const steps = repository.stepsOf(file)
      const texts = repository.readVersions(steps.map(({ parent }) => ({ commit: parent, file })))
      let later = today
      for (const [age, text] of texts.entries()) {
        if (text === undefined) break
        const version = parseDocument(file, text)
        const section = findAnchor(version, anchor)
        if (section) {
          const renamed = [later, today].flatMap((next) => findRenamed(version, section, next) ?? []).map(slugOf)
          return { removedIn: steps[age]!.commit, now: renamed.find((name) => findAnchor(today, name)) }
        }
        later = version
      }
      return undefined
    }) ?? undefined
  )
}

/**
 * What a heading was renamed to: the heading now above the same text, or else a new one at the same position whose text
 * has over half of the old words.
 */
function findRenamed(before: Artifact, section: Section, after: Artifact): Section | undefined {
  const pairs = pairParts(before, after)
  const [old, same] = pairs.find(([part]) => part?.section?.span[0] === section.span[0]) ?? []
  if (!old || same) return same?.section
  const oldParts = splitParts(before)
  const above = oldParts[oldParts.findIndex(({ span }) => span[0] === old.span[0]) - 1]
  const [earlier, next] = pairs[pairs.findIndex(([part]) => part?.span[0] === above?.span[0]) + 1] ?? []
  if (earlier || !next) return undefined
  const [oldWords, newWords] = [old, next].map(({ text }) => new Set(text.toLowerCase().match(/[\p{L}\d]+/gu)))
  const shared = [...oldWords!].filter((word) => newWords!.has(word)).length
  return shared * 2 > oldWords!.size ? next.section : undefined
}
