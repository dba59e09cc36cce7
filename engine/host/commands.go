package host

import (
	"slices"
	"strings"
)

// Bookkeeping lists the commands that a host's rules may allow by their first words. Whatever follows,
// none starts a program that the agent names, or attests the user's yes.
func Bookkeeping() []string {
	return []string{
		"prime", "status", "fix", "note", "why", "log", "handoff", "resume-probe",
		"state init", "state check", "state next", "state get", "state set", "state select", "state current",
		"state tasks", "state task-complete", "state task-claim", "state task-release", "state sync-plan",
		"state checkpoint", "state complete-design", "state artifacts", "state scale",
		"spec list", "spec show", "spec validate", "spec preview", "spec coverage", "proof show",
		"map tree", "map read", "map owner", "map search", "map inbox", "map ack",
		"resolve-signal", "split-signal", "record-todo", "record-bad-case", "record-bad-case-fix",
		"plan-status", "plan-finish", "archive-session",
	}
}

// BookkeepingTools lists the MCP tools that a host's rules may allow.
func BookkeepingTools() []string {
	return []string{
		"prime", "fix", "state_check", "task_complete", "guard", "map_read", "map_search", "map_inbox",
		"note", "why", "why_search",
		"resolve_signal", "record_todo", "record_bad_case", "archive_session", "plan_finish",
	}
}

// IsRoutine reports whether comet's arguments move a change on and do no more than run the pinned checks.
// Other arguments make the same commands run any program or attest a yes, so no rule can allow them.
func IsRoutine(args []string) bool {
	line := strings.Join(args, " ") + " "
	starts := func(command string) bool { return strings.HasPrefix(line, command+" ") }
	if !slices.ContainsFunc([]string{"done", "check run", "guard", "state transition", "archive"}, starts) {
		return false
	}
	return !slices.Contains(args, "--") && !hasFlag(args, "--root") && !Attests(args)
}

// Attests reports whether comet's arguments relay the user's yes.
func Attests(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	confirmsByEvent := slices.Contains(args, "transition") && slices.Contains(args, "archive-confirm")
	return confirmsByEvent || hasFlag(args, "--confirm") || hasFlag(args, "--user-approved")
}

func hasFlag(args []string, flag string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == flag || strings.HasPrefix(arg, flag+"=") })
}
