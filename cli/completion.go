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
	if c.program == nil {
		if cmd.Shell == "" {
			return nil, c.usage("name a shell")
		}
		script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[cmd.Shell]
		return &reply{text: script, verbatim: true}, nil
	}
	typed, prefix := c.program[:len(c.program)-1], c.program[len(c.program)-1]
	found := slices.DeleteFunc(c.candidates(typed, prefix), func(word string) bool { return word == "" || !strings.HasPrefix(word, prefix) })
	slices.Sort(found)
	return &reply{text: lines(slices.Compact(found)...)}, nil
}

// candidates returns what may follow the typed words.
func (c *call) candidates(typed []string, prefix string) (found []string) {
	if slices.Contains(typed, "--") {
		return nil
	}
	line := &call{}
	words, rest := line.lookUp(typed)
	for _, cmd := range below(words) {
		found = append(found, strings.Fields(cmd.name)[len(words)])
	}
	if line.command == nil {
		return found
	}
	parser, err := line.command.parser(line.command.make(), &globals{}, io.Discard)
	if err != nil {
		return nil
	}
	position, awaited := stand(parser.Model.Flags, rest)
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

// stand counts the positional arguments so far, and returns the flag whose value comes next, if one does.
func stand(flags []*kong.Flag, args []string) (position int, awaited *kong.Flag) {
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
