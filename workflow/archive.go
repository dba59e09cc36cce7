package workflow

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// ArchiveOptions choose how to archive.
type ArchiveOptions struct {
	// DryRun makes every check but the confirmation, and changes nothing.
	DryRun bool
	// Confirm attests the user's yes.
	Confirm bool
	// Summary is the memory that a Session leaves on the map; the proposal's first paragraph if "".
	Summary string
}

// Archived is the result of Archive.
type Archived struct {
	Position
	ArchiveDir string        `json:"archiveDir"`
	DryRun     bool          `json:"dryRun"`
	Specs      []specs.File  `json:"specs"`
	Issues     []fault.Issue `json:"issues"`
	// Memory is nil for a caller with no Session.
	Memory *Memory `json:"memory,omitempty"`
}

// Archive merges the delta specs and moves the change into the archive, all or nothing.
// It never commits. Archiving an archived change does nothing.
func (s *Service) Archive(ctx context.Context, name string, options ArchiveOptions) (*Archived, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if c.Archived {
		position, err := s.locate(ctx, c, quick)
		return &Archived{Position: position, ArchiveDir: c.Dir, DryRun: options.DryRun, Specs: []specs.File{}, Issues: []fault.Issue{}}, err
	}
	if err := c.writable(); err != nil {
		return nil, err
	}
	if err := c.inPhase("archive", state.Archive); err != nil {
		return nil, err
	}
	return s.archive(ctx, c, options)
}

func (s *Service) archive(ctx context.Context, c *change, options ArchiveOptions) (*Archived, error) {
	if options.Confirm && !options.DryRun {
		if err := s.mayConfirm(c); err != nil {
			return nil, err
		}
	}
	l, err := s.load(ctx, c, thorough)
	if err != nil {
		return nil, err
	}
	outcome := rules.Archivable(l.Facts)
	if outcome.Blocked {
		first := fault.Blocking(outcome.Issues)[0]
		return nil, refusal(first.Code, outcome.Issues, "%s cannot be archived: %s", c.Name, first.Message)
	}
	// OpenSpec dates the folder by the local day.
	target := path.Join(path.Dir(c.Dir), "archive", s.db.Now().Format(time.DateOnly)+"-"+c.Name)
	if s.project.Root.Exists(target) {
		return nil, fault.New("ARCHIVE_EXISTS", "a change of this name was already archived today").At(target, 0).Hint("Rename that folder, then run `comet archive %s` again.", c.Name)
	}
	result := &Archived{Position: s.position(c, l.Facts), ArchiveDir: target, DryRun: options.DryRun, Specs: withoutContent(l.merged), Issues: outcome.Issues}
	if options.DryRun {
		return result, nil
	}
	if len(l.merged) > 0 {
		if err := s.recordOthersBases(ctx, c); err != nil {
			return nil, err
		}
	}
	memory, err := s.prepareMemory(ctx, c, options.Summary)
	if err != nil {
		return nil, err
	}
	err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (_ *note, err error) {
		if err := s.stillHolds(tx, c, r, l); err != nil {
			return nil, err
		}
		if options.Confirm {
			r.ArchiveConfirmation = "confirmed"
		}
		transition, _ := state.Find("archived")
		if err := transition.Allowed(&r.State, r.Name, false); err != nil {
			return nil, err
		}
		transition.Apply(&r.State, today(tx))
		if result.Memory, err = memory.record(tx, r.RunID); err != nil {
			return nil, err
		}
		return &note{"change.archive", "archived to " + target + ", merging " + text.Count(len(l.merged), "spec"), nil}, s.stageArchive(tx, r, target, l.merged)
	})
	if err != nil {
		return nil, err
	}
	result.Position, err = s.locate(ctx, c, quick)
	return result, err
}

// stageArchive stages the move, the merged specs and the marks on the change's documents.
func (s *Service) stageArchive(tx *store.Tx, r *row, target string, merged []specs.File) error {
	root, from := s.project.Root, r.Dir
	repoint := func(name string) string {
		if files.Within(name, from) {
			return target + name[len(from):]
		}
		return name
	}
	tx.MoveFile(root, from, target)
	for _, file := range merged {
		if err := tx.EditFile(root, file.Path, file.Before, file.After); err != nil {
			return err
		}
	}
	for _, ref := range slices.Compact([]text.Opt{r.DesignDoc, r.Plan}) {
		document := docs.Read(root, string(ref), r.Name)
		if document.File == nil || !strings.HasSuffix(document.Path, ".md") {
			continue
		}
		marks := [][2]string{{"archived-with", path.Base(target)}}
		if ref == r.DesignDoc {
			marks = append(marks, [2]string{"status", "final"})
		}
		content := []byte(strings.ReplaceAll(string(document.File.Text), from+"/", target+"/"))
		if err := tx.EditFile(root, repoint(document.Path), document.File.Raw, document.File.Edited(docs.WithFrontMatter(content, marks...))); err != nil {
			return err
		}
	}
	for _, ref := range []*text.Opt{&r.DesignDoc, &r.Plan, &r.VerificationReport, &r.HandoffContext} {
		*ref = text.Opt(repoint(string(*ref)))
	}
	r.Dir = target
	return nil
}
