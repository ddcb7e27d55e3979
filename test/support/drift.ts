import { expect } from 'vitest'
import { contextia } from './project.ts'

export const guide = (text, file = 'docs/guide.md') => ({ [file]: `# Guide\n\n## Use\n\n${text}\n` })

/** A file with enough text for git to tell when it has moved. */
export const code = (name) =>
  `export function ${name}() {\n  return 'the work of ${name}, which takes a few lines'\n}\n`

/** What `drift --json` prints. Its exit code must follow from the findings. */
export function runDrift(root, ...flags) {
  const { status, stdout, stderr } = contextia(root, ['drift', '--json', ...flags])
  expect(stderr).toBe('')
  const result = JSON.parse(stdout)
  expect(status).toBe(result.mentions.length + result.outdated.length > 0 ? 1 : 0)
  return result
}

/** Each finding as `file:line kind text`, and then `→ now` if that is known. */
export function findings(root, ...flags) {
  const { mentions, outdated } = runDrift(root, ...flags)
  return [...mentions, ...outdated].map(
    ({ file, line, kind = 'value', text, now }) => `${file}:${line} ${kind} ${text}${now ? ` → ${now}` : ''}`,
  )
}
