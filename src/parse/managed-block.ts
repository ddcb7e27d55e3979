// Finds the block that `contextia sync` maintains inside one of the user's files, such as AGENTS.md.

export const START = '<!-- contextia:start -->'
export const END = '<!-- contextia:end -->'

interface Marker {
  marker: string
  at: number
  line: number
}

/**
 * A marker counts on a line of its own, outside fenced code. `openFence` is the line of a fence that is never closed.
 */
export function findMarkers(text: string): { markers: Marker[]; openFence: number | undefined } {
  const markers: Marker[] = []
  let fence: { marker: string; line: number } | undefined
  let [offset, line] = [0, 0]
  for (const row of text.split(/(?<=\n|\r(?!\n))/)) {
    line++
    const marker = row.trim()
    const opening = /^(`{3,}(?!.*`)|~{3,})/.exec(marker)?.[0]
    if (fence) fence = marker === opening && marker.startsWith(fence.marker) ? undefined : fence
    else if (opening) fence = { marker: opening, line }
    else if (marker === START || marker === END) markers.push({ marker, line, at: offset + row.indexOf(marker) })
    offset += row.length
  }
  return { markers, openFence: fence?.line }
}

/**
 * Empties the lines of the managed block, so that the user's own text keeps its line numbers. A block without an end
 * marker runs to the end of the file.
 */
export function blankManagedBlock(text: string): string {
  const lines = text.split('\n')
  const markers = text.includes(START) ? findMarkers(text).markers : []
  for (const [index, { marker, line }] of markers.entries()) {
    if (marker === START) lines.fill('', line - 1, markers[index + 1]?.line)
  }
  return `${lines.join('\n').trimEnd()}\n`
}
