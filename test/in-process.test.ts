// Most tests run the CLI through `runInProcess`, so that must give what a process gives.
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runInProcess } from './support/in-process.ts'
import { ENV, makeProject, readFiles, run } from './support/project.ts'

const SCRIPTS = {
  'its arguments, folder and environment': `console.log(process.argv.slice(2), fs.readFileSync('name', 'utf8'))
console.error(process.env.ONLY_FIRST, process.env.VITEST, require('path').basename(process.cwd()))`,
  'stdin and stdout, as descriptors': `fs.writeFileSync(1, fs.readFileSync(0, 'utf8') + fs.fstatSync(0).isCharacterDevice())`,
  'stdin and stdout, as streams': `process.stdin.on('data', (bytes) => process.stdout.write(bytes))`,
  'an exit code that is set late': `if (process.env.ONLY_FIRST) setTimeout(() => (process.exitCode = 3), 30)`,
  'exit handlers': `process.on('exit', (code) => fs.appendFileSync('log', 'exit ' + code))`,
  'modules of its own': `console.log(++require('./counter.cjs').count)`,
  'no timer of an earlier run': `if (process.env.ONLY_FIRST) setInterval(() => console.log('Late.'), 500).unref()
else setTimeout(() => console.log('Done.'), 600)`,
}

function writeScript(text) {
  const files = { 'cli.cjs': `const fs = require('fs')\n${text}`, 'counter.cjs': 'exports.count = 0' }
  return join(makeProject(files), 'cli.cjs')
}

test.each(Object.keys(SCRIPTS))('like a process, each run has %s', (name) => {
  const bin = writeScript(SCRIPTS[name])
  function runTwice(start) {
    const root = makeProject({ 'first/name': 'First.', 'second/name': 'Second.' })
    const results = [
      start(['a', 'b c'], { cwd: join(root, 'first'), env: { ...ENV, ONLY_FIRST: '1' }, input: 'é' }),
      start([], { cwd: join(root, 'second'), env: ENV }),
    ]
    return [results.map(({ status, stdout, stderr }) => ({ status, stdout, stderr })), readFiles(root)]
  }
  const own = [process.cwd(), { ...process.env }]
  expect(runTwice((args, options) => runInProcess(bin, args, options))).toEqual(
    runTwice((args, options) => run(process.execPath, [bin, ...args], options)),
  )
  expect([process.cwd(), { ...process.env }]).toEqual(own)
})

test.each(['throw new Error("Broken")', 'Promise.reject(new Error("Broken"))'])(
  'after %s, a run exits 1 with a stack trace, and the next one works',
  (crash) => {
    const bin = writeScript(`process.on('exit', (code) => console.log(code))\nif (process.argv[2]) ${crash}`)
    const start = (...args) => runInProcess(bin, args, { cwd: makeProject(), env: ENV })
    expect(start('crash')).toMatchObject({ status: 1, stdout: '1\n', stderr: expect.stringMatching(/Broken\n\s+at /) })
    expect(start()).toMatchObject({ status: 0, stdout: '0\n', stderr: '' })
  },
)

test('a run has about as much stack as a process', () => {
  const bin = writeScript(
    'let depth = 0\nconst dive = () => (depth++, dive())\ntry { dive() } catch { console.log(depth) }',
  )
  const inThread = Number(runInProcess(bin, [], { cwd: makeProject(), env: ENV }).stdout)
  expect(inThread / Number(run(process.execPath, [bin]).stdout)).toBeCloseTo(1, 0)
})
