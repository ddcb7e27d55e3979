// `drift --fix`: updates mentions of things that have moved, and drops the config's links to deleted files.
import { CONFIG_FILE } from '../../model/config.ts'
import type { TextEdit } from '../../model/diagnostic.ts'
import { groupBy } from '../../model/maps.ts'
import type { DeadMention } from '../../model/mention.ts'
import { applyTextEdits } from '../../parse/text-edits.ts'
import { dropFromLinks } from '../../workspace/config-editor.ts'
import { type FileChange, planChangeOf } from '../../workspace/edits.ts'
import type { Project } from '../../workspace/project.ts'

export interface FixPlan {
  changes: FileChange[]
  fixed: DeadMention[]
}

export const isFixable = ({ edits, canBeDropped }: DeadMention): boolean => Boolean(edits?.length || canBeDropped)

/** Plans the changes without writing. An entry that can't be removed from the config's YAML layout is left unfixed. */
export function planFixes({ files, layout }: Project, mentions: DeadMention[]): FixPlan {
  const fixed: DeadMention[] = []
  const changes = [...groupBy(mentions.filter(isFixable), ({ file }) => file)].map(([file, inFile]) => {
    const actual = layout.actual.get(file) ?? file
    const edits: TextEdit[] = inFile.flatMap(({ edits = [] }) => edits)
    return planChangeOf(actual, files.read(actual), (before = '') => {
      let { text } = applyTextEdits(before, edits)
      for (const mention of inFile) {
        const dropped =
          file === CONFIG_FILE && mention.canBeDropped
            ? dropFromLinks(text, mention.kind === 'path' ? 'paths' : 'specs', mention.text)
            : text
        if (dropped !== undefined) fixed.push(mention)
        text = dropped ?? text
      }
      return text
    })
  })
  return { changes: changes.filter(({ before, after }) => before !== after), fixed }
}
