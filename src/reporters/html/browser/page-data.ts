import { describeKinds } from '../../coverage.ts'
import type { PageData, PageSubject, ParagraphList } from '../data.ts'
import { toHash } from './address.ts'

async function unpack(): Promise<PageData> {
  const packed = atob(document.getElementById('data')!.textContent)
  const bytes = new Uint8Array(packed.length).map((_, index) => packed.charCodeAt(index))
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))
  return (await new Response(stream).json()) as PageData
}

export const data = await unpack()

export const subject = (position: number): PageSubject => data.subjects[position]!

/** The noun for what the coverage figures count. */
export const countedKinds = describeKinds(data.figures) ? 'specs and documents' : 'specs'

export const pathOf = ({ file, id }: PageSubject): string => file ?? id

export const joinParagraphs = (positions: ParagraphList): string =>
  positions.map((position) => data.paragraphs[position]).join('\n\n')

export function hrefOf({ id, type }: PageSubject, section?: string): string {
  const view: [string, string] = [type === 'file' ? 'file' : 'artifact', id]
  return toHash(section ? [view, ['section', section]] : [view])
}
