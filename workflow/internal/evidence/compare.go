package evidence

import (
	"context"
	"slices"
	"strings"

	"comet/engine/text"
	"comet/workflow/internal/changes"
)

// Worktree is the Comparer for one change's records and the real files.
type Worktree struct {
	Reader *Reader
	Change *changes.Row
}

// Changed implements Comparer.
func (w Worktree) Changed(ctx context.Context, r *Record) (changed []string, known bool, err error) {
	now, err := w.Reader.Inputs(ctx, r.Command())
	if err != nil {
		return nil, false, err
	}
	changed, known = w.ChangedSince(ctx, now.Manifest, string(r.InputsBefore))
	return changed, known, nil
}

// ChangedSince is Manifest.ChangedSince, less the change's own documents.
func (w Worktree) ChangedSince(ctx context.Context, now Manifest, digest string) (changed []string, known bool) {
	changed, known = now.ChangedSince(w.Reader.Store, digest)
	return slices.DeleteFunc(changed, func(name string) bool { return w.IsDocument(ctx, name) }), known
}

// IsDocument tells the change's Design Doc, plan document and report, wherever they lie. Recording a file
// that the project had before the change began does not take it out of the inputs.
func (w Worktree) IsDocument(ctx context.Context, name string) bool {
	if !strings.HasSuffix(name, ".md") || !slices.Contains(w.Change.RecordedDocuments(), name) {
		return false
	}
	l, base := w.Reader.Layout, string(w.Change.BaseRef)
	return l.IsOwn(name) || base == "" || !l.InCommit(ctx, base, name)
}

// LogIntact implements Comparer.
func (w Worktree) LogIntact(r *Record) bool {
	log, _ := w.Reader.Store.Read(string(r.LogRef), maxLog)
	return log != nil && text.Hash(log) == string(r.LogHash)
}
