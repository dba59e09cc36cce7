package runners_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"comet/workflow/internal/runners"
)

func pythonCart() []string {
	return []string{
		"passed tests/test_cart.py: test_passes", "failed tests/test_cart.py: test_fails",
		"skipped tests/test_cart.py: test_skips", "skipped tests/test_cart.py: test_expected",
		"passed tests/test_cart.py: TestCart::test_cases[a::b [1]]",
		`passed tests/test_cart.py: TestCart::test_cases[x\n\u534a]`,
		"failed tests/test_cart.py: TestCart::test_teardown",
	}
}

func pythonPrice() []string {
	return []string{"passed tests/test_price.py: test_one", "passed tests/test_price.py: test_two"}
}

func TestPytestShowsWhatItWouldHave(t *testing.T) {
	t.Parallel()
	need(t, "pytest")
	s := unpack(t, "pytest")
	o := s.same("env", "PYTHONPATH=src", "pytest").has(slices.Concat(pythonCart(), pythonPrice())...)
	o.failsAt("test_fails", "tests/test_cart.py:11", "assert 1 == 2")
	o.failsAt("TestCart::test_teardown", "tests/test_cart.py:27", "in teardown")
	equal(t, "a skip's reason", "not today", o.test("test_skips").Output)
	equal(t, "a case's group", "TestCart::test_cases", o.test("TestCart::test_cases[a::b [1]]").Group)

	if err := os.Remove(filepath.Join(s.root, "own.xml")); err != nil {
		t.Fatal(err)
	}
	s.run(runners.Request{Argv: words("pytest test_price.py"), Cwd: "tests"}).has(pythonPrice()...)
	if _, err := os.Stat(filepath.Join(s.root, "tests", "own.xml")); err != nil {
		t.Errorf("the user's own report: %v", err)
	}
}

func TestPytestRunsThatEndOddly(t *testing.T) {
	t.Parallel()
	need(t, "pytest")
	s := unpack(t, "pytest")
	s.run(runners.Request{Argv: words("pytest -x")}).has(append(pythonCart()[:2], "partial")...)

	s.write("tests/test_new.py", "from shop import absent\n")
	o := s.run(runners.Request{Argv: words("pytest")}).has("broken tests/test_new.py", "partial")
	equal(t, "an import's place", "tests/test_new.py:1", o.Broken[0].Place)
	s.run(runners.Request{Argv: words("pytest -x"), KeepGoing: true}).
		has(slices.Concat(pythonCart(), pythonPrice(), []string{"broken tests/test_new.py"})...)

	price := runners.Request{Argv: words("pytest tests/test_price.py")}
	s.write("conftest.py", "import pytest\ndef pytest_runtest_setup(): pytest.exit('bye', returncode=0)\n")
	s.run(price).has()
	s.write("conftest.py", "import os\nos._exit(0)\n")
	s.run(price).isInvalid("missing")
	s.write("conftest.py", "import absent\n")
	s.run(price).has("broken conftest.py", "partial")
}

func TestPytestNarrowing(t *testing.T) {
	t.Parallel()
	need(t, "pytest")
	s := unpack(t, "pytest")
	s.write("tests/test_new.py", "from shop import absent\n")
	price := []string{"tests/test_price.py"}
	s.run(runners.Request{Argv: words("pytest -k two"), Files: price}).has(pythonPrice()[1])
	ignored := s.run(runners.Request{Argv: words("pytest --ignore tests/test_price.py"), Files: price}).has()
	equal(t, "the exit status with nothing left to run", 0, ignored.exitCode)
	oneCase := runners.Test{
		Name: "TestCart::test_cases[a::b [1]]", Group: "TestCart::test_cases", File: "tests/test_cart.py",
	}
	s.run(runners.Request{Argv: words("pytest"), Tests: []runners.Test{oneCase}}).has(pythonCart()[4:6]...)
	helper := s.prepare(runners.Request{Argv: words("pytest"), Files: []string{"tests/conftest.py", price[0]}})
	equal(t, "narrowed to a helper", false, helper.Narrowed)
}
