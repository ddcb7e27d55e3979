import { expect, test } from 'vitest'
import { createScanner } from './annotations.ts'
import { readSourceOutline } from './declarations.ts'
import { syntaxOf } from './languages.ts'

const scanner = createScanner({ prefix: '@', commentSyntax: {} })
const TAG = ['@', 'spec A-1'].join('')
const outline = (extension, text) => readSourceOutline(text, extension, syntaxOf(extension))

test.each([
  ['c', 'static int\nfine(int a)\n{\n\treturn 10;\n}', 'fine'],
  ['c', 'static const char * /* never null */\ntitle(void)\n{\n}', 'title'],
  ['c', 'struct loan *\nlend(struct book *b,\n     int days)\n{\n}', 'lend'],
  ['c', 'struct loan *lend(void) {\n}', 'lend'],
  ['c', 'const char **split(char *s);', 'split'],
  ['c', 'static inline unsigned long long int sum(int a) { return a; }', 'sum'],
  ['c', '__attribute__((pure)) int days(void)\n{\n}', 'days'],
  ['c', 'static const int LIMITS[3] = {\n\t1,\n};', 'LIMITS'],
  ['c', 'struct loan {\n\tint days;\n};', 'loan'],
  ['c', 'typedef struct {\n\tint days;\n} loan_t;', 'loan_t'],
  ['c', 'typedef int (*compare)(int a, int b);', 'compare'],
  ['cpp', 'template <typename T>\nstd::vector<T>\nsorted(const std::vector<T> &all)\n{\n}', 'sorted'],
  ['cpp', 'const std::string &Loan::title() const {\n}', 'title'],
  ['cpp', 'Loan::Loan(int days)\n    : days_(days) {\n}', 'Loan'],
  ['cpp', 'bool operator<(const Loan &a, const Loan &b) {\n}', 'operator'],
  ['cpp', 'enum class State : int {\n  Open,\n};', 'State'],
  ['cpp', 'class API Loan final : public Base<int> {\npublic:\n  int days();\n};', 'Loan'],
  ['cs', 'public int Twice(int n) => n * 2;', 'Twice'],
  ['cs', 'int Twice(int n) =>\n    n * 2;', 'Twice'],
  ['cs', 'public int Count => items.Count;', 'Count'],
  ['cs', 'public string? Title { get; set; } = "";', 'Title'],
  ['cs', 'public int Days\n{\n    get { return days; }\n}', 'Days'],
  ['cs', 'void ICache<T>.Put(T value) => Store(value);', 'Put'],
  ['cs', 'public const int Max = 3;', 'Max'],
  ['cs', '[Pure] public (int Days, int Cents) Due() => (1, 2);', 'Due'],
  [
    'cs',
    '[HttpGet("a")]\npublic async Task<Dictionary<string, int[]>> Load<T>(T a)\n    where T : class\n{\n}',
    'Load',
  ],
  ['cs', 'public Loan(int days) : base(days)\n{\n}', 'Loan'],
  ['cs', 'public readonly record struct Money(int Cents);', 'Money'],
  ['java', '@Override public <T> List<T> all(T a) throws IOException {\n}', 'all'],
  ['java', 'public class Loan<T> extends Base implements A, B {\n}', 'Loan'],
  ['java', 'public @interface Audited {\n}', 'Audited'],
  ['ts', 'export async function renew(\n  loan: Loan,\n) {\n}', 'renew'],
  ['ts', "@Component({\n  selector: 'a',\n})\nexport class Loan {}", 'Loan'],
  ['rs', '#[inline]\npub fn renew(\n    days: u8,\n) {\n}', 'renew'],
])('in %s, the outline and an annotation agree on %j', (extension, code, name) => {
  const text = `// ${TAG}\n${code}\n`
  expect(scanner.scan(`a.${extension}`, text)[0].symbol).toBe(name)
  expect(outline(extension, text).declarations[0]).toMatchObject({ name, span: [0, code.split('\n').length + 1] })
})

test.each([
  'return fine(1);',
  'fine(1);',
  'if (late) {',
  'else if (late) {',
  'total = 3;',
  'new Loan(1);',
  'out << a;',
])('the statement %j declares nothing', (code) =>
  expect(scanner.scan('a.cpp', `// ${TAG}\n${code}\n`)[0].symbol).toBeNull(),
)

test('members belong to their type, and local variables to no one', () => {
  const text = `class Loan {\n  Q_OBJECT\npublic:\n  int days();\n};\n\nstruct loan *lend(void)\n{\n  int local = 1;\n}\n\nint Loan::days() {\n}\n`
  const named = outline('cpp', text).declarations.filter(({ name }) => name)
  expect(named.map(({ receiver = '', name, span }) => `${receiver}.${name} ${span}`)).toEqual([
    '.Loan 0,5',
    '.days 3,4',
    '.lend 6,10',
    'Loan.days 11,13',
  ])
})
