import { writeFile, writeProject } from './project.js'
import { composeBody, composeTitle, pickHeadings } from './prose.js'
import { createRandom } from './random.js'
import { composeModule } from './source.js'
import { ADJECTIVES, AREAS, FEATURES, NOUNS, ROLES, VERBS, toCamelCase } from './words.js'

const PACKAGES = 300
const DOCUMENTS_PER_PACKAGE = 10
const DOCUMENT_BYTES = 8300
const FOLDERS_PER_PACKAGE = 50
const FILES_PER_PACKAGE = 109

/** Real documents have a long tail of rare words, which is most of a search index. These names stand for it. */
function addRareNames(random, body) {
  const composeName = () => `\`${toCamelCase(random.pick(VERBS), random.pick(ADJECTIVES), random.pick(NOUNS))}\``
  return body.replace(/^## .*\n/gm, (heading) => `${heading}\nSee ${composeName()} and ${composeName()}.\n`)
}

function writePackage(root, number) {
  const random = createRandom(50_000 + number)
  const folder = `packages/${AREAS[number % AREAS.length]}-${number}`
  const documents = random.sample(FEATURES, DOCUMENTS_PER_PACKAGE).map((feature, index) => {
    const file = index === 0 ? `${folder}/README.md` : `${folder}/docs/${feature}.md`
    const body = addRareNames(random, composeBody(random, pickHeadings(random, 8, 14), DOCUMENT_BYTES))
    writeFile(root, file, `# ${composeTitle(random)}\n\n${body}`)
    return file
  })
  const sources = Array.from({ length: FILES_PER_PACKAGE }, (_, index) => {
    const part = index % FOLDERS_PER_PACKAGE
    const [feature, role] = [
      FEATURES[part % FEATURES.length],
      ROLES[(index + Math.floor(index / FOLDERS_PER_PACKAGE)) % ROLES.length],
    ]
    const file = `${folder}/src/${feature}-${part}/${role}.ts`
    writeFile(root, file, composeModule(random, { file, name: toCamelCase(feature, role), imports: [] }, []))
    return file
  })
  return { documents, sources }
}

/**
 * The workload within a large monorepo: 38,000 files in 16,000 folders, with 3,000 more documents (26 MB). Nothing links
 * the added `documents` or governs the added `sources`.
 */
export function writeLargeProject(root) {
  const project = writeProject(root)
  const packages = Array.from({ length: PACKAGES }, (_, number) => writePackage(root, number))
  return {
    ...project,
    documents: packages.flatMap(({ documents }) => documents),
    sources: packages.flatMap(({ sources }) => sources),
  }
}
