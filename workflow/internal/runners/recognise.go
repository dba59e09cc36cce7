package runners

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"comet/engine/shell"
)

const (
	// maxScripts ends scripts that call each other.
	maxScripts = 256
	maxScript  = 8 << 10
)

// finder follows a command through wrappers and scripts to the runners that it calls.
type finder struct {
	argv    []string
	calls   []*call
	scripts int
}

func findCalls(request Request) []*call {
	f := finder{argv: request.Argv}
	f.command(request.Argv, call{dir: filepath.Join(request.Root, filepath.FromSlash(request.Cwd)), open: true})
	return f.calls
}

// command looks at one command's words. Outside a script they are the end of the Argv.
func (f *finder) command(words []string, c call) {
	if len(words) == 0 {
		return
	}
	for _, runner := range table() {
		if n := runner.recognise(words); n > 0 {
			c.runner, c.program, c.args = runner, words[:n], words[n:]
			f.calls = append(f.calls, &c)
			return
		}
	}
	program, args := programName(words[0]), words[1:]
	switch program {
	case "env", "cross-env":
		f.env(args, c)
	case "npx", "pnpx", "bunx", "c8", "nyc":
		f.wrapped(args, c, "-p", "--package", "-r", "--reporter")
	case "uv", "poetry", "pdm", "pipenv":
		if len(args) > 0 && args[0] == "run" && !hasFlag(args, "--directory") {
			f.wrapped(args[1:], c, "--with", "--with-requirements", "--extra", "--group", "--python", "-p", "--package",
				"--project", "--env-file")
		}
	case "npm", "pnpm", "yarn", "bun":
		f.packageManager(program, args, c)
	case "sh", "bash":
		if len(args) == 2 && isOneOf(args[0], "-c", "-ec") {
			c.open = false
			f.script(args[1], nil, c)
		}
	}
}

// wrapped looks at the command that follows a wrapper's own flags.
func (f *finder) wrapped(args []string, c call, valueFlags ...string) {
	if indexes := operands(args, valueFlags...); len(indexes) > 0 {
		f.command(args[indexes[0]:], c)
	}
}

func (f *finder) env(args []string, c call) {
	for len(args) > 1 {
		name, value, assigns := strings.Cut(args[0], "=")
		switch {
		case args[0] == "-u":
			c.assign(args[1], "", -1)
			args = args[1:]
		case args[0] == "--":
		case strings.HasPrefix(args[0], "-"):
			return
		case !assigns:
			f.command(args, c)
			return
		case c.inScript:
			c.assign(name, value, -1)
		default:
			c.assign(name, value, len(f.argv)-len(args))
		}
		args = args[1:]
	}
	f.command(args, c)
}

func (f *finder) packageManager(manager string, args []string, c call) {
	args, known := managerFlags(args, &c)
	if !known || len(args) == 0 {
		return
	}
	switch {
	case isOneOf(args[0], "exec", "x", "dlx"):
		// Without the separator, npm would take the flags that are added for its own.
		if manager != "npm" || slices.Contains(args, "--") {
			f.wrapped(args[1:], c, "-p", "--package")
		}
		return
	case isOneOf(args[0], "run", "run-script"):
		args, known = managerFlags(args[1:], &c)
	case manager == "npm":
		known = isOneOf(args[0], "test", "t", "tst")
		args = slices.Concat([]string{"test"}, args[1:])
	case manager == "bun":
		// That is Bun's own runner, whatever the scripts say.
		known = args[0] != "test"
	}
	if known && len(args) > 0 {
		f.packageScript(manager, args, c)
	}
}

// managerFlags returns what follows a package manager's flags. With a flag that it does not know, such as one that
// chooses workspaces, it cannot tell which script runs.
func managerFlags(args []string, c *call) (rest []string, known bool) {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
		name, value, joined := strings.Cut(args[0], "=")
		args = args[1:]
		switch name {
		case "-s", "--silent", "-q", "--quiet", "--if-present", "--offline", "--no-color":
		case "--prefix", "-C", "--dir", "--cwd":
			if !joined && len(args) > 0 {
				value, args = args[0], args[1:]
			}
			c.dir = resolve(c.dir, value)
		default:
			return nil, false
		}
	}
	return args, true
}

