package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func among(name, names string) bool {
	return strings.Contains(" "+names+" ", " "+name+" ") && !strings.Contains(name, " ")
}

// readers cannot write a file, whatever their arguments. mkdir makes only folders, which Git does not see.
const readers = ": [ ag basename break cat cmp column comm continue cut date df diff dirname du echo egrep exit export expr false fgrep file fold grep " +
	"head hexdump hostname id jq less ls man md5sum mkdir more nl nproc od paste printenv printf ps pwd read readlink realpath return rev rg seq set " +
	"sha1sum sha256sum shasum sleep stat strings tac tail test tr true type uname unset wait wc whereis which whoami"

// quietGit are the subcommands that leave the worktree's files as they are.
const quietGit = "add blame branch cat-file check-ignore commit config describe diff fetch for-each-ref grep help log ls-files ls-remote ls-tree " +
	"merge-base push reflog remote rev-list rev-parse shortlog show show-ref status symbolic-ref tag version"

// operands returns the arguments that are not options. valued are the options that take the next word.
func operands(args []string, valued string) (rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(rest, args[i+1:]...)
		case among(arg, valued) && arg != "":
			i++
		case !strings.HasPrefix(arg, "-") || arg == "-":
			rest = append(rest, arg)
		}
	}
	return rest
}

// option returns the value of -x VALUE, -xVALUE or --long=VALUE, or "".
func option(args []string, names string) string {
	for i, arg := range args {
		if name, value, joined := strings.Cut(arg, "="); among(name, names) && joined {
			return value
		} else if among(arg, names) && arg != "" && i+1 < len(args) {
			return args[i+1]
		} else if len(arg) > 2 && arg[0] == '-' && among(arg[:2], names) {
			return arg[2:]
		}
	}
	return ""
}

// hasFlag reports whether a one-letter flag is given, alone or in a cluster, or its long form.
func hasFlag(args []string, letter, long string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return long != "" && strings.HasPrefix(arg, long) || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, letter)
	})
}

func (a *analyzer) command(argv []string) {
	if len(argv) == 0 {
		return
	}
	name, args, line := strings.TrimSuffix(filepath.Base(argv[0]), ".exe"), argv[1:], strings.Join(argv, " ")
	writeAll := func(paths []string, like Write) {
		for _, like.Path = range paths {
			a.write(like, line)
		}
	}
	switch {
	case !filepath.IsAbs(argv[0]) && name != argv[0] && name != "comet": // a script of the project, whatever it is called
		a.unverified(line)
	case among(name, readers):
	case among(name, "cd pushd"):
		a.cwd = a.abs(append(operands(args, ""), a.home)[0])
		if slices.Contains(args, "-") {
			a.cwd = ""
		}
	case name == "popd":
		a.cwd = ""
	case among(name, "env sudo command builtin exec nohup nice time timeout"):
		a.command(wrapped(name, args))
	case among(name, "bash sh zsh dash") && hasFlag(args, "c", "") && len(operands(args, "-o")) > 0 && operands(args, "-o")[0] != unknown:
		inner := a.subshell()
		inner.depth++
		inner.script(operands(args, "-o")[0])
	case among(name, "rm rmdir unlink"):
		writeAll(operands(args, ""), Write{Tree: true, Entry: true})
	case among(name, "touch tee truncate"):
		writeAll(operands(args, "-s -d -t -r"), Write{})
	case among(name, "cp mv ln install"):
		a.transfer(name, args, line)
	case name == "sed" || name == "perl" && slices.ContainsFunc(args, perlInPlace):
		writeAll(editedInPlace(args), Write{})
	case name == "git":
		a.git(args, line)
	case name == "comet":
		a.comet(args)
	case among(name, "apply_patch applypatch") && PatchPaths(a.stdin+strings.Join(args, "\n")) != nil:
		writeAll(PatchPaths(a.stdin+strings.Join(args, "\n")), Write{})
	default:
		paths, known := outputsOf(name, args)
		if writeAll(paths, Write{}); !known {
			a.unverified(line)
		}
	}
}

// wrapped returns the command that a wrapper such as env or timeout runs.
func wrapped(name string, args []string) []string {
	if name == "command" && hasFlag(args[:min(1, len(args))], "v", "") {
		return nil
	}
	for len(args) > 0 && (strings.HasPrefix(args[0], "-") || strings.Contains(args[0], "=") || strings.IndexAny(args[0], "0123456789") == 0) {
		args = args[1:]
	}
	return args
}

