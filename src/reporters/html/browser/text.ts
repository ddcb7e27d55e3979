// An artifact's text, and the section of it that a target names.
import { createSectionLookup } from '../../../graph/section-lookup.ts'
import type { Section } from '../../../model/artifact.ts'
import type { PageSubject } from '../data.ts'
import { type Child, h } from './dom.ts'
import { joinParagraphs } from './page-data.ts'
import { panel } from './widgets.ts'

/** Accepts every spelling of a section that an annotation may use. */
export const findSection = ({ sections = [] }: PageSubject, name: string): Section | undefined =>
  createSectionLookup(sections)(name)

export function textPanel({ body = [] }: PageSubject, section: Section | undefined): Child {
  const text = joinParagraphs(body)
  if (!text) return false
  if (!section) return panel('Text', false, h('pre', text))
  const lines = text.split(/(?<=\n)/)
  const join = (start: number, end?: number) => lines.slice(start, end).join('')
  const [start, end] = section.span
  return panel('Text', false, h('pre', join(0, start), h('mark.info', join(start, end)), join(end)))
}
