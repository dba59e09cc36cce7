package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// manual returns the text of the README and of each page of the docs, by path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("there are no docs: %v", err)
	}
	pages := map[string]string{}
	for _, path := range append(paths, "../README.md") {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(content)
	}
	return pages
}

// cometCalls returns the arguments of each call of comet in a shell script.
func cometCalls(t *testing.T, script string) (calls [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in:\n%s", err, script)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "comet" {
			args, err := expand.Fields(nil, call.Args[1:]...)
			if err != nil {
				t.Fatalf("%v in:\n%s", err, script)
			}
			calls = append(calls, args)
		}
		return true
	})
	return calls
}

// fixtures/manual runs the recipes. This also covers those that it cannot run.
func TestEveryRecipeOfTheManualParses(t *testing.T) {
	recipes := regexp.MustCompile("(?m)^```sh\n((?s:.*?))^```$|^\\$ (.+)$")
	count := 0
	for path, page := range manual(t) {
		for _, recipe := range recipes.FindAllStringSubmatch(page, -1) {
			for _, args := range cometCalls(t, recipe[1]+recipe[2]) {
				count++
				if _, err := (&call{Process: Process{Args: args, Stdout: io.Discard}}).parse(); err != nil {
					t.Errorf("%s: comet %s: %v", path, strings.Join(args, " "), err)
				}
			}
		}
	}
	if count <= len(commands()) {
		t.Errorf("only %d commands were found", count)
	}
}

// A sentence may name a command without its arguments, so only the name and the flags are checked.
func TestTheManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	mentions := regexp.MustCompile("`comet ([a-z][^`]*)`")
	for path, page := range manual(t) {
		for _, mention := range mentions.FindAllStringSubmatch(page, -1) {
			own, _, _ := strings.Cut(mention[1], " -- ")
			own, _, _ = strings.Cut(own, " | ")
			words := strings.Fields(own)
			cmd, args := findCommand(words)
			if cmd == nil {
				if len(below(words)) == 0 {
					t.Errorf("%s: %s is no command", path, mention[0])
				}
				continue
			}
			for _, arg := range args {
				if name, isFlag := strings.CutPrefix(arg, "--"); isFlag && !hasFlag(t, cmd, name) {
					t.Errorf("%s: %s has no flag %s", path, mention[0], arg)
				}
			}
		}
	}
}

func hasFlag(t *testing.T, cmd *command, name string) bool {
	t.Helper()
	parser, err := cmd.parser(cmd.make(), &globals{}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return name == "help" || slices.ContainsFunc(parser.Model.Flags, func(f *kong.Flag) bool { return f.Name == name })
}