// perlInPlace tells -pi from the i in an option such as -Mstrict.
func perlInPlace(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg[1:], "0123456789alnpw"), "i")
}

func editedInPlace(args []string) []string {
	if !hasFlag(args, "i", "--in-place") {
		return nil
	}
	paths := slices.DeleteFunc(operands(args, "-e -f --expression --file -pe -pie -ne"), func(arg string) bool { return arg == "" }) // BSD's -i ''
	if option(args, "-e -f --expression --file -pe -pie -ne") == "" && len(paths) > 0 {
		return paths[1:] // the first is the script
	}
	return paths
}

// outputsOf knows the programs that only read unless an argument names an output.
func outputsOf(name string, args []string) (paths []string, known bool) {
	rest, line := operands(args, ""), strings.Join(args, " ")
	switch name {
	case "sort", "tree":
		paths = []string{option(args, "-o --output")}
	case "dd":
		paths = []string{option(args, "of")}
	case "uniq":
		paths = operands(args, "-f -s -w")
		paths = paths[min(1, len(paths)):]
	case "chmod", "chown":
		paths = rest[min(1, len(rest)):]
	case "find":
		return nil, !slices.ContainsFunc(args, func(arg string) bool {
			return among(arg, "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls")
		})
	case "awk":
		return nil, !strings.ContainsAny(line, ">|"+unknown) && !strings.Contains(line, "system") && !hasFlag(args, "f", "") && !hasFlag(args, "i", "")
	case "xargs":
		return nil, among(append(operands(args, "-I -n -P -d -L"), "echo")[0], readers)
	case "sqlite3":
		query := strings.ToLower(strings.TrimRight(strings.Join(rest[min(1, len(rest)):], ";"), "; \n"))
		first, _, _ := strings.Cut(strings.TrimSpace(query), " ")
		if !slices.Contains(args, "-readonly") && (!among(first, "select .schema .tables .dump") || strings.Contains(query, ";")) {
			return rest[:min(1, len(rest))], false
		}
	default:
		return nil, false
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" }), true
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
			written.Path = cmp.Or(target, ".") + "/" + filepath.Base(source)
		}
		if a.write(written, line); name == "mv" {
			a.write(Write{Path: source, Tree: true, Entry: true}, line)
		}
	}
}

func (a *analyzer) git(args []string, line string) {
	there := a.subshell()
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" && len(args) > 1 {
			there.cwd = there.abs(args[1])
		}
		if among(args[0], "-C -c") {
			args = args[1:]
		}
		args = args[min(1, len(args)):]
	}
	if len(args) == 0 {
		return
	}
	verb, rest := args[0], args[1:]
	var paths []string
	switch separator := slices.Index(rest, "--"); {
	case among(verb, quietGit), among(verb, "stash worktree") && len(rest) > 0 && among(rest[0], "list show"):
		if output := option(rest, "--output"); output != "" {
			there.write(Write{Path: output}, line)
		}
	case verb == "mv":
		there.transfer(verb, rest, line)
	case verb == "rm" && slices.Contains(rest, "--cached"), verb == "restore" && slices.Contains(rest, "--staged") && !slices.Contains(rest, "--worktree"):
	case verb == "rm" || verb == "restore":
		paths = operands(rest, "-s --source")
	case verb == "checkout" && separator >= 0:
		paths = rest[separator+1:]
	case verb == "checkout" && slices.Contains(rest, "."): // no branch has that name
		paths = []string{"."}
	default:
		a.unverified(line)
	}
	for _, path := range paths {
		there.write(Write{Path: path, Tree: verb == "rm", Entry: true}, line)
	}
}

// comet's own commands are trusted. What one runs as a check is on record, so only its known writes count.
func (a *analyzer) comet(args []string) {
	a.Comet = append(a.Comet, args)
	if i := slices.Index(args, "--"); i >= 0 && (slices.Contains(args[:i], "run") || slices.Contains(args[:i], "done")) {
		unverified := len(a.Unverified)
		a.subshell().command(args[i+1:])
		a.Unverified = a.Unverified[:unverified]
	}
}
