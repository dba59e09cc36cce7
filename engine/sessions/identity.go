// Package sessions knows who is calling: one agent conversation, bound to one worktree.
package sessions

// variables are where hosts put the ID of the conversation that runs a command, in order of precedence.
func variables() [][2]string {
	return [][2]string{
		// A Codex subagent has a thread of its own, but its hooks report the root's ID, which is CODEX_SESSION_ID.
		{"COMET_SESSION_ID", "other"}, {"CODEX_SESSION_ID", "codex"}, {"CODEX_THREAD_ID", "codex"}, {"CLAUDE_SESSION_ID", "claude"},
		{"CLAUDE_CODE_SESSION_ID", "claude"}, {"CURSOR_SESSION_ID", "cursor"}, {"CURSOR_CONVERSATION_ID", "cursor"},
	}
}

// Identity is who a caller says it is.
type Identity struct {
	ID       string
	Platform string
	// Attested means that the host vouches for the ID, by a variable or a hook. Only that can register a Session.
	Attested bool
}

// Identify returns the Session that a command speaks for: the one named by its flag, else its host's.
func Identify(flag string, getenv func(string) string) Identity {
	for _, variable := range variables() {
		if id := getenv(variable[0]); id != "" && (flag == "" || flag == id) {
			return Identity{ID: id, Platform: variable[1], Attested: true}
		}
	}
	return Identity{ID: flag}
}
