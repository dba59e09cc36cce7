package workflow

import (
	"context"
	"path"

	"comet/engine/fault"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/report"
	"comet/workflow/internal/state"
)

// Review is the page that a reviewer reads instead of a change's files.
type Review struct {
	Change string `json:"change"`
	// Markdown fits the body of a pull request.
	Markdown string `json:"markdown"`
	// Omitted counts the lines that were cut to that end.
	Omitted int `json:"omitted"`
}

// Review returns a change's report, and runs no test. With no name it takes the selected change, or if
// none is active, the one that was archived last.
func (s *Service) Review(ctx context.Context, name string) (*Review, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return s.reviewFolder(ctx, name, err)
	}
	if c.Archived {
		return s.reviewArchived(c)
	}
	if s, c, err = s.atHome(ctx, c); err != nil {
		return nil, err
	}
	if c.Away != nil {
		return nil, c.Away
	}
	loaded, err := s.facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	draft, err := receipt.Drafter{Prover: s.prover}.Draft(ctx, c, loaded.Proof.OrZero())
	if err != nil {
		return nil, err
	}
	standing := "in " + c.Phase
	switch {
	case c.Abandoned:
		standing = c.Status()
	case c.Phase == state.Archive:
		standing = "in its last phase"
	}
	return reviewOf(c.Name, report.OfDraft(s.layout.Root, draft, standing)), nil
}

func reviewOf(name string, page report.Page) *Review {
	return &Review{Change: name, Markdown: page.Markdown, Omitted: page.Omitted}
}

func (s *Service) reviewArchived(c *changes.Change) (*Review, error) {
	root := s.layout.Root
	if !root.Exists(c.Dir) {
		root = s.homeOf(&c.Row).Root
	}
	if !root.Exists(c.Dir) {
		return nil, fault.New("CHANGE_NOT_FOUND", "the archived folder of %s is not on this branch", c.Name).
			At(c.Dir, 0).Hint("Switch to the branch that has it.")
	}
	return reviewOf(c.Name, report.OfArchived(root, c.Dir)), nil
}

// reviewFolder looks in the archive for a change that lookup has not found, and otherwise returns its failure.
func (s *Service) reviewFolder(ctx context.Context, name string, failure error) (*Review, error) {
	dir, err := s.archivedInstead(ctx, failure)
	if err != nil {
		return nil, err
	}
	if lookup.IsFree(failure) {
		if dirs := s.layout.ArchivedDirs(name); len(dirs) > 0 {
			dir = dirs[0]
		}
	}
	if dir == "" {
		return nil, failure
	}
	return reviewOf(layout.ArchivedName(path.Base(dir)), report.OfArchived(s.layout.Root, dir)), nil
}

// archivedInstead returns the folder that was archived last, if lookup has failed only because no change was named
// and none is active here. Otherwise it returns "".
func (s *Service) archivedInstead(ctx context.Context, failure error) (string, error) {
	if !fault.Is(failure, lookup.CodeRequired) {
		return "", nil
	}
	active, err := s.finder.ActiveHere(ctx)
	if len(active) > 0 || err != nil {
		return "", err
	}
	return receipt.LastArchived(s.layout), nil
}
