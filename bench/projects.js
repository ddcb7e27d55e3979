import { join } from 'node:path'
import { writeBranch } from './workload/branch.js'
import { latFormat } from './workload/formats.js'
import { writeLargeProject } from './workload/large.js'
import { writeProject } from './workload/project.js'
import { SHAPES, writeShape } from './workload/shapes.js'

/** The projects that the measures run on, each written below `folder` when it is first asked for. */
export function createProjects(folder) {
  function lazily(name, options) {
    let project
    return () => (project ??= writeProject(join(folder, name), options))
  }
  const branches = {}
  let large
  return {
    main: lazily('main'),
    lat: lazily('lat', { format: latFormat }),
    // The dev server has a copy of its own: it is edited, and would react to the builds that it is compared with.
    served: lazily('served'),
    tenfold: lazily('tenfold', { scale: 10 }),
    large: () => (large ??= writeLargeProject(join(folder, 'large'))),
    // These are git repositories, on a branch.
    branch: () => (branches[1] ??= writeBranch(writeProject(join(folder, 'branch')))),
    tenfoldBranch: () => (branches[10] ??= writeBranch(writeProject(join(folder, 'tenfold-branch'), { scale: 10 }))),
    shaped: (shape, size) => writeShape(join(folder, `shape-${SHAPES.indexOf(shape) + 1}-${size * 100}`), shape, size),
  }
}
