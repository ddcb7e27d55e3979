import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { makeProject } from '../../../test/support/project.ts'
import { findShellFiles } from './shell-reads.ts'

const FILES = ['a.ts', 'b c.ts', 'pkg/a.ts', 'lib/a.ts', 'app/(shop)/[id].ts']

function find(line, cwd = '.', isCwdAfter = false) {
  const root = makeProject(Object.fromEntries(FILES.map((file) => [file, ''])))
  const { reads, changed } = findShellFiles({ cwd: join(root, cwd) }, line.replace('ROOT', `'${root}'`), isCwdAfter)
  const name = (path) => relative(root, path).replaceAll('\\', '/')
  return { read: reads.map(({ tool_input }) => name(tool_input.file_path)), changed: changed.map(name) }
}

test.each([
  ['cd pkg && cat a.ts', ['pkg/a.ts']],
  ['cd pkg || exit; cat a.ts ../lib/a.ts', ['pkg/a.ts', 'lib/a.ts']],
  ['(cd pkg; cat a.ts); cat a.ts', ['pkg/a.ts', 'a.ts']],
  ['cd pkg | true; cd lib & cat a.ts', ['a.ts']],
  ['bash -lc "cd pkg && nl -ba a.ts | head"', ['pkg/a.ts']],
  ['cat b\\ c.ts app/\\(shop\\)/\\[id\\].ts "b "\'c\'.ts', ['b c.ts', 'app/(shop)/[id].ts', 'b c.ts']],
  ['LC_ALL=C /bin/cat 2>/dev/null < a.ts # lib/a.ts', ['a.ts']],
  ['Get-Content pkg\\a.ts', ['pkg/a.ts']],
  ['cd "$DIR" && cat a.ts ROOT/lib/a.ts', ['lib/a.ts']],
  ['cd - && cat a.ts', []],
  ['cd pkg || cd lib; cat a.ts', []],
  ['[ -d pkg ] && cd pkg; cat a.ts', []],
  ['if true; then cd pkg; fi; cat a.ts', []],
  ['cat $DIR/a.ts', []],
  ['cat a.ts > copy; { cat a.ts; } >> copy; sed -i s/a/b/ a.ts', []],
  ['git commit -F - <<EOF\ncat a.ts\nEOF', []],
  ['cat "a.ts', []],
])('%j prints %j', (line, files) => expect(find(line).read).toEqual(files))

test.each([
  ['cat a.ts; cd pkg && cat a.ts', 'pkg', ['a.ts', 'pkg/a.ts']],
  ['cat a.ts; cd ../lib && cat a.ts', 'lib', ['lib/a.ts']],
  ['cat a.ts; cd ROOT/lib && cat a.ts', 'lib', ['lib/a.ts']],
  ['cd pkg && cat a.ts', '.', ['pkg/a.ts']],
  ['cd ../elsewhere && cat a.ts', '.', []],
])('%j, with the shell in %s afterwards, has printed %j', (line, cwd, files) =>
  expect(find(line, cwd, true).read).toEqual(files),
)

test.each([
  ['cd pkg && rm -f a.ts && git -C ../lib mv a.ts b.ts', ['pkg/a.ts', 'lib/a.ts', 'lib/b.ts']],
  ['rm pkg/*.ts; echo x >b\\ c.ts', ['pkg', 'b c.ts']],
  ['echo "rm a.ts > b.ts"; cd $X; rm a.ts', []],
])('%j changes %j', (line, files) => expect(find(line).changed).toEqual(files))
