package memory

import (
	"context"
	"os"
	"slices"
	"strings"

	"comet/engine/archives"
	"comet/engine/files"
	"comet/engine/host"
	"comet/engine/store"
	"comet/engine/touches"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/rules"
)

// authorship is what the database knows of who wrote the files that differ from a change's base.
type authorship struct {
	// began is "" for an adopted change, whose work began elsewhere.
	began string
	// own are the files that hooks saw written for the change, and theirs the last time for any other.
	own    []string
	theirs map[string]string
	// othersSince is when the oldest other change that is under way here began, or "".
	othersSince string
	// archived is other work that was finished meanwhile.
	archived []archives.Receipt
}

func (k *Keeper) readAuthorship(tx *store.Tx, c *changes.Change) (*authorship, error) {
	a := &authorship{}
	first, err := tx.FirstRecord(c.RunID)
	if err != nil {
		return nil, err
	}
	if first != nil && first.Kind != lookup.KindAdopt {
		a.began = first.At
	}
	if a.own, a.theirs, err = touches.UnderChanges(tx, c.RunID, a.began); err != nil {
		return nil, err
	}
	service, err := k.callerMap(tx)
	if err != nil {
		return nil, err
	}
	if service != nil { // its hooks also saw what it wrote with no change selected
		touched, err := touches.Since(tx, service.Caller.LineageID(), a.began)
		if err != nil {
			return nil, err
		}
		a.own = append(a.own, slices.DeleteFunc(touched, func(file string) bool { return a.theirs[file] != "" })...)
	}
	a.own = slices.DeleteFunc(a.own, k.Layout.IsOwn)
	slices.Sort(a.own)
	a.own = slices.Compact(a.own)
	const others = `SELECT coalesce(min(at), '') FROM v_journal WHERE subject IN
		(SELECT run_id FROM v_changes WHERE status = 'active' AND worktree = ? AND run_id <> ?)`
	if _, err := tx.Get(&a.othersSince, others, c.Home, c.RunID); err != nil {
		return nil, err
	}
	a.archived, err = archives.Since(tx, a.began)
	return a, err
}

// isOthers reports whether a file that was last written at a time is someone else's work. A deleted one has no time.
func (a *authorship) isOthers(file, written string) bool {
	if _, isOwn := slices.BinarySearch(a.own, file); isOwn {
		return false
	}
	if seen := a.theirs[file]; seen != "" && written <= seen {
		return true
	}
	// With no hook to tell, work that came just before the change is taken for its beginning.
	underAnother := a.othersSince != "" && a.othersSince <= written
	return written != "" && written < a.began && (len(a.own) > 0 || underAnother)
}

// writtenAt returns when a file was last written, or "" if it is gone.
func writtenAt(root files.Dir, file string) string {
	if info, err := os.Lstat(root.Abs(file)); err == nil {
		return store.Timestamp(info.ModTime())
	}
	return ""
}

// SeenFiles returns the source that hooks saw written for a change. It starts no process.
func (k *Keeper) SeenFiles(ctx context.Context, c *changes.Change) ([]string, error) {
	a, err := store.View(ctx, k.DB, func(tx *store.Tx) (*authorship, error) { return k.readAuthorship(tx, c) })
	if err != nil {
		return nil, err
	}
	return a.own, nil
}

// AlteredFiles returns the source that a change has altered, without what others did in the same worktree.
func (k *Keeper) AlteredFiles(ctx context.Context, c *changes.Change) ([]string, error) {
	a, err := store.View(ctx, k.DB, func(tx *store.Tx) (*authorship, error) { return k.readAuthorship(tx, c) })
	if err != nil {
		return nil, err
	}
	if k.Layout.Project.Repo == nil {
		return a.own, nil
	}
	uncommitted, err := k.uncommitted(ctx)
	if err != nil {
		return nil, err
	}
	changed := k.Layout.WithCommitted(ctx, uncommitted, c.BaseRevision(k.Layout.Root))
	if len(a.own) > 0 || len(a.theirs) > 0 || a.othersSince != "" { // otherwise nobody else has a claim
		changed = slices.DeleteFunc(changed, func(file string) bool {
			return a.isOthers(file, writtenAt(k.Layout.Root, file))
		})
	}
	if changed, err = k.withoutPulled(ctx, c, changed, a.own); err != nil {
		return nil, err
	}
	return k.withoutArchived(ctx, changed, a.archived, a.own)
}

