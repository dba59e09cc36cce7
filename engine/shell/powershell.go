package shell

import (
	"slices"
	"strings"
)

// asPOSIX rewrites a PowerShell line so that bash would find the same words and redirections in it. What has no
// such form does not parse, or runs a program that comet does not know, and so is unverified.
func asPOSIX(line string) string {
	var out strings.Builder
	quoted, atStart := false, true
	for line != "" {
		taken, replacement := nextToken(line, quoted)
		switch {
		case line[0] == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(line, "& ") && atStart: // the call operator
			replacement = ""
		}
		if line[0] != ' ' {
			atStart = strings.ContainsAny(line[:1], ";|&\n")
		}
		out.WriteString(replacement)
		line = line[taken:]
	}
	return out.String()
}

// nextToken returns how many bytes the line's first token takes, and what stands for it in bash.
func nextToken(line string, quoted bool) (taken int, replacement string) {
	starts := func(prefix string) bool { return strings.EqualFold(line[:min(len(line), len(prefix))], prefix) }
	switch {
	case starts(`\`):
		return 1, `\\`
	case starts("`") && len(line) > 1:
		return 2, `\` + line[1:2]
	case quoted:
	case starts("'"):
		taken = through(line, 1, "'")
		return taken, line[:taken]
	case starts("@'\n"), starts("@\"\n"):
		// A here-string is only text, be it an argument or the start of a pipeline.
		return through(line, 2, "\n"+line[1:2]+"@"), "echo"
	case starts("*>"):
		return 2, "&>"
	case starts("&&"):
		return 2, "&&"
	case starts(`~\`):
		return 2, "~/"
	case starts("$null"):
		return len("$null"), "/dev/null"
	}
	return 1, line[:1]
}

// through returns the length of line up to the end of the first closer after from, or else the whole length.
func through(line string, from int, closer string) int {
	if i := strings.Index(line[from:], closer); i >= 0 {
		return from + i + len(closer)
	}
	return len(line)
}

// readingCmdlets cannot write a file.
const readingCmdlets = "dir format-list format-table gc gci get-childitem get-command get-content get-item " +
	"get-location md measure-object out-host out-null out-string resolve-path select select-object select-string " +
	"sls test-path write-host write-output"

// cmdlet follows the commands of PowerShell that read, move about or write, under their aliases too. It reports
// whether it knew the command.
func (a *analyzer) cmdlet(name string, args []string, line string) bool {
	given := parameters(args)
	paths := slices.Concat(given["-path"], given["-literalpath"], given["-filepath"], given[""])
	first, _ := splitFirst(paths)
	newFolder := strings.EqualFold(firstOr(slices.Concat(given["-itemtype"], given["-type"]), ""), "directory")
	narrowed := slices.Concat(given["-filter"], given["-include"], given["-exclude"], given["-name"]) != nil
	switch {
	case among(name, readingCmdlets), among(name, "new-item ni") && newFolder:
	case among(name, "set-location sl cd chdir push-location pushd"):
		a.changeFolder(first)
	case name == "pop-location":
		a.cwd = ""
	case !among(name, removingCmdlets+" "+writingCmdlets+" "+copyingCmdlets+" "+movingCmdlets):
		return false
	case given["-whatif"] != nil:
	case narrowed, len(paths) == 0: // as when the paths come through a pipe
		a.unverified(line)
	case among(name, removingCmdlets):
		a.writeAll(paths, Write{Tree: true, Entry: true}, line)
	case among(name, writingCmdlets):
		a.writeAll(first, Write{}, line)
	case among(name, copyingCmdlets):
		a.transfer("cp", append(paths, given["-destination"]...), line)
	default:
		a.transfer("mv", append(paths, given["-destination"]...), line)
	}
	return true
}

const (
	removingCmdlets = "remove-item ri rm rmdir rd del erase"
	writingCmdlets  = "set-content add-content clear-content out-file new-item ni tee-object tee"
	copyingCmdlets  = "copy-item cpi cp copy"
	movingCmdlets   = "move-item mi mv move"
)

// parameters returns a cmdlet's values by the parameter's name in lower case, and under "" those that have none.
func parameters(args []string) map[string][]string {
	given := map[string][]string{}
	name := ""
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") || arg == "-" {
			given[name] = append(given[name], withoutEmpty(strings.Split(arg, ","))...)
			if !strings.HasSuffix(arg, ",") {
				name = ""
			}
			continue
		}
		name = strings.ToLower(arg)
		if isSwitch(name) {
			given[name], name = []string{}, ""
		}
	}
	return given
}

// isSwitch reports whether a parameter takes no further word. PowerShell accepts the start of a name.
func isSwitch(name string) bool {
	const switches = " -append -confirm -force -noclobber -nonewline -passthru -recurse -rf -verbose -whatif"
	return strings.Contains(name, ":") || strings.Contains(switches, " "+name)
}
