package runners

import (
	_ "embed" // for the scripts
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"comet/engine/text"
)

//go:embed plugins/common.cjs
var commonScript string

// nodeSettings is what a script in plugins/ reads.
type nodeSettings struct {
	// Option is what was added to NODE_OPTIONS, for the script to take out again.
	Option    string   `json:"option"`
	Files     []string `json:"files"`
	Pattern   string   `json:"pattern"`
	KeepGoing bool     `json:"keepGoing"`
}

// recogniseNodeProgram finds a package's program by its name, or as the file that node runs.
func recogniseNodeProgram(words []string, name string) int {
	if program, _, _ := strings.Cut(programName(words[0]), "@"); program == name {
		return 1
	}
	indexes := operands(words[1:], nodeValueFlags()...)
	if programName(words[0]) != "node" || len(indexes) == 0 {
		return 0
	}
	file := words[1+indexes[0]]
	if !strings.Contains(file, "node_modules") || !isOneOf(programName(file), name, name+".js", name+".mjs") {
		return 0
	}
	return indexes[0] + 2
}

// scriptPath returns where installScript puts a runner's script.
func (r *Run) scriptPath(runner string) string {
	return filepath.Join(r.request.Scratch, runner, "comet.cjs")
}

// installScript writes a runner's script with its settings, and returns the reader of its report.
func (r *Run) installScript(c *call, runner, script string, settings nodeSettings) reader {
	folder, installed := r.install(runner, map[string]string{
		"comet.cjs": script, "common.cjs": commonScript, "settings.json": text.Encode(settings),
	})
	if !installed {
		return nil
	}
	return func(int) (*Report, error) { return readEvents(r, c, folder) }
}

// preload has node load a script before the runner, wherever in a package's scripts that is. The script narrows the
// run, within what the runner would have run.
func (r *Run) preload(c *call, runner, script string, otherwise func() bool) reader {
	settings := nodeSettings{Option: "--require " + nodeQuote(r.scriptPath(runner)), KeepGoing: r.request.KeepGoing}
	if files := r.wantedFiles(); len(files) > 0 && !slices.ContainsFunc(files, isJavaScriptHelper) {
		settings.Files, settings.Pattern = files, namePattern(r.wantedTests())
	}
	read := r.installScript(c, runner, script, settings)
	if read == nil || !r.extendEnv(c, "NODE_OPTIONS", " ", settings.Option) && !otherwise() {
		return nil
	}
	r.Narrowed = len(settings.Files) > 0
	return read
}

// isJavaScriptHelper reports whether a file is one that tests in other files may depend on: it declares none itself.
func isJavaScriptHelper(file string) bool {
	name := filepath.Base(file)
	if !isJavaScript(name) {
		return true
	}
	if containsAny(name, ".test.", ".spec.") {
		return false
	}
	return !regexp.MustCompile(`(?m)^\s*(describe|it|test|suite)[.(]`).MatchString(contentOf(file))
}

// namePattern matches the tests' full names, whose parts runners join with " " or with " > ".
func namePattern(tests []Test) string {
	var names []string
	for _, test := range tests {
		for _, name := range []string{test.Name, unnumbered(test.Name)} {
			name = strings.ReplaceAll(regexp.QuoteMeta(name), " > ", " (?:> )?")
			names = append(names, strings.ReplaceAll(name, rootMark, ".*"))
		}
	}
	pattern := "^ ?(?:" + strings.Join(slices.Compact(names), "|") + ")$"
	if len(tests) == 0 || !fits([]string{pattern}) {
		return ""
	}
	return pattern
}

// nodeQuote quotes a word for NODE_OPTIONS.
func nodeQuote(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}
