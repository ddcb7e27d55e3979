// Makes a workload a git repository: a history that has left its guides out of date, and a small branch on top.
import { execFileSync } from 'node:child_process'
import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from './project.js'

/** One commit for every twenty modules. Each edits five of them, and deletes a tool that a guide names. */
const MODULES_PER_COMMIT = 20

export function writeBranch(project) {
  const { root, modules } = project
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd: root,
      stdio: 'pipe',
    })
  const commit = (message, files) => {
    git('add', '--', ...files)
    git('commit', '--quiet', '--no-gpg-sign', '--message', message)
  }
  const edit = (first) =>
    modules.slice(first, first + 5).map(({ file }) => {
      appendFileSync(join(root, file), `export const revision${first} = ${first}\n`)
      return file
    })
  const count = Math.floor(modules.length / MODULES_PER_COMMIT)
  const toolOf = (index) => `tools/tool-${index}.ts`

  for (let index = 0; index <= count; index++) {
    writeFile(root, toolOf(index), `export function runTool${index}() {}\n`)
    const names = index < count ? `\`${toolOf(index)}\` has \`runTool${index}()\`` : `It is in \`${toolOf(index)}\``
    writeFile(root, `guides/tool-${index}.md`, `# Tool ${index}\n\n${names}. See [the limits](limits.md#batches).\n`)
  }
  writeFile(root, 'tools/limits.ts', 'export const BATCH_SIZE = 250\n')
  writeFile(root, 'guides/limits.md', '# Limits\n\n## Batches\n\n`BATCH_SIZE` is 250.\n')
  appendFileSync(join(root, '.gitignore'), '\nnode_modules\ndist\n')
  git('init', '--quiet', '--initial-branch=main')
  commit('Start', ['.'])
  for (let index = 0; index < count; index++) {
    rmSync(join(root, toolOf(index)))
    commit(`Remove tool ${index}`, [toolOf(index), ...edit(index * MODULES_PER_COMMIT)])
  }

  git('switch', '--quiet', '--create', 'work')
  rmSync(join(root, toolOf(count)))
  commit('Remove the last tool', [toolOf(count), ...edit(5)])
  writeFile(root, 'tools/limits.ts', 'export const BATCH_SIZE = 500\n')
  return { ...project, oldFindings: count * 2 }
}
