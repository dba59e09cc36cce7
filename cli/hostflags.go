package cli

import (
	"strings"

	"github.com/alecthomas/kong"

	"comet/engine/host"
)

// hostVars lets a flag's tag name the hosts: ${hosts} in its enum, and ${hostsInWords} in its help.
func hostVars() kong.Vars {
	names := host.Names()
	return kong.Vars{"hosts": strings.Join(names, ","), "hostsInWords": oneOf(names)}
}

// oneOf writes "a, b or c".
func oneOf(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
