// Package sessions knows who is calling: one agent conversation, bound to one worktree.
package sessions

import "comet/engine/host"

// Identity is who a caller says it is.
type Identity struct {
	ID       string
	Platform string
	// Attested means that the host vouches for the ID, by a variable or a hook. Only that can register a Session.
	Attested bool
}

// Identify returns the Session that a command speaks for: the one named by its flag, else its host's.
func Identify(flag string, getenv func(string) string) Identity {
	for _, variable := range host.SessionVariables() {
		if id := getenv(variable.Name); id != "" && (flag == "" || flag == id) {
			return Identity{ID: id, Platform: variable.Host, Attested: true}
		}
	}
	return Identity{ID: flag}
}
