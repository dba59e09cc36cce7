package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"comet/engine/text"
)

// Effects is what a command line is known to do.
type Effects struct {
	Writes []Write
	// Unverified are the commands that may write anywhere.
	Unverified []string
	// Comet holds the arguments of each run of comet itself.
	Comet [][]string
}

// Write is a path that a command creates, changes or removes.
type Write struct {
	// Path is absolute and not cleaned, so that ".." after a link still means what it does to the kernel.
	Path string
	// Tree means that everything below it goes too.
	Tree bool
	// Entry means that a link at Path is itself replaced or removed, not written through.
	Entry bool
}

// unknown stands for a word whose value depends on an expansion.
const unknown = "\x00"

const maxNesting = 4

// analyzer follows one shell's working folder, which is "" once it is not known.
type analyzer struct {
	*Effects
	cwd, home string
	depth     int
	// stdin is the here-document of the command at hand.
	stdin string
}

// Analyze reads a command line as bash would, in the folder cwd.
func Analyze(line, cwd, home string) Effects {
	a := &analyzer{Effects: &Effects{}, cwd: cwd, home: home}
	a.script(line)
	return *a.Effects
}

func (a *analyzer) script(line string) {
	file, err := parse(line)
	if err != nil || a.depth > maxNesting {
		a.unverified(line)
		return
	}
	a.walk(file)
}

func (a *analyzer) subshell() *analyzer {
	inner := *a
	return &inner
}

func (a *analyzer) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if !node.Background {
				a.statement(node)
				return true
			}
			a.apart(&syntax.Stmt{Cmd: node.Cmd, Redirs: node.Redirs})
		case *syntax.BinaryCmd:
			if node.Op != syntax.Pipe && node.Op != syntax.PipeAll {
				return true
			}
			a.apart(node.X)
			a.apart(node.Y)
		case *syntax.Subshell:
			a.apart(node.Stmts...)
		case *syntax.CmdSubst:
			a.apart(node.Stmts...)
		case *syntax.ProcSubst:
			a.apart(node.Stmts...)
		default:
			return true
		}
		return false
	})
}

// apart walks statements that run in a process of their own, where cd changes nothing for the rest.
func (a *analyzer) apart(stmts ...*syntax.Stmt) {
	shell := a.subshell()
	for _, stmt := range stmts {
		shell.walk(stmt)
	}
}

func (a *analyzer) statement(stmt *syntax.Stmt) {
	a.stdin = ""
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			if redirect.Hdoc != nil {
				a.stdin = redirect.Hdoc.Lit()
			}
		case syntax.RdrIn, syntax.DplIn, syntax.WordHdoc:
		default:
			for _, target := range a.expand(redirect.Word) {
				if redirect.Op != syntax.DplOut || strings.Trim(target, "0123456789-") != "" { // 2>&1 names no file
					a.write(Write{Path: target}, "> "+target)
				}
			}
		}
	}
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		var argv []string
		for _, word := range call.Args {
			argv = append(argv, a.expand(word)...)
		}
		a.command(argv)
	}
}

// expand returns a word's values, with ~, braces and patterns expanded; or unknown.
func (a *analyzer) expand(word *syntax.Word) (values []string) {
	if copied := (&syntax.Word{Parts: word.Parts}); syntax.SplitBraces(copied) {
		return a.expandBraces(copied)
	}
	value, literal := unquote(word.Parts, false)
	if !literal {
		return []string{unknown}
	}
	pattern := false
	for i, part := range word.Parts {
		if bare, ok := part.(*syntax.Lit); ok {
			pattern = pattern || strings.ContainsAny(bare.Value, "*?[")
			if i == 0 && (bare.Value == "~" || strings.HasPrefix(bare.Value, "~/")) {
				value = a.home + value[1:]
			}
		}
	}
	if abs := a.abs(value); pattern && abs != "" && strings.Count(value, "*") <= 3 {
		matches, _ := filepath.Glob(abs)
		for _, match := range matches {
			if !strings.HasPrefix(filepath.Base(match), ".") || strings.HasPrefix(filepath.Base(value), ".") { // as a shell leaves out hidden files
				values = append(values, match)
			}
		}
	}
	if values == nil {
		return []string{value}
	}
	return values
}

// expandBraces handles one plain list such as {a,b}, which is all that people write.
func (a *analyzer) expandBraces(word *syntax.Word) (values []string) {
	for i, part := range word.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		for _, element := range braces.Elems {
			value, literal := unquote(append(append(word.Parts[:i:i], element.Parts...), word.Parts[i+1:]...), false)
			if !literal || braces.Sequence {
				return []string{unknown}
			}
			values = append(values, value)
		}
	}
	if values == nil {
		value, _ := unquote(word.Parts, false)
		return []string{value}
	}
	return values
}

// abs returns "" for a path that cannot be known.
func (a *analyzer) abs(path string) string {
	switch {
	case strings.Contains(path, unknown):
		return ""
	case filepath.IsAbs(path):
		return path
	case a.cwd == "":
		return ""
	}
	return a.cwd + string(filepath.Separator) + path
}

func (a *analyzer) write(w Write, command string) {
	if w.Path = a.abs(w.Path); w.Path == "" {
		a.unverified(command)
	} else if folder := filepath.ToSlash(filepath.Dir(w.Path)); folder != "/dev" && folder != "/dev/fd" {
		a.Writes = append(a.Writes, w)
	}
}

func (a *analyzer) unverified(command string) {
	a.Unverified = append(a.Unverified, text.Clip(text.OneLine(strings.ReplaceAll(command, unknown, "…")), 120))
}

// PatchPaths returns every path that a Codex apply_patch text adds, updates, deletes or moves to.
func PatchPaths(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if path, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				paths = append(paths, strings.TrimSpace(path))
			}
		}
	}
	return paths
}
