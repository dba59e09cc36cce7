package hooks

import (
	"cmp"
	"strings"
)

// outcome is comet's answer to an event, before a host's adapter words it.
type outcome struct {
	// deny refuses a tool, and block a stop.
	deny, block string
	// context is for the agent, and notice for the user.
	context, notice string
}

// adapter is how one host differs from the others.
type adapter interface {
	session(*payload) string
	// late reports that the host takes context only at the start and after a tool.
	late() bool
	// mayBlockStop reports whether holding the agent back is invisible to the user and cannot loop.
	mayBlockStop(*payload) bool
	// reply returns the JSON to print, or nil for nothing.
	reply(event string, o outcome) any
}

func adapterFor(platform string) adapter {
	return map[string]adapter{"claude": claude{}, "codex": codex{}, "cursor": cursor{}}[platform]
}

type claude struct{}

func (claude) session(p *payload) string    { return p.SessionID }
func (claude) late() bool                   { return false }
func (claude) mayBlockStop(p *payload) bool { return !p.StopHookActive }

type claudeReply struct {
	Decision      string          `json:"decision,omitempty"`
	Reason        string          `json:"reason,omitempty"`
	SystemMessage string          `json:"systemMessage,omitempty"`
	Specific      *specificOutput `json:"hookSpecificOutput,omitempty"`
}

type specificOutput struct {
	Event              string      `json:"hookEventName"`
	PermissionDecision string      `json:"permissionDecision,omitempty"`
	PermissionReason   string      `json:"permissionDecisionReason,omitempty"`
	Decision           *permission `json:"decision,omitempty"`
	Context            string      `json:"additionalContext,omitempty"`
}

type permission struct {
	Behavior string `json:"behavior"`
	Message  string `json:"message"`
}

// reply never says "allow", which would skip the user's own permission prompt.
func (claude) reply(event string, o outcome) any {
	if o == (outcome{}) {
		return nil
	}
	r, specific := claudeReply{SystemMessage: o.notice}, &specificOutput{Context: o.context}
	for word := range strings.SplitSeq(event, "-") {
		specific.Event += strings.ToUpper(word[:1]) + word[1:]
	}
	switch {
	case o.block != "":
		r.Decision, r.Reason = "block", o.block
	case o.deny != "" && event == "permission-request":
		r.Specific, specific.Decision = specific, &permission{"deny", o.deny}
	case o.deny != "":
		r.Specific, specific.PermissionDecision, specific.PermissionReason = specific, "deny", o.deny
	case o.context != "":
		r.Specific = specific
	}
	return r
}

// codex speaks Claude Code's protocol, but shows a blocked stop to the user, so it is never asked for one.
type codex struct{ claude }

func (codex) mayBlockStop(*payload) bool { return false }

func (c codex) reply(event string, o outcome) any {
	if event == "stop" && !strings.HasPrefix(o.notice, faultNotice) {
		return struct{}{}
	}
	return c.claude.reply(event, o)
}

type cursor struct{}

func (cursor) session(p *payload) string {
	return cmp.Or(p.ParentConversationID, p.ConversationID, p.SessionID)
}

func (cursor) late() bool { return true }

func (cursor) mayBlockStop(p *payload) bool {
	return p.LoopCount == 0 && p.Status != "aborted" && p.Status != "error"
}

type cursorReply struct {
	Continue     bool   `json:"continue,omitempty"`
	Permission   string `json:"permission,omitempty"`
	AgentMessage string `json:"agent_message,omitempty"`
	UserMessage  string `json:"user_message,omitempty"`
	Context      string `json:"additional_context,omitempty"`
	Followup     string `json:"followup_message,omitempty"`
}

// reply always answers: Cursor may take an empty answer to a permission event for a denial.
func (cursor) reply(event string, o outcome) any {
	switch event {
	case "pre-tool-use", "permission-request", "subagent-start":
		if o.deny != "" {
			return cursorReply{Permission: "deny", AgentMessage: o.deny, UserMessage: o.deny}
		}
		return cursorReply{Permission: "allow", UserMessage: o.notice}
	case "user-prompt-submit":
		return cursorReply{Continue: true}
	case "stop":
		return cursorReply{Followup: o.block}
	}
	return cursorReply{Context: o.context}
}