// packageScript looks at the script that words[0] names, with the rest of the words for it.
func (f *finder) packageScript(manager string, words []string, c call) {
	name, args := words[0], words[1:]
	if manager == "npm" {
		own, passed, separated := cutAt(args, "--")
		own, known := managerFlags(own, &c)
		if !known || slices.ContainsFunc(own, func(word string) bool { return strings.HasPrefix(word, "-") }) {
			return
		}
		args = slices.Concat(own, passed)
		if !separated {
			c.separators = slices.Concat(c.separators, []string{"--"})
		}
	}
	dir := nearest(c.dir, "package.json")
	var manifest struct{ Scripts map[string]any }
	if dir == "" || json.Unmarshal([]byte(contentOf(filepath.Join(dir, "package.json"))), &manifest) != nil {
		return
	}
	script, exists := manifest.Scripts[name].(string)
	if !exists {
		if manager != "npm" {
			f.command(words, c)
		}
		return
	}
	c.dir = dir
	before, _ := manifest.Scripts["pre"+name].(string)
	after, _ := manifest.Scripts["post"+name].(string)
	first, main, last := c, c, c
	first.open, last.open = false, false
	first.followed, main.followed = true, c.followed || after != ""
	f.script(before, nil, first)
	f.script(script, args, main)
	f.script(after, nil, last)
}

func cutAt(words []string, separator string) (before, after []string, found bool) {
	i := slices.Index(words, separator)
	if i < 0 {
		return words, nil, false
	}
	return words[:i], words[i+1:], true
}

// script looks at each step of a shell line. The last one also gets args.
func (f *finder) script(line string, args []string, c call) {
	f.scripts++
	if f.scripts > maxScripts || len(line) > maxScript {
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return
	}
	c.inScript = true
	var steps []*syntax.Stmt
	for _, statement := range file.Stmts {
		steps = appendSteps(steps, statement)
	}
	for i, statement := range steps {
		if declaration, ok := statement.Cmd.(*syntax.DeclClause); ok {
			assignAll(&c, line, declaration.Args)
		}
		command, simple := statement.Cmd.(*syntax.CallExpr)
		if !simple {
			continue
		}
		step := c
		assignAll(&step, line, command.Assigns)
		words := step.literals(line, command.Args)
		if len(words) == 2 && words[0] == "cd" {
			c.dir = resolve(c.dir, words[1])
			continue
		}
		last := i == len(steps)-1
		if last {
			words = append(words, args...)
		}
		endsLine := strings.TrimSpace(line[command.End().Offset():]) == ""
		step.open = c.open && endsLine && len(statement.Redirs) == 0
		step.followed = c.followed || !last
		f.command(words, step)
	}
}

// appendSteps flattens a && b, a || b and a | b.
func appendSteps(steps []*syntax.Stmt, statement *syntax.Stmt) []*syntax.Stmt {
	if pair, ok := statement.Cmd.(*syntax.BinaryCmd); ok {
		return appendSteps(appendSteps(steps, pair.X), pair.Y)
	}
	return append(steps, statement)
}

func assignAll(c *call, line string, assigns []*syntax.Assign) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		value := ""
		if assign.Value != nil {
			value, _ = literal(line, assign.Value)
		}
		c.assign(assign.Name.Value, value, -1)
	}
}

func (c *call) literals(line string, words []*syntax.Word) []string {
	values := make([]string, len(words))
	for i, word := range words {
		var fixed bool
		values[i], fixed = literal(line, word)
		c.expands = c.expands || !fixed
	}
	return values
}

// literal returns a word's value, or its source if that depends on an expansion.
func literal(line string, word *syntax.Word) (string, bool) {
	source := line[word.Pos().Offset():word.End().Offset()]
	argv, err := shell.Split(": " + source)
	if err != nil || len(argv) != 2 {
		return source, false
	}
	return argv[1], true
}
