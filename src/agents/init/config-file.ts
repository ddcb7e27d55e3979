// The config file that `init` creates, or adds to.
import { AGENTS, CONFIG_FILE } from '../../model/config.ts'
import { addToConfig, type ConfigAdditions, printAdditions } from '../../workspace/config-editor.ts'
import { EditRefusal } from '../../workspace/edits.ts'
import { planEdit, type Step } from '../steps.ts'

const pointToSchema = (packageFolder: string): string =>
  `# yaml-language-server: $schema=../${encodeURI(packageFolder)}/schemas/config.json\n`

const INTRODUCTION = `# Every key is optional. \`agents\` says whose files \`contextia sync\` writes: ${AGENTS.join(', ')}.\n`

/** Settings that only a new project gets. An upgrade leaves them off, so that it fails no build that passed. */
const NEW_PROJECT_SETTINGS = `implicit_links: true # a comment that cites a document, and a section that names a file, count as links
check:
  rules:
    broken-doc-link: error # a Markdown link in a document that leads to no file or heading
`

/**
 * Without a `packageFolder` there is no path to the JSON Schema, so the comment that points editors to it is left out.
 */
export function planConfig(
  root: string,
  additions: ConfigAdditions,
  packageFolder: string | undefined,
  isFirstRun: boolean,
): Step[] {
  const start =
    (packageFolder ? pointToSchema(packageFolder) : '') + INTRODUCTION + (isFirstRun ? NEW_PROJECT_SETTINGS : '')
  function edit(text = start): string {
    const edited = addToConfig(text, additions)
    if (edited === undefined) throw new EditRefusal('Its layout is not one that init can add to.')
    return edited
  }
  const lines = printAdditions(additions)
  return planEdit(root, CONFIG_FILE, edit, lines && `Merge this in:\n${lines}`)
}