// uncommitted is Layout.DirtySource, taken from the look at the files that weighing the evidence has had already.
func (k *Keeper) uncommitted(ctx context.Context) ([]string, error) {
	content, err := k.Bases.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	if len(content.Nested) > 0 { // the map knows a submodule as one path
		return k.Layout.DirtySource(ctx)
	}
	return slices.DeleteFunc(slices.Clone(content.Uncommitted), func(file string) bool {
		return strings.HasPrefix(file, "../") || k.Layout.IsOwn(file)
	}), nil
}

// withoutPulled drops the files that are still just as a merge or rebase brought them, apart from the kept ones.
func (k *Keeper) withoutPulled(ctx context.Context, c *changes.Change, changed, kept []string) ([]string, error) {
	if len(changed) == 0 || k.Layout.Project.Repo.Head(ctx) == string(c.BaseRef) {
		return changed, nil
	}
	base, err := k.Bases.Commit(ctx, &c.Row)
	if err != nil || base == "" || base == string(c.BaseRef) {
		return changed, err
	}
	since, err := k.Layout.SourceSince(ctx, base)
	own := map[string]bool{}
	for _, file := range slices.Concat(since, kept) {
		own[file] = true
	}
	return slices.DeleteFunc(changed, func(file string) bool { return !own[file] }), err
}

// withoutArchived drops the files that are still just as some receipt has them, apart from the kept ones.
func (k *Keeper) withoutArchived(
	ctx context.Context, changed []string, receipts []archives.Receipt, kept []string,
) ([]string, error) {
	archivedAs := map[string][]string{}
	for _, receipt := range receipts {
		for file, blob := range receipt.Files {
			archivedAs[file] = append(archivedAs[file], blob)
		}
	}
	for _, file := range kept {
		delete(archivedAs, file)
	}
	suspects := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return archivedAs[file] == nil })
	now, err := archives.Under(ctx, k.Layout.Project, suspects)
	asArchived := func(file string) bool { return slices.Contains(archivedAs[file], now[file]) }
	return slices.DeleteFunc(changed, asArchived), err
}

// StrayFiles returns the uncommitted source that no finished change or plan accounts for.
func (k *Keeper) StrayFiles(ctx context.Context) ([]string, error) {
	dirty, err := k.Layout.DirtySource(ctx)
	dirty = slices.DeleteFunc(dirty, k.needsNoChange)
	if err != nil || len(dirty) == 0 {
		return nil, err
	}
	var last []changes.Row
	receipts, err := store.View(ctx, k.DB, func(tx *store.Tx) (_ []archives.Receipt, err error) {
		if last, err = changes.LastArchived(tx, 1); err != nil {
			return nil, err
		}
		return archives.Since(tx, "")
	})
	if err != nil {
		return nil, err
	}
	// An archive without a Session leaves no receipt. While it is uncommitted, what came before it is its own.
	for _, r := range last {
		hasReceipt := slices.ContainsFunc(receipts, func(a archives.Receipt) bool { return a.PlanID == r.RunID })
		if !hasReceipt && k.Layout.Root.Exists(r.Dir) && !k.Layout.InCommit(ctx, "HEAD", r.Dir) {
			earlier := func(file string) bool { return writtenAt(k.Layout.Root, file) <= r.UpdatedAt }
			dirty = slices.DeleteFunc(dirty, earlier)
		}
	}
	return k.withoutArchived(ctx, dirty, receipts, nil)
}

// needsNoChange reports whether a file is prose, output, allowed by the configuration, or among what init installs.
func (k *Keeper) needsNoChange(file string) bool {
	var installed []string
	for _, h := range host.All() {
		installed = append(installed, h.HookFile.Path, h.ServerFile.Path, h.SkillsFolder)
	}
	return rules.Unguarded(file) || rules.Output(file) || layout.WithinAny(file, installed) ||
		rules.AllowedPath(k.Layout.Config.Hook.AllowPaths, file)
}
