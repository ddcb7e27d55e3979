// Declarations in C, C++, C# and Java, which start with a type and not with a keyword.
import { extensionsOf } from './languages.ts'

const EXTENSIONS = new Set(['c', 'csharp', 'java'].flatMap(extensionsOf))
export const startsWithTypes = (extension: string): boolean => EXTENSIONS.has(extension)

const NAME = '[\\p{L}_$][\\p{L}\\p{N}_$]*'
const STATEMENT =
  /^(?:if|else|for|foreach|while|do|switch|case|default(?=:)|try|catch|finally|return|yield|await|throw|delete|goto|break|continue|assert|lock|using|import|package|co_\w+|(?:get|set|init|synchronized)(?= ?[;={(]|$))\b/
/** Text to drop before reading a signature: `[Obsolete]`, `[[nodiscard]]`, `__attribute__((pure))` and array sizes. */
const ATTRIBUTES = /\[+[^[\]]*\]+|\b(?:__attribute__|__declspec|alignas|decltype) ?\((?:[^()]|\([^()]*\))*\)/g
const TYPE_ARGUMENTS = /<[^<>;{]*>/g
/** A C# tuple as the return type. */
const TUPLE = /(?<=^|[a-z] )\([^()]*,[^()]*\)(?=\?? \w)/
/** A macro in capitals may stand before the name, as in `class API Loan`. */
const TYPE = new RegExp(
  `(?:^| )(?:@?interface|class|struct|union|enum(?: class| struct)?|record(?: class| struct)?|namespace) (?:[A-Z_]+ (?=[A-Z][a-z]))?(${NAME})(?:(?:\\.|::)\\w+)*(?: final)?(?: ?:.*| (?:extends|implements|permits|where) .*)?$`,
  'u',
)
const FUNCTION_POINTER = new RegExp(`^[\\w *]+\\(\\*(${NAME})\\) ?\\(`, 'u')
const TYPED_NAME = new RegExp(`^((?:[\\p{L}\\p{N}_$.:?]+[ *&]+)*)((?:\\w+(?:::|\\.))*)(~?${NAME})$`, 'u')

export interface TypedName {
  name: string
  /** `Loan` in C++'s `Loan::renew`. */
  receiver?: string | undefined
  holdsMembers?: boolean
}

/** A line that holds only the start of a signature: a return type, or a template's parameters. */
export const isReturnType = (line: string): boolean =>
  /^template ?<.*>$/.test(line) ||
  (/^[\w\s:<>,*&?.[\]]*[\w>*&?\]]$/.test(line) && /[a-z]/.test(line) && !STATEMENT.test(line))

/** `signature` is on one line, and has no comments. */
export function readTypedName(signature: string): TypedName | undefined {
  if (STATEMENT.test(signature)) return undefined
  const pointer = FUNCTION_POINTER.exec(signature)
  if (pointer) return { name: pointer[1]! }

  let code = signature.replace(/\boperator ?(?:\(\)|[^\w\s(]+|\w+)/, 'operator').replace(ATTRIBUTES, ' ')
  for (let before = ''; before !== code;) [before, code] = [code, code.replace(TYPE_ARGUMENTS, ' ')]
  code = code
    .replace(/\s+/g, ' ')
    .replace(/ (?=::|[?.])/g, '')
    .trim()
    .replace(TUPLE, 'tuple')
  const head = /^[^({=;]*/.exec(code)![0].trim()
  const rest = code.slice(head.length).trim()

  const type = TYPE.exec(head)
  if (type) return { name: type[1]!, holdsMembers: true }
  const [, types, owners = '', name] = TYPED_NAME.exec(head) ?? []
  if (!name || /^(?:struct|union|enum)$/.test(name)) return undefined
  // Without a type it is a call or an assignment, unless a constructor's body or initializers follow.
  const isNamed = types ? types !== 'new ' : /^\([^;{]*\) ?(?:[\w ]*\{|:)/.test(rest)
  return isNamed ? { name, receiver: /(\w+)::$/.exec(owners)?.[1] } : undefined
}
