package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"comet/engine/text"
)

// WithFlag gives a flag to each run of a program in a command line that lacks it, after the program's own
// arguments. It returns "" if that changes nothing.
func WithFlag(line, program, flag, value string) string {
	file, err := parse(line)
	if err != nil {
		return ""
	}
	var places []uint
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, isCall := node.(*syntax.CallExpr); isCall && len(call.Args) > 1 && call.Args[0].Lit() == program {
			if own := ownArguments(call); !slices.ContainsFunc(own, isFlag(flag)) {
				places = append(places, own[len(own)-1].End().Offset())
			}
		}
		return true
	})
	if places == nil {
		return ""
	}
	slices.Sort(places)
	for _, at := range slices.Backward(places) {
		line = line[:at] + " " + text.Command(flag, value) + line[at:]
	}
	return line
}

// ownArguments returns a call's words up to "--", with the program's name.
func ownArguments(call *syntax.CallExpr) []*syntax.Word {
	if end := slices.IndexFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == "--" }); end > 0 {
		return call.Args[:end]
	}
	return call.Args
}

func isFlag(flag string) func(*syntax.Word) bool {
	return func(word *syntax.Word) bool {
		start, isLiteral := word.Parts[0].(*syntax.Lit)
		return isLiteral && (start.Value == flag || strings.HasPrefix(start.Value, flag+"="))
	}
}
