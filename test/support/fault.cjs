// Preloaded into the CLI, to make the disk misbehave as `FAULT` says:
//   kill N    the process is killed just before its rename number N, counted from 0
//   busy N    the first N renames are refused, as on Windows while a virus scanner has the file open
//   full      a write to the project gets no further than its first few bytes
//   save N A B…  just after its rename number N, someone adds a line to each of these files
//   slow      each rename takes a tenth of a second
const fs = process.getBuiltinModule('node:fs')

const [kind, number, ...files] = process.env.FAULT.split(' ')
const systemError = (code, text, syscall) => Object.assign(new Error(`${code}: ${text}, ${syscall}`), { code, syscall })
const { renameSync, writeFileSync } = fs
let renames = 0

fs.renameSync = (...args) => {
  const count = renames++
  if (kind === 'kill' && count === Number(number)) process.kill(process.pid, 'SIGKILL')
  if (kind === 'busy' && count < Number(number)) throw systemError('EPERM', 'operation not permitted', 'rename')
  if (kind === 'slow') Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100)
  renameSync(...args)
  if (kind === 'save' && count === Number(number)) for (const file of files) fs.appendFileSync(file, 'Saved.\n')
}
fs.writeFileSync = (path, content, ...rest) => {
  if (kind !== 'full' || !String(path).startsWith(process.cwd())) return writeFileSync(path, content, ...rest)
  writeFileSync(path, content.slice(0, 3), ...rest)
  throw systemError('ENOSPC', 'no space left on device', 'write')
}
process.getBuiltinModule('node:module').syncBuiltinESMExports()
