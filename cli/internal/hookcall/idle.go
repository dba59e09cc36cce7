package hookcall

import (
	"path/filepath"

	"comet/engine/host"
)

// NeedsNoAnswer reports a call that comet can let pass without opening the database.
func (c *Call) NeedsNoAnswer() bool {
	if c.Project == nil {
		return true
	}
	if c.borrowed && hasOwnHooks(c.Project, c.Host) { // they answer this event too
		return true
	}
	return c.IsIdle() && !c.PrecedesComet()
}

// PrecedesComet reports that the agent is about to run one of comet's own commands.
func (c *Call) PrecedesComet() bool {
	beforeTool := c.Event == host.PreToolUse || c.Event == host.PermissionRequest
	return beforeTool && len(c.Effects.Comet) > 0
}

// IsIdle reports an event in which the conversation has no part, above all a tool that only reads.
func (c *Call) IsIdle() bool {
	switch c.Event {
	case host.PreToolUse, host.PermissionRequest:
		return !c.mayWrite() && !c.NamesSubagent()
	case host.PostToolUse, host.PostToolUseFailure:
		if c.Payload.Tool.Denied {
			return true
		}
		if c.ToolKind() == host.WorktreeTool {
			return false
		}
		return !c.Host.LateContext && len(c.Effects.Writes) == 0 && c.FailedTool() == ""
	case host.PreCompact:
		return !c.Host.LateContext
	case host.PostCompact, host.SubagentStop:
		return true
	}
	return false
}

func (c *Call) mayWrite() bool { return len(c.Effects.Writes) > 0 || len(c.Effects.Unverified) > 0 }

// NamesSubagent reports a tool that starts a subagent and gives it a name.
func (c *Call) NamesSubagent() bool {
	return c.ToolKind() == host.SpawnTool && c.Payload.Tool.Subagent != ""
}

// FailedTool names a tool that failed and may have written something, or returns "".
func (c *Call) FailedTool() string {
	switch {
	case !c.mayWrite() || !c.toolFailed():
		return ""
	case len(c.Effects.Unverified) > 0:
		return c.Effects.Unverified[0]
	}
	return c.Payload.Tool.Name + " " + filepath.Base(c.Effects.Writes[0].Path)
}

func (c *Call) toolFailed() bool {
	if c.Event == host.PostToolUseFailure {
		return true
	}
	return c.Host.ExitedBadly != nil && c.Host.ExitedBadly(c.Payload.Tool.Result)
}
