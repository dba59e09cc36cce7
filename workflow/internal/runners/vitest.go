package runners

import _ "embed" // for the script

//go:embed plugins/vitest.cjs
var vitestScript string

func recogniseVitest(words []string) int { return recogniseNodeProgram(words, "vitest") }

func askVitest(r *Run, c *call) reader {
	runsNoTestOnce := len(c.args) > 0 && isOneOf(c.args[0], "watch", "dev", "bench", "list", "init")
	if runsNoTestOnce || hasWord(c.args, "-w", "--watch", "-h", "--help", "-v", "--version", "--clearCache") {
		return nil
	}
	return r.preload(c, "vitest", vitestScript, func() bool { return false })
}
