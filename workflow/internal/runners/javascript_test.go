package runners_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"comet/workflow/internal/runners"
)

const failingName = "cart > 半 (a|b) > fails\n\"here\""

func scriptCart() []string {
	const suite = " test/cart.test.js: "
	return []string{
		"passed" + suite + "passes", "failed" + suite + failingName, "passed" + suite + "cart > twice",
		"passed" + suite + "cart > twice #2", "skipped" + suite + "cart > skips", "skipped" + suite + "cart > later",
		"skipped" + suite + "expected",
	}
}

func scriptPrice() []string {
	return []string{"passed test/price.test.js: one", "passed test/price.test.js: two"}
}

// unpackScripts gives a project whose node_modules is a link to the installed runner's.
func unpackScripts(t *testing.T, runner string) *sample {
	t.Parallel()
	modules := filepath.Dir(filepath.Dir(need(t, runner)))
	if filepath.Base(modules) != "node_modules" {
		missing(t, "a node_modules with "+runner)
	}
	s := unpack(t, "javascript")
	if err := os.Symlink(modules, filepath.Join(s.root, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sample) scripts(scripts string) {
	s.write("package.json", `{"name": "shop", "version": "1.0.0", "scripts": {`+scripts+`}}`)
}

func TestVitestAndJest(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"vitest run", "jest -i"} {
		runner := words(command)[0]
		t.Run(runner+" shows what it would have", func(t *testing.T) {
			s := unpackScripts(t, runner)
			s.scripts(`"test": "node -e 0 && npm run -s unit && node -e 0", "unit": "` + command + ` cart"`)
			s.env = append(s.env, "NO_COLOR=1")
			o := s.same("npm", "test").has(append(scriptCart(), "partial")...)
			o.failsAt(failingName, "test/cart.test.js:5", "1")
		})
		t.Run(runner+" narrows", func(t *testing.T) {
			s := unpackScripts(t, runner)
			tests := []runners.Test{
				{Name: failingName, File: "test/cart.test.js"}, {Name: "cart > twice #2", File: "test/cart.test.js"},
			}
			s.run(runners.Request{Argv: words(command), Tests: tests}).has(scriptCart()[1:4]...)
			other := s.run(runners.Request{Argv: words(command + " price"), Files: []string{"test/cart.test.js"}}).has()
			equal(t, "the exit status with nothing left to run", 0, other.exitCode)
		})
		t.Run(runner+" stops or keeps going", func(t *testing.T) {
			s := unpackScripts(t, runner)
			s.write("test/new.test.js", "\nthrow new Error('at the top');")
			bail := runners.Request{Argv: words(command + " --bail 1"), KeepGoing: true}
			o := s.run(bail).has(slices.Concat(scriptCart(), scriptPrice(), []string{"broken test/new.test.js"})...)
			equal(t, "the place of a file's error", "test/new.test.js:2", o.Broken[0].Place)
			s.write("test/new.test.js", "test('fails too', () => expect(1).toBe(2));")
			bail = runners.Request{Argv: words(command + " cart new --bail 1")}
			if o := s.run(bail); o.Report == nil || !o.Partial {
				t.Errorf("a run that bailed out gave %+v, %v", o.Report, o.err)
			}
		})
	}
}

func TestVitestKeepsConfiguredReporters(t *testing.T) {
	s := unpackScripts(t, "vitest")
	s.write("vitest.config.mjs", `export default {
		test: { globals: true, reporters: ["tap-flat", "junit"], outputFile: { junit: "own.xml" } },
	};`)
	o := s.run(runners.Request{Argv: words("vitest run price")}).has(scriptPrice()...)
	if !strings.HasPrefix(o.stdout, "TAP version") || !slices.Contains(s.files(), "own.xml") {
		t.Errorf("the configured reporters did not run: %s", o.stdout)
	}
	s.run(runners.Request{Argv: words("vitest run price"), Report: "own.xml"}).has(scriptPrice()...)
}

func TestJestBehindItsOwnNodeOptions(t *testing.T) {
	s := unpackScripts(t, "jest")
	s.scripts(`"test": "NODE_OPTIONS=--no-warnings jest price"`)
	s.same("npm", "test").has(scriptPrice()...)
}

func TestJestThatExitsInItsSetUp(t *testing.T) {
	s := unpackScripts(t, "jest")
	s.write("leave.js", "process.exit(0);")
	o := s.run(runners.Request{Argv: words("jest -i --setupFilesAfterEnv ./leave.js")}).has()
	equal(t, "the exit status", 0, o.exitCode)
}

func TestNodeTest(t *testing.T) {
	t.Parallel()
	need(t, "node")
	s := unpack(t, "node")
	const price = "passed price.test.mjs: one"
	all := []string{
		"passed cart.test.mjs: passes", "failed cart.test.mjs: cart > 半 > fails\n#here",
		"skipped cart.test.mjs: cart > skips",
		"skipped cart.test.mjs: cart > later", "passed cart.test.mjs: table", "passed cart.test.mjs: table > row",
		price,
		"broken unloaded.test.mjs",
	}
	o := s.same("node", "--test").has(all...)
	o.failsAt("cart > 半 > fails\n#here", "cart.test.mjs:8", "1 == 2")
	equal(t, "a subtest's group", "table", o.test("table > row").Group)
	equal(t, "the place of a file's error", "unloaded.test.mjs:1", o.Broken[0].Place)

	s.same("npm", "test", "--", "price.test.mjs").has(price)
	s.same(words("node --test --test-reporter=dot --test-reporter=tap --test-reporter-destination=stdout " +
		"--test-reporter-destination=stderr --experimental-test-coverage price.test.mjs")...).has(price)
	s.run(runners.Request{Argv: words("npm test"), Files: []string{"price.test.mjs"}}).has(price)
	s.run(runners.Request{Argv: words("node --test leaves.test.mjs"), Files: []string{"price.test.mjs"}}).has()

	s.write("dies.mjs", `import { test } from "node:test";
		test("fails", () => Promise.reject(new Error()));
		test("dies", () => new Promise(() => setTimeout(process.exit, 200, 1)));`)
	s.run(runners.Request{Argv: words("node --test dies.mjs")}).has("failed dies.mjs: fails", "partial")

	tap := words("node --test --test-reporter=tap --test-reporter-destination=out.tap cart.test.mjs")
	s.run(runners.Request{Argv: tap, Report: "out.tap"}).has(
		"passed out.tap: passes", `failed out.tap: cart > 半 > fails\n#here`, "skipped out.tap: cart > skips",
		"skipped out.tap: cart > later", "passed out.tap: table", "passed out.tap: table > row")
}
