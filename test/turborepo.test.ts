import { join } from 'node:path'
import { expect, test } from 'vitest'
import { git, linkPackages, makeProject, readFile, readFiles, REPO, run, spec, writeFiles } from './support/project.ts'

/** The very config that the docs give. */
const TURBO_JSON = /```json\n([^`]*"tasks"[^`]*)```/.exec(readFile(REPO, 'docs/guides/build.md'))[1]

test("Turborepo restores a package's context, and builds it again when a root spec changes", () => {
  const root = makeProject({
    'package.json': JSON.stringify({
      name: 'repo',
      private: true,
      packageManager: 'npm@10.0.0',
      workspaces: ['apps/*'],
    }),
    'package-lock.json': JSON.stringify({ lockfileVersion: 3, packages: { '': { name: 'repo' }, 'apps/web': {} } }),
    'turbo.json': TURBO_JSON,
    '.gitignore': 'node_modules\ndist\n.turbo\n',
    ...spec('SPEC-1', '', 'Three weeks.'),
    'apps/web/package.json': JSON.stringify({
      name: 'web',
      scripts: { build: 'node ../../node_modules/vite/bin/vite.js build' },
    }),
    'apps/web/index.html': '<script type="module" src="/main.js"></script>',
    'apps/web/main.js': '// @spec SPEC-1\nconsole.log(1)\n',
    'apps/web/vite.config.mjs':
      "import contextia from 'unplugin-contextia/vite'\nexport default { plugins: [contextia()] }\n",
  })
  linkPackages(root, 'vite')
  git(root, 'init', '-q')
  git(root, 'add', '-A')
  git(root, 'commit', '-qm', 'Start')

  const folder = join(root, 'apps/web/dist/context')
  function build() {
    const env = { TURBO_TELEMETRY_DISABLED: '1', TURBO_NO_UPDATE_NOTIFIER: '1', DO_NOT_TRACK: '1' }
    const args = [join(REPO, 'node_modules/turbo/bin/turbo'), 'run', 'build', '--cache=local:rw']
    const { status, output } = run(process.execPath, args, { cwd: root, env })
    expect(status, output).toBe(0)
    return /cache (hit|miss)/.exec(output)[1]
  }

  expect(build()).toBe('miss')
  const first = readFiles(folder)
  expect(first['paths/apps/web/main.js.md']).toContain('Three weeks.')

  writeFiles(root, { 'apps/web/dist': null })
  expect(build()).toBe('hit')
  expect(readFiles(folder)).toEqual(first)

  writeFiles(root, spec('SPEC-1', '', 'Four weeks.'))
  expect(build()).toBe('miss')
  expect(readFile(folder, 'paths/apps/web/main.js.md')).toContain('Four weeks.')
})
