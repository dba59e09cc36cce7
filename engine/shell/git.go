package shell

import (
	"os"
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
	case verb == "rm" && hasAny(rest, "--cached -n --dry-run"), verb == "restore" && restoresIndexOnly(rest):
	case verb == "rm":
		there.writeAll(operands(rest, "-s --source"), Write{Tree: true, Entry: true}, line)
	case verb == "restore":
		there.writeAll(operands(rest, "-s --source"), replaced, line)
	case verb == "checkout" && has("--"):
		there.writeAll(rest[slices.Index(rest, "--")+1:], replaced, line)
	case verb == "checkout" && len(there.checkedOutPaths(rest)) > 0:
		there.writeAll(there.checkedOutPaths(rest), replaced, line)
	default:
		a.unverified(line)
	}
}

func restoresIndexOnly(args []string) bool {
	// What follows -s is a revision, whose letters are no flags.
	flags := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-s") })
	staged := hasAny(args, "--staged") || hasFlag(flags, "S")
	return staged && !hasAny(args, "--worktree") && !hasFlag(flags, "W")
}

// checkedOutPaths returns the paths of a checkout without "--". The first word may be a branch: it counts only
// as ".", which no branch is named, or as a file that is there. A folder of that name proves nothing.
func (a *analyzer) checkedOutPaths(args []string) []string {
	words := operands(args, "--conflict")
	if len(words) == 0 || hasAny(args, "-b -B -t --track --orphan --detach") {
		return nil
	}
	info, err := os.Stat(a.abs(words[0]))
	isFile := err == nil && !info.IsDir()
	if isFile || strings.HasPrefix(words[0], ".") || strings.HasSuffix(words[0], "/") {
		return words
	}
	return words[1:]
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
