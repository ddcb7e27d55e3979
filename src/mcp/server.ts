import { resolve } from 'node:path'
import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { z } from 'zod'
import { findServerAgent, findServerLimit } from '../agents/agents.ts'
import { withoutOwnFiles } from '../agents/asking-agent.ts'
import { textOf } from '../bundle/bundle.ts'
import { summarize } from '../checks/baseline.ts'
import { writeLog, writePattern } from '../features/authoring/capture.ts'
import { createArtifact, type Created, type NewType, TEMPLATES } from '../features/authoring/new-artifact.ts'
import { loadContext, mentionErrors, mentionUnwritten } from '../features/context/context.ts'
import { findDrift } from '../features/drift/drift.ts'
import { findArtifacts, type Match } from '../features/search/find.ts'
import { addChanges } from '../features/context/changes.ts'
import { findImpact } from '../features/impact/impact.ts'
import { findDocumentPaths, findFiles, findSubject, findTarget, findTask } from '../features/lookup/lookup.ts'
import { exceeds, showWithin } from '../features/context/result-limit.ts'
import { searchSections, type SectionHit } from '../features/search/search.ts'
import { printShown, show } from '../features/lookup/show.ts'
import { ARTIFACT_TYPES } from '../model/artifact.ts'
import { ASKED_DEPTHS, MIN_BUDGET, PROFILES } from '../model/config.ts'
import { ContextiaError } from '../model/error.ts'
import { VERSION } from '../model/version.ts'
import { oneLine, plural, printable } from '../model/wording.ts'
import { formatDriftList } from '../reporters/drift.ts'
import { createFramer } from '../reporters/frame.ts'
import { COMMENT_BYTES, formatImpact, textStyle } from '../reporters/impact.ts'
import { describeCounts, describeHidden, formatGroup, groupDiagnostics } from '../reporters/terminal.ts'
import { fromRoot, realPath } from '../workspace/files/disk.ts'
import { loadPast } from '../workspace/past.ts'
import type { Project } from '../workspace/project.ts'
import { clientNameOf } from './client.ts'
import { openProjects } from './projects.ts'
import { registerPrompts } from './prompts.ts'
import { registerResources } from './resources.ts'

const INSTRUCTIONS =
  "Serves this project's specs, decisions and norms. load_context gives what governs a task or a file; call it before changing either. " +
  'Give it the request as `query` too, and it also searches all documents, linked or not. ' +
  'impact reviews your changes against their rules, drift finds documents that are out of date, and remember keeps a lesson that will matter again.'
const TARGET = 'A task ID, a file or folder, or a place: FILE:LINE, FILE:FROM-TO or FILE#symbol'
const MAX_MATCHES = 50
const MAX_SECTIONS = 10

/**
 * Without this key in a tool's `_meta`, Claude Code 2.1.358 replaces a result of over 50,000 characters with a preview.
 */
const LONG_RESULTS = { 'anthropic/maxResultSizeChars': 200_000 }
const READS = { readOnlyHint: true, openWorldHint: false }
const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false }
const text = (description: string) => z.string().trim().min(1).max(100_000).describe(description)
const depth = z.enum(ASKED_DEPTHS).optional().describe('How much of each artifact')
const paths = z.array(text('A file, folder or glob, from the root'))

const toPath = ({ root }: Project, word: string): string => fromRoot(root, realPath(resolve(root, word)))

function printMatches(matches: Match[]): string {
  const lines = matches
    .slice(0, MAX_MATCHES)
    .map(({ id, type, title, status, file }) => `- ${id} (${type}${status ? `, ${status}` : ''}): ${title} → ${file}`)
  if (matches.length > lines.length) lines.push(`… and ${matches.length - lines.length} more.`)
  return lines.join('\n') || 'Nothing matches.'
}

const printSections = (hits: SectionHit[]): string =>
  hits
    .slice(0, MAX_SECTIONS)
    .map(({ target, file, line, snippet }) => oneLine(`- ${target} → ${file}:${line}: ${snippet}`))
    .join('\n') || 'Nothing matches.'

/** The client's first message decides which revision of the protocol is spoken. */
export const serveMcp = (root: string, user: boolean): void => void serveStdio(() => createServer(root, user))

