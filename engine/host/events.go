package host

// Event is a moment in a conversation, by the name that `comet hook` takes.
type Event string

// The events. No host has them all.
const (
	SessionStart       Event = "session-start"
	UserPromptSubmit   Event = "user-prompt-submit"
	PreToolUse         Event = "pre-tool-use"
	PermissionRequest  Event = "permission-request"
	PostToolUse        Event = "post-tool-use"
	PostToolUseFailure Event = "post-tool-use-failure"
	PreCompact         Event = "pre-compact"
	PostCompact        Event = "post-compact"
	SubagentStart      Event = "subagent-start"
	SubagentStop       Event = "subagent-stop"
	Stop               Event = "stop"
	StopFailure        Event = "stop-failure"
	Interrupt          Event = "interrupt"
	SessionEnd         Event = "session-end"
)

// Events lists them all.
func Events() []Event {
	return []Event{
		SessionStart, UserPromptSubmit, PreToolUse, PermissionRequest, PostToolUse, PostToolUseFailure,
		PreCompact, PostCompact, SubagentStart, SubagentStop, Stop, StopFailure, Interrupt, SessionEnd,
	}
}

// Payload is what a host says about an event. A field is empty where the event has nothing for it.
type Payload struct {
	SessionID    string
	SessionTitle string
	// Folder is where the agent works, and Roots are the folders that the host has open.
	Folder string
	Roots  []string

	// Cleared means that the user has replaced a conversation with this one.
	Cleared bool
	// ShellIsStranger means that no variable in the agent's shell names this conversation.
	ShellIsStranger bool
	// Prompting means that the user is asked about each command that no rule allows.
	Prompting bool

	TurnID string
	// Prompt is empty for a message that the host wrote itself.
	Prompt     string
	Tool       ToolCall
	SubagentID string

	// MayBlockStop means that holding the agent back is invisible to the user, and cannot loop.
	MayBlockStop bool
	// StopWasBlocked means that the agent has been held back in this turn already.
	StopWasBlocked bool
}

// Answer is what comet says to an event, before it is worded for a host.
type Answer struct {
	// Denial is why a tool may not run, and Block why the agent may not stop.
	Denial, Block string
	// Question is put to the user before a tool runs, and Routine spares the user a prompt for it.
	Question string
	Routine  bool
	// Arguments replace those of the tool, as JSON.
	Arguments string
	// Context is for the agent, and Notice for the user.
	Context, Notice string
	// Unchecked means that comet itself failed, as Notice says.
	Unchecked bool
}
