const MONTHS = 'january february march april may june july august september october november december'.split(' ')
const DAY_MS = 86_400_000
const TIME = /(?:T|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}[.,]? /i

const FORMS = [
  /^(?<year>\d{4})[-/.](?<month>\d{1,2})[-/.](?<day>\d{1,2})$/,
  /^(?<day>\d{1,2})(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3,9})[.,]?[ -](?<year>\d{4})$/i,
  /^(?<month>[a-z]{3,9})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})$/i,
]

/** Parses a date to `YYYY-MM-DD`, ignoring any time zone. On failure, returns the reason, such as "does not exist". */
export function readDate(text: string): { day: string; time?: string } | string {
  const clock = TIME.exec(text)
  const written = text.slice(0, clock?.index).replace(WEEKDAY, '')
  let parts = FORMS.map((form) => form.exec(written)?.groups).find(Boolean)

  const [, first = '', second = '', year = ''] = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/.exec(written) ?? []
  if (year) {
    if (+first <= 12 && +second <= 12 && +first !== +second) return 'is ambiguous: either number could be the month'
    parts = +first > 12 ? { year, month: second, day: first } : { year, month: first, day: second }
  }
  if (!parts) return 'is not in a known form'

  const name = parts.month!.toLowerCase()
  const month = Number(name) || MONTHS.findIndex((full) => full.startsWith(name)) + 1
  const day = `${parts.year}-${pad(month)}-${pad(Number(parts.day))}`
  if (Number.isNaN(Date.parse(day)) || addDays(day, 0) !== day) return 'does not exist'
  if (!clock) return { day }

  const [, hours, minutes, seconds = '00', half] = clock
  if (Number(hours) > 24 || Number(minutes) > 59 || Number(seconds) > 60) return 'has a time that does not exist'
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours)
  return { day, time: `${pad(hour)}:${minutes}:${seconds}` }
}

const pad = (number: number): string => String(number).padStart(2, '0')

export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10)

export const daysBetween = (earlier: string, later: string): number =>
  (Date.parse(later) - Date.parse(earlier)) / DAY_MS
