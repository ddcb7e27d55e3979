// The command with which an agent's settings start this package. It is never npx, which is slow to start and may
// contact the registry.
import { posix } from 'node:path'
import { PACKAGE } from '../../model/version.ts'
import { PNP_FILE } from '../../workspace/own-folders.ts'

/** Where the package is installed. Paths are from the root. */
export type Installation =
  | { packageFolder: string; pnpFile?: undefined }
  /**
   * Under Yarn's Plug'n'Play. `workspace` is the folder that depends on the package, relative to `pnpFile`'s folder.
   */
  | { pnpFile: string; workspace: string; packageFolder?: undefined }

export interface Launcher {
  /** A program and its arguments. They work from any folder in the project, and in a worktree inside it. */
  argv(...args: string[]): string[]
  /** The same as one command line, which works in sh, PowerShell and cmd. */
  commandLine(...args: string[]): string
  /**
   * For an editor that may start it from any folder. `root` is a variable that it expands, such as
   * `${workspaceFolder}`.
   */
  argvWithRoot(root: string, ...args: string[]): string[]
  /** Updates the launcher code in a settings file's text, if the project has switched to or from Plug'n'Play. */
  update(text: string): string
}

/**
 * A JavaScript expression for a string. Unless all its characters are plain, it uses code points, which no shell
 * expands.
 */
const toStringLiteral = (text: string): string =>
  /^[\w@./ -]*$/.test(text)
    ? `'${text}'`
    : `String.fromCodePoint(${[...text].map((char) => char.codePointAt(0)).join()})`

const CLI = `'${PACKAGE}/cli'`
const CATCH = `catch{console.error('${PACKAGE} is not installed')}`
/** Matches the code for `node -e` that `init` writes, for any kind of installation. */
export const LAUNCHER_CODE =
  /(?:module\.paths=|try\{require\()[^"\n]*catch\{console\.error\('unplugin-contextia is not installed'\)\}/

function writeCode(installation: Installation): string {
  // `module.paths` lists the `node_modules` of the working folder and of each above it. This makes Node look in `below`
  // under each of those folders instead.
  const lookIn = (below: string) =>
    `module.paths=module.paths.map(p=>p.slice(0,-'node_modules'.length)+${toStringLiteral(below)});`
  const belowRoot = (path: string) => path.replace(/^(\.\.\/)*/, '')
  if (installation.pnpFile === undefined) {
    const below = belowRoot(installation.packageFolder).slice(0, -PACKAGE.length - 1)
    return `${below && below !== 'node_modules' ? lookIn(below) : ''}try{require(${CLI})}${CATCH}`
  }
  const { pnpFile, workspace } = installation
  const manifest = toStringLiteral(posix.join('..', workspace, 'package.json'))
  const load = `const f=require.resolve('${PNP_FILE}');require(f).setup();require('module').createRequire(path.join(f,${manifest}))(${CLI})`
  return `${lookIn(belowRoot(pnpFile).slice(0, -PNP_FILE.length))}try{${load}}${CATCH}`
}

/** Without an installation, `contextia` is taken from the PATH. */
export function createLauncher(installation: Installation | undefined): Launcher {
  const code = installation && writeCode(installation)
  const argv = (...args: string[]) => [...(code ? ['node', '-e', code] : []), 'contextia', ...args]
  function startFrom(root: string): string[] {
    if (!installation) return ['contextia']
    if (installation.pnpFile === undefined) return ['node', `${root}/${installation.packageFolder}/dist/cli.cjs`]
    const manifest = toStringLiteral(posix.join(installation.pnpFile, '..', installation.workspace, 'package.json'))
    const load = `require('module').createRequire(path.join(process.argv.at(-1),${manifest}))(${CLI})`
    return ['node', '-r', `${root}/${installation.pnpFile}`, '-e', load, 'contextia']
  }
  return {
    argv,
    commandLine: (...args) =>
      argv(...args)
        .map((word) => (word === code ? `"${word}"` : word))
        .join(' '),
    argvWithRoot: (root, ...args) => [...startFrom(root), ...args, '--root', root],
    update: (text) =>
      text.replace(new RegExp(LAUNCHER_CODE, 'g'), (old) =>
        code && old.includes(PNP_FILE) !== code.includes(PNP_FILE) ? code : old,
      ),
  }
}
