// Does what docs/tutorial.md tells a reader to do, block by block:
//
//   sh         Each line is run, and must succeed.
//   console    Each `$` line is run, and must print the lines below it.
//   diff       Is applied to the file that is named last in the paragraph above.
//   any other  Is written to the file that is named there.
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { BIN, linkPackages, makeProject, readFile, REPO, run, writeFiles } from './support/project.ts'

interface Block {
  language: string
  content: string
  file: string | undefined
}

const SHELL_ENV = {
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_CONFIG_GLOBAL: '/dev/null',
}

/** Mixes stderr into stdout as a terminal does. `npx` runs the installed command, without npm's slow start. */
const SHELL_SETUP = 'exec 2>&1; npx() { "node_modules/.bin/$@"; }'

const blocksOf = (page: string): Block[] =>
  new MarkdownIt().parse(readFile(REPO, page), {}).flatMap(({ type, info, content }, index, tokens) =>
    // The text of the paragraph above comes before that paragraph's closing token.
    type === 'fence' ? { language: info, content, file: /`([^`]+)`:$/.exec(tokens[index - 2]!.content)?.[1] } : [],
  )

const commandsOf = ({ content }: Block) =>
  content
    .split(/^\$ /m)
    .slice(1)
    .map((text) => ({ command: text.slice(0, text.indexOf('\n')), shown: text.slice(text.indexOf('\n') + 1) }))

/** Drops spaces at the ends of lines, and the hash and date of a commit, which differ in every run. */
const normalize = (output: string) =>
  `${output.trimEnd()}\n`.replace(/ +$/gm, '').replace(/\b[\da-f]{8} of \d{4}-\d\d-\d\d/g, 'COMMIT')

/** Matches a whole output, in which a line with only `…` stands for any lines. */
function patternOf(shown: string): RegExp {
  const parts = normalize(shown).split(/^…\n/m)
  return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('(?:.*\\n)*')}$`)
}

/** Stands in for `npm install`, which would need the network. */
function install(root: string) {
  const commands = join(linkPackages(root, 'vite'), 'node_modules/.bin')
  mkdirSync(commands)
  symlinkSync(BIN, join(commands, 'contextia'))
  symlinkSync(join(REPO, 'node_modules/vite/bin/vite.js'), join(commands, 'vite'))
}

function applyDiff(text: string, diff: string): string {
  const without = (sign: string) => diff.replace(new RegExp(`^[${sign}].*\\n`, 'gm'), '').replace(/^[-+ ]/gm, '')
  expect(text).toContain(without('+'))
  return text.replace(without('+'), () => without('-'))
}

// The tutorial's commands are for a POSIX shell.
test.skipIf(process.platform === 'win32')('the tutorial works, and prints what it and the README show', () => {
  const root = makeProject()
  const shell = (command: string) => run('sh', ['-c', `${SHELL_SETUP}; ${command}`], { cwd: root, env: SHELL_ENV })
  const firstOutputs = new Map<string, string>()

  for (const block of blocksOf('docs/tutorial.md')) {
    const { language, content, file } = block
    if (language === 'sh') {
      for (const command of content.trimEnd().split('\n')) {
        if (command.startsWith('npm install')) install(root)
        else expect(shell(command), command).toMatchObject({ status: 0 })
      }
    } else if (language === 'console') {
      for (const { command, shown } of commandsOf(block)) {
        const { status, stdout } = shell(command)
        expect(normalize(stdout), command).toMatch(patternOf(shown))
        expect(status, command).toBe(/:\d+ error /.test(shown) ? 1 : 0)
        if (!firstOutputs.has(command)) firstOutputs.set(command, normalize(stdout))
      }
    } else {
      if (!file) throw new Error(`The paragraph above this block names no file:\n${content}`)
      writeFiles(root, { [file]: language === 'diff' ? applyDiff(readFile(root, file), content) : content })
    }
  }

  // The tutorial ends by saying that the branch is ready.
  for (const command of ['npx vite build', 'npx contextia check', 'npx contextia sync --check'])
    expect(shell(command), command).toMatchObject({ status: 0 })

  const excerpts = blocksOf('README.md').flatMap((block) => (block.language === 'console' ? commandsOf(block) : []))
  expect(excerpts).not.toEqual([])
  for (const { command, shown } of excerpts) expect(firstOutputs.get(command), command).toMatch(patternOf(shown))
})
