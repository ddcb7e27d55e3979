// The conversation that calls the hook: where it works, and what it holds already.
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { findGivenIn, keyOf, keysOfLines, WHOLE } from '../../features/conversation/given.ts'
import type { Answer, Listener } from '../../features/conversation/listener.ts'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { isOutside } from '../../model/paths.ts'
import { isInstructionFile } from '../../sources/instructions.ts'
import { fromRoot, readIfThere, realPath } from '../../workspace/disk.ts'
import { type Project, readProjectFile } from '../../workspace/project.ts'
import { findRoot, foldersUpFrom, resolveRoot } from '../../workspace/root.ts'
import { isCutShort, listInstructionFiles, listLoadedFiles, type OwnFiles } from '../own-files.ts'
import type { HookDialect } from './dialect.ts'
import type { HookInput } from './input.ts'
import { type Memory, openMemory } from './memory.ts'
import { startTimeLimit, type TimeLimit } from './time-limit.ts'

export interface Conversation extends Listener, TimeLimit {
  /** The project of the agent's working folder. */
  root: string
  memory: Memory
  /** Records that the conversation has heard an answer, and gives its text. */
  say(answer: Answer): string
  /** The memory of the main conversation. For a subagent, that is its parent's. */
  mainMemory(): Memory
  /** The project that a path belongs to, and its name there. Nothing for a path outside the projects. */
  locate(path: string): { root: string; file: string } | undefined
  /**
   * Records the instructions that the agent has loaded by itself, so that they are not given again: those from its start,
   * and those that came with a `file` that it has read with `tool`. Gives the paths of the team's files among them.
   */
  noteInstructions(project: Project, file?: string, tool?: string): string[]
}

const INSTRUCTIONS_NOTED = 'instructions'
/** Starts the key of a compaction after which the agent has started no new session. */
export const COMPACTED = 'compacted at '

export function openConversation(input: HookInput, dialect: HookDialect, namedRoot?: string): Conversation {
  const { cwd = '.', session_id: session, agent_id: subagent } = input
  // `cwd` follows the agent into sub-folders and worktrees, while the session's own folder stays.
  const home = resolveRoot(namedRoot, namedRoot ? undefined : process.env.CLAUDE_PROJECT_DIR || cwd)
  const here = namedRoot ? home : findRoot(cwd)
  const memory = openMemory(home, `${session} ${subagent}`)
  const read = (file: string) => readIfThere(join(here, file))

  const { rules = [], ownFiles } = dialect
  // An agent that loads nothing later takes the instruction files down to the folder that it starts in.
  const startFolder = ownFiles.loadsOn.length > 0 ? '' : fromRoot(here, realPath(resolve(cwd)))
  const onTheWay = startFolder && !isOutside(startFolder) ? [`${startFolder}/`] : []
  const readAll = (folder: string) =>
    existsSync(join(here, folder)) ? readdirSync(join(here, folder)).map((name) => read(`${folder}/${name}`) ?? '') : []
  const readAtStart = () => [
    ...listInstructionFiles(ownFiles, read).map(read),
    ...rules.flatMap((kind) => readAll(kind.folder).filter((text) => kind.loadsAtStart(text))),
  ]
  const readWith = (file: string) =>
    rules.flatMap((kind) => (kind.loadsWith ? readAll(kind.folder).filter((text) => kind.loadsWith?.(text, file)) : []))

  return {
    ...startTimeLimit(here),
    root: here,
    memory,
    keys: memory.keys,
    say({ text, keys }) {
      if (keys.length > 0) memory.add(keys)
      return text
    },
    sizeOf: dialect.sizeOf ?? ((text) => text.length),
    mainMemory: () => (subagent === undefined ? memory : openMemory(home, `${session} ${undefined}`)),
    locate(given) {
      const path = realPath(resolve(cwd, given))
      const outer = [here, home].find((folder) => !isOutside(fromRoot(folder, path)))
      if (!outer) return undefined
      // A sub-folder may be a project of its own.
      const isRoot = (folder: string) => folder === outer || existsSync(join(folder, CONTEXTIA_FOLDER))
      const root = [...foldersUpFrom(dirname(path))].find(isRoot) ?? outer
      const file = fromRoot(root, path).normalize()
      return /(^|\/)node_modules\//.test(file) ? undefined : { root, file }
    },
    noteInstructions(project, file, tool) {
      const { graph } = project
      // Copilot CLI 1.0 brings a file's rules once in a session, and not again after a compaction.
      const isCompacted = [...memory.keys].some((key) => key.startsWith(COMPACTED))
      const files = file && !isCompacted && ownFiles.loadsOn.some((name) => name === tool) ? [file] : []
      const isFirst = !memory.keys.has(INSTRUCTIONS_NOTED)
      const loaded = listLoadedFiles(project, ownFiles, [...onTheWay, ...files])
      // The files are read once, as the agent does: after a later sync, the conversation still has the old text.
      const texts = [...(isFirst ? readAtStart() : []), ...files.flatMap(readWith)]
      memory.add([
        INSTRUCTIONS_NOTED,
        ...findGivenIn(graph, texts.join('\n')),
        ...graph.artifacts.flatMap((artifact) => (loaded.includes(artifact.file) ? keyOf(artifact, WHOLE) : [])),
        ...(isFirst ? findCutInstructions(project, ownFiles) : []),
      ])
      return loaded
    },
  }
}

/** The keys of the lines that an agent keeps of an instruction file that is too long for it. */
function findCutInstructions(project: Project, own: OwnFiles): string[] {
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
