package runners

import (
	"context"
	_ "embed" // for the script
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

//go:embed plugins/node.cjs
var nodeScript string

const nodeTest = "node --test"

func nodeValueFlags() []string {
	return strings.Fields(`-r --require --import --loader --experimental-loader -C --conditions --env-file
		--test-reporter --test-reporter-destination --test-name-pattern --test-skip-pattern --test-concurrency
		--test-timeout --test-shard --test-coverage-include --test-coverage-exclude
		--test-global-setup --test-isolation`)
}

func recogniseNodeTest(words []string) int {
	flags := words[1:]
	if indexes := operands(flags, nodeValueFlags()...); len(indexes) > 0 {
		flags = flags[:indexes[0]]
	}
	if isOneOf(programName(words[0]), "node", "tsx") && slices.Contains(flags, "--test") {
		return 1
	}
	return 0
}

// askNodeTest adds a reporter. Node wants as many destinations as reporters, and drops its default one for any other.
func askNodeTest(r *Run, c *call) reader {
	options := slices.Concat(strings.Fields(r.getenv(c, "NODE_OPTIONS")), c.args)
	reporters := countFlag(options, "--test-reporter")
	destinations := countFlag(options, "--test-reporter-destination")
	// Every call in a script gets the same options.
	clashes := slices.ContainsFunc(r.calls, func(other *call) bool {
		return other != c && other.runner.name == nodeTest && (reporters > 0 || hasFlag(other.args, "--test-reporter"))
	})
	hidden := hasFlag(options, "--experimental-config-file", "--experimental-default-config-file", "--env-file",
		"--env-file-if-exists", "--permission", "--experimental-permission")
	if clashes || hidden || destinations > reporters || hasFlag(options, "--watch", "--watch-path") {
		return nil
	}
	major := nodeMajor(r, c)
	if major < 20 {
		return nil
	}
	script := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(r.scriptPath("node")), "/")}
	added := []string{"--test-reporter=" + script.String(), "--test-reporter-destination=stderr"}
	switch {
	case reporters == 0 && major < 23:
		added = append(added, "--test-reporter=tap", "--test-reporter-destination=stdout")
	case reporters == 0:
		added = append(added, "--test-reporter=spec", "--test-reporter-destination=stdout")
	case destinations == 0:
		added = append(added, "--test-reporter-destination=stdout")
	}
	settings := nodeSettings{Option: strings.Join(added, " ")}
	read := r.installScript(c, "node", nodeScript, settings)
	if read == nil || !r.extendEnv(c, "NODE_OPTIONS", " ", settings.Option) {
		return nil
	}
	narrowNodeTest(r, c)
	return read
}

// nodeMajor returns the major version of the node that the call will get, or 0.
func nodeMajor(r *Run, c *call) int {
	candidates := []string{resolve(c.dir, c.program[0])}
	if programName(c.program[0]) != "node" || filepath.Base(c.program[0]) == c.program[0] {
		candidates = nil
		for _, folder := range filepath.SplitList(r.getenv(c, "PATH")) {
			candidates = append(candidates, filepath.Join(resolve(c.dir, folder), "node"))
		}
	}
	for _, candidate := range candidates {
		program, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
		command := exec.CommandContext(ctx, program, "--version")
		command.Dir, command.Env, command.WaitDelay = c.dir, r.request.Env, time.Second
		version, err := command.Output()
		cancel()
		major := 0
		if _, scanErr := fmt.Sscanf(string(version), "v%d.", &major); err != nil || scanErr != nil {
			return 0
		}
		return major
	}
	return 0
}

// narrowNodeTest names the wanted files. Node runs any file that is named, so each must be one that it finds.
func narrowNodeTest(r *Run, c *call) {
	indexes := operands(c.args, nodeValueFlags()...)
	// Node takes whatever follows the first file for another.
	endsInFiles := len(indexes) == 0 || indexes[0] == len(c.args)-len(indexes)
	files := r.wantedFiles()
	if len(files) == 0 || c.expands || !endsInFiles || hasFlag(c.args, "--test-shard", "--experimental-test-coverage") {
		return
	}
	args := without(c.args, indexes)
	patterns := c.args[len(args):]
	for _, file := range files {
		name, inside := below(c.dir, file)
		isPlain := inside && isFile(file) && !strings.ContainsAny(name, "*?[]{}()!") && !strings.HasPrefix(name, "-")
		if !isPlain || isJavaScriptHelper(file) || !nodeFinds(patterns, name) {
			return
		}
		args = append(args, name)
	}
	r.Narrowed = r.setArgs(c, args)
}

// nodeFinds reports whether every version of node, given the patterns, runs a file.
func nodeFinds(patterns []string, name string) bool {
	if containsAny("/"+name, "/node_modules/", "/.") {
		return false
	}
	suffix := filepath.Ext(name)
	isPlainScript := isOneOf(suffix, ".js", ".mjs", ".cjs")
	byDefault := isPlainScript && isNodeTestName(strings.TrimSuffix(filepath.Base(name), suffix))
	if len(patterns) == 0 {
		return byDefault || isPlainScript && strings.Contains("/"+name, "/test/")
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = filepath.ToSlash(filepath.Clean(pattern))
		return doublestar.MatchUnvalidated(pattern, name) || byDefault && strings.HasPrefix(name, pattern+"/")
	})
}
