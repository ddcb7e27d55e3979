// Tells an agent that is about to stop which documents its own edits have made wrong. Each finding is reported once.
import { findDrift } from '../../features/drift/drift.ts'
import { type Findings, findKnownSince, listKnownSince } from '../../features/drift/known.ts'
import { startDriftSince } from '../../features/drift/refresh.ts'
import { CONFIG_FILE } from '../../model/config.ts'
import { digest } from '../../model/digest.ts'
import { isWithin } from '../../model/paths.ts'
import { oneLine, plural } from '../../model/wording.ts'
import { formatLineOf, toDiagnostics } from '../../reporters/drift.ts'
import { tryGit } from '../../workspace/git/run.ts'
import { loadPast } from '../../workspace/past.ts'
import type { Project } from '../../workspace/project.ts'
import type { Conversation } from './conversation.ts'
import { type HookInput, textIn } from './input.ts'
import type { Memory } from './memory.ts'

/**
 * Prefixes of memory keys: the commit before the first edit, each changed path, and each finding that has been
 * reported.
 */
const [BASE, TOUCHED, TOLD] = ['edits since ', 'touched ', 'told of ']
const MAX_FINDINGS = 15
const MAX_FINDING_LENGTH = 400

/** Whether a memory key is one of this file's, which are kept when the conversation is compacted. */
export const isDriftKey = (key: string): boolean => [BASE, TOUCHED, TOLD].some((start) => key.startsWith(start))

const valuesOf = ({ keys }: Memory, start: string): string[] =>
  [...keys].flatMap((key) => (key.startsWith(start) ? key.slice(start.length) : []))

/**
 * Records the paths that a tool call has changed. The first time, it also records the base commit, which later edits
 * are compared with.
 */
export function noteTouched(conversation: Conversation, given: HookInput, changed: string[], command = ''): void {
  // `toPatchCalls` leaves out deleted files and the old paths of moved ones, so they are read from the patch itself.
  const patched = Array.from(textIn(given.tool_input).matchAll(/^\*\*\* (?:Delete|Update) File: (.+)/gm), ([, file]) =>
    file!.trim(),
  )
  const files = [...changed, ...patched].flatMap((path) => {
    const place = conversation.locate(path)
    return place?.root === conversation.root ? place.file : []
  })
  if (files.length === 0) return
  const memory = conversation.mainMemory()
  // The shell command may also have committed its change, so go back one commit for each `git commit` in it.
  const before = `HEAD~${command.match(/\bgit +commit\b/g)?.length ?? 0}`
  const findBase = () => tryGit(conversation.root, 'rev-parse', '--verify', '--quiet', before)
  const base = valuesOf(memory, BASE).length > 0 ? undefined : conversation.inTime(findBase)
  memory.add([...(base ? [BASE + base] : []), ...files.map((file) => TOUCHED + oneLine(file))])
}

/**
 * The notice for an agent that is about to stop. If `drift` can't finish in time, it is run in the background, and
 * `describeBackgroundDrift` reports the result.
 */
export function describeOwnDrift(conversation: Conversation): string {
  const { root, memory, inTime } = conversation
  const [base] = valuesOf(memory, BASE)
  if (!base) return ''
  let isFinished = false
  function search(project: Project, since: string): Findings {
    // After a rebase or a reset, that commit may have nothing in common with HEAD.
    const canCompare = project.config.hookDrift && tryGit(root, 'merge-base', since, 'HEAD')
    return canCompare ? findDrift(project, { past: loadPast(project, since) }) : { mentions: [], outdated: [] }
  }
  const text = conversation.withProject((project) => {
    const findings = inTime(() => search(project, base))
    isFinished = findings !== undefined
    return describeFindings(findings ?? findKnownSince(project, base), memory, base)
  })
  if (!isFinished) startDriftSince(root, base)
  return text
}

/** The notice for the next prompt: what the background run of `drift` has found since the agent stopped. */
export function describeBackgroundDrift(conversation: Conversation): string {
  const { root, memory } = conversation
  const [base] = valuesOf(memory, BASE)
  const found = base ? listKnownSince(root, base) : []
  const key = TOLD + digest(found.join())
  if (!base || found.length === 0 || memory.keys.has(key)) return ''
  function answer(project: Project, since: string): string {
    memory.add([key])
    return project.config.hookDrift ? describeFindings(findKnownSince(project, since), memory, since) : ''
  }
  return conversation.withProject((project) => answer(project, base), { onlyFile: CONFIG_FILE })
}

/**
 * Lists the findings that this conversation's edits caused, and that it has not been told of. Empty if there are none,
 * or if they could not be recorded as told.
 */
function describeFindings({ mentions, outdated }: Findings, memory: Memory, base: string): string {
  const touched = valuesOf(memory, TOUCHED)
  const isOwn = (file: string) => touched.some((path) => isWithin(file, path))
  const keyOf = ({ file, message }: { file: string; message: string }) =>
    TOLD + digest(`${file} ${message.replace(/:\d+$/, '')}`)
  const fresh = toDiagnostics({
    // A finding is the agent's if it changed the document itself, or a file that caused the finding.
    mentions: mentions.flatMap((one) =>
      [one.file, ...one.causes].some(isOwn) ? { ...one, removedIn: undefined } : [],
    ),
    outdated: outdated.filter(({ code }) => isOwn(code.file)),
  }).filter((finding) => !memory.keys.has(keyOf(finding)))
  if (fresh.length === 0 || !memory.add(fresh.map(keyOf))) return ''

  const rest = fresh.length - MAX_FINDINGS
  return [
    `The edits of this conversation have left ${plural(new Set(fresh.map(({ file }) => file)).size, 'document')} out of date. These lines need mending:`,
    ...fresh.slice(0, MAX_FINDINGS).map((finding) => `- ${formatLineOf(finding).slice(0, MAX_FINDING_LENGTH)}`),
    ...(rest > 0 ? [`- … and ${rest} more, which \`contextia drift --since ${base.slice(0, 12)}\` lists.`] : []),
    'A line that is still true can stay as it is.',
  ].join('\n')
}
