package project

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"comet/engine/text"
)

// isOneCommand tells a list of words, [go, test], from a list of commands. A wrong guess
// would pass a check that never ran, so a list that reads well both ways is refused.
func isOneCommand(list value, items []value, cwd string) (bool, error) {
	if len(items) == 0 || slices.ContainsFunc(items, func(item value) bool { return !item.scalar() }) {
		return false, nil
	}
	words := textsOf(items)
	first, rest := words[0], words[1:]
	inBrackets := list.node.Style&yaml.FlowStyle != 0
	programs := programFinder{list.file.project, cwd}
	if hasSpace(first) {
		// Under run, it may be a program with a space in its path.
		return list.key == "run" && (inBrackets || programs.stat(first) != nil), nil
	}
	if isLauncher(first) || slices.ContainsFunc(rest, programs.isArgument) {
		return true, nil
	}
	possible, certain := 0, 0
	for _, item := range rest {
		fields := strings.Fields(item)
		isProgram := programs.isProgram(fields[0], first)
		onDisk := programs.stat(item)
		isLine := len(fields) > 1 && onDisk == nil
		// A script that is missing or not executable must fail, and not pass as an argument.
		isSecondFile := !inBrackets && isPath(first) && isPath(item) && (onDisk == nil || !onDisk.IsDir())
		if isProgram || isLine || isSecondFile {
			possible++
		}
		// A bare name, as in [make, pytest], may as well be a target.
		if isProgram && (len(fields) > 1 || isPath(item)) {
			certain++
		}
	}
	switch {
	case possible == 0:
		return true, nil
	case certain == len(rest) && !inBrackets:
		return false, nil
	}
	return false, refuseAmbiguous(list, words)
}

func refuseAmbiguous(list value, words []string) error {
	key := list.key[strings.LastIndex(list.key, ".")+1:]
	var several []string
	for _, word := range words {
		if hasSpace(word) {
			several = append(several, text.Encode(word))
		} else {
			several = append(several, "["+text.Encode(word)+"]")
		}
	}
	return list.invalid("%s could be %d commands, or one command of %d words", list.key, len(words), len(words)).
		Hint("For %d commands, write `%s: [%s]`. For one, write `%s: %s`.",
			len(words), key, strings.Join(several, ", "), key, text.YAMLValue(text.Command(words...)))
}

func isOperator(word string) bool { return word == "&&" || word == "||" || word == "|" }
func hasSpace(word string) bool   { return strings.ContainsAny(word, " \t\n") }
func isPath(word string) bool     { return strings.ContainsAny(word, `/\`) }
func isFlag(word string) bool     { return strings.HasPrefix(word, "-") }

// launchers check nothing by themselves, so the words after one are its arguments.
const launchers = ` sh bash zsh dash fish pwsh powershell cmd env time timeout nice sudo xargs xvfb-run
	python py node deno bun ruby perl php lua java rscript tsx ts-node elixir
	npm npx pnpm pnpx yarn bunx uv uvx pipx pipenv poetry pdm hatch conda pixi bundle composer coverage
	go cargo dotnet swift mix dart flutter zig stack cabal bazel nix mise docker podman git
	echo cat grep diff cmp test ls shellcheck shfmt bats `

// checkers are taken for programs even where they are not installed.
const checkers = ` make just task rake mvn gradle cmake ctest ninja pytest tox nox mypy pyright ruff flake8 pylint black
	jest vitest mocha eslint tsc prettier biome playwright cypress rspec rubocop phpunit phpstan
	golangci-lint staticcheck govulncheck pre-commit `

func listed(list, word string) bool {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	name = strings.TrimSuffix(name, ".exe")
	names := strings.Fields(list)
	return slices.Contains(names, name) || slices.Contains(names, strings.TrimRight(name, "0123456789."))
}

func isLauncher(word string) bool {
	// A project's own ./test or bin/env is a script like any other.
	installed := !isPath(word) || filepath.IsAbs(word) || strings.Contains(strings.ToLower(word), "python")
	return installed && listed(launchers, word)
}

// programFinder judges words as seen from the folder in which a pin runs.
type programFinder struct {
	project *Project
	cwd     string
}

func (f programFinder) stat(name string) os.FileInfo {
	if !filepath.IsAbs(name) {
		name = f.project.Root.Abs(path.Join(f.cwd, name))
	}
	info, _ := os.Stat(name)
	return info
}

// isArgument reports whether no command can start with the item.
func (f programFinder) isArgument(item string) bool {
	fields := strings.Fields(item)
	if len(fields) == 0 {
		return true
	}
	word := fields[0]
	namesFolders := word == "." || strings.HasSuffix(word, "/") || strings.HasSuffix(word, "...")
	return isFlag(word) || isOperator(word) || namesFolders
}

// isProgram reports whether a word names something to run, where it follows the program first.
func (f programFinder) isProgram(word, first string) bool {
	extension := strings.ToLower(path.Ext(word))
	if slices.Contains([]string{".sh", ".bash", ".zsh", ".bat", ".cmd", ".ps1", ".exe"}, extension) {
		return true
	}
	if !isPath(word) {
		// These are programs too, but far more often a tool's subcommand.
		if slices.Contains([]string{"test", "install", "fmt", "coverage"}, word) {
			return false
		}
		return listed(launchers+checkers, word) || f.isInstalled(word)
	}
	info := f.stat(word)
	if info != nil && info.IsDir() {
		return false
	}
	// One that is yet to be built, or has lost its mode, is known by its looks.
	looksLikeFirst := isPath(first) && path.Ext(first) == path.Ext(word) && path.Dir(first) == path.Dir(word)
	unbuilt := info == nil && extension == "" && strings.HasPrefix(word, "./")
	return isExecutable(info) || looksLikeFirst || unbuilt
}

func (f programFinder) isInstalled(name string) bool {
	return slices.ContainsFunc(filepath.SplitList(f.project.Getenv("PATH")), func(dir string) bool {
		file := filepath.Join(dir, name)
		return isExecutable(f.stat(file)) || f.stat(file+".exe") != nil || f.stat(file+".cmd") != nil
	})
}

func isExecutable(info os.FileInfo) bool {
	return info != nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}
