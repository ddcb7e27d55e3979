// Whether files and folders can move without harm.
import { lstatSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { CONTEXTIA_FOLDER } from '../../model/artifact.ts'
import { ContextiaError } from '../../model/error.ts'
import { type Change, isOutside, isWithin, WINDOWS_DEVICE_NAME } from '../../model/paths.ts'
import { fromRoot, realPath } from '../../workspace/disk.ts'
import { listProject } from '../../workspace/file-list.ts'
import { overlayFiles } from '../../workspace/overlay.ts'
import type { Project } from '../../workspace/project.ts'

/** Throws if the move is not possible or not safe. The result has the old path as the disk spells it. */
export function checkMove(project: Project, { from, to }: Change): Change {
  const { root, layout: list } = project
  for (const path of [from, to]) {
    if (!path || isOutside(path)) throw new ContextiaError(`${path || '.'} does not lie below the project's root.`)
  }
  const files = list.files.filter((file) => isWithin(file, from))
  if (from === CONTEXTIA_FOLDER) throw new ContextiaError(`The name of ${CONTEXTIA_FOLDER}/ is fixed.`)
  const depth = from.split('/').length
  const onDisk = (list.actual.get(files[0] ?? from) ?? from).split('/').slice(0, depth).join('/')

  const linked = [...list.actual].find(
    ([name, real]) => name !== real.normalize() && (isWithin(name, from) || isWithin(real.normalize(), from)),
  )
  if (linked) {
    throw new ContextiaError(
      `A symlink makes ${linked[0]} stand for ${linked[1]}, and a move could break it. Move it yourself, then run this command again.`,
    )
  }

  const parents = to.split('/').map((_, index, names) => names.slice(0, index).join('/'))
  const obstacle = parents.slice(1).find((parent) => inspect(root, parent)?.isDirectory() === false)
  if (obstacle) throw new ContextiaError(`${obstacle} is a file or a symlink, so ${to} cannot lie in it.`)
  // On a case-insensitive file system, a change of letter case finds the file itself at the destination.
  const isItself = from.toLowerCase() === to.toLowerCase() && fromRoot(root, realPath(join(root, to))) === onDisk
  const existing = list.files.find((file) => isWithin(file.toLowerCase(), to.toLowerCase()) && !isWithin(file, from))
  if (existing ?? (inspect(root, to) && !isItself)) {
    throw new ContextiaError(`${existing?.slice(0, to.length) ?? to} already exists, so ${from} cannot move there.`)
  }

  const device = to.split('/').find((name) => WINDOWS_DEVICE_NAME.test(name))
  if (device)
    throw new ContextiaError(`Windows reserves the name ${device}, and could not check it out. Choose another.`)
  const lost = findUnlisted(project, files, { from, to })
  if (lost) throw new ContextiaError(`${lost} would be ignored or belong to another project, so no link could name it.`)
  return { from: onDisk, to }
}

function inspect(root: string, path: string): Stats | undefined {
  return lstatSync(join(root, path), { throwIfNoEntry: false })
}

/** The first file that would no longer be a project file after the move, because it would be ignored, for example. */
function findUnlisted(
  { root, files, config, layout }: Project,
  moving: string[],
  { from, to }: Change,
): string | undefined {
  // Only a .gitignore's content affects the list of files, so the others are moved as empty files.
  const contentOf = (file: string) =>
    file.endsWith('.gitignore') ? files.read(layout.actual.get(file) ?? file) : Buffer.alloc(0)
  const moved = new Map(moving.map((file) => [to + file.slice(from.length), contentOf(file)]))
  const listed = new Set(listProject(overlayFiles(root, moved, files), config).files)
  return [...moved.keys()].find((file) => !listed.has(file))
}
