import { isWithin } from '../model/paths.ts'
import { parseDocument } from '../parse/artifact.ts'
import { findDecisionFolder } from './adr.ts'
import type { Preset } from './preset.ts'

const USUAL_PATHS = ['docs', 'doc', 'documentation', 'specs', 'spec']
const isPage = (path: string): boolean => /\.(md|markdown|mdx)$/i.test(path)

/** A folder of plain Markdown. Each file reads the same as when a link names it by its path. */
export const docsPreset: Preset = {
  usualPaths: USUAL_PATHS,
  // Decisions without numbers get no ID from the `adr` preset, but are documents all the same.
  locate: (files) =>
    [...new Set(files.filter(isPage).flatMap((file) => findDecisionFolder(file) ?? []))].filter(
      (folder) => !USUAL_PATHS.some((usual) => isWithin(folder, usual)),
    ),
  isGeneric: true,
  skipsIgnored: true,
  holds: isPage,
  parse: (text, { file, source }) => ({
    artifact: { ...parseDocument(file, text), preset: source.preset },
    diagnostics: [],
  }),
}
