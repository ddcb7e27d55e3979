// The comment and string syntax of each language. Strings matter because a comment marker inside one is not a comment.
// A new language is a new row of LANGUAGES.

/** A kind of token that the lexer reads as a whole: a comment, a literal, or embedded code in another language. */
export interface Region {
  /** A regular expression for its start, without capture groups. */
  open: string
  /** A regular expression for its end. Without one, the match of `open` is the whole region. */
  close?: string | ((opening: string) => string)
  /** A regular expression for text in which `close` does not count, such as a backslash and the next character. */
  escape?: string
  kind?: 'comment' | 'docstring'
  oneLine?: true
  nests?: true
  /** For embedded code: gives the file extension of its language, from the text that opened the region. */
  holds?: (opening: string) => string
}

/**
 * JavaScript and TypeScript (`script`) have their own lexer, since whether `/` opens a regular expression depends on
 * what came before.
 */
export type Syntax = Region[] | 'script'

export const escapeRegExp = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

const BACKSLASH = '\\\\[^]'
const LINE_START = '(?<![^\\n])'
const line = (open: string): Region => ({ open, close: '(?=\\n)', kind: 'comment' })
const quoted = (quote: string): Region => ({ open: quote, close: quote, escape: BACKSLASH })
const oneLineString = (quote: string): Region => ({ ...quoted(quote), oneLine: true })
const raw = (open: string, close: Region['close'] = open): Region => ({ open, close })
const heredoc = (open: string): Region => raw(open, (opening) => `${LINE_START}[ \\t]*${/\w+/.exec(opening)![0]}\\b`)

const SLASHES = line('//')
const HASH = line('#')
const WORD_HASH = line('(?<!\\S)#')
const BLOCK: Region = { open: '/\\*', close: '\\*/', kind: 'comment' }
const NESTED_BLOCK: Region = { ...BLOCK, nests: true }
/** Only a whole character literal, since a lone quote may be a Rust lifetime or a digit separator. */
const CHARACTER: Region = { open: "'(?:[^\\\\'\\n]{1,2}|\\\\.[^'\\n]{0,9})'" }
const C_LIKE = [SLASHES, BLOCK, CHARACTER, oneLineString('"')]

const URL_VALUE: Region = { open: 'url\\((?![\\s"\'])', close: '\\)', oneLine: true }
const CSS = [BLOCK, URL_VALUE, oneLineString('"'), oneLineString("'")]

