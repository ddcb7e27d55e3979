import { expect, test } from 'vitest'
import { ANY_TEXT } from '../../model/test.ts'
import { syntaxOf } from '../languages.ts'
import { findTests } from './tests.ts'

/** Each test as `first line-last line names`, with a `!` if it is skipped. */
const list = (extension: string, ...lines: string[]) =>
  findTests(lines.join('\n'), extension, syntaxOf(extension)!)
    .filter(({ kind }) => kind === 'test')
    .map(({ span, names, isSkipped }) => `${span[0] + 1}-${span[1]} ${names.join('/')}${isSkipped ? '!' : ''}`)
    .map((text) => text.replaceAll(ANY_TEXT, '*'))

test('scripts: tells tests from other calls, and a plain skip from one under a condition', () => {
  expect(
    list(
      'ts',
      "describe.skip('off', () => it('a', () => {}))",
      "it.skipIf(isWindows)('b', () => {})",
      "test('c', { skip: isWindows }, () => {})",
      "test('d', () => { test.skip(isWindows, 'why'); /x/.test('y'); test.step('s', () => {}) })",
      "describe('on', () => { it.todo('e'); it('f', run) })",
      "it.skip.each`n`('g $n.size of 100%%', () => {})",
      "test.beforeEach('h', () => {}); const text = \"it('i', () => {})\"",
      "Deno.test('j', () => {})",
    ),
  ).toEqual(['1-1 off/a!', '2-2 b', '3-3 c', '4-4 d', '5-5 on/e!', '5-5 on/f', '6-6 g * of 100*!', '8-8 j'])
})

test.each([
  [
    'py',
    [
      '@unittest.skip("x")',
      'class A(TestCase):',
      '    """Doc."""',
      '    def test_a(self):',
      '        s = """',
      'def test_no():',
      '"""',
      '        pass',
    ],
    ['4-8 A/test_a!'],
  ],
  ['py', ['pytestmark = pytest.mark.skip', 'async def test_a(): pass'], ['2-2 test_a!']],
  [
    'py',
    ['@mark.xfail(IS_WINDOWS, reason="x")', 'def test_a():', '    if x:', '        pytest.skip()'],
    ['1-4 test_a'],
  ],
  [
    'go',
    ['func TestMain(m *testing.M) {}', 'func (s *S) TestA() {', '\ts.T().Skip()', '}', 'func Testify() {}'],
    ['2-4 */TestA!'],
  ],
  [
    'rs',
    [
      'fn real() {}',
      '#[cfg(test)]',
      'mod tests {',
      '    fn helper() {}',
      '    /// Doc.',
      '    #[tokio::test]',
      '    #[ignore = "slow"]',
      '    async fn a() {',
      '    }',
      '    #[test] fn b() {}',
      '}',
    ],
    ['5-9 tests/a!', '10-10 tests/b'],
  ],
  [
    'java',
    ['class ATest {', '  void helper() {}', '  @Test', '  @Disabled', '  void a() {}', '  @Test void b() {}', '}'],
    ['3-5 ATest/a!', '6-6 ATest/b'],
  ],
  ['kt', ['class ATest {', '  @Test', '  fun `is due`() {}', '}'], ['2-3 ATest/is due']],
  [
    'cs',
    ['public class A', '{', '  [Fact(Skip = "x")]', '  public async Task B(object value)', '  {', '  }', '}'],
    ['3-6 A/B!'],
  ],
  [
    'rb',
    ['RSpec.describe Loan do', "  xit 'a' do", '  end', '  it "b" do', '    skip if slow', '  end', 'end'],
    ['2-3 Loan/a!', '4-6 Loan/b'],
  ],
  [
    'php',
    ['<?php', 'class A {', '  public function testA() {', '    $this->markTestSkipped();', '  }', '}'],
    ['3-5 A/testA!'],
  ],
  ['swift', ['final class A: XCTestCase {', '  func testA() throws {', '  }', '}'], ['2-3 A/testA']],
])('%s: %j', (extension, lines, expected) => {
  expect(list(extension, ...lines)).toEqual(expected)
})
