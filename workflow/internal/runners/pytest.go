package runners

import (
	"cmp"
	_ "embed" // for the plug-in
	"os"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/text"
)

//go:embed plugins/comet_pytest.py
var pytestPlugin string

func recognisePytest(words []string) int {
	program := programName(words[0])
	if isOneOf(program, "pytest", "py.test", "pytest-3", "py.test-3") {
		return 1
	}
	if !isOneOf(strings.TrimRight(program, "0123456789."), "python", "pypy", "py", "coverage") {
		return 0
	}
	module := slices.Index(words, "pytest")
	if module < 2 || words[module-1] != "-m" {
		return 0
	}
	return module + 1
}

// askPytest puts a plug-in on PYTHONPATH, as an installed package would be. Unlike -p, that cannot fail a run: a Python
// that does not see the plug-in just runs without it. The plug-in narrows too, within what pytest would collect.
func askPytest(r *Run, c *call) reader {
	ignoresPath := hasFlag(c.program, "-I", "-E") || r.getenv(c, "PYTEST_DISABLE_PLUGIN_AUTOLOAD") != ""
	runsNoTest := hasFlag(c.args, "-h", "--help", "-V", "--version", "--co", "--collect-only", "--fixtures",
		"--markers", "--setup-only", "--setup-plan", "-f", "--looponfail")
	if ignoresPath || runsNoTest {
		return nil
	}
	settings := struct {
		Files     []string `json:"files"`
		Functions []string `json:"functions"`
		KeepGoing bool     `json:"keepGoing"`
	}{KeepGoing: r.request.KeepGoing}
	if files := r.wantedFiles(); !slices.ContainsFunc(files, isPythonHelper) {
		settings.Files = files
	}
	for _, test := range r.wantedTests() {
		settings.Functions = append(settings.Functions, cmp.Or(test.Group, unnumbered(test.Name)))
	}
	folder, installed := r.install("pytest", map[string]string{
		"comet_pytest.py":                           pytestPlugin,
		"settings.json":                             text.Encode(settings),
		"comet_pytest-1.dist-info/METADATA":         "Metadata-Version: 2.1\nName: comet-pytest\nVersion: 1\n",
		"comet_pytest-1.dist-info/entry_points.txt": "[pytest11]\ncomet_pytest = comet_pytest\n",
	})
	separator := string(os.PathListSeparator)
	if !installed || strings.Contains(folder, separator) || !r.extendEnv(c, "PYTHONPATH", separator, folder) {
		return nil
	}
	if r.request.PytestPlugin != "" && !requirePlugin(r, c, r.request.PytestPlugin) {
		return nil
	}
	r.Narrowed = len(settings.Files) > 0
	return func(int) (*Report, error) { return readEvents(r, c, folder) }
}

// requirePlugin has pytest load a file, also where the command sets these variables itself.
func requirePlugin(r *Run, c *call, file string) bool {
	module := strings.TrimSuffix(filepath.Base(file), ".py")
	return r.extendEnv(c, "PYTHONPATH", string(os.PathListSeparator), filepath.Dir(file)) &&
		r.extendEnv(c, "PYTEST_ADDOPTS", " ", "-p "+module)
}

// isPythonHelper reports whether a file is one that tests in other files may depend on.
func isPythonHelper(file string) bool {
	name := programName(file)
	return !strings.HasSuffix(name, ".py") || !strings.HasPrefix(name, "test") && !strings.HasSuffix(name, "_test.py")
}
