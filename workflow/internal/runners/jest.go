package runners

import (
	_ "embed" // for the script
	"os"
	"path/filepath"
	"strings"
)

//go:embed plugins/jest.cjs
var jestScript string

func recogniseJest(words []string) int { return recogniseNodeProgram(words, "jest") }

func askJest(r *Run, c *call) reader {
	watches := hasFlag(c.args, "--watch", "--watchAll") && !hasWord(c.args, "--watch=false", "--watchAll=false")
	if watches || hasFlag(c.args, "-h", "--help", "-v", "--version", "--listTests", "--showConfig", "--clearCache",
		"--collectTests", "--init") {
		return nil
	}
	// A script for ES modules often sets NODE_OPTIONS itself. Jest loads a filter early enough too.
	asFilter := func() bool {
		return !hasFlag(c.args, "--filter", "-c", "--config") && !configuresJestFilter(c.dir) &&
			r.addArgs(c, "--filter="+r.scriptPath("jest"))
	}
	return r.preload(c, "jest", jestScript, asFilter)
}

func configuresJestFilter(dir string) bool {
	entries, _ := os.ReadDir(dir) // Jest cannot read such a folder either.
	for _, entry := range entries {
		isConfig := entry.Name() == "package.json" || strings.HasPrefix(entry.Name(), "jest.config.")
		if isConfig && containsAny(contentOf(filepath.Join(dir, entry.Name())), `filter:`, `filter":`, `filter':`) {
			return true
		}
	}
	return false
}
