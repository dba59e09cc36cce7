package workflow

import (
	"context"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Handoff is the result of HandoffHash and WriteHandoff.
type Handoff struct {
	Position
	Hash  string   `json:"hash"`
	Files []string `json:"files"`
}

// HandoffHash returns the hash of a change's artifacts as they are.
func (s *Service) HandoffHash(ctx context.Context, name string) (*Handoff, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if c.away != nil {
		return nil, c.away
	}
	handoff, err := docs.ReadHandoff(s.project.Root, c.Dir, c.Name)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &Handoff{position, handoff.Hash, []string{}}, err
}

// WriteHandoff writes the handoff anew, whatever has changed since the last one.
func (s *Service) WriteHandoff(ctx context.Context, name string, full bool) (*Handoff, error) {
	c, err := s.findWritable(ctx, name, "handoff", state.Design, state.Build)
	if err != nil {
		return nil, err
	}
	result, err := s.writeHandoff(ctx, c, full, "")
	if err == nil {
		result.Position, err = s.locate(ctx, c, quick)
	}
	return result, err
}

// writeHandoff also records designDoc, unless that is "".
func (s *Service) writeHandoff(ctx context.Context, c *change, full bool, designDoc string) (*Handoff, error) {
	handoff, err := docs.ReadHandoff(s.project.Root, c.Dir, c.Name)
	if err != nil {
		return nil, err
	}
	jsonPath, markdownPath := docs.HandoffPaths(c.Dir, c.ContextCompression)
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		if err := c.unmoved(r); err != nil {
			return nil, err
		}
		r.HandoffContext, r.HandoffHash = text.Opt(jsonPath), text.Opt(handoff.Hash)
		if designDoc != "" {
			r.DesignDoc = text.Opt(designDoc)
		}
		if err := tx.WriteFile(s.project.Root, jsonPath, []byte(text.Indent(handoff))); err != nil {
			return nil, err
		}
		markdown := handoff.Markdown(full, r.ContextCompression == "beta")
		return &note{"change.handoff", "wrote the handoff", nil}, tx.WriteFile(s.project.Root, markdownPath, []byte(markdown))
	})
	return &Handoff{Hash: handoff.Hash, Files: []string{jsonPath, markdownPath}}, err
}

// CompleteDesign records the Design Doc, writes the handoff and leaves Design. It is safe to repeat.
func (s *Service) CompleteDesign(ctx context.Context, name, designDoc string) (*Gate, error) {
	ref, err := files.Clean(designDoc)
	if err != nil {
		return nil, err
	}
	c, err := s.findWritable(ctx, name, "complete-design", state.Design, state.Build)
	switch {
	case err != nil:
		return nil, err
	case c.DesignDoc != "" && string(c.DesignDoc) != ref:
		return nil, fault.New("DESIGN_DOC_RECORDED", "the Design Doc of %s is already %s", c.Name, c.DesignDoc).
			Hint("Use that one, or replace it on purpose with `%s`.", text.Command("comet", "state", "set", c.Name, "design_doc", ref))
	case c.Phase == state.Build && c.DesignDoc == "":
		return nil, c.inPhase("complete-design", state.Design)
	case c.Phase == state.Build:
		position, err := s.locate(ctx, c, quick)
		return &Gate{Position: position, From: c.Phase, Issues: []fault.Issue{}}, err
	}
	// Judge the result first, so that a refusal leaves nothing recorded.
	trial := *c
	trial.DesignDoc = text.Opt(ref)
	f, err := s.facts(ctx, &trial, quick)
	if err != nil {
		return nil, err
	}
	f.Handoff = "ready"
	if outcome := rules.Guard(f, state.Design); outcome.Blocked {
		return nil, refusal("CLASSIC_GUARD_CHECK_FAILED", outcome.Issues, "%s cannot leave Design yet", c.Name)
	}
	if _, err := s.writeHandoff(ctx, c, false, ref); err != nil {
		return nil, err
	}
	return s.guard(ctx, c, state.Design, true)
}
