// Expiry of patterns, and the age of logs. Without a date nothing ages, which keeps the clock out of emitted files.
import type { Artifact } from '../model/artifact.ts'
import type { Config } from '../model/config.ts'
import { daysBetween } from '../parse/dates.ts'
import type { Graph } from './graph.ts'

// A log's strength is exp(-FADE_PER_DAY × its days before the latest log), plus STRENGTH_PER_LINK for each of up to
// MAX_LINKS artifacts that link it. Below MIN_STRENGTH it is left out. All are guesses.
const FADE_PER_DAY = 0.1
const STRENGTH_PER_LINK = 0.1
const MAX_LINKS = 5
const MIN_STRENGTH = 0.1

/** A pattern is still valid on the day of its `expires`. */
export const isExpired = ({ expires }: Pick<Artifact, 'expires'>, date: string | undefined): boolean =>
  expires !== undefined && date !== undefined && date > expires.value

export const isStaleHandoff = (log: Artifact, date: string | undefined, { handoffDays }: Config): boolean =>
  log.date !== undefined && date !== undefined && daysBetween(log.date, date) > handoffDays

export const logsOf = (task: Artifact, graph: Graph): Artifact[] =>
  graph.workOf(task).filter(({ type }) => type === 'log')

/**
 * A task's logs before the latest, strongest first, without the too weak. An undated log gets strength only from links.
 */
export function earlierLogs(task: Artifact, graph: Graph): Artifact[] {
  const [latest, ...earlier] = logsOf(task, graph).reverse()
  return earlier
    .map((log) => {
      const days = log.date && latest?.date ? daysBetween(log.date, latest.date) : Infinity
      const links = Math.min(MAX_LINKS, graph.linkersOf(log).length)
      return { log, strength: Math.exp(-FADE_PER_DAY * days) + STRENGTH_PER_LINK * links }
    })
    .filter(({ strength }) => strength >= MIN_STRENGTH)
    .sort((a, b) => b.strength - a.strength)
    .map(({ log }) => log)
}

export const isUnderWay = ({ status = '' }: Artifact): boolean => /active|progress|doing/.test(status)
