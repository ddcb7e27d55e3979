import { digest } from '../model/digest.ts'
import { WINDOWS_DEVICE_NAME } from '../model/paths.ts'

const ILLEGAL = /[<>:"/\\|?*\p{Cc}]|[. ]$/gu
/** Common file systems allow 255 bytes in a name. The rest is for the suffix of an atomic write's draft. */
const MAX_BYTES = 240

const escapeChar = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`

/**
 * Hands out the names within one folder of the output. A name is kept as it is unless it would collide, ignoring
 * case, or be illegal on Windows: the output must check out on any system.
 */
export function createNamer(reserved: string[] = []): (stem: string, ending?: string) => string {
  const taken = new Set(reserved)
  return (stem, ending = '') => {
    let name = (stem + ending)
      .replace(ILLEGAL, escapeChar)
      .replace(WINDOWS_DEVICE_NAME, (word) => escapeChar(word) + word.slice(1))
    const short = name
      .slice(0, name.length - ending.length)
      .slice(0, 50)
      .replace(/[\ud800-\udbff]$/, '')
    for (let salt = stem; taken.has(name.toLowerCase()) || Buffer.byteLength(name) > MAX_BYTES; salt += '~') {
      name = `${short}~${digest(salt).slice(0, 8)}${ending}`
    }
    taken.add(name.toLowerCase())
    return name
  }
}
