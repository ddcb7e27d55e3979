// Most builds follow an edit that touches no artifact and moves no annotation, so their output is the last one's.
import { getOrCreate } from '../../model/maps.ts'
import type { Content } from '../../model/output.ts'
import { openCache } from './cache.ts'

/** What there is to write. */
export interface OutputFiles {
  contents: Map<string, Content>
  bundleCount: number
}

/** Each distinct piece once, and each file as positions among the pieces. */
interface Packed extends Omit<OutputFiles, 'contents'> {
  pieces: string[]
  files: [name: string, pieces: number[]][]
}

export interface OutputCache {
  /** `key` must hold all that the output depends on. */
  getOrRender(key: string, render: () => OutputFiles): OutputFiles
  save(): void
}

export function openOutputCache(root: string): OutputCache {
  const open = () => openCache<Packed>(root, 'output', 0)
  let unsaved: { key: string; output: OutputFiles } | undefined
  return {
    getOrRender(key, render) {
      if (unsaved?.key === key) return unsaved.output
      const packed = open().get(key)
      if (packed) return unpack(packed)
      unsaved = { key, output: render() }
      return unsaved.output
    },
    save() {
      if (!unsaved) return
      const cache = open()
      cache.set(unsaved.key, pack(unsaved.output))
      cache.save()
      unsaved = undefined
    },
  }
}

function pack({ contents, ...rest }: OutputFiles): Packed {
  const positions = new Map<string, number>()
  const positionOf = (piece: string) => getOrCreate(positions, piece, () => positions.size)
  const files: Packed['files'] = [...contents].map(([name, content]) => [name, content.map(positionOf)])
  return { ...rest, files, pieces: [...positions.keys()] }
}

const unpack = ({ files, pieces, ...rest }: Packed): OutputFiles => ({
  ...rest,
  contents: new Map(files.map(([name, positions]) => [name, positions.map((position) => pieces[position]!)])),
})
