// How an agent's settings start this package. Never through npx, which is slow to start and looks in the registry.
import { posix } from 'node:path'
import { PACKAGE } from '../../model/version.ts'
import { PNP_FILE } from '../../workspace/own-folders.ts'

/** Where the package is installed. Paths are from the root. */
export type Installation =
  | { packageFolder: string; pnpFile?: undefined }
  /** Under Yarn's Plug'n'Play. `workspace`, the folder that depends on the package, is from that of `pnpFile`. */
  | { pnpFile: string; workspace: string; packageFolder?: undefined }

export interface Launcher {
  /** A program and its arguments. They work from any folder in the project, and in a worktree inside it. */
  argv(...args: string[]): string[]
  /** The same as one line, which sh, PowerShell and cmd all read alike. */
  commandLine(...args: string[]): string
  /** For a program that starts it from anywhere, and fills in `root`. */
  argvWithRoot(root: string, ...args: string[]): string[]
  /** A file of settings, where what `init` wrote for the other kind of installation is replaced. */
  update(text: string): string
}

/** Spells all but plain characters as escapes, so that no shell finds anything to expand. */
const toStringLiteral = (text: string): string =>
  /^[\w@./ -]*$/.test(text)
    ? `'${text}'`
    : `String.fromCodePoint(${[...text].map((char) => char.codePointAt(0)).join()})`

const CLI = `'${PACKAGE}/cli'`
const CATCH = `catch{console.error('${PACKAGE} is not installed')}`
/** The code for `node -e` that `init` writes, for any installation. */
export const LAUNCHER_CODE =
  /(?:module\.paths=|try\{require\()[^"\n]*catch\{console\.error\('unplugin-contextia is not installed'\)\}/

function writeCode(installation: Installation): string {
  // Node looks for a package in the working folder and above it, in the folders of `module.paths`.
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
