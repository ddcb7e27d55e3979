const MAX_LISTED = 8

export const didYouMean = (name: string | undefined): string | undefined => name && `Did you mean ${name}?`

export const plural = (count: number, noun: string): string =>
  `${String(count).replace(/\B(?=(\d{3})+$)/g, ',')} ${noun}${count === 1 ? '' : 's'}`

/** The first few values, and how many more there are. */
export const listSome = (values: string[], max: number = MAX_LISTED, separator = ', '): string =>
  [...values.slice(0, max), ...(values.length > max ? [`${values.length - max} more`] : [])].join(separator)

/** Replaces control characters, except newline and tab, so that a file's text cannot send commands to the terminal. */
export const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, ' ')

/**
 * Replaces line breaks and other control characters, so that no part of the text can start a line of its own, where
 * GitHub Actions would run `::error::` as a command.
 */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\u2028\u2029]/gu, ' ')
