// Every command and flag. A command's code is loaded only when it runs.
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander'
import { ARTIFACT_TYPES, KINDS } from '../model/artifact.ts'
import { AGENTS, ASKED_DEPTHS, MIN_BUDGET, PROFILES } from '../model/config.ts'
import { VERSION } from '../model/version.ts'
import { readDate } from '../parse/dates.ts'
import { WRITE_SCORE } from '../rank/link-scores.ts'

type Load = () => Promise<{ run(...args: never[]): unknown }>

/** For a flag that may be repeated, or given a list with commas. */
const several = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value
    .split(/,(?![^{]*\})/)
    .map((part) => part.trim())
    .filter(Boolean),
]

function toBudget(value: string): number {
  if (/^\d+$/.test(value) && Number(value) >= MIN_BUDGET) return Number(value)
  throw new InvalidArgumentError(`Expected a whole number of at least ${MIN_BUDGET}.`)
}

function toLimit(value: string): number {
  if (/^0*[1-9]\d*$/.test(value)) return Number(value)
  throw new InvalidArgumentError('Expected a whole number of at least 1.')
}

function toScore(value: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(value) && Number(value) <= 1) return Number(value)
  throw new InvalidArgumentError('Expected a number from 0 to 1.')
}

function toDay(value: string): string {
  const date = value === 'today' ? { day: value } : readDate(value)
  if (typeof date === 'string') throw new InvalidArgumentError(`The date ${date}. Write it as YYYY-MM-DD, or "today".`)
  return date.day
}

const json = () => new Option('--json', 'print JSON')
const asOf = () => new Option('--as-of <date>', 'the day by which things age: YYYY-MM-DD or today').argParser(toDay)
const results = () => new Option('--results <files...>', 'join these JUnit XML reports to the links; may be repeated')
const depth = () => new Option('--depth <depth>', 'how much of each artifact').choices(ASKED_DEPTHS)
const budget = () => new Option('--budget <tokens>', 'the most tokens to print').argParser(toBudget)
const profile = () => new Option('--profile <name>', 'how widely to look, for a task').choices(PROFILES)

function command(parent: Command, usage: string, description: string, load: Load): Command {
  return parent
    .command(usage)
    .description(description)
    .action(async function (this: Command) {
      await (await load()).run(...([...(this.processedArgs as unknown[]), this.optsWithGlobals()] as never[]))
    })
}

function defineBuilding(program: Command): void {
  program.commandsGroup('Build and check:')
  command(program, 'init', 'set up .contextia/, and the agents in use', () => import('./commands/init.ts'))
    .option('--agents <names>', `instead of those detected: ${AGENTS.join(', ')} or none`, several)
    .option('--out-dir <folder>', 'where builds write the context (default: dist/context)')
    .option('--capture', 'let the hook ask agents for their lessons and handoffs')
    .addOption(json())
  command(program, 'check', 'report broken links and other findings', () => import('./commands/check.ts'))
    .addOption(json())
    .addOption(
      new Option('--format <format>', 'for people, programs, code scanning or a pull request').choices([
        'text',
        'json',
        'sarif',
        'github',
      ]),
    )
    .option('--ci', 'print one plain line for each finding')
    .option('--rule <code>', 'report only this code; may be repeated', several)
    .option('--update-baseline', "accept today's findings, and fail only on new ones")
    .addOption(results().conflicts('updateBaseline'))
    .addOption(asOf())
  command(
    program,
    'drift [paths...]',
    'find what documents say that is no longer so',
    () => import('./commands/drift.ts'),
  )
    .option('--since <ref>', 'only what this branch has made wrong since a git ref, outdated values too')
    .option('--fix', "rewrite what has only moved, and drop the config's links to deleted files")
    .option('--dry-run', 'show what --fix would change, and change nothing')
    .addOption(
      new Option('--format <format>', 'for people, programs, a pull request or code scanning').choices([
        'text',
        'json',
        'markdown',
        'github',
        'sarif',
      ]),
    )
    .addOption(json())
  command(program, 'build', 'check, then write the bundles', () => import('./commands/build.ts'))
    .alias('refresh')
    .option('--out-dir <folder>', 'where to write (default: out_dir, else dist/context)')
    .option('--watch', 'build again on every change')
    .addOption(asOf())
    .addOption(json())
  command(
    program,
    'status',
    'counts, coverage, and whether the output is current',
    () => import('./commands/status.ts'),
  )
    .option('--since <ref>', 'list files that have moved since a git ref and lost an artifact')
    .addOption(results())
    .addOption(json())
  command(
    program,
    'impact [ref]',
    'what this branch does to the links, since a git ref (default: where it began)',
    () => import('./commands/impact.ts'),
  )
    .addOption(
      new Option('--format <format>', 'for people, a pull request or programs').choices(['text', 'markdown', 'json']),
    )
    .addOption(json())
  command(program, 'report', 'write a map of the project as one HTML page', () => import('./commands/report.ts'))
    .option('--out <file>', 'where to write (default: contextia-report.html)')
    .addOption(results())
}

