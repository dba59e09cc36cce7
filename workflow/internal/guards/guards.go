// Package guards moves a change between phases: it asks the rules, and makes the transition that they allow.
package guards

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/notes"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
)

// CodeRefused is the code of a guard's refusal.
const CodeRefused = "CLASSIC_GUARD_CHECK_FAILED"

// Machine makes the transitions of one worktree's changes, up to the Archive phase.
type Machine struct {
	Changes changes.Table
	Layout  *layout.Layout
	Tasks   *tasklist.Lists
	Merger  *merging.Merger
	Facts   *facts.Loader
}

// Result is what a guard found.
type Result struct {
	rules.Outcome
	// Event is the transition that was made, if one was.
	Event string
}

// Guard checks whether a phase's work is complete, and with apply leaves the phase.
// A refusal comes with the result.
func (m *Machine) Guard(ctx context.Context, c *changes.Change, phase string, apply bool) (*Result, error) {
	if (apply || c.Phase != state.Open) && c.Workable() {
		if err := m.Merger.RecordBases(ctx, c); err != nil {
			return nil, err
		}
	}
	judged, err := m.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	outcome, err := rules.Guard(judged.Facts, phase)
	if err != nil {
		return nil, err
	}
	result := &Result{Outcome: outcome}
	exit, hasExit := state.Exit(phase)
	switch {
	case judged.Blocker != nil:
		return result, c.RequireWorkable()
	case outcome.Blocked:
		return result, fault.Refusal(CodeRefused, outcome.Issues,
			"the %s guard of %s refuses: %d of %d conditions hold", phase, c.Name, outcome.Passed, outcome.Total)
	case !apply || !hasExit:
		return result, nil
	}
	if err := m.leave(ctx, c, exit, judged); err != nil {
		return result, err
	}
	result.Event = exit.Event
	return result, nil
}

// leave makes a guarded transition, provided that what the guard judged still stands.
func (m *Machine) leave(ctx context.Context, c *changes.Change, exit state.Transition, judged *facts.Loaded) error {
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := m.Step(tx, r, exit, false); err != nil {
			return err
		}
		if err := m.Facts.Recheck(tx, c, r, judged); err != nil {
			return err
		}
		switch exit.Event {
		case state.OpenComplete:
			if err := m.Tasks.AssignIDsTx(tx, r); err != nil {
				return err
			}
			if err := receipt.NoteTasks(tx, r.RunID); err != nil {
				return err
			}
			if err := m.Merger.DeclareNoDeltas(tx, r); err != nil {
				return err
			}
		case state.DesignComplete:
			r.Configure(m.Layout.Config)
		case state.VerifyPass:
			if err := evidence.Consume(tx, r.RunID, judged.Evidence.OrZero().Records); err != nil {
				return err
			}
		}
		if err := m.Merger.DeclareDeltas(tx, r); err != nil {
			return err
		}
		// The guard has warned of any revised requirement, and once is enough.
		return m.Merger.NoteWording(tx, r)
	})
}

// GoBack makes a transition to an earlier phase, which needs no guard.
func (m *Machine) GoBack(ctx context.Context, c *changes.Change, t state.Transition, userApproved bool) error {
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := m.Step(tx, r, t, userApproved); err != nil {
			return err
		}
		switch t.Event {
		case state.VerifyFail:
			return m.closeRound(tx, r)
		case state.ArchiveReopen:
			if err := evidence.Consume(tx, r.RunID, nil); err != nil {
				return err
			}
			return delivery.Withdraw(tx, r.RunID)
		case state.PresetEscalate:
			r.FixTask = ""
			scaffold := docs.Scaffold(docs.Design, r.Name, r.Language)
			return tx.CreateFile(m.Layout.Root, r.File(docs.Design), []byte(scaffold))
		}
		return fmt.Errorf("%s does not go back", t.Event)
	})
}

// FailRound is verify-fail, with a reason that becomes a note unless it is "".
func (m *Machine) FailRound(ctx context.Context, c *changes.Change, reason string, userApproved bool) error {
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := m.Step(tx, r, state.On(state.VerifyFail), userApproved); err != nil {
			return err
		}
		if err := m.closeRound(tx, r); err != nil || reason == "" {
			return err
		}
		words := fmt.Sprintf("Round %d failed: %s", r.VerifyFailures, reason)
		note, err := notes.New(notes.Review, words, nil)
		if err != nil {
			return err
		}
		book := notes.Book{Changes: m.Changes, Layout: m.Layout}
		_, err = book.AddTx(tx, r, note)
		return err
	})
}

// Step applies a transition to a row and journals it.
func (m *Machine) Step(tx *store.Tx, r *changes.Row, t state.Transition, userApproved bool) error {
	if err := t.Allowed(&r.State, r.Name, userApproved); err != nil {
		return err
	}
	t.Apply(&r.State, changes.Today(tx))
	summary := t.Event
	if r.Phase != t.From {
		summary = fmt.Sprintf("%s: %s → %s", t.Event, t.From, r.Phase)
	}
	if userApproved {
		summary += ", with the user's approval"
	}
	return m.Changes.Log(tx, r, "change.transition", summary)
}

// closeRound remembers the failed round's report, recorded or not, so that it cannot pass a later one.
func (m *Machine) closeRound(tx *store.Tx, r *changes.Row) error {
	failed, err := fingerprints.Load(tx, r.RunID, fingerprints.VerifyFailed)
	if err != nil {
		return err
	}
	if failed == nil {
		failed = fingerprints.Fingerprint{}
	}
	paths := []string{string(r.VerificationReport)}
	entries, _ := m.Layout.Root.List(docs.ReportsDir) // a folder that cannot be read holds no report that could pass
	for _, entry := range entries {
		if strings.Contains(entry.Name(), r.Name) {
			paths = append(paths, docs.ReportsDir+"/"+entry.Name())
		}
	}
	for _, path := range paths {
		if report := docs.Read(m.Layout.Root, path, r.Name); report.Written() {
			failed[strconv.Itoa(r.CheckEpoch)+" "+path] = fingerprints.OfText(report.File.Text)
		}
	}
	return failed.Save(tx, r.RunID, fingerprints.VerifyFailed)
}
