// A live answer differs from an emitted file in two ways: it may hold facts about the user, and it marks what is out of
// date.
import { type Count, createCharacterCache, createRenderCache, type RenderCache } from '../bundle/render-cache.ts'
import type { Choice } from '../bundle/types.ts'
import type { Artifact } from '../model/artifact.ts'
import type { Project } from '../workspace/project.ts'
import { countTokens } from '../workspace/tokenizer.ts'
import { findMarks } from './drift/marks.ts'
import { isUserFacts } from './user-facts.ts'

export const hasMarks = (project: Project, artifact: Artifact): boolean => findMarks(project, artifact).length > 0

/** The project's shared render cache, or a new one if these choices need out-of-date marks or hold the user's facts. */
export function renderCacheFor(project: Project, choices: Choice[]): RenderCache {
  const withMarks = (count: Count) => createRenderCache(count, (artifact) => findMarks(project, artifact))
  // The token counts of the user's private facts must not be saved in the project's cache on disk.
  if (choices.some(isUserFacts)) return withMarks(countTokens)
  return choices.some(({ artifact }) => hasMarks(project, artifact))
    ? withMarks(project.renderCache.count)
    : project.renderCache
}

/** For a reader whose limit is in characters rather than tokens. */
export const characterCacheFor = (project: Project, sizeOf: Count): RenderCache =>
  createCharacterCache(sizeOf, (artifact) => findMarks(project, artifact))
