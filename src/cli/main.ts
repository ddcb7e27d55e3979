import { ContextiaError } from '../model/error.ts'
import { printable } from '../model/wording.ts'

export async function main(args: string[]): Promise<void> {
  // The hook runs on every file that an agent reads, so its usual forms don't wait for the argument parser.
  const [command, flag, value] = args
  if (command === 'hook' && (args.length === 1 || (args.length === 3 && /^--(root|agent)$/.test(flag!)))) {
    return (await import('./commands/hook.ts')).run(flag === '--root' ? { root: value } : { agent: value })
  }

  // Node makes an error of a write past `ulimit -f`. Without this listener, the exit hook of the libraries that lock
  // and write files (signal-exit 3 and 4) would end the process instead.
  process.on('SIGXFSZ', () => undefined)
  // `contextia context … | head` closes the pipe early, and has what it wanted.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error
      process.exit()
    })
  }
  try {
    await (await import('./program.ts')).runProgram(args)
  } catch (error) {
    const isSystemError = error instanceof Error && 'syscall' in error
    if (!(error instanceof ContextiaError) && !isSystemError) throw error
    process.stderr.write(`contextia: ${printable(error.message)}\n`)
    process.exitCode = 2
  }
}
