package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// rewriter is a formatter or a fixer, which rewrites the files and folders that it is given.
type rewriter struct {
	// command is the program, and its subcommand if it has one.
	command string
	// needs are options of which one makes it write, and unless those that keep it from writing.
	needs, unless string
	// valued are the options that take the next word.
	valued string
	// filters means that with no operand it reads standard input, instead of taking the current folder.
	filters bool
}

func rewriters() []rewriter {
	const dry = "--check --diff"
	return []rewriter{
		{command: "gofmt", needs: "-w", valued: "-r", filters: true},
		{command: "gofumpt", needs: "-w", valued: "-lang", filters: true},
		{command: "goimports", needs: "-w", valued: "-local", filters: true},
		{command: "go fmt", unless: "-n"},
		{command: "go fix", unless: "-n -diff"},
		{command: "golangci-lint run", needs: "--fix", valued: "-c --config -E -D --timeout"},
		{command: "prettier", needs: "-w --write", valued: "--config --ignore-path --parser", filters: true},
		{command: "eslint", needs: "--fix", valued: "-c --config --ext --rule --max-warnings"},
		{command: "biome", needs: "--write --fix"},
		{command: "black", unless: dry + " -c", valued: "-l --line-length -t --config --exclude", filters: true},
		{command: "isort", unless: dry + " -c --check-only", valued: "--profile -l", filters: true},
		{command: "ruff format", unless: dry, valued: "--config --line-length --exclude"},
		{command: "ruff check", needs: "--fix", unless: "--diff", valued: "--config --select --ignore --exclude"},
		{command: "rustfmt", unless: dry + " --emit", valued: "--edition --config --config-path", filters: true},
		{command: "cargo fmt", unless: dry, valued: "-p --package --manifest-path"},
		{command: "cargo fix", valued: "-p --package --manifest-path"},
		{command: "cargo clippy", needs: "--fix", valued: "-p --package --manifest-path"},
		{command: "clang-format", needs: "-i", unless: "-n --dry-run", filters: true},
		{command: "shfmt", needs: "-w --write", valued: "-i -ln", filters: true},
	}
}

// rewrite notes the writes of a formatter or a package manager. Either may write more, so the line stays unverified.
func (a *analyzer) rewrite(name string, args []string, line string) {
	if hasAny(args, "-h --help --version --dry-run") {
		return
	}
	if manifest := manifestOf(name, args); manifest != "" && a.cwd != "" {
		a.write(Write{Path: nearest(a.cwd, manifest)}, line)
	}
	for _, r := range rewriters() {
		for _, path := range r.targets(name, args) {
			path = strings.TrimSuffix(path, "...") // a pattern of Go packages
			info, err := os.Stat(a.abs(path))
			switch {
			case err == nil:
				a.write(Write{Path: path, Some: info.IsDir()}, line)
			case strings.Contains(path, "*"): // a pattern that the program expands itself
				a.write(Write{Path: filepath.Dir(path[:strings.Index(path, "*")+1]), Some: true}, line)
			}
		}
	}
}

// targets returns what a command line has this rewriter write, or nothing if it is another's or only checks.
func (r rewriter) targets(name string, args []string) []string {
	program, verb, hasVerb := strings.Cut(r.command, " ")
	if program != name || hasVerb && firstOr(args, "") != verb {
		return nil
	}
	if r.needs != "" && !hasAny(args, r.needs) || hasAny(args, r.unless) {
		return nil
	}
	if hasVerb {
		args = args[1:]
	}
	if name == "cargo" { // its operands are not paths
		return []string{"."}
	}
	paths := operands(args, r.valued)
	if len(paths) == 0 && !r.filters {
		return []string{"."}
	}
	return paths
}

// manifestOf names the file of dependencies that a package manager's command edits, or returns "".
// Installing what the file already lists does not edit it.
func manifestOf(name string, args []string) string {
	words := operands(args, "--registry -w --workspace --filter --loglevel --cache --omit --include")
	if len(words) == 0 || hasAny(args, "-g --global --no-save -diff -json -print") {
		return ""
	}
	if option(args, "-C --prefix --cwd --dir --directory --project --manifest-path") != "" { // it works elsewhere
		return ""
	}
	verb, rest := words[0], words[1:]
	switch {
	case name == "go" && (verb == "get" || verb == "mod" && among(firstOr(rest, ""), "tidy edit")):
		return "go.mod"
	case among(name, "npm pnpm yarn bun") && among(verb, "add i install remove rm uninstall") && len(rest) > 0:
		return "package.json"
	case name == "cargo" && among(verb, "add remove rm"):
		return "Cargo.toml"
	case among(name, "uv poetry pdm") && among(verb, "add remove"):
		return "pyproject.toml"
	}
	return ""
}

// nearest returns the file of that name in a folder or the closest above it, or else where a new one would go.
func nearest(folder, name string) string {
	for dir := filepath.Clean(folder); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return filepath.Join(folder, name)
}

// launched returns the tool that a launcher such as npx runs, with its arguments, or nil.
func launched(name string, args []string) []string {
	first := firstOr(args, "")
	switch {
	case among(name, "npx bunx uvx"):
		return wrapped(name, args)
	case among(name, "python python3") && first == "-m",
		among(name, "uv poetry pdm") && first == "run",
		among(name, "npm pnpm yarn") && among(first, "exec dlx"):
		return wrapped(name, args[1:])
	case among(name, "pnpm yarn") && among(first, "prettier eslint biome"):
		return args
	}
	return nil
}

func hasAny(args []string, options string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return among(arg, options) })
}
