// What `init` says and does about the folder that builds will write.
import posix from 'node:path/posix'
import { lastOutputFolder } from '../../emit/last-output.ts'
import { removeOutput } from '../../emit/removal.ts'
import { DEFAULT_OUT_DIR } from '../../model/config.ts'
import { isOutside, isWithin } from '../../model/paths.ts'
import { isGitIgnored } from '../../workspace/gitignore.ts'
import type { Project } from '../../workspace/project.ts'
import type { Bundler } from './bundler-detection.ts'
import { detectRunner } from './detection.ts'

/** Bundlers and frameworks copy these into the site as they are. */
const COPIED_FOLDER = /^(?:.*\/)?(?:public|static)(?=\/|$)/

/**
 * Removes the output from its earlier folders, since the user may be moving it to keep it private. `before` is the
 * project before the move.
 */
export function removeOldOutput(before: Project, outDir: string, bundler: Bundler | undefined): string[] {
  const { root, config } = before
  const places = [
    config.outDir,
    lastOutputFolder(root),
    posix.join(bundler?.folder ?? '', DEFAULT_OUT_DIR),
    DEFAULT_OUT_DIR,
  ]
  return [...new Set(places.flatMap((place) => (place === undefined ? [] : posix.join(place, '.'))))]
    .filter((place) => place !== outDir && !isOutside(place) && removeOutput(root, place))
    .map((place) => `Removed the context that builds had written to ${place}/.`)
}

/** `isJustChosen` is whether this run of `init` was given `--out-dir`. */
export function adviseOnOutput(project: Project, bundler: Bundler | undefined, isJustChosen: boolean): string[] {
  const { outDir } = project.config
  const app = bundler?.folder ?? ''
  const folder = posix.join(outDir ?? posix.join(app, DEFAULT_OUT_DIR), '.')
  const dist = posix.join(app, 'dist')
  const notes: string[] = []

  if (bundler?.deploysDist && isWithin(folder, dist) && (outDir === undefined || isJustChosen)) {
    notes.push(
      `${dist}/ is public once you deploy it, and builds write the text of your specs to ${folder}/. ` +
        `To keep it private, run: ${detectRunner(project.root)} contextia init --out-dir .context`,
    )
  }
  const copied = isJustChosen && bundler && COPIED_FOLDER.exec(folder)?.[0]
  if (copied) notes.push(`${copied}/ is usually copied into the site, which would make the text of your specs public.`)
  // A bundler's output is usually ignored by git already, but most frameworks don't write `dist/`, so it may not be.
  const isNewFolder = isJustChosen || (bundler?.isFramework && !bundler.isSetUp)
  if (isNewFolder && !isOutside(folder) && !isGitIgnored(project.files, `${folder}/`))
    notes.push(`Builds write ${folder}/. Add it to .gitignore.`)
  return notes
}
