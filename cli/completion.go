package cli

import (
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"comet/workflow"
)

type completionCmd struct {
	Shell string `arg:"" optional:"" enum:",bash,zsh,fish" default:"" help:"bash, zsh or fish. The script calls this command back, with the typed words after --."`
}

// Each script offers file names where comet has no candidate.
const (
	bashCompletion = `_comet() {
  local IFS=$'\n'
  COMPREPLY=($(comet completion -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _comet comet
`
	zshCompletion = `#compdef comet
_comet() {
  local -a found
  found=(${(f)"$(comet completion -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _comet comet
`
	fishCompletion = `function __comet_complete
  set -l typing (commandline -ct)
  set -l found (comet completion -- (commandline -opc)[2..] "$typing" 2>/dev/null)
  if set -q found[1]; printf '%s\n' $found; else; __fish_complete_path "$typing"; end
end
complete -c comet -f -a '(__comet_complete)'
`
)

func (cmd *completionCmd) run(c *call) (*reply, error) {
	if c.program != nil {
		return &reply{text: lines(c.completions(c.program)...)}, nil
	}
	switch cmd.Shell {
	case "bash":
		return &reply{text: bashCompletion, verbatim: true}, nil
	case "zsh":
		return &reply{text: zshCompletion, verbatim: true}, nil
	case "fish":
		return &reply{text: fishCompletion, verbatim: true}, nil
	}
	return nil, c.usage("name a shell")
}

// completions returns the ways to finish the last of the words.
func (c *call) completions(words []string) (found []string) {
	typed, prefix := words[:len(words)-1], words[len(words)-1]
	for _, candidate := range c.candidates(typed, prefix) {
		if strings.HasPrefix(candidate, prefix) {
			found = append(found, candidate)
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// candidates returns what may follow the typed words.
func (c *call) candidates(typed []string, prefix string) (found []string) {
	if slices.Contains(typed, "--") {
		return nil
	}
	words, _ := leadingWords(typed)
	for _, cmd := range below(words) {
		found = append(found, strings.Fields(cmd.name)[len(words)])
	}
	cmd, rest := findCommand(typed)
	if cmd == nil {
		return found
	}
	parser, err := cmd.parser(cmd.make(), &globals{}, io.Discard)
	if err != nil {
		return nil
	}
	position, awaited := nextArgument(parser.Model.Flags, rest)
	switch positional := parser.Model.Positional; {
	case awaited != nil:
		return awaited.EnumSlice()
	case strings.HasPrefix(prefix, "-"):
		for _, flag := range parser.Model.Flags {
			found = append(found, "--"+flag.Name)
		}
	case position < len(positional) && positional[position].Name == "name":
		if p, err := c.findProject(); err == nil {
			found = workflow.FolderNames(p)
		}
	case position < len(positional):
		found = append(found, positional[position].EnumSlice()...)
	}
	return found
}

// nextArgument counts the positional arguments so far, and returns the flag whose value comes next, if one does.
func nextArgument(flags []*kong.Flag, args []string) (position int, awaited *kong.Flag) {
	for _, arg := range args {
		switch i := slices.IndexFunc(flags, func(flag *kong.Flag) bool { return "--"+flag.Name == arg }); {
		case awaited != nil:
			awaited = nil
		case i >= 0 && !flags[i].IsBool():
			awaited = flags[i]
		case !strings.HasPrefix(arg, "-"):
			position++
		}
	}
	return position, awaited
}
