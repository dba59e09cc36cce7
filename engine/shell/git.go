package shell

import (
	"slices"
	"strings"
)

// quietGit are the subcommands that leave the worktree's files as they are.
const quietGit = "add blame branch cat-file check-ignore commit config describe diff fetch for-each-ref grep help " +
	"log ls-files ls-remote ls-tree merge-base push reflog remote rev-list rev-parse shortlog show show-ref status " +
	"symbolic-ref tag version"

func (a *analyzer) git(args []string, line string) {
	there := a.subshell()
	args = there.skipGitOptions(args)
	if len(args) == 0 {
		return
	}
	verb, rest := args[0], args[1:]
	has := func(arg string) bool { return slices.Contains(rest, arg) }
	replaced := Write{Entry: true}
	switch {
	case among(verb, quietGit), among(verb, "stash worktree") && among(firstOr(rest, ""), "list show"):
		if output := option(rest, "--output"); output != "" {
			there.write(Write{Path: output}, line)
		}
	case verb == "mv":
		there.transfer(verb, rest, line)
	case verb == "rm" && has("--cached"), verb == "restore" && has("--staged") && !has("--worktree"): // the index only
	case verb == "rm":
		there.writeAll(operands(rest, "-s --source"), Write{Tree: true, Entry: true}, line)
	case verb == "restore":
		there.writeAll(operands(rest, "-s --source"), replaced, line)
	case verb == "checkout" && has("--"):
		there.writeAll(rest[slices.Index(rest, "--")+1:], replaced, line)
	case verb == "checkout" && has("."): // no branch has that name
		there.writeAll([]string{"."}, replaced, line)
	default:
		a.unverified(line)
	}
}

// skipGitOptions returns the subcommand and its arguments, and follows -C to its folder.
func (a *analyzer) skipGitOptions(args []string) []string {
	for i := 0; i < len(args); i++ {
		switch {
		case !strings.HasPrefix(args[i], "-"):
			return args[i:]
		case args[i] == "-C" && i+1 < len(args):
			i++
			a.cwd = a.abs(args[i])
		case args[i] == "-c":
			i++
		}
	}
	return nil
}
