// Package recovery serves a caller that has lost its place: which change it means, whether it can go on,
// and which evidence still holds.
package recovery

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Recoverer looks at the changes of one worktree.
type Recoverer struct {
	Layout  *layout.Layout
	Finder  *lookup.Finder
	Checker *checks.Checker
	Facts   *facts.Loader
}

// Find is lookup's, except that with no name it also takes the one change that is left to recover,
// which may await delivery or live in another worktree.
func (r *Recoverer) Find(ctx context.Context, name string) (*changes.Change, error) {
	c, err := r.Finder.Find(ctx, name)
	if !fault.Is(err, lookup.CodeRequired) {
		return c, err
	}
	if unfinished, _ := r.Finder.Unfinished(ctx); len(unfinished) == 1 {
		return unfinished[0].Change, unfinished[0].Err
	}
	return nil, err
}

// Verdicts judges the evidence of both scopes. It is empty for a change that cannot be worked on here.
func (r *Recoverer) Verdicts(
	ctx context.Context, c *changes.Change, l *facts.Loaded,
) (verdicts map[string]*evidence.Verdict, err error) {
	verdicts = map[string]*evidence.Verdict{}
	if !c.Active() || c.Away != nil {
		return verdicts, nil //nolint:nilerr // the next action says where it is
	}
	for _, scope := range []string{state.Build, state.Verify} {
		if own := l.Evidence.OrZero(); own != nil && scope == ScopeOf(c.Phase) {
			verdicts[scope] = own
		} else if verdicts[scope], err = r.Checker.Judge(c, l.Records).Scope(ctx, scope); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

// ScopeOf returns the scope whose evidence a phase is about.
func ScopeOf(phase string) string {
	if phase == state.Build {
		return state.Build
	}
	return state.Verify
}

// Enter runs a phase's entry check, and returns it with everything that the caller is to be told.
func Enter(l *facts.Loaded, phase string) (rules.Outcome, []fault.Issue, error) {
	if l.Archived && l.Blocker == nil && phase == state.Archive {
		return rules.Outcome{}, nil, nil // OpenSpec may have archived it with no pass, and it cannot be reopened
	}
	outcome, err := rules.Entry(l.Facts, phase)
	issues := slices.Clone(outcome.Issues)
	if l.Blocker == nil && (phase == state.Open || phase == state.Verify) { // their entry does not look at the tasks
		issues = append(issues, l.Tasks.Issues...)
	}
	return outcome, issues, err
}

// Reenter returns what a recovering caller is told of the entry check. Its next action
// already deals with the rest, so in Build the findings only warn.
func Reenter(l *facts.Loaded) ([]fault.Issue, error) {
	if l.Blocker == nil && l.Phase != state.Design && l.Phase != state.Build {
		return slices.Clone(l.Tasks.Issues), nil
	}
	outcome, err := rules.Entry(l.Facts, l.Phase)
	if l.Blocker != nil || l.Phase == state.Design {
		return outcome.Issues, err
	}
	for i, issue := range outcome.Issues {
		outcome.Issues[i].Warning = issue.Warning || issue.Path != l.Tasks.Path
	}
	return outcome.Issues, err
}
