package testcode_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"comet/workflow/internal/runners"
	"comet/workflow/internal/testcode"
)

func indexOf(files map[string]string) *testcode.Index {
	read := func(name string) []byte { return []byte(files[name]) }
	return &testcode.Index{Files: slices.Sorted(maps.Keys(files)), Read: read}
}

func find(code, name string) *testcode.Definition {
	return indexOf(map[string]string{"file": code}).Find(runners.Test{Name: name, File: "file"})
}

func TestFindGivesATestsOwnLines(t *testing.T) {
	for _, c := range []struct{ about, code, name, want string }{
		{"Go", "func TestA(t *T) {\n\tone()\n\n\ttwo()\n}\n\nfunc TestB(t *T) {\n\tthree()\n}\n", "TestA",
			"func TestA(t *T) {|one()|two()"},
		{"a comment is no function", "// func TestA(t *T) {\n", "TestA", ""},
		{"a method with its decorators", "class C:\n  @mark(\n    1,\n  )\n  def test_a(self):\n    one()\n  x = 1\n",
			"C::test_a", "def test_a(self):|one()|@mark(|1,"},
		{"a signature over lines", "async def test_a(\n  db,\n):\n  one()\n", "test_a", "async def test_a(|db,|one()"},
		{"Rust", "#[test]\nfn halves() {\n  one();\n}\n", "tests::halves", "fn halves() {|one();|#[test]"},
		{"JUnit", "@Test\npublic void halves() {\n  one();\n}\n", "halves()", "public void halves() {|one();|@Test"},
		{"a title with a quote", "it.skip('it\\'s 半', f)\n", "cart > it's 半", "it.skip('it\\'s 半', f)"},
		{"a title on the next line", "test(\n  \"a > b\",\n  f,\n)\n", "cart > a > b", "test(|\"a > b\",|f,"},
		{"a title used twice", "it('a', f)\nit('a', g)\n", "a #2", "it('a', f)|it('a', g)"},
		{"a title made as it runs", "it(`a ${n}`, f)\n", "a 1", ""},
		{"BOM and CRLF", "\uFEFFtest('a', () => {\r\n  one()\r\n})\r\n", "a", "test('a', () => {|one()"},
	} {
		got := ""
		if found := find(c.code, c.name); found != nil {
			got = strings.Join(found.Lines, "|")
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.about, got, c.want)
		}
	}
}

func TestACaseHasItsFunctionsCodeInItsOwnPackage(t *testing.T) {
	index := indexOf(map[string]string{
		"cart/a/a_test.go":  "func TestA(t *T) {\n\tinner()\n}\n",
		"cart/cart_test.go": "func TestA(t *T) {\n\touter()\n}\n",
	})
	found := index.Find(runners.Test{Name: "TestA/two", Group: "TestA", Dir: "cart"})
	if found == nil || !slices.Contains(found.Lines, "outer()") {
		t.Errorf("got %+v", found)
	}
}

func TestScopesCountsTitlesThatStandInTheCode(t *testing.T) {
	index := indexOf(map[string]string{"file": "describe('cart', () => {\n  describe(`in ${unit}`, () => {\n"})
	for name, want := range map[string]int{"cart > in kg > a": 1, "cart": 0, "tax > a": 0} {
		if got := index.Scopes(runners.Test{Name: name, File: "file"}); got != want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}

func TestLivesOnAs(t *testing.T) {
	const old = "func TestTax(t *T) {\n\tgot := Tax(100)\n\texpect(t, got, 10)\n}\n"
	for _, c := range []struct {
		name, body string
		want       bool
	}{
		{"TestTenth", "\tgot := Tax(100)\n\texpect(t, got, 10)\n", true},
		{"TestTaxes", "\tgot := Tax(100)\n\texpect(t, got, 10)\n\texpect(t, Tax(0), 0)\n", true},
		{"TestLevy", "\tgot := Levy(100)\n\texpect(t, got, 10)\n", true},
		{"TestTenth", "\tgot := Tax(100)\n", false},
		{"TestZero", "\texpect(t, Half(0), 0)\n", false},
	} {
		renamed := find("func "+c.name+"(t *T) {\n"+c.body+"}\n", c.name)
		if got := find(old, "TestTax").LivesOnAs(renamed); got != c.want {
			t.Errorf("%s with %q: got %t", c.name, c.body, got)
		}
	}
}

func TestGraft(t *testing.T) {
	const tests = "#[cfg(test)]\nmod tests {\n    fn added() {}\n}\n"
	for _, c := range []struct{ about, old, current, want string }{
		{"tests on both sides", "old\n#[cfg(test)]\nmod tests {\n}\n", "new\n" + tests, "old\n" + tests},
		{"the first tests", "old", "new\n" + tests, "old\n" + tests},
		{"source after the tests", "old\n", tests + "fn new() {}\n", ""},
		{"a test outside a module", "old\n", "#[test]\nfn added() {}\n", ""},
	} {
		got, fits := testcode.Graft([]byte(c.old), []byte(c.current))
		if fits != (c.want != "") || fits && string(got) != c.want {
			t.Errorf("%s: got %q, %t", c.about, got, fits)
		}
	}
}
