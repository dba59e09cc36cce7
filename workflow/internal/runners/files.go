package runners

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

// IsTestFile reports whether a slash path is a test, or a helper or data of tests, by the runners' conventions.
func IsTestFile(file string) bool {
	folders := strings.Split(path.Dir(file), "/")
	for i, folder := range folders {
		isSourceSet := i > 0 && folders[i-1] == "src" && (strings.HasSuffix(folder, "Test") || folder == "testFixtures")
		isJests := isOneOf(folder, "__tests__", "__snapshots__", "__mocks__", "__fixtures__")
		if isSourceSet || isJests || isOneOf(folder, "test", "tests", "testdata") {
			return true
		}
		// Below src/main, a folder's name is a Java package's.
		if i > 0 && folders[i-1] == "src" && folder == "main" {
			return false
		}
	}
	name := path.Base(file)
	suffix := path.Ext(name)
	stem := strings.TrimSuffix(name, suffix)
	switch {
	case suffix == ".go":
		return strings.HasSuffix(stem, "_test")
	case suffix == ".py":
		return isOneOf(stem, "conftest", "tests") || strings.HasPrefix(stem, "test_") ||
			strings.HasSuffix(stem, "_test")
	case suffix == ".rs":
		return stem == "tests"
	case isJavaScript(name):
		return isNodeTestName(stem) || isOneOf(path.Ext(stem), ".spec", ".test-d", ".spec-d")
	}
	return suffix == ".snap"
}

func isJavaScript(name string) bool {
	return isOneOf(path.Ext(name), ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
}

// isNodeTestName reports whether node --test takes a file with this name, less its suffix, for a test.
func isNodeTestName(stem string) bool {
	hasEnding := func(ending string) bool { return strings.HasSuffix(stem, ending) }
	return stem == "test" || strings.HasPrefix(stem, "test-") ||
		slices.ContainsFunc([]string{".test", "-test", "_test"}, hasEnding)
}

// IsSettingsFile reports whether a slash path is a file that decides which tests run.
func IsSettingsFile(file string) bool {
	name := path.Base(file)
	switch name {
	case "go.mod", "go.work",
		"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "pyproject.toml", "setup.cfg", "tox.ini",
		"conftest.py", "noxfile.py",
		"package.json", ".npmrc", "pnpm-workspace.yaml", "node.config.json", "Cargo.toml",
		"pom.xml", "maven.config", "junit-platform.properties", "testng.xml",
		"build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "gradle.properties",
		"Makefile", "makefile", "GNUmakefile", "justfile", "Justfile", "Taskfile.yml", "Taskfile.yaml":
		return true
	case "config.toml":
		return path.Base(path.Dir(file)) == ".cargo"
	}
	tool, rest, _ := strings.Cut(name, ".")
	isCode := isJavaScript(name) || path.Ext(name) == ".json"
	return isCode && isOneOf(tool, "jest", "vitest", "vite") &&
		containsAny(rest, "config.", "workspace.", "projects.", "setup.")
}

// HoldsTests reports whether a source file has tests inside it.
func HoldsTests(file string, content []byte) bool {
	if isJavaScript(file) {
		return bytes.Contains(content, []byte("import.meta.vitest"))
	}
	if path.Ext(file) != ".rs" {
		return false
	}
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		line = strings.TrimSpace(line)
		isAttribute := strings.HasPrefix(line, "#[") || strings.HasPrefix(line, "#![")
		if isAttribute && containsAny(line, "[test]", "::test]", "::test(", "[rstest", "cfg(test)", "cfg(all(test") {
			return true
		}
		isComment := strings.HasPrefix(line, "///") || strings.HasPrefix(line, "//!")
		if isComment && strings.Contains(line, "```") {
			return true
		}
	}
	return false
}
