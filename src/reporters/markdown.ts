// Puts the user's text into Markdown as code, where it can't @-mention anyone, link anything or open an HTML tag.
import { oneLine } from '../model/wording.ts'

const longestBackticks = (text: string): number =>
  (text.match(/`+/g) ?? []).reduce((max, { length }) => Math.max(max, length), 0)

export function codeSpan(text: string): string {
  const marks = '`'.repeat(longestBackticks(text) + 1)
  const padding = marks.length > 1 ? ' ' : ''
  return marks + padding + oneLine(text) + padding + marks
}

export function codeBlock(text: string, language: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1))
  return `${fence}${language}\n${text}\n${fence}`
}
