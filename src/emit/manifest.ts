// The two files that list the others.
import { type Content, MANIFEST_FILE, STAGING_NAME } from '../model/output.ts'
import { GENERATOR, NPM_IGNORE_FILE, NPM_IGNORE_HEAD } from '../workspace/listing/output-files.ts'

export const printManifest = (names: string[]): string =>
  `${JSON.stringify({ format: 1, generator: GENERATOR, files: names }, null, 1)}\n`

const printNpmIgnore = (names: string[]): string =>
  NPM_IGNORE_HEAD + names.map((name) => `/${name.replace(/[[\]()!+@#{}]/g, '\\$&')}\n`).join('')

export function withManifest(files: Map<string, Content>): Map<string, Content> {
  const names = [...files.keys(), NPM_IGNORE_FILE, MANIFEST_FILE].sort()
  return new Map([...files, [NPM_IGNORE_FILE, [printNpmIgnore(names)]], [MANIFEST_FILE, [printManifest(names)]]])
}

/** Whether a path within the output folder is one that a build writes, or the draft of one. */
export const isOutputPath = (path: string): boolean =>
  path.startsWith(`${STAGING_NAME}/`) ||
  /^(index\.(md|json)|catalog\.md|\.npmignore|\.manifest\.json|(tasks|paths)\/.+\.md)(\.\d+)?$/.test(path)
