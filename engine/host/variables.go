package host

import (
	"cmp"
	"slices"
)

// SessionVariable is where a host puts the ID of the conversation that runs a command.
type SessionVariable struct{ Name, Host string }

// SessionVariables lists the variables of all hosts, in order of precedence. The
// first is comet's own, for a host that has no description.
func SessionVariables() []SessionVariable {
	hosts := All()
	slices.SortStableFunc(hosts, func(a, b Description) int { return cmp.Compare(a.Precedence, b.Precedence) })
	variables := []SessionVariable{{Name: "COMET_SESSION_ID", Host: "other"}}
	for _, d := range hosts {
		for _, name := range d.SessionVariables {
			variables = append(variables, SessionVariable{Name: name, Host: d.Name})
		}
	}
	return variables
}
