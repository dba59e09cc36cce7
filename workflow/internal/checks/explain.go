package checks

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
)

// explain returns why a job is no pass, or nil.
func (b *batch) explain(ctx context.Context, j *job) error {
	switch {
	case j.Failure != nil:
		return j.Failure
	case !j.Record.Passed():
		return b.failure(ctx, j.Record)
	case len(j.Changed) == 0:
		return nil
	}
	changed := fault.New("CHECK_INPUTS_CHANGED", "`%s` passed, but files changed while it ran: %s",
		j.command, text.Some(j.Changed, 5))
	switch {
	case j.Restored:
		return changed.Hint("They are as they were again. " +
			"Run it once more, and leave the files and Git alone meanwhile.")
	case b.Layout.Project.Repo == nil:
		return changed.Hint("Run `git init` and put build output in .gitignore, list the real inputs in %s, "+
			"or wait for the edits to end; then run it again.", project.PolicyPath)
	}
	return changed.Hint("Put build output in .gitignore, or wait for the edits to end; then run it again.")
}

// failure tells a failed check by its tests, so that its reader need not open the log.
func (b *batch) failure(ctx context.Context, r *evidence.Record) error {
	const named = 3
	var (
		tests []runners.Test
		total int
	)
	err := b.Changes.DB.Read(context.WithoutCancel(ctx), func(tx *store.Tx) (err error) {
		tests, total, err = results.Failures(tx, r.RunID, r.ID, named)
		return err
	})
	if err != nil {
		return err
	}
	log := b.Changes.DB.Dir().Abs(string(r.LogRef))
	hint, count := "Read "+log+", mend the cause, then run it again.", ""
	if total > 0 {
		hint = "Mend the cause, then run it again. The whole output is in " + log + "."
		count = ", with " + text.Count(total, "failure")
	} else if evidence.Among(b.Inputs.Pins(), r.Command()) {
		hint += " If the command itself is wrong, the user can change it under checks in " + project.ConfigPath + "."
	}
	var issues []fault.Issue
	for _, test := range tests {
		issues = append(issues, describeFailure(test))
	}
	return fault.New("CHECK_FAILED", "`%s` failed with status %d%s", r.Command(), *r.ExitCode, count).
		Listing(issues).Hint("%s", hint)
}

func describeFailure(test runners.Test) fault.Issue {
	issue := fault.Issue{Code: "TEST_FAILED", Path: text.Clip(test.File, 200)}
	if colon := strings.LastIndexByte(test.Place, ':'); colon > 0 {
		issue.Path = text.Clip(test.Place[:colon], 200)
		issue.Line, _ = strconv.Atoi(test.Place[colon+1:])
	}
	issue.Message = text.Clip(text.OneLine(cmp.Or(test.Name, test.Suite)), 120) + " failed"
	// Go starts a failure with its place, which the issue has already.
	place := fmt.Sprintf("%s:%d: ", path.Base(issue.Path), issue.Line)
	output := strings.TrimPrefix(strings.TrimSpace(test.Output), place)
	var lines []string
	for line := range strings.Lines(output) {
		if line = text.OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	if len(lines) > 0 {
		issue.Message += ": " + text.Clip(strings.Join(lines, " | "), 280)
	}
	return issue
}
