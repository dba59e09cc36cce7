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
	case "chmod", "chown", "chgrp":
		paths = operands(args, "")
		if !slices.ContainsFunc(args, givesMode) {
			_, paths = splitFirst(paths)
		}
	case "curl":
		return withoutStream(option(args, "-o --output")), false
	case "wget":
		return withoutStream(option(args, "-O --output-document")), false
	case "find":
		return nil, !slices.ContainsFunc(args, isFindAction)
	case "awk":
		return nil, awkOnlyReads(args)
	case "xargs":
		return nil, among(firstOr(operands(args, "-I -n -P -d -L"), "echo"), readers)
	default:
		return nil, false
	}
	return withoutEmpty(paths), true
}

// givesMode reports whether an option of chmod stands in place of the mode: -x, or --reference=FILE.
func givesMode(arg string) bool {
	letters, dashed := strings.CutPrefix(arg, "-")
	takesAway := dashed && letters != "" && strings.Trim(letters, "rwxXst") == ""
	return takesAway || strings.HasPrefix(arg, "--reference")
}

// withoutStream returns an output's path, unless it is absent or standard output.
func withoutStream(output string) []string {
	if output == "" || output == "-" {
		return nil
	}
	return []string{output}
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
