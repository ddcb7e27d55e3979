// Keeps the segments of the search index on disk. Each is a file named by the digests of its documents, and is written as
// soon as it is made. So an edit replaces one file, a killed process loses at most one, and processes need no lock.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../model/digest.ts'
import type { Store } from '../model/maps.ts'
import { BUILD } from '../model/version.ts'
import type { Segment } from '../rank/section-index.ts'
import type { PageKind } from '../rank/standing.ts'
import { readCacheFile, writeCacheFile } from './cache.ts'
import { statIfThere } from './disk.ts'
import { cacheFolder } from './own-folders.ts'

/**
 * The average amount of Markdown in a segment, in characters. Larger segments make an edit slower to index, and smaller
 * ones make every search slower. Chosen on the benchmark's large workload.
 */
const SEGMENT_SIZE = 100_000
/** How many unused segments are kept, for other branches. A guess. */
const SPARE_SEGMENTS = 100

export interface SegmentDocument {
  file: string
  size: number
  /** Changes whenever anything that is indexed of the document does. */
  digest: string
}

export interface SegmentPlan<D> {
  name: string
  documents: D[]
}

/** A segment, with what is needed to use its documents without parsing them again. */
export interface StoredSegment {
  segment: Segment
  /** One for each document. */
  kinds: PageKind[]
  /** The parse cache of those documents that are no artifacts. */
  parses: Store<string, unknown>
}

/**
 * Splits a sorted list of documents into segments, as content-defined chunking does: whether a segment ends at a
 * document depends only on that document's name and size. So adding, removing or editing a document changes only its
 * own segment, and at most the next one.
 */
export function planSegments<D extends SegmentDocument>(documents: D[]): SegmentPlan<D>[] {
  const isLast = ({ file, size }: D) => Buffer.from(digest(file), 'base64url').readUInt32BE() % SEGMENT_SIZE < size
  const runs: D[][] = [[]]
  for (const document of documents) {
    runs.at(-1)!.push(document)
    if (isLast(document)) runs.push([])
  }
  return runs
    .filter((run) => run.length > 0)
    .map((run) => ({ name: digest(BUILD + run.map((one) => one.digest).join()), documents: run }))
}

/**
 * The first line of a segment's file. After it come the JSON texts of the terms' entries and then of the parsed
 * documents, without separators.
 */
interface Head {
  segment: Omit<Segment, 'entries'>
  kinds: PageKind[]
  parseKeys: string[]
  /** Where each of those texts ends, in bytes after this line. */
  ends: number[]
}

export function encodeSegment(
  { entries, ...segment }: Omit<Segment, 'entries'> & { entries: string[] },
  kinds: PageKind[],
  parses: Map<string, unknown>,
): Buffer {
  const texts = [...entries, ...Array.from(parses.values(), (parse) => JSON.stringify(parse))]
  let end = 0
  const ends = texts.map((text) => (end += Buffer.byteLength(text)))
  const head: Head = { segment, kinds, parseKeys: [...parses.keys()], ends }
  return Buffer.from(`${JSON.stringify(head)}\n${texts.join('')}`)
}

/** Parses only the first line. Most of the rest is never asked for. */
export function decodeSegment(bytes: Buffer): StoredSegment {
  const start = bytes.indexOf('\n') + 1
  const { segment, kinds, parseKeys, ends } = JSON.parse(bytes.toString('utf8', 0, start)) as Head
  const textAt = (place: number) => bytes.toString('utf8', start + (ends[place - 1] ?? 0), start + ends[place]!)
  const findParse = (key: string): unknown =>
    parseKeys.includes(key) ? JSON.parse(textAt(segment.terms.length + parseKeys.indexOf(key))) : undefined
  return { segment: { ...segment, entries: { at: textAt } }, kinds, parses: { get: findParse, set: () => undefined } }
}

export interface SegmentFolder {
  list(): string[]
  read(name: string): Buffer | undefined
  write(name: string, bytes: Buffer): void
  /** Removes the oldest of the segments that are not `used`. */
  prune(used: Set<string>): void
}

export function openSegmentFolder(root: string): SegmentFolder {
  const cache = cacheFolder(root)
  if (!cache) return { list: () => [], read: () => undefined, write: () => undefined, prune: () => undefined }
  const folder = join(cache, 'search-segments')
  const list = () => (statIfThere(folder)?.isDirectory() ? readdirSync(folder) : [])
  return {
    list,
    read: (name) => readCacheFile(join(folder, name)),
    write: (name, bytes) => void writeCacheFile(join(folder, name), bytes),
    prune(used) {
      const unused = list().flatMap((name) => (used.has(name) ? [] : join(folder, name)))
      if (unused.length <= SPARE_SEGMENTS) return
      const dated = unused.map((path) => ({ path, at: statIfThere(path)?.mtimeMs ?? 0 }))
      try {
        for (const { path } of dated.sort((a, b) => b.at - a.at).slice(SPARE_SEGMENTS)) rmSync(path, { force: true })
      } catch {
        // The folder is read-only.
      }
    },
  }
}