const element = (name: string, usual: string): Region => ({
  open: `<${name}(?=[\\s>])(?:"[^"]{0,999}"|'[^']{0,999}'|[^<>"']){0,999}(?<!/)>`,
  close: `</${name}`,
  holds(opening) {
    const [lang, type] = [/\slang=["']?(\w+)/, /\stype=["']?([\w/+-]+)/].map((form) => form.exec(opening)?.[1])
    // A `type` that is neither script nor CSS marks data or a template, which is not scanned.
    return lang?.replace('typescript', 'ts') ?? (!type || /(script|module|babel|jsx|css)$/.test(type) ? usual : '')
  },
})
const MARKUP: Region[] = [
  { open: '<!--', close: '-->', kind: 'comment' },
  element('script', 'js'),
  element('style', 'css'),
]
const ATTRIBUTE: Region = { open: '(?<=[\\w-])="[^"]{0,9999}"' }
const MARKUP_EXPRESSION: Region = {
  open: '\\{(?=\\s{0,99}/[*/])',
  close: '\\}',
  escape: '/\\*[^]*?(?:\\*/|$)|//.*',
  holds: () => 'ts',
}
const PHP_MARKUP = (open: string): Region => ({ open, close: '<\\?|$', holds: () => 'html' })
const percentLiteral = ([open, close]: string): Region => ({
  open: `%[qQwWirx]?\\${open}`,
  close: `\\${close}`,
  escape: `${BACKSLASH}|\\${open}[^\\${open}\\${close}]*\\${close}`,
})
const YAML_VALUE_START = '(?<=(?:^|[:,[{\\n-]) {0,99})'

const LANGUAGES: [names: string, extensions: string, syntax?: Syntax][] = [
  ['javascript', 'js jsx mjs cjs', 'script'],
  ['typescript', 'ts tsx mts cts', 'script'],
  ['html', 'html htm', [...MARKUP, ATTRIBUTE]],
  ['vue', 'vue', [...MARKUP, ATTRIBUTE]],
  ['svelte', 'svelte', [...MARKUP, ATTRIBUTE, MARKUP_EXPRESSION]],
  ['astro', 'astro', [{ ...raw('^\\s*---', '\\n---'), holds: () => 'ts' }, ...MARKUP, ATTRIBUTE, MARKUP_EXPRESSION]],
  ['css', 'css pcss postcss', CSS],
  ['scss', 'scss sass less styl', [...CSS, SLASHES]],
  [
    'python',
    'py pyi',
    [
      HASH,
      ...['"""', "'''"].map((quote): Region => ({ ...quoted(quote), kind: 'docstring' })),
      oneLineString('"'),
      oneLineString("'"),
    ],
  ],
  ['go golang', 'go', [...C_LIKE, raw('`')]],
  [
    'rust',
    'rs',
    [
      SLASHES,
      NESTED_BLOCK,
      CHARACTER,
      raw('\\b[bc]?r#{0,99}"', (opening) => `"${opening.replace(/[^#]/g, '')}`),
      quoted('"'),
    ],
  ],
  ['java', 'java', [quoted('"""'), ...C_LIKE]],
  ['kotlin', 'kt kts', [NESTED_BLOCK, raw('"""', '"{3,}'), ...C_LIKE]],
  [
    'swift',
    'swift',
    [SLASHES, NESTED_BLOCK, raw('#{1,9}"', (opening) => `"${opening.slice(0, -1)}`), quoted('"""'), oneLineString('"')],
  ],
  [
    'c cpp c++',
    'c h cc cpp cxx hh hpp hxx',
    [raw('R"\\w{0,16}\\(', (opening) => `\\)${opening.slice(2, -1)}"`), ...C_LIKE],
  ],
  ['csharp c#', 'cs', [raw('"{3,9}', (opening) => opening), { open: '@\\$?"', close: '"', escape: '""' }, ...C_LIKE]],
  [
    'ruby',
    'rb rake',
    [
      { open: `${LINE_START}=begin`, close: '\\n=end', kind: 'comment' },
      heredoc('<<[~-]?["\']?[A-Z_]{1,99}'),
      { ...oneLineString('/'), open: '(?=/)(?<=[(,=~] ?|\\b(?:when|if|unless) )/' },
      ...['()', '[]', '{}'].map(percentLiteral),
      { open: '\\$[\'"]' },
      HASH,
      quoted('"'),
      quoted("'"),
    ],
  ],
  [
    'php',
    'php',
    [
      ...[PHP_MARKUP('^(?!<\\?|$)'), PHP_MARKUP('\\?>'), heredoc('<<< ?["\']?\\w{1,99}')],
      ...[{ ...line('//|#(?!\\[)'), close: '(?=\\n|\\?>)' }, BLOCK, quoted('"'), quoted("'")],
    ],
  ],
  ['sql', 'sql', [line('--'), BLOCK, raw("'"), raw('"')]],
  [
    'shell bash',
    'sh bash zsh',
    [
      { open: BACKSLASH },
      line('(?<![^\\s;])#'),
      heredoc('(?<!<)<<-? ?["\'\\\\]?[A-Za-z_]\\w{0,99}["\']?'),
      // A command within a string has quotes of its own.
      { ...quoted('"'), escape: `${BACKSLASH}|\\$\\([^()\\n]*\\)` },
      { ...quoted("'"), open: "\\$'" },
      raw("'"),
    ],
  ],
  [
    'yaml',
    'yaml yml',
    [
      WORD_HASH,
      { ...quoted('"'), open: `(?=")${YAML_VALUE_START}"` },
      { open: `(?=')${YAML_VALUE_START}'`, close: "'", escape: "''" },
      // A block scalar lasts while lines are indented at least as far as its first.
      raw(
        '(?<=[:-] )[|>][+\\d-]{0,2} {0,99}\\n+ +',
        (opening) => `\\n(?! {${/ *$/.exec(opening)![0].length}}| *\\n)|$`,
      ),
    ],
  ],
  ['toml', 'toml', [HASH, quoted('"""'), raw("'''"), oneLineString('"'), { ...raw("'"), oneLine: true }]],
  // Not scanned unless `comment_syntax` gives them a marker. Elixir has a `@spec` of its own.
  ['elixir', 'ex exs'],
  ['erlang', 'erl hrl'],
  ['haskell', 'hs'],
  ['clojure', 'clj cljs cljc'],
  ['perl', 'pl pm'],
  ['julia', 'jl'],
  ['terraform', 'tf'],
  ['powershell', 'ps1'],
]

const SYNTAXES = new Map(
  LANGUAGES.flatMap(([, extensions, syntax]) => extensions.split(' ').map((extension) => [extension, syntax] as const)),
)

/** In lower case, without the dot. A name without one, such as `Makefile`, is its own extension. */
export const extensionOf = (file: string): string =>
  file.slice(Math.max(file.lastIndexOf('.'), file.lastIndexOf('/')) + 1).toLowerCase()

/** The extensions for a key of `comment_syntax`, which is a language name or an extension. */
export function extensionsOf(language: string): string[] {
  const row = LANGUAGES.find(([names]) => names.split(' ').includes(language.toLowerCase()))
  return row ? row[1].split(' ') : [extensionOf(language)]
}

/** The syntax for an extension. `markers` is the config's `comment_syntax`: extra line-comment markers by extension. */
export function syntaxOf(extension: string, markers: Record<string, string> = {}): Syntax | undefined {
  const syntax = SYNTAXES.get(extension)
  if (syntax === 'script' || !Object.hasOwn(markers, extension)) return syntax
  return [...(syntax ?? [oneLineString('"')]), line(escapeRegExp(markers[extension]!))]
}
