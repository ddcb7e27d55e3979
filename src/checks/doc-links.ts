// Markdown links in the text of artifacts and sources.
import posix from 'node:path/posix'
import { splitAddress } from '../graph/mentions/links.ts'
import { createMentionResolver, isLiving } from '../graph/mentions/resolver.ts'
import type { Artifact } from '../model/artifact.ts'
import { defineRule, diagnose, rangeIn, respell } from '../model/diagnostic.ts'
import { parentOf } from '../model/paths.ts'
import { defineCheck, ownArtifacts } from './check.ts'

export const BROKEN_DOC_LINK = defineRule('broken-doc-link', 'info', 'A Markdown link leads to no file or heading')

/** Most artifacts have no link, and need not be read for mentions. */
export const mayHoldLinks = ({ body }: Pick<Artifact, 'body'>): boolean => /\]\(|\]:|href=|src=|\.com\//.test(body)

export const describeDeadLink = (path: string, anchor: string | undefined): string =>
  anchor === undefined ? `${path} does not exist` : `${path} has no heading #${anchor}`

export const docLinkCheck = defineCheck({
  rules: [BROKEN_DOC_LINK],
  reads: ['graph', 'config', 'tree', 'nearMisses'],
  *run({ graph, config, tree, nearMisses }) {
    if (config.rules[BROKEN_DOC_LINK.code] === 'off') return
    const { resolve } = createMentionResolver(tree)
    for (const artifact of ownArtifacts(graph).filter(mayHoldLinks)) {
      const { file } = artifact
      if (!isLiving(graph, tree, file, artifact)) continue
      for (const mention of tree.mentionsOf(file).mentions) {
        const meaning = mention.kind === 'link' ? resolve(mention, file) : undefined
        if (meaning?.is !== 'dead') continue
        const { path = '', anchor } = meaning
        const { start, path: written } = splitAddress(mention.text)
        const meant =
          anchor === undefined ? nearMisses.forFile(path) : nearMisses.forSection(tree.readDocument(path), anchor)
        const at = rangeIn(file, mention, mention.text)
        const fromHere = (to: string) => (start ? tree.prefix() + to : posix.relative(`/${parentOf(file)}`, `/${to}`))
        yield diagnose(BROKEN_DOC_LINK, at, {
          target: { name: path, section: anchor },
          message: describeDeadLink(path, anchor),
          ...(anchor === undefined
            ? respell({ ...at, column: at.column + start.length }, written, meant && encodeURI(fromHere(meant)))
            : respell(at, mention.text, meant && `${start}${written}#${slugOf(tree.readDocument(path), meant)}`)),
        })
      }
    }
  },
})

/** GitHub's anchor for a section, so that a suggested Markdown link works there too. */
const slugOf = ({ outline }: Artifact, name: string): string =>
  outline.sections.find((section) => section.name === name)?.slug ?? name
