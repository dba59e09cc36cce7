package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"golang.org/x/text/width"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

// reply is a command's result, before it is printed for a person or a program.
type reply struct {
	data any
	// text is for people. Its first line is the summary in JSON.
	text     string
	position *workflow.Position
	// noNextStep keeps the next step out of text that is a bare value.
	noNextStep bool
	// verbatim text is printed exactly, because a program reads it.
	verbatim bool
	// status is a child's exit status, which comet relays.
	status int
}

func exitStatus(result *reply, failure *fault.Error) int {
	switch {
	case result != nil && result.status != 0:
		return result.status
	case failure == nil:
		return 0
	}
	return fault.ExitStatus(failure.Code)
}

// finish prints the outcome and returns the exit status.
func (c *call) finish(result *reply, err error) int {
	var failure *fault.Error
	if err != nil {
		failure = fault.From(err)
	}
	status := exitStatus(result, failure)
	bare := c.command != nil && c.command.bare
	switch {
	case result == nil && failure == nil:
	case bare && failure != nil:
		err = c.printJSON(struct {
			Error *fault.Error `json:"error"`
		}{failure})
	case bare && result.verbatim:
		err = c.printText(result, nil)
	case bare:
		err = c.printJSON(result.data)
	case c.JSON:
		err = c.printJSON(c.envelope(cmp.Or(result, &reply{}), failure, status))
	default:
		err = c.printText(result, failure)
	}
	if err != nil && status == 0 && !errors.Is(err, syscall.EPIPE) {
		fmt.Fprintln(c.Stderr, "comet: the command succeeded, but its output could not be written:", err)
		return 1
	}
	return status
}

func (c *call) printJSON(v any) error {
	_, err := io.WriteString(c.Stdout, text.Encode(v)+"\n")
	return err
}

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
			if p.Next.AskUser {
				e.Next = &next{AskUser: p.Next.Reason}
			} else if p.Next.Argv != nil {
				e.Next = &next{Command: text.Command(p.Next.Argv...)}
			}
		}
	}
	if failure != nil && e.Data == nil {
		issues := failure.Issues
		if len(issues) == 0 {
			issues = []fault.Issue{fault.AsIssue(failure)}
		}
		e.Data = struct {
			Issues []fault.Issue `json:"issues"`
		}{issues}
	}
	return e
}

func (c *call) printText(result *reply, failure *fault.Error) (err error) {
	switch {
	case result == nil:
	case result.verbatim:
		_, err = io.WriteString(c.Stdout, result.text)
	default:
		body := result.text
		if result.position != nil && failure == nil && !result.noNextStep {
			body = lines(body, nextStep(result.position.Next.Action))
		}
		if body != "" {
			_, err = io.WriteString(c.Stdout, c.styled(c.Stdout, body)+"\n")
		}
	}
	if failure != nil {
		fmt.Fprintln(c.Stderr, c.styled(c.Stderr, describeFailure(failure)))
	}
	return err
}

func nextStep(action workflow.Action) string {
	if action.Kind == "done" {
		return ""
	}
	if action.Argv == nil {
		return "Next: " + action.Reason
	}
	return "Next: " + action.Reason + "\n  $ " + text.Command(action.Argv...)
}

func describeFailure(failure *fault.Error) string {
	hint := "Next: " + failure.Hint
	if blocking := fault.Blocking(failure.Issues); len(blocking) > 0 && blocking[0].Remediation == failure.Hint {
		hint = ""
	}
	return lines(fmt.Sprintf("Error: %v [%s]", failure, failure.Code), describeIssues(failure.Issues), hint)
}

func describeIssues(issues []fault.Issue) string {
	var out []string
	for _, issue := range issues {
		mark := "✗"
		if issue.Warning {
			mark = "!"
		}
		out = append(out, fmt.Sprintf("  %s %s", mark, issue))
		if issue.Expected != "" {
			out = append(out, "    It was:", indent(issue.Expected, "    | "), "    It is now:", indent(cmp.Or(issue.Actual, "(gone)"), "    | "))
		}
		if issue.Remediation != "" {
			out = append(out, "    "+issue.Remediation)
		}
	}
	return lines(out...)
}

// warnings describes the issues of a result. Those of a refusal are printed with its error.
func warnings(issues []fault.Issue) string {
	if len(fault.Blocking(issues)) > 0 {
		return ""
	}
	return describeIssues(issues)
}

// lines joins the parts that are not empty.
func lines(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, "\n")
}

func indent(s, prefix string) string { return prefix + strings.ReplaceAll(s, "\n", "\n"+prefix) }

// columns aligns rows, counting East Asian characters as two cells.
func columns(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(cells(cell), 80))
		}
	}
	out := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", max(widths[i]-cells(cell), 0)+2))
		}
		out[n] = strings.TrimRight(line.String(), " ")
	}
	return strings.Join(out, "\n")
}

func cells(s string) (n int) {
	for _, r := range s {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			n++
		}
		n++
	}
	return n
}
