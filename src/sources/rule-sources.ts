// Finds the rules that a team has written for its agents and contributors, by the names of the project's files.
import { CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import { foldersAbove, isWithin, parentOf, stemOf, withFolders } from '../model/paths.ts'
import { CLAUDE_RULES_FOLDER } from './claude.ts'
import { conventionsPreset } from './conventions.ts'
import { isInstructionFile } from './instructions.ts'
import { isSetAside } from './set-aside.ts'

const ABOUT_CODE = '(code|coding|dev|development|engineering|testing|contributing|contribution)'
const GUIDE_NAME = new RegExp(
  `^(([a-z]+[-_])?(style[-_]?guides?|conventions)|(${ABOUT_CODE}[-_]?)?(guidelines|standards)|${ABOUT_CODE}[-_]?(style|rules))$`,
  'i',
)
const isGuideName = (name: string): boolean => GUIDE_NAME.test(name) || /^contributing$/i.test(name)
/** A guide in one of these folders applies to the parent folder: `web/docs/style-guide.md` applies to `web/`. */
const DOCUMENT_FOLDER =
  /(^|\/)(docs?|documentation|\.github|\.gemini|\.agents|\.ai)\/((dev[a-z_-]*|contribut[a-z]+)\/)?$/i

export const RULE_PRESETS = ['claude', 'instructions', 'conventions']

/** Finds sources for the `RULE_PRESETS` among these root-relative files. */
export function findRuleSources(files: string[]): Source[] {
  const pages = files.filter((file) => isMarkdown(file) && !isSetAside(file) && !isWithin(file, CONTEXTIA_FOLDER))
  const hasClaudeRules = pages.some((file) => isWithin(file, CLAUDE_RULES_FOLDER))
  const guides = new Set(pages.filter(conventionsPreset.holds).flatMap(createGuideFinder(files)))
  return [
    ...(hasClaudeRules ? [{ preset: 'claude', path: CLAUDE_RULES_FOLDER }] : []),
    ...(pages.some(isInstructionFile) ? [{ preset: 'instructions', path: '' }] : []),
    ...[...guides].sort().map((path) => {
      const folder = parentOf(path).replace(DOCUMENT_FOLDER, '$1')
      return { preset: 'conventions', path, ...(folder && { paths: [folder] }) }
    }),
  ]
}

/**
 * Returns a function that maps a Markdown file to its source: the folder of conventions that it lies in, the file
 * itself if it is a guide, or `[]` for neither.
 */
function createGuideFinder(files: string[]): (page: string) => string | [] {
  const code = files.filter((file) => !/\.(md|markdown|mdx|mdc|txt|png|jpe?g|gif|svg)$|(^|\/)\.[^/]*$/i.test(file))
  const codeFolders = withFolders(code.map((file) => parentOf(file).slice(0, -1)))
  // If the code has a `rules` folder, the project may be a linter, whose `docs/rules` documents the product.
  const implementsRules = [...codeFolders].some((folder) => /(^|\/)rules$/.test(folder))
  const isRulesFolder = (folder: string) =>
    /^(\.(agents|ai|github)\/)?rules$/.test(folder) || (/^docs?\/rules$/.test(folder) && !implementsRules)

  /**
   * Whether a guide is at the root, in a folder of code, or in the `docs/` of either. A "style guide" deeper in a
   * manual is for the product's users.
   */
  function isBesideCode(path: string): boolean {
    const folder = parentOf(path).replace(DOCUMENT_FOLDER, '$1')
    return !folder || (codeFolders.has(folder.slice(0, -1)) && !/(^|\/)(docs?\/|\.)/i.test(folder))
  }
  const isGuideFolder = (folder: string) =>
    !codeFolders.has(folder) &&
    (isRulesFolder(folder) || (isGuideName(folder.slice(parentOf(folder).length)) && isBesideCode(folder)))
  const isGuide = (page: string) =>
    (isGuideName(stemOf(page)) || /^copilot-instructions$/i.test(stemOf(page))) && isBesideCode(page)
  return (page) => foldersAbove(page).find(isGuideFolder) ?? (isGuide(page) ? page : [])
}
