/**
 * Replaces `today` with the current date in the local time zone, as YYYY-MM-DD. Any other value is returned as it is.
 */
export function dayOf(day: string): string {
  if (day !== 'today') return day
  const now = new Date()
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)
}