/** The SDK (2.6) turns whatever a tool throws into an error result. */
function createServer(root: string, user: boolean): McpServer {
  const server = new McpServer({ name: 'contextia', version: VERSION }, { instructions: INSTRUCTIONS })
  const { load, withRoots } = openProjects(server, root)
  const limit = (request: ServerContext) => findServerLimit(clientNameOf(server, request))
  const reply = (...texts: (string | undefined)[]): CallToolResult => ({
    content: texts.flatMap((part) => (part ? { type: 'text' as const, text: printable(part) } : [])),
  })
  const answer = <Input extends object>(
    respond: (project: Project, input: Input, request: ServerContext) => string | Promise<string>,
  ) =>
    withRoots(async (input: Input, request) => {
      const { path, paths } = input as { path?: string; paths?: string[] }
      const project = await load([path, paths])
      return reply(await respond(project, input, request), mentionErrors(project))
    })
  /** The reply for a new file, with its diagnostics, such as a path that matches nothing. */
  async function created({ root: checkout }: Project, { id, file, warning }: Created): Promise<string> {
    const { diagnostics } = (await load([checkout])).check({ live: true })
    const own = diagnostics.filter((diagnostic) => diagnostic.file === file && diagnostic.severity !== 'info')
    const findings = own.map(({ message, suggestion = '' }) => oneLine(`${message}. ${suggestion}`).trim())
    return [`Wrote ${id} to ${file}.`, ...(warning ? [warning] : []), ...findings].join('\n')
  }

  server.registerTool(
    'load_context',
    {
      description:
        'The specs, decisions and norms that govern a task or some code, fitted to a token budget. ' +
        'Name the lines or symbols that you will change, and their rules come first. A file need not exist yet. ' +
        'With a query, it also finds sections that nothing links.',
      inputSchema: z.strictObject({
        target: text(TARGET).optional(),
        targets: z.array(text(TARGET)).optional().describe('Several files or places'),
        query: text('What you are going to do, in words. Alone or beside targets').optional(),
        changed: z
          .union([z.boolean(), text('A branch, tag or commit')])
          .optional()
          .describe('Also what this branch has changed: since the default branch, or since the one named'),
        depth,
        budget: z.number().int().min(MIN_BUDGET).optional().describe('The most tokens to return'),
        profile: z
          .enum(PROFILES)
          .optional()
          .describe('For a task: focused keeps to its own links; explore adds earlier logs and a code map'),
      }),
      annotations: READS,
      _meta: { ...LONG_RESULTS, 'anthropic/alwaysLoad': true },
    },
    withRoots(async ({ target, targets = [], changed, ...options }, request) => {
      const project = await load([target, targets])
      const words = [...(target ? [target] : []), ...targets]
      if (words.length === 0 && !changed && !options.query) {
        throw new ContextiaError('Give a target or a query, or set "changed".')
      }
      const named = findSubject(project, words, (word) => toPath(project, word))
      const subject = changed ? addChanges(project, named, changed === true ? undefined : changed) : named
      const forAgent = withoutOwnFiles(project, findServerAgent(clientNameOf(server, request)), subject)
      const bundle = loadContext(forAgent.project, subject, { ...options, user, limit: limit(request) })
      return reply(
        textOf(bundle),
        forAgent.mention,
        mentionUnwritten(project, subject),
        mentionErrors(project, subject),
      )
    }),
  )
  server.registerTool(
    'find_spec',
    {
      description:
        'Searches artifacts of any type. With no arguments, lists them. With "sections", ranks the sections of all documents.',
      inputSchema: z.strictObject({
        query: z.string().optional().describe('Words that must all occur'),
        sections: text('Instead of a query: a question or request, of which no word need occur').optional(),
        type: z.enum(ARTIFACT_TYPES).optional(),
        status: z.string().optional(),
        tag: z.string().optional(),
        path: z.string().optional().describe('Only those that govern this file or folder'),
      }),
      annotations: READS,
    },
    answer((project, { query, sections, path, ...filters }) => {
      const files = path ? findFiles(project, toPath(project, path)) : undefined
      if (sections)
        return printSections(searchSections(project, `${sections} ${query ?? ''}`, { files, isExact: true }))
      return printMatches(findArtifacts(project, { ...filters, text: query, files }))
    }),
  )
  server.registerTool(
    'show',
    {
      description: 'One artifact, or one section of it, without a budget.',
      inputSchema: z.strictObject({
        id: text('An ID, ID#section or the path of a document'),
        depth,
        implementations: z.boolean().optional().describe('Also list the code that links it'),
      }),
      annotations: READS,
      _meta: LONG_RESULTS,
    },
    answer((project, input, request) => {
      const [found, max] = [findTarget(project, input.id), limit(request)]
      const whole = printShown(show(project, found, input.depth, input.implementations))
      return exceeds(whole, max) ? showWithin(project, found, max) : whole
    }),
  )
  server.registerTool(
    'check',
    { description: 'Broken links and other findings, each with its place.', annotations: READS },
    (request) =>
      withRoots(async () => {
        const project = await load()
        const result = project.check({ live: true })
        const { groups, hidden } = groupDiagnostics(result.diagnostics, createFramer(project.files))
        const summary = summarize(result)
        const isClean = summary.errors + summary.warnings === 0
        const counts = [...(isClean ? [plural(0, 'error')] : []), ...describeCounts(summary)].join(', ')
        return reply(
          [...groups.map((group) => formatGroup(group)), ...describeHidden(hidden), `Found ${counts}.`].join('\n\n'),
          ...project.recordFaults.map(({ error }) => error.message),
        )
      })({}, request),
  )

  server.registerTool(
    'impact',
    {
      description:
        'Reviews this branch, uncommitted work included: each changed rule with the code that links it, ' +
        'each changed piece of code with its rules, and the links added, removed or broken. Call it before you finish.',
      inputSchema: z.strictObject({
        ref: text('The branch, tag or commit to compare with; by default the default branch').optional(),
      }),
      annotations: READS,
      _meta: LONG_RESULTS,
    },
    answer((project, { ref }, request) =>
      formatImpact(findImpact(project, ref), textStyle(), Math.min(limit(request)?.bytes ?? Infinity, COMMENT_BYTES)),
    ),
  )

  server.registerTool(
    'drift',
    {
      description:
        'Finds what documents say that is no longer so: dead links, paths, commands, imports and identifiers, each with its line. ' +
        'With "since", only what this branch has made wrong, and also values that it changed in the code.',
      inputSchema: z.strictObject({
        paths: z.array(text('A Markdown file or a folder')).optional().describe('Only these documents'),
        since: text('A branch, tag or commit; HEAD for what is not committed').optional(),
      }),
      annotations: READS,
      _meta: LONG_RESULTS,
    },
    answer((project, { paths: written = [], since }, request) => {
      const paths =
        written.length > 0
          ? findDocumentPaths(
              project,
              written.map((path) => toPath(project, path)),
            )
          : undefined
      const drift = findDrift(project, { paths, past: since ? loadPast(project, since) : undefined })
      return formatDriftList(drift, false, Math.min(limit(request)?.bytes ?? Infinity, COMMENT_BYTES))
    }),
  )

  server.registerTool(
    'new_artifact',
    {
      description: 'Adds an artifact under .contextia/, with the next free ID.',
      inputSchema: z.strictObject({
        type: z.enum(Object.keys(TEMPLATES) as NewType[]),
        title: text('One line'),
        body: text('Markdown').optional(),
        id: text('Instead of the next free ID').optional(),
        specs: z.array(text('An ID')).optional().describe('Specs to link'),
        paths: paths.optional().describe('The files that it governs'),
        task: text('For a plan: its task').optional(),
      }),
      annotations: ADDS,
    },
    answer((project, input) => created(project, createArtifact(project, input))),
  )
  server.registerTool(
    'write_log',
    {
      description:
        "Leaves a handoff on a task. The latest one is in the task's bundle, so write for someone who knows nothing of this session.",
      inputSchema: z.strictObject({
        task: text('A task ID'),
        situation: text('Where the work stands'),
        background: text('What led here').optional(),
        assessment: text('What you make of it'),
        recommendation: text('What to do next'),
      }),
      annotations: ADDS,
    },
    answer((project, input) => created(project, writeLog(project, findTask(project, input.task), input))),
  )
  server.registerTool(
    'remember',
    {
      description:
        'Keeps a lesson about this project as a pattern, which reaches whoever next works on the given paths.',
      inputSchema: z.strictObject({
        text: text('The lesson, and how it was learned'),
        paths: paths.min(1).describe('The files that it applies to'),
        title: text('One line; by default the first sentence').optional(),
        supersedes: text('The ID of a pattern that it replaces').optional(),
        ttl: text('How long it holds, such as 90d').optional(),
      }),
      annotations: ADDS,
    },
    answer((project, input) => created(project, writePattern(project, input))),
  )

  registerResources(server, load, user)
  registerPrompts(server, load, user)
  return server
}
