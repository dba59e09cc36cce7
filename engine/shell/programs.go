package shell

import (
	"cmp"
	"os"
	"slices"
	"strings"
)

// readers cannot write a file, whatever their arguments. mkdir makes only folders, which Git does not see.
const readers = ": [ ag basename break cat cmp column comm continue cut date df diff dirname du echo egrep exit " +
	"export expr false fgrep file fold grep head hexdump hostname id jq less ls man md5sum mkdir more nl nproc od " +
	"paste printenv printf ps pwd read readlink realpath return rev rg seq set sha1sum sha256sum shasum sleep stat " +
	"strings tac tail test tr true type uname unset wait wc whereis which whoami"

// command is the table of the programs that comet knows.
func (a *analyzer) command(argv []string) {
	if len(argv) == 0 {
		return
	}
	program, args := argv[0], argv[1:]
	name := a.System.Program(program)
	line := strings.Join(argv, " ")
	isRelative := a.System.HasFolder(program) && !a.System.IsAbs(program) && program[0] != '/'
	switch {
	case isRelative && name != "comet": // a script of the project, by any name
		a.rewrite(name, args, line) // such as node_modules/.bin/prettier
		a.unverified(line)
	case among(name, readers):
	case a.PowerShell && a.cmdlet(name, args, line):
	case among(name, "cd pushd"):
		a.changeFolder(args)
	case name == "popd":
		a.cwd = ""
	case among(name, "env sudo command builtin exec nohup nice time timeout"):
		a.command(wrapped(name, args))
	case among(name, "bash sh zsh dash"):
		a.innerShell(args, line)
	case among(name, "rm rmdir unlink"):
		a.writeAll(operands(args, ""), Write{Tree: true, Entry: true}, line)
	case among(name, "touch tee truncate"):
		a.writeAll(operands(args, "-s -d -t -r"), Write{}, line)
	case name == "install" && (hasFlag(args, "d") || hasAny(args, "--directory")): // as mkdir
	case among(name, "cp mv ln install"):
		a.transfer(name, args, line)
	case name == "sed", name == "perl" && slices.ContainsFunc(args, perlInPlace):
		a.writeAll(editedInPlace(args), Write{}, line)
	case name == "git":
		a.git(args, line)
	case name == "comet":
		a.comet(args)
	case among(name, "apply_patch applypatch"):
		a.patch(args, line)
	case name == "sqlite3":
		a.sqlite(args, line)
	default:
		a.otherProgram(name, args, line)
	}
}

func (a *analyzer) otherProgram(name string, args []string, line string) {
	paths, known := outputsOf(name, args)
	a.writeAll(paths, Write{}, line)
	if known {
		return
	}
	if tool := launched(name, args); len(tool) > 0 {
		name, _, _ = strings.Cut(tool[0], "@") // as in prettier@3
		args = tool[1:]
	}
	a.rewrite(name, args, line)
	a.unverified(line)
}

func (a *analyzer) changeFolder(args []string) {
	if slices.Contains(args, "-") {
		a.cwd = ""
		return
	}
	a.cwd = a.abs(firstOr(operands(args, ""), a.home))
}

// wrapped returns the command that a wrapper such as env or timeout runs.
func wrapped(name string, args []string) []string {
	if first, _ := splitFirst(args); name == "command" && hasFlag(first, "v") {
		return nil
	}
	for i, arg := range args {
		isNumber := strings.IndexAny(arg, "0123456789") == 0
		if !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") && !isNumber {
			return args[i:]
		}
	}
	return nil
}

// innerShell follows the script of `bash -c`.
func (a *analyzer) innerShell(args []string, line string) {
	script := firstOr(operands(args, "-o"), unknown)
	if !hasFlag(args, "c") || script == unknown {
		a.unverified(line)
		return
	}
	inner := a.subshell()
	inner.depth++
	inner.PowerShell = false
	inner.script(script)
}

// transfer judges cp, mv and their like, whose last operand may be a folder to put the others in.
func (a *analyzer) transfer(name string, args []string, line string) {
	sources, target := operands(args, "-t -m -o -g -S"), option(args, "-t --target-directory")
	if target == "" && len(sources) > 1 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	info, err := os.Stat(a.abs(target))
	into := target == "" || strings.HasSuffix(target, "/") || err == nil && info.IsDir()
	for _, source := range sources {
		written := Write{Path: target, Entry: name != "cp"}
		if into {
			written.Path = cmp.Or(target, ".") + "/" + a.System.Base(source)
		}
		a.write(written, line)
		if name == "mv" {
			a.write(Write{Path: source, Tree: true, Entry: true}, line)
		}
	}
}

func (a *analyzer) patch(args []string, line string) {
	paths := PatchPaths(a.stdin + strings.Join(args, "\n"))
	if len(paths) == 0 {
		a.unverified(line)
	}
	a.writeAll(paths, Write{}, line)
}

// comet's own commands are trusted. What one runs as a check is on record, so only its known writes count.
func (a *analyzer) comet(args []string) {
	a.Comet = append(a.Comet, args)
	separator := slices.Index(args, "--")
	if separator < 0 {
		return
	}
	own, check := args[:separator], args[separator+1:]
	if slices.Contains(own, "run") || slices.Contains(own, "done") {
		unverifiedBefore := len(a.Unverified)
		a.subshell().command(check)
		a.Unverified = a.Unverified[:unverifiedBefore]
	}
}