function defineReading(program: Command): void {
  program.commandsGroup('Read:')
  command(
    program,
    'context [targets...]',
    'print the rules for a task, files, a place (FILE:LINE, FILE#symbol) or a query',
    () => import('./commands/context.ts'),
  )
    .option('--query <text>', 'fill the budget with the sections that match this request, linked or not')
    .addOption(depth())
    .addOption(budget())
    .addOption(profile())
    .option('--changed [ref]', 'for the lines changed since a git ref (default: where this branch began)')
    .option('--explain', 'print the items, depths, tokens and reasons instead')
    .option('--no-identity', 'leave the identity out')
    .option('--no-user', 'leave your own user.md out')
    .addOption(asOf())
    .addOption(json())
  command(
    program,
    'find [text...]',
    'list artifacts, or search their sections or the source',
    () => import('./commands/find.ts'),
  )
    .addOption(new Option('--type <type>', 'of this type').choices(ARTIFACT_TYPES))
    .option('--status <status>', 'with this status')
    .option('--tag <tag>', 'with this tag')
    .option('--path <path>', 'that govern this file or folder')
    .addOption(new Option('--code [text]', 'search the source instead').conflicts(['type', 'status', 'tag']))
    .addOption(
      new Option('--sections [text]', 'rank the sections of all documents instead').conflicts([
        'code',
        'type',
        'status',
        'tag',
        'budget',
      ]),
    )
    .addOption(budget())
    .addOption(json())
  command(
    program,
    'show <target>',
    'print an artifact, or one section as ID#section',
    () => import('./commands/show.ts'),
  )
    .addOption(depth())
    .option('--implementations', 'also list the code that links it')
    .addOption(json())
  command(
    program,
    'why <id> <target>',
    'tell what brings an artifact into the bundle of a task or file',
    () => import('./commands/why.ts'),
  )
    .addOption(profile())
    .addOption(json())
}

function defineWriting(program: Command): void {
  program.commandsGroup('Write:')
  const types = ARTIFACT_TYPES.filter((type) => KINDS[type].prefix)
  command(program, 'new <type>', `add an artifact: ${types.join(', ')}`, () => import('./commands/new.ts'))
    .requiredOption('--title <title>', 'its title')
    .option('--id <id>', 'instead of the next free ID')
    .option('--spec <id>', 'a spec to link; may be repeated', several)
    .option('--paths <glob>', 'the files that it governs, from the root; may be repeated', several)
    .option('--task <id>', 'for a plan: its task')
    .addOption(json())

  const task = program.command('task').description('start or complete a task')
  command(task, 'start <id>', 'set its status to active', () => import('./commands/task-start.ts')).addOption(json())
  command(
    task,
    'complete <id>',
    'set its status to completed, and list its proposals',
    () => import('./commands/task-complete.ts'),
  ).addOption(json())

  const log = program.command('log').description("write or read a task's handoff")
  command(log, 'write <task>', 'leave a handoff for whoever continues', () => import('./commands/log-write.ts'))
    .requiredOption('--situation <text>', 'where the work stands')
    .option('--background <text>', 'what led here')
    .requiredOption('--assessment <text>', 'what you make of it')
    .requiredOption('--recommendation <text>', 'what to do next')
    .addOption(json())
  command(log, 'read <task>', 'print the latest log', () => import('./commands/log-read.ts'))
    .option('--all', 'print every log, oldest first')
    .addOption(json())

  command(
    program,
    'suggest [paths...]',
    'propose links for files that have none',
    () => import('./commands/suggest.ts'),
  )
    .option('--limit <count>', 'the most targets for a file', toLimit, 3)
    .option('--min-score <score>', `from 0 to 1 (default with --write: ${WRITE_SCORE})`, toScore)
    .addOption(
      new Option('--write [as]', 'add the links; give any paths before it')
        .choices(['comments', 'config'])
        .preset('comments'),
    )
    .option('--dry-run', 'show what --write would add, and change nothing')
    .addOption(json())
  command(
    program,
    'rename <old> <new>',
    'rename an ID, section, document or folder, and every link to it',
    () => import('./commands/rename.ts'),
  )
    .option('--dry-run', 'show the diff and change nothing')
    .addOption(json())
  command(
    program,
    'review [target]',
    'record that code and the text it links agree',
    () => import('./commands/review.ts'),
  ).addOption(json())
}

function defineAgents(program: Command): void {
  program.commandsGroup('Agents and editors:')
  command(program, 'sync', "write the agents' own rule files", () => import('./commands/sync.ts'))
    .option('--check', 'write nothing; exit 1 if they are out of date')
    .addOption(json())
  command(program, 'mcp', 'serve the Model Context Protocol on stdio', () => import('./commands/mcp.ts')).option(
    '--no-user',
    'leave your own user.md out',
  )
  command(program, 'hook', "answer an agent's hook on stdin", () => import('./commands/hook.ts')).option(
    '--agent <name>',
    'whose protocol it speaks (default: claude)',
  )
  program
    .command('warm-caches', { hidden: true })
    .option('--file <file>')
    .action(async function (this: Command) {
      ;(await import('./commands/warm-caches.ts')).run(this.optsWithGlobals())
    })
  command(program, 'lsp', 'serve the Language Server Protocol on stdio', () => import('./commands/lsp.ts'))
    .option('--stdio', 'changes nothing; editors pass it')
    // VS Code passes this too. The protocol library reads it, and exits when that process has.
    .addOption(new Option('--clientProcessId <id>').hideHelp())
}

export async function runProgram(args: string[]): Promise<void> {
  const program = new Command('contextia')
    .description("Compiles a project's specs, decisions and @spec comments into context for coding agents.")
    .version(VERSION)
    .option('--root <folder>', "the project's root (default: the nearest folder with .contextia/)")
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'contextia:')) })
    .addHelpText('after', '\nExit codes: 0 no errors, 1 errors, 2 bad usage or config.')
    .exitOverride()
  for (const define of [defineBuilding, defineReading, defineWriting, defineAgents]) define(program)
  program.commandsGroup('Help:').helpCommand('help [command]', "print a command's flags")

  try {
    await program.parseAsync(args, { from: 'user' })
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error
    process.exitCode = error.exitCode === 0 ? 0 : 2
  }
}
