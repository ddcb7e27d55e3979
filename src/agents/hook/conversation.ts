// The state of the conversation that calls the hook: its project, and the text that it has already been given.
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { findGivenIn, keyOf, keysOfLines, WHOLE } from '../../features/conversation/given.ts'
import type { Answer, Recipient } from '../../features/conversation/recipient.ts'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { isOutside } from '../../model/paths.ts'
import { isInstructionFile } from '../../sources/instructions.ts'
import { fromRoot, readIfThere, realPath } from '../../workspace/files/disk.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import { findRoot, foldersUpFrom, resolveRoot } from '../../workspace/files/root.ts'
import { isCutShort, listInstructionFiles, listLoadedFiles, type OwnFiles } from '../own-files.ts'
import type { HookDialect } from './dialect.ts'
import type { HookInput } from './input.ts'
import { type Memory, openMemory } from './memory.ts'
import { startTimeLimit, type TimeLimit } from './time-limit.ts'

export interface Conversation extends Recipient, TimeLimit {
  /** The root of the project that holds the agent's working folder. */
  root: string
  memory: Memory
  /**
   * Works out an answer, stores its keys so that it is not given again, and returns its text. An agent may read several
   * files at once, so the answer is worked out anew if another call of the hook has answered meanwhile.
   */
  answerOnce(findAnswer: () => Answer): string
  /** The memory of the main conversation. For a subagent, that is its parent's. */
  mainMemory(): Memory
  /**
   * The root of the project that holds a path, and the path relative to it. Undefined outside the project and in
   * `node_modules`.
   */
  locate(path: string): { root: string; file: string } | undefined
  /**
   * Records the instruction and rule files that the agent has loaded by itself, so that the hook does not repeat them.
   * Those are the ones loaded at its start, and the ones that came with reading `file` by `tool`. Returns the paths of
   * those that the team wrote.
   */
  noteInstructions(project: Project, file?: string, tool?: string): string[]
}

const INSTRUCTIONS_NOTED = 'instructions'
/**
 * The prefix of the memory key for a compaction, when the agent reports it otherwise than by starting a new session.
 */
export const COMPACTED = 'compacted at '

export function openConversation(input: HookInput, dialect: HookDialect, namedRoot?: string): Conversation {
  const { cwd = '.', session_id: session, agent_id: subagent } = input
  // `cwd` follows the agent into sub-folders and worktrees, while `CLAUDE_PROJECT_DIR` stays where the session started.
  // The memory is kept for the latter, so that it survives such a move.
  const sessionRoot = resolveRoot(namedRoot, namedRoot ? undefined : process.env.CLAUDE_PROJECT_DIR || cwd)
  const currentRoot = namedRoot ? sessionRoot : findRoot(cwd)
  const memory = openMemory(sessionRoot, `${session} ${subagent}`)
  const read = (file: string) => readIfThere(join(currentRoot, file))

  const { rules = [], ownFiles } = dialect
  // An agent that loads instructions only at its start, such as Codex, takes those from the root down to its working
  // folder.
  const startFolder = ownFiles.loadsOn.length > 0 ? '' : fromRoot(currentRoot, realPath(resolve(cwd)))
  const startFolders = startFolder && !isOutside(startFolder) ? [`${startFolder}/`] : []
  const readAll = (folder: string) =>
    existsSync(join(currentRoot, folder))
      ? readdirSync(join(currentRoot, folder)).map((name) => read(`${folder}/${name}`) ?? '')
      : []
  const readAtStart = () => [
    ...listInstructionFiles(ownFiles, read).map(read),
    ...rules.flatMap((kind) => readAll(kind.folder).filter((text) => kind.loadsAtStart(text))),
  ]
  const readWith = (file: string) =>
    rules.flatMap((kind) => (kind.loadsWith ? readAll(kind.folder).filter((text) => kind.loadsWith?.(text, file)) : []))

  return {
    ...startTimeLimit(currentRoot),
    root: currentRoot,
    memory,
    keys: memory.keys,
    answerOnce(findAnswer) {
      let answer = findAnswer()
      while (answer.text && memory.refresh()) answer = findAnswer()
      if (answer.keys.length > 0) memory.add(answer.keys)
      return answer.text
    },
    sizeOf: dialect.sizeOf ?? ((text) => text.length),
    mainMemory: () => (subagent === undefined ? memory : openMemory(sessionRoot, `${session} ${undefined}`)),
    locate(written) {
      const path = realPath(resolve(cwd, written))
      const outer = [currentRoot, sessionRoot].find((folder) => !isOutside(fromRoot(folder, path)))
      if (!outer) return undefined
      // A sub-folder may be a project of its own.
      const isRoot = (folder: string) => folder === outer || existsSync(join(folder, CONTEXTIA_FOLDER))
      const root = [...foldersUpFrom(dirname(path))].find(isRoot) ?? outer
      const file = fromRoot(root, path).normalize()
      return /(^|\/)node_modules\//.test(file) ? undefined : { root, file }
    },
    noteInstructions(project, file, tool) {
      const { graph } = project
      // Copilot CLI 1.0 loads a file's rules once in a session, and not again after a compaction
      // (test/agents/hook-input.test.ts).
      const isCompacted = [...memory.keys].some((key) => key.startsWith(COMPACTED))
      const files = file && !isCompacted && ownFiles.loadsOn.some((name) => name === tool) ? [file] : []
      const isFirst = !memory.keys.has(INSTRUCTIONS_NOTED)
      const loaded = listLoadedFiles(project, ownFiles, [...startFolders, ...files])
      // The start-up files are read only once, as the agent does: after a later `sync`, the conversation still has the
      // old text.
      const texts = [...(isFirst ? readAtStart() : []), ...files.flatMap(readWith)]
      memory.add([
        INSTRUCTIONS_NOTED,
        ...findGivenIn(graph, texts.join('\n')),
        ...graph.artifacts.flatMap((artifact) => (loaded.includes(artifact.file) ? keyOf(artifact, WHOLE) : [])),
        ...(isFirst ? keysOfTruncatedInstructions(project, ownFiles) : []),
      ])
      return loaded
    },
  }
}

/**
 * An agent may load only the start of a long instruction file, as Codex does past 32 KiB. Returns the keys of the lines
 * that it did load.
 */
function keysOfTruncatedInstructions(project: Project, own: OwnFiles): string[] {
  const read = (file: string) => readProjectFile(project, file)
  const texts = listInstructionFiles(own, read).flatMap((file) => read(file) ?? [])
  return texts
    .filter((text) => isCutShort(own, text))
    .flatMap((text) => {
      const artifact = project.graph.artifacts.find(({ file }) => isInstructionFile(file) && read(file) === text)
      const keptLines = Buffer.from(text).subarray(0, own.maxBytes).toString().split('\n').length
      return artifact ? keysOfLines(artifact, [[0, keptLines - artifact.bodyLine]]) : []
    })
}
