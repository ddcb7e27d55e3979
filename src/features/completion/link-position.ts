// Decides whether the cursor is at a position where a link can be written.
import { TAGS } from '../../model/annotation.ts'
import { type ArtifactType, CONTEXTIA_FOLDER, isMarkdown, LINK_KEYS } from '../../model/artifact.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { ContextiaError } from '../../model/error.ts'
import { isWithin } from '../../model/paths.ts'
import { parseArtifact } from '../../parse/artifact.ts'
import { parseConfig } from '../../workspace/config.ts'
import type { Project } from '../../workspace/project.ts'

/** A file's text, split around the word that is being typed. `typed` is the part of that word before the cursor. */
export interface Typing {
  file: string
  before: string
  typed: string
  after: string
}

const PROBE = 'PROBE-0'

/**
 * The types that a link at the cursor may name; an empty list allows any. Undefined if no link can be written there.
 */
export function findAllowedTypes({ scanner }: Project, { file, before, after }: Typing): ArtifactType[] | undefined {
  // A probe word is put at the cursor, with any brackets that may still be open closed, to see whether the real parser
  // reads it as a link.
  const texts = ['', ']', ']}'].map((closing) => before + PROBE + closing + after)
  if (file === CONFIG_FILE) return texts.some(isLinkInConfig) ? [] : undefined
  if (isMarkdown(file) && isWithin(file, CONTEXTIA_FOLDER)) {
    const link = texts
      .flatMap((text) => parseArtifact(file, text).artifact?.links ?? [])
      .find(({ value }) => value === PROBE)
    return link && LINK_KEYS[link.key]
  }
  const lastLines = before.split('\n').slice(-2).join('\n')
  const mayFollowTag = scanner.mayHoldTags(lastLines) || /,\s*\n\W*$/.test(lastLines)
  const annotation = mayFollowTag && scanner.scan(file, texts[0]!).find(({ target }) => target === PROBE)
  return annotation ? TAGS[annotation.tag] : undefined
}

function isLinkInConfig(text: string): boolean {
  try {
    return parseConfig(text).config.links.some(({ specs }) => specs.some(({ value }) => value === PROBE))
  } catch (error) {
    if (error instanceof ContextiaError) return false
    throw error
  }
}
