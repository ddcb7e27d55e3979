// Finds the rules that a team has written for its agents and contributors, by the names of the project's files.
import { CONTEXTIA_FOLDER, isMarkdown } from '../model/artifact.ts'
import type { Source } from '../model/config.ts'
import { foldersAbove, isWithin, parentOf, stemOf } from '../model/paths.ts'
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
/** A guide in one of these is about the code beside that folder, and not about the folder. */
const DOCUMENT_FOLDER =
  /(^|\/)(docs?|documentation|\.github|\.gemini|\.agents|\.ai)\/((dev[a-z_-]*|contribut[a-z]+)\/)?$/i

export const RULE_PRESETS = ['claude', 'instructions', 'conventions']

/** The sources of those presets that these root-relative files hold. */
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

/** For a page, gives the folder of conventions that it lies in, or the page itself if it is a guide. */
function createGuideFinder(files: string[]): (page: string) => string | [] {
  const code = files.filter((file) => !/\.(md|markdown|mdx|mdc|txt|png|jpe?g|gif|svg)$|(^|\/)\.[^/]*$/i.test(file))
  const codeFolders = new Set(code.flatMap(foldersAbove))
  // A linter describes the rules that it implements in `docs/rules`. Those are its product.
  const implementsRules = [...codeFolders].some((folder) => /(^|\/)rules$/.test(folder))
  const isRulesFolder = (folder: string) =>
    /^(\.(agents|ai|github)\/)?rules$/.test(folder) || (/^docs?\/rules$/.test(folder) && !implementsRules)

  /** At the root, beside code, or in the documents of either. Deeper in a manual, a "style guide" is for its readers. */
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
