package guards

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// WriteHandoff writes the handoff anew, whatever has changed since the last one. With full, each artifact is whole.
func (m *Machine) WriteHandoff(ctx context.Context, c *changes.Change, full bool) error {
	return m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := c.RequireSame(r); err != nil {
			return err
		}
		return m.writeHandoff(tx, r, full)
	})
}

func (m *Machine) writeHandoff(tx *store.Tx, r *changes.Row, full bool) error {
	handoff, err := r.ReadHandoff(m.Layout.Root)
	if err != nil {
		return err
	}
	if err := m.stageHandoff(tx, r, handoff, r.Dir, full); err != nil {
		return err
	}
	return m.Changes.Log(tx, r, "change.handoff", "wrote the handoff")
}

func (m *Machine) stageHandoff(tx *store.Tx, r *changes.Row, handoff *docs.Handoff, dir string, full bool) error {
	jsonPath, markdownPath := docs.HandoffPaths(dir, r.ContextCompression)
	r.HandoffContext, r.HandoffHash = text.Opt(jsonPath), text.Opt(handoff.Hash)
	if err := tx.WriteFile(m.Layout.Root, jsonPath, []byte(text.Indent(handoff))); err != nil {
		return err
	}
	markdown := handoff.Markdown(full, r.ContextCompression == "beta")
	return tx.WriteFile(m.Layout.Root, markdownPath, []byte(markdown))
}

// RefreshHandoff rewrites a handoff that the artifacts have left behind. dir is where the change's
// folder is once the transaction's moves are made.
func (m *Machine) RefreshHandoff(tx *store.Tx, r *changes.Row, dir string) error {
	if r.HandoffContext == "" {
		return nil
	}
	handoff, err := r.ReadHandoff(m.Layout.Root)
	if err != nil {
		return err
	}
	if handoff.Status(m.Layout.Root, string(r.HandoffContext), string(r.HandoffHash)) != docs.HandoffStale {
		return nil
	}
	return m.stageHandoff(tx, r, handoff, dir, false)
}

// AcceptRevisions records that the finished work was held against the requirements as they are now.
func (m *Machine) AcceptRevisions(ctx context.Context, c *changes.Change) (revised []string, err error) {
	err = m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) (err error) {
		if revised, err = m.Merger.Revised(tx, r); len(revised) == 0 {
			return err
		}
		if err := m.Merger.NoteWording(tx, r); err != nil {
			return err
		}
		if err := m.RefreshHandoff(tx, r, r.Dir); err != nil {
			return err
		}
		return m.Changes.Log(tx, r, "spec.reviewed", "reviewed the work against "+text.Some(revised, 5))
	})
	return revised, err
}

// CompleteDesign records the Design Doc, writes the handoff and leaves Design. It is safe to
// repeat: in Build it returns neither result nor error. A compact change's own design.md needs no record or handoff.
func (m *Machine) CompleteDesign(ctx context.Context, c *changes.Change, designDoc string) (*Result, error) {
	isOwn := m.Layout.Config.Compact() && !c.Preset() && c.DesignDoc == "" && designDoc == c.File(docs.Design)
	switch {
	case isOwn && c.Phase == state.Build:
		return nil, nil
	case isOwn:
		return m.Guard(ctx, c, state.Design, true)
	case c.DesignDoc != "" && string(c.DesignDoc) != designDoc:
		replace := text.Command("comet", "state", "set", c.Name, "design_doc", designDoc)
		return nil, fault.New("DESIGN_DOC_RECORDED", "the Design Doc of %s is already %s", c.Name, c.DesignDoc).
			Hint("Use that one, or replace it on purpose with `%s`.", replace)
	case c.Phase == state.Build && c.DesignDoc == "":
		return nil, c.InPhase("complete-design", state.Design)
	case c.Phase == state.Build:
		return nil, nil
	}
	if err := m.rehearseDesign(ctx, *c, designDoc); err != nil {
		return nil, err
	}
	err := m.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := c.RequireSame(r); err != nil {
			return err
		}
		r.DesignDoc = text.Opt(designDoc)
		return m.writeHandoff(tx, r, false)
	})
	if err != nil {
		return nil, err
	}
	return m.Guard(ctx, c, state.Design, true)
}

// rehearseDesign judges the result first, so that a refusal leaves nothing recorded.
func (m *Machine) rehearseDesign(ctx context.Context, trial changes.Change, designDoc string) error {
	trial.DesignDoc = text.Opt(designDoc)
	loaded, err := m.Facts.Load(ctx, &trial, facts.Thorough)
	if err != nil {
		return err
	}
	loaded.Handoff = rules.Known(docs.HandoffReady)
	outcome, err := rules.Guard(loaded.Facts, state.Design)
	if err != nil || !outcome.Blocked {
		return err
	}
	return fault.Refusal(CodeRefused, outcome.Issues, "%s cannot leave Design yet", trial.Name)
}

// ArtifactProblems checks a change's documents as the Open guard does, in any phase.
func (m *Machine) ArtifactProblems(ctx context.Context, trial changes.Change) ([]fault.Issue, error) {
	trial.Phase, trial.Drift = state.Open, nil
	loaded, err := m.Facts.Load(ctx, &trial, facts.Thorough)
	if err != nil {
		return nil, err
	}
	outcome, err := rules.Guard(loaded.Facts, state.Open)
	return outcome.Issues, err
}
