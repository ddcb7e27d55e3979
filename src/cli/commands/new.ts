import { createArtifact, type NewType, TEMPLATES } from '../../features/authoring/new-artifact.ts'
import { ContextiaError } from '../../model/error.ts'
import { nearest } from '../../model/spelling.ts'
import { didYouMean } from '../../model/wording.ts'
import { type CommonFlags, openProject, report } from '../io.ts'

interface Flags extends CommonFlags {
  title: string
  id?: string
  spec?: string[]
  paths?: string[]
  task?: string
}

export function run(name: string, flags: Flags): void {
  const types = Object.keys(TEMPLATES) as NewType[]
  const type = types.find((candidate) => candidate === name.toLowerCase())
  if (!type)
    throw new ContextiaError(
      `There is no type "${name}". ${didYouMean(nearest(name, types)) ?? `Choose from ${types.join(', ')}.`}`,
    )

  const { warning, ...created } = createArtifact(openProject(flags).project, { ...flags, type, specs: flags.spec })
  const advice = type === 'plan' && !flags.task ? ' Add "task:" to it, so that it reaches a bundle.' : ''
  report(flags, created, ({ id, file }) => `Wrote ${id} to ${file}.${advice}`)
  if (warning) process.stderr.write(`contextia: ${warning}\n`)
}
