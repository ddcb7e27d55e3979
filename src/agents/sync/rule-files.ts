// The text of the rule and skill files.
import { escapeArtifactTags } from '../../bundle/artifact-text.ts'
import { assemble, textOf } from '../../bundle/bundle.ts'
import { type Count, createRenderCache } from '../../bundle/render-cache.ts'
import { chooseWhole } from '../../bundle/select.ts'
import type { Choice, View } from '../../bundle/types.ts'
import { identityOf } from '../../graph/graph.ts'
import type { Artifact } from '../../model/artifact.ts'
import { type Agent, CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import { SYNC_MARK } from '../../model/output.ts'
import { oneLine } from '../../model/wording.ts'
import { quote, type RuleFormat } from '../agent.ts'
import { AGENT_FORMATS } from '../agents.ts'
import { choose, isLive, selectRules } from './rules.ts'

/** From the Agent Skills specification. */
const SKILL = { nameLength: 64, descriptionLength: 1024, tokens: 5000, lines: 500 }
const RULE_DESCRIPTION_LENGTH = 200
/**
 * The lines reserved for the frontmatter and the sync mark. A list of `paths` is extra, but is not shown to the model.
 */
const HEAD_LINES = 10
const SUMMARY = { tokens: 200, lines: 20 }
const GUIDE_NAME = 'contextia'

const IMPORT_NAME = 'agents'

/** What an agent already gets in other ways, which decides what its rule files must hold. */
export interface RuleNeeds {
  /** The text of the managed block, for an agent that reads no file with that block. */
  guide: string | undefined
  /** Its managed block already holds the `always` artifacts. */
  hasAlwaysOn: boolean
  /**
   * Its hook delivers a file's rules, within one budget. A rule file then only names the artifact, in case no hook
   * runs.
   */
  onlyPoints: boolean
  /**
   * It needs a rule that imports AGENTS.md, which Claude Code stops reading if someone adds a CLAUDE.local.md, and
   * which some of its releases don't read at all.
   */
  importsAgentsMd: boolean
  /** It loads this artifact's file by itself. */
  loads: (artifact: Artifact) => boolean
}

/** The identity and what is always on, for a managed block. Each is fitted as its rule file would be. */
export function renderAlwaysOn(view: View, count: Count): string {
  const print = createPrinter(count, view.config.pathMaxTokens, SKILL.lines)
  const identity = identityOf(view.graph)
  const rules = selectRules(view).flatMap(({ choice, globs }) => (globs || choice.artifact === identity ? [] : choice))
  const text = [...(identity ? [chooseWhole(identity)] : []), ...rules].map(print).join('')
  return text && `\n${text.trimEnd().replace(/<(?=!-- *contextia:)/g, '&lt;')}\n`
}

const pointTo = ({ id, file }: Artifact): string =>
  escapeArtifactTags(
    oneLine(`\`${id}\` governs this file. If its text has not come, \`load_context\` gives it, from \`${file}\`.`),
  )

/** The text of every rule and skill file, by its path. */
export function renderRuleFiles(view: View, count: Count, needsOf: (agent: Agent) => RuleNeeds): Map<string, string> {
  const { agents, pathMaxTokens } = view.config
  const files = new Map<string, string>()
  const rules = selectRules(view)
  const names = nameAll(rules.map(({ choice }) => choice.artifact))

  for (const agent of agents) {
    const format = AGENT_FORMATS[agent].rules
    if (!format) continue
    const { guide, hasAlwaysOn, onlyPoints, importsAgentsMd, loads } = needsOf(agent)
    const print = createPrinter(count, pathMaxTokens, format.maxLines)
    for (const { choice, globs, exceptions } of rules) {
      const { artifact } = choice
      if ((format.preset && artifact.preset === format.preset) || loads(artifact) || (hasAlwaysOn && !globs)) continue
      const head = format.head(clip(`${artifact.id}: ${artifact.title}`, RULE_DESCRIPTION_LENGTH), globs)
      const text = describeExceptions(exceptions) + (onlyPoints && globs ? pointTo(artifact) : print(choice))
      files.set(ruleFile(format, names.get(artifact)!), compose(head, artifact.file, text))
    }
    if (importsAgentsMd) files.set(ruleFile(format, IMPORT_NAME), compose([], CONFIG_FILE, '@../../../AGENTS.md'))
    if (guide) {
      files.set(ruleFile(format, GUIDE_NAME), compose(format.head('Where the project context is'), CONFIG_FILE, guide))
    }
  }

  const skills = view.graph.artifacts.filter((artifact) => artifact.type === 'skill' && isLive(view, artifact))
  const printSkill = createPrinter(count, SKILL.tokens, SKILL.lines)
  for (const [skill, name] of nameAll(skills)) {
    const head = [`name: ${quote(name)}`, `description: ${quote(describeSkill(skill))}`]
    const text = printSkill({ ...choose(view, skill), asked: 'full', ...(skill.required && { pin: 'required' }) })
    for (const agent of agents)
      files.set(`${AGENT_FORMATS[agent].skills}/${name}/SKILL.md`, compose(head, skill.file, text))
  }
  return files
}

const ruleFile = ({ folder, ending }: RuleFormat, name: string): string => `${folder}/${name}${ending}`

export const markFor = (source: string): string =>
  `${SYNC_MARK} from ${source.replace(/[>\p{Cc}]/gu, '?')}. Edit that file, and sync again. -->`

function compose(head: string[], source: string, text: string): string {
  const frontmatter = head.length > 0 ? `---\n${head.join('\n')}\n---\n\n` : ''
  return `${frontmatter}${markFor(source)}\n\n${text.trimEnd()}\n`
}

/**
 * Returns a function that fits an artifact to a token limit and a line limit at once, by counting each line as at least
 * `tokens / lines` tokens.
 */
function createPrinter(count: Count, tokens: number, lines: number): (choice: Choice) => string {
  const perLine = tokens / (lines - HEAD_LINES)
  const renderCache = createRenderCache(
    (text) => Math.max(count(text), Math.ceil(perLine * (text.split('\n').length - 1))),
    undefined,
    Math.max(SUMMARY.tokens, perLine * SUMMARY.lines),
  )
  return (choice) => {
    const budget = choice.pin === 'required' ? Number.MAX_SAFE_INTEGER : tokens
    return textOf(assemble({ opening: '', choices: [choice], budget }, renderCache))
  }
}

function describeExceptions(globs: string[]): string {
  if (globs.length === 0) return ''
  const list = globs.map((glob) => `\`${glob}\``).join(', ')
  return escapeArtifactTags(`This does not apply to ${list}, unless a comment in the file links it.\n\n`)
}

function describeSkill({ title, summary, triggers }: Artifact): string {
  const sentences = [title, summary, triggers.length > 0 && `Use for: ${triggers.join(', ')}`]
  const text = sentences.flatMap((sentence) => (sentence ? sentence.replace(/[^.!?]$/u, '$&.') : [])).join(' ')
  return clip(text, SKILL.descriptionLength)
}

const clip = (text: string, max: number): string =>
  text.length > max ? `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '')}…` : text

const RESERVED = new RegExp(`^(${GUIDE_NAME}|claude|agents|con|prn|aux|nul|com\\d|lpt\\d|)$`)
const DIGEST_LENGTH = 8

/**
 * File names for the artifacts, valid as skill names and so on any file system. A name that is taken, reserved or too
 * long ends in a digest of the ID.
 */
function nameAll(artifacts: Artifact[]): Map<Artifact, string> {
  const taken = new Set<string>()
  const hyphenate = (text: string) => (text.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-')
  return new Map(
    artifacts.map((artifact) => {
      let name = hyphenate(artifact.id.replace(/\.md$/i, ''))
      if (taken.has(name) || RESERVED.test(name) || name.length > SKILL.nameLength) {
        const ending = hyphenate(digest(artifact.id)).slice(0, DIGEST_LENGTH)
        name = hyphenate(`${name.slice(0, SKILL.nameLength - DIGEST_LENGTH - 1)} ${ending}`)
      }
      taken.add(name)
      return [artifact, name]
    }),
  )
}
