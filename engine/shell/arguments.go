package shell

import (
	"slices"
	"strings"
)

// among reports whether word is in a list of words that spaces separate. Such a list costs nothing at start.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

// operands returns the arguments that are not options. valued are the options that take the next word.
func operands(args []string, valued string) (rest []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(rest, args[i+1:]...)
		case among(arg, valued):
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
		name, value, joined := strings.Cut(arg, "=")
		switch {
		case joined && among(name, names):
			return value
		case among(arg, names) && i+1 < len(args):
			return args[i+1]
		case len(arg) > 2 && arg[0] == '-' && among(arg[:2], names):
			return arg[2:]
		}
	}
	return ""
}

// hasFlag reports whether a one-letter flag is given, alone or in a cluster.
func hasFlag(args []string, letter string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, letter)
	})
}

// firstOr returns the first word, or the fallback if there is none.
func firstOr(words []string, fallback string) string {
	if len(words) == 0 {
		return fallback
	}
	return words[0]
}

// splitFirst returns a list of the first word, and the others. Both are empty if words is.
func splitFirst(words []string) (first, others []string) {
	n := min(1, len(words))
	return words[:n], words[n:]
}
