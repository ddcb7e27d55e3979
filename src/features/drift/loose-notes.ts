// Recognises loose notes: Markdown outside the usual places for documentation. On public repositories, only about half
// of the dead names there were real drift (model-labelled). The rest were in working notes that nobody maintains.
import { isManualPath, isStartingPath } from '../../graph/document-paths.ts'
import { lazy } from '../../model/maps.ts'
import type { Inquiry } from './inquiry.ts'

/**
 * A file is not a loose note if it is an artifact, if it was asked about, or if a starting page such as a README names
 * it.
 */
export function createLooseNoteTest({ project, tree, resolver, paths = [] }: Inquiry): (file: string) => boolean {
  const known = lazy(() => {
    const named = tree.files.filter(isStartingPath).flatMap((file) =>
      tree.mentionsOf(file).mentions.flatMap((mention) => {
        const meaning = /link|path/.test(mention.kind) && resolver.resolve(mention, file)
        return meaning && meaning.is === 'present' ? (meaning.path ?? []) : []
      }),
    )
    return new Set([...named, ...project.graph.artifacts.map(({ file }) => file)])
  })
  const wasAsked = paths.length > 0 && !paths.includes('')
  return (file) => !wasAsked && !isManualPath(file) && !known().has(file)
}
