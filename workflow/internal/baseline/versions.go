package baseline

import (
	"context"
	"encoding/json"
	"maps"
	"path"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/testcode"
)

// At returns the source of a commit, or nil if this clone lacks it.
// runID names the change whose kept files it can read.
func (k *Keeper) At(ctx context.Context, revision, runID string) (*Base, error) {
	if k.repo() == nil {
		return nil, nil
	}
	commit := git.Commit(ctx, k.repo().Top, revision)
	if commit == "" {
		return nil, nil
	}
	content, err := k.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	version := &Base{Commit: commit, keeper: k, runID: runID, nested: content.Nested}
	version.Tree, err = k.treeOf(ctx, commit, content)
	return version, err
}

// reviewedPath lists the files that differed from the base when a person last sent the change back.
func (b *Base) reviewedPath() string { return path.Join(Dir, b.runID, "reviewed.json") }

// KeepReviewed copies what a person has reviewed, so that the next round can be compared with it.
func (b *Base) KeepReviewed(present testcode.Tree) error {
	reviewed, room := []git.Blob{}, int64(maxKept)
	for _, name := range present.Differences(b.Tree) {
		blob := present[name]
		blob.Path = name
		reviewed = append(reviewed, blob)
		if err := b.keeper.keep(b.runID, blob, &room); err != nil {
			return err
		}
	}
	return b.keeper.DB.Dir().Replace(b.reviewedPath(), []byte(text.Encode(reviewed)))
}

// Reviewed returns the source as KeepReviewed last found it, or nil.
func (b *Base) Reviewed() (testcode.Tree, error) {
	raw, err := b.keeper.DB.Dir().Read(b.reviewedPath(), files.MaxRequest)
	if raw == nil || err != nil {
		return nil, err
	}
	var reviewed []git.Blob
	if err := json.Unmarshal(raw, &reviewed); err != nil {
		return nil, err
	}
	tree := maps.Clone(b.Tree)
	for _, blob := range reviewed {
		if tree[blob.Path] = blob; blob.ID == "" {
			delete(tree, blob.Path)
		}
	}
	return tree, nil
}
