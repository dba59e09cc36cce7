package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"comet/engine/system"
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
	// Some means that Path is a folder, of whose files some may be rewritten.
	Some bool
}

// unknown stands for a word whose value depends on an expansion.
const unknown = "\x00"

const maxNesting = 4

// Shell is what runs a command line.
type Shell struct {
	System system.System
	// PowerShell is false for a POSIX shell, which on Windows is Git Bash.
	PowerShell bool
}

// analyzer follows one shell's working folder, which is "" once it is not known.
type analyzer struct {
	*Effects
	Shell
	cwd, home string
	depth     int
	// stdin is the here-document of the command at hand.
	stdin string
}

// Analyze reads a command line as bash would, in the folder cwd.
func Analyze(line, cwd, home string) Effects {
	return Shell{System: system.Current}.Analyze(line, cwd, home)
}

// Analyze reads a command line as this shell would, in the folder cwd.
func (s Shell) Analyze(line, cwd, home string) Effects {
	a := &analyzer{Effects: &Effects{}, Shell: s, cwd: cwd, home: home}
	a.script(line)
	return *a.Effects
}

func (a *analyzer) script(line string) {
	source := line
	if a.PowerShell {
		source = asPOSIX(text.LF(line))
	}
	file, err := parse(source)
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
			a.redirectOutput(redirect)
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

func (a *analyzer) redirectOutput(redirect *syntax.Redirect) {
	for _, target := range a.expand(redirect.Word) {
		isDescriptor := redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "" // as in 2>&1
		if !isDescriptor {
			a.write(Write{Path: target}, "> "+target)
		}
	}
}

// abs returns "" for a path that cannot be known.
func (a *analyzer) abs(path string) string {
	if strings.Contains(path, unknown) {
		return ""
	}
	return a.System.Abs(a.cwd, path)
}

func (a *analyzer) write(w Write, command string) {
	typed := w.Path
	w.Path = a.abs(typed)
	switch {
	case a.System.IsDevice(typed), a.System.IsDevice(w.Path):
	case w.Path == "":
		a.unverified(command)
	default:
		a.Writes = append(a.Writes, w)
	}
}

// writeAll notes a write to each path, with the other fields of like.
func (a *analyzer) writeAll(paths []string, like Write, command string) {
	for _, path := range paths {
		a.write(Write{Path: path, Tree: like.Tree, Entry: like.Entry}, command)
	}
}

func (a *analyzer) unverified(command string) {
	shown := text.OneLine(strings.ReplaceAll(command, unknown, "…"))
	a.Unverified = append(a.Unverified, text.Clip(shown, 120))
}
