// Says why a link is suggested, in terms that a person can check.
import { getOrCreate } from '../../model/maps.ts'
import { plural } from '../../model/wording.ts'
import type { Candidate } from '../../rank/link-evidence.ts'
import { nameOf } from '../../rank/passages.ts'
import type { Corpus } from '../../rank/corpus.ts'
import { findWords, isIdentifierTerm, spellTerm } from '../../rank/terms.ts'
import type { FileProfile } from '../../rank/file-profile.ts'

const MAX_TERMS = 5
const MAX_SYMBOLS = 3

interface Evidence {
  profile: FileProfile
  candidate: Candidate
  passage: number
  /** How many other files of the folder link the document, and how many match it best. */
  neighbours: { linking: number; matching: number }
}

export function createExplainer({ documents, index, reader }: Corpus): (grounds: Evidence) => string[] {
  const [inPassages, inNames] = [new Map<number, Map<string, string>>(), new Map<number, Map<string, string>>()]

  return ({ profile, candidate, passage, neighbours }) => {
    const { document, mentions, commits, distance } = candidate
    const artifact = documents[document]!.read()
    const { span } = index.passages[passage]!
    const inPassage = getOrCreate(inPassages, passage, () =>
      findWords(
        artifact.body
          .split('\n')
          .slice(...span)
          .join('\n'),
        reader,
      ),
    )
    const inName = getOrCreate(inNames, document, () => findWords(nameOf(artifact), reader))

    const shared = [...new Set([...profile.whole.keys(), ...profile.opening.keys(), ...profile.identifiers])].filter(
      (term) => inPassage.has(term),
    )
    const isSymbol = (term: string) => isIdentifierTerm(term) && !inPassage.get(term)!.includes('-')
    const spell = (terms: string[], limit: number) =>
      terms
        .slice(0, limit)
        .map((term) => spellTerm(term, inPassage.get(term)!, reader))
        .join(', ')
    const symbols = spell(shared.filter(isSymbol), MAX_SYMBOLS)
    const terms = spell(
      shared.filter((term) => !isSymbol(term)),
      MAX_TERMS,
    )
    const named = [...profile.path.keys()]
      .filter((term) => inName.has(term) && !isIdentifierTerm(term))
      .map((term) => spellTerm(term, inName.get(term)!, reader))
      .join(', ')

    const reasons = [
      mentions.length > 0 && `the ${mentions.includes(passage) ? 'section' : 'document'} names this file`,
      symbols && `the section names ${symbols}`,
      terms && `shared terms: ${terms}`,
      named && `the file's path and the document's name share: ${named}`,
      commits > 0 && `changed together in ${plural(commits, 'commit')}`,
      distance !== undefined && describeDistance(distance),
      neighbours.linking > 0 && `linked by ${plural(neighbours.linking, 'file')} in this folder`,
      neighbours.matching > 0 && `also the best match for ${plural(neighbours.matching, 'other file')} in this folder`,
    ].filter((reason) => typeof reason === 'string' && reason !== '') as string[]
    return reasons.length > 0 ? reasons : ["shares terms with the document's headings or other sections"]
  }
}

const describeDistance = (distance: number): string =>
  distance === 0
    ? 'added in the same commit'
    : `the document was added ${plural(Math.abs(distance), 'commit')} ${distance > 0 ? 'before' : 'after'} the file`
