package cli

import (
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

// envelope is what --json prints, for a command that otherwise prints text.
type envelope struct {
	Command  string       `json:"command"`
	ExitCode int          `json:"exitCode"`
	Agent    agent        `json:"agent"`
	Data     any          `json:"data,omitempty"`
	Summary  string       `json:"summary,omitempty"`
	Next     *next        `json:"next,omitempty"`
	Error    *fault.Error `json:"error,omitempty"`
}

type agent struct {
	Phase        text.Opt `json:"phase"`
	Status       text.Opt `json:"status"`
	StateVersion *int     `json:"stateVersion"`
	Workspace    struct {
		Cwd text.Opt `json:"cwd"`
	} `json:"workspace"`
	Continuation *workflow.Continuation `json:"continuation"`
}

type next struct {
	Command string `json:"command,omitempty"`
	AskUser string `json:"ask_user,omitempty"`
}

func (c *call) envelope(result *reply, failure *fault.Error, status int) envelope {
	e := envelope{ExitCode: status, Data: result.data, Error: failure}
	summary, _, _ := strings.Cut(result.text, "\n")
	e.Summary = text.Clip(summary, 160)
	if c.command != nil {
		e.Command = c.command.name
	}
	if c.project != nil {
		e.Agent.Workspace.Cwd = text.Opt(c.project.Root)
	}
	if p := result.position; p != nil {
		e.Agent.Phase, e.Agent.Status = text.Opt(p.Phase), text.Opt(p.Status)
		if failure == nil && p.Next.Kind != "done" {
			e.Agent.Continuation = &p.Next
			e.Next = nextOf(p.Next)
		}
	}
	if failure != nil && e.Data == nil {
		e.Data = failureDataOf(failure)
	}
	return e
}

func nextOf(continuation workflow.Continuation) *next {
	switch {
	case continuation.AskUser:
		return &next{AskUser: continuation.Reason}
	case continuation.Argv != nil:
		return &next{Command: text.Command(continuation.Argv...)}
	}
	return nil
}

// failureData is the data of a failure that has no result to show.
type failureData struct {
	Issues []fault.Issue `json:"issues"`
}

func failureDataOf(failure *fault.Error) failureData {
	if len(failure.Issues) == 0 {
		return failureData{[]fault.Issue{fault.AsIssue(failure)}}
	}
	return failureData{failure.Issues}
}
