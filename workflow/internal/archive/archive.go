// Package archive ends a change: it takes the user's confirmation, merges the specs and moves the folder.
package archive

import (
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/approval"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/fingerprints"
	"comet/workflow/internal/guards"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/memory"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// Archiver archives the changes of one worktree.
type Archiver struct {
	Changes   changes.Table
	Layout    *layout.Layout
	Finder    *lookup.Finder
	Merger    *merging.Merger
	Approvals *approval.Approvals
	Facts     *facts.Loader
	Machine   *guards.Machine
	Memory    *memory.Keeper
}

// Options choose how to archive.
type Options struct {
	DryRun, Confirm bool
	Summary         string
}

// Result is what was archived, or would be.
type Result struct {
	Dir      string
	Specs    []specs.File
	Warnings []fault.Issue
	// Memory is nil for a caller with no Session.
	Memory *memory.Memory
}

// Archive merges the delta specs and moves the change into the archive, all or nothing.
func (a *Archiver) Archive(ctx context.Context, c *changes.Change, options Options) (*Result, error) {
	if err := c.RequireWorkable(); err != nil {
		return nil, err
	}
	if err := c.InPhase("archive", state.Archive); err != nil {
		return nil, err
	}
	judged, err := a.Facts.Load(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	confirms := options.Confirm && !options.DryRun && !isConfirmed(judged)
	if confirms {
		if err := a.requireActor(c, judged); err != nil {
			return nil, err
		}
	}
	warnings, err := requireArchivable(judged)
	if err != nil {
		return nil, err
	}
	result := &Result{Specs: judged.Merged, Warnings: warnings}
	if result.Dir, err = a.freeFolder(c); err != nil {
		return nil, err
	}
	if options.DryRun {
		return result, nil
	}
	if !confirms && !isConfirmed(judged) {
		return nil, a.refuseUnconfirmed(ctx, c, judged)
	}
	if result.Memory, err = a.commit(ctx, c, judged, result.Dir, options.Summary); err != nil {
		return nil, err
	}
	return result, nil
}

// freeFolder returns where the change goes. OpenSpec dates the folder by the local day.
func (a *Archiver) freeFolder(c *changes.Change) (string, error) {
	today := a.Changes.DB.Now()
	for nth := 1; ; nth++ {
		dir := path.Join(path.Dir(c.Dir), state.Archive, layout.ArchiveFolder(c.Name, today, nth))
		if !a.Layout.Root.Exists(dir) {
			return dir, nil
		}
		if a.Finder.Holds(dir, &c.Row) {
			return "", fault.New("ARCHIVE_EXISTS", "the archive already has a copy of this very change").At(dir, 0).
				Hint("Move that folder away, then run `comet archive %s` again.", c.Name)
		}
	}
}

// requireArchivable returns the warnings of a change that may be archived.
func requireArchivable(judged *facts.Loaded) ([]fault.Issue, error) {
	outcome, err := rules.Archivable(judged.Facts)
	if err != nil || !outcome.Blocked {
		return outcome.Issues, err
	}
	first := fault.Blocking(outcome.Issues)[0]
	return nil, fault.Refusal(first.Code, outcome.Issues, "%s cannot be archived: %s", judged.Name, first.Message)
}

func (a *Archiver) commit(
	ctx context.Context, c *changes.Change, judged *facts.Loaded, target, summary string,
) (left *memory.Memory, err error) {
	var rewritten []string
	for _, file := range judged.Merged {
		rewritten = append(rewritten, file.Path)
	}
	if len(rewritten) > 0 {
		if err := a.recordOthersBases(ctx, c); err != nil {
			return nil, err
		}
	}
	work, err := a.Memory.Prepare(ctx, c, summary)
	if err != nil {
		return nil, err
	}
	footprint, err := a.Finder.Footprint(ctx, &c.Row, rewritten)
	if err != nil {
		return nil, err
	}
	draft, err := a.draftReceipt(ctx, c, judged)
	if err != nil {
		return nil, err
	}
	err = a.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) (err error) {
		if err := a.Facts.Recheck(tx, c, r, judged); err != nil {
			return err
		}
		r.ArchiveConfirmation = state.Confirmed
		state.On(state.ArchiveDone).Apply(&r.State, changes.Today(tx))
		if left, err = work.Record(tx, r.RunID); err != nil {
			return err
		}
		if err := footprint.Save(tx, r.RunID, fingerprints.Archived); err != nil {
			return err
		}
		if err := a.stage(tx, r, target, judged.Merged); err != nil {
			return err
		}
		if err := a.stageReceipt(tx, target, draft); err != nil {
			return err
		}
		summary := "archived to " + target + ", merging " + text.Count(len(rewritten), "spec")
		return a.Changes.Log(tx, r, "change.archive", summary)
	})
	return left, err
}

// recordOthersBases runs before a merge. A delta that no guard has seen yet was written against
// the specs as they still are, and must not take the merged text for its base.
func (a *Archiver) recordOthersBases(ctx context.Context, merging *changes.Change) error {
	here, err := a.Finder.ActiveHere(ctx)
	if err != nil {
		return err
	}
	for _, other := range here {
		if other.RunID == merging.RunID || !other.Workable() {
			continue
		}
		if err := a.Merger.RecordBases(ctx, other); err != nil {
			return err
		}
	}
	return nil
}

// stage stages the move, the merged specs and the marks on the change's documents.
func (a *Archiver) stage(tx *store.Tx, r *changes.Row, target string, merged []specs.File) error {
	tx.MoveFile(a.Layout.Root, r.Dir, target)
	for _, file := range merged {
		if err := tx.EditFile(a.Layout.Root, file.Path, file.Before, file.After); err != nil {
			return err
		}
	}
	for _, ref := range slices.Compact([]text.Opt{r.DesignDoc, r.Plan}) {
		if err := a.mark(tx, r, string(ref), target); err != nil {
			return err
		}
	}
	if err := a.Machine.RefreshHandoff(tx, r, target); err != nil {
		return err
	}
	r.MoveTo(target)
	return nil
}

func (a *Archiver) mark(tx *store.Tx, r *changes.Row, ref, target string) error {
	file := docs.Read(a.Layout.Root, ref, r.Name).File
	if file == nil || !strings.HasSuffix(ref, ".md") {
		return nil
	}
	marks := [][2]string{{"archived-with", path.Base(target)}}
	if ref == string(r.DesignDoc) {
		marks = append(marks, [2]string{"status", "final"})
	}
	repointed := strings.ReplaceAll(string(file.Text), r.Dir+"/", target+"/")
	marked := file.Edited(docs.WithFrontMatter([]byte(repointed), marks...))
	return tx.EditFile(a.Layout.Root, r.AfterMove(ref, target), file.Raw, marked)
}
