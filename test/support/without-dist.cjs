// For `npm run test:quick`. Gives the source what it would load from `dist/`, which may be missing or out of date.
const Module = process.getBuiltinModule('node:module')

/** The files in `dist/libraries/` that are not named after their package. */
const LIBRARIES = {
  'encoding-lite': '@exodus/bytes/encoding-lite.js',
  'single-byte': '@exodus/bytes/single-byte.js',
  o200k_base: 'gpt-tokenizer/encoding/o200k_base',
}

// Node 20 has no public hook for `require`: https://nodejs.org/api/module.html#moduleregisterhooksoptions is from 22.15.
const resolveFilename = Module._resolveFilename
Module._resolveFilename = function (request, ...rest) {
  if (!request.startsWith('#dist/')) return resolveFilename.call(this, request, ...rest)
  if (request === '#dist/cli.cjs') return process.env.SOURCE_CLI
  const [, name] = /^#dist\/libraries\/(.*)\.cjs$/.exec(request) ?? []
  if (!name) throw new Error(`${request} needs a build. Give this test the option { tags: 'e2e' }.`)
  return resolveFilename.call(this, LIBRARIES[name] ?? name, ...rest)
}
