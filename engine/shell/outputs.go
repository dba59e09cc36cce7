package shell

import (
	"slices"
	"strings"
)

// outputsOf knows the programs that only read unless an argument names an output.
// known is false if the program may write to more than the paths.
func outputsOf(name string, args []string) (paths []string, known bool) {
	switch name {
	case "sort", "tree":
		paths = []string{option(args, "-o --output")}
	case "dd":
		paths = []string{option(args, "of")}
	case "uniq":
		_, paths = splitFirst(operands(args, "-f -s -w"))
	case "chmod", "chown":
		_, paths = splitFirst(operands(args, ""))
	case "find":
		return nil, !slices.ContainsFunc(args, isFindAction)
	case "awk":
		return nil, awkOnlyReads(args)
	case "xargs":
		return nil, among(firstOr(operands(args, "-I -n -P -d -L"), "echo"), readers)
	case "sqlite3":
		database, statements := splitFirst(operands(args, ""))
		if !slices.Contains(args, "-readonly") && !isOneQuery(statements) {
			return database, false
		}
	default:
		return nil, false
	}
	return withoutEmpty(paths), true
}

func withoutEmpty(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

func isFindAction(arg string) bool {
	return among(arg, "-delete -exec -execdir -ok -okdir -fprint -fprint0 -fprintf -fls")
}

func awkOnlyReads(args []string) bool {
	if hasFlag(args, "f") || hasFlag(args, "i") { // a script that comet does not see, or an edit in place
		return false
	}
	line := strings.Join(args, " ")
	return !strings.ContainsAny(line, ">|"+unknown) && !strings.Contains(line, "system")
}

func isOneQuery(statements []string) bool {
	query := strings.ToLower(strings.TrimRight(strings.Join(statements, ";"), "; \n"))
	verb, _, _ := strings.Cut(strings.TrimSpace(query), " ")
	return among(verb, "select .schema .tables .dump") && !strings.Contains(query, ";")
}

// perlInPlace tells -pi from the i in an option such as -Mstrict.
func perlInPlace(arg string) bool {
	return strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg[1:], "0123456789alnpw"), "i")
}

// editedInPlace returns the files that sed or perl rewrites.
func editedInPlace(args []string) []string {
	const scriptOptions = "-e -f --expression --file -pe -pie -ne"
	isLongForm := func(arg string) bool { return strings.HasPrefix(arg, "--in-place") }
	if !hasFlag(args, "i") && !slices.ContainsFunc(args, isLongForm) {
		return nil
	}
	paths := withoutEmpty(operands(args, scriptOptions)) // BSD's -i ''
	if option(args, scriptOptions) == "" {
		_, paths = splitFirst(paths) // the first is the script
	}
	return paths
}
