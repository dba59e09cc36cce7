package ci

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"comet/engine/git"
	"comet/workflow/internal/gitrange"
	"comet/workflow/internal/receipt"
)

// suspect is a file that differs from its newest receipt. Someone has edited it, or a merge has.
type suspect struct {
	// dir is the project, and name the path from there.
	dir, name string
	gitrange.File
	vouchers []voucher
}

func blobsOf(suspects []suspect) (ids []string) {
	for _, s := range suspects {
		ids = append(ids, s.Before.ID, s.After.ID, s.vouchers[0].id)
		for _, edit := range s.vouchers[0].edits {
			ids = append(ids, edit.Before)
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// isMerge reports whether the file is the receipt's version with what the base has gained since, and no more.
func (s suspect) isMerge(ctx context.Context, contents map[string][]byte) (bool, error) {
	if s.Before.ID == "" || s.After.ID == "" {
		return false, nil
	}
	lines := receipt.LinesBetween(contents[s.Before.ID], contents[s.After.ID])
	if s.joinsParallelChanges(lines) {
		return true, nil
	}
	edits := s.vouchers[0].edits
	if slices.ContainsFunc(edits, func(edit receipt.Edit) bool { return edit.Before == s.Before.ID }) {
		return false, nil // the base has left it alone
	}
	for _, edit := range edits {
		if slices.ContainsFunc(s.vouchers, func(v voucher) bool { return v.id == edit.Before }) {
			continue // it starts from the branch's own work, and so tells only a part
		}
		if explained, err := s.explainedBy(ctx, edit, lines, contents); explained || err != nil {
			return explained, err
		}
	}
	return false, nil
}

// joinsParallelChanges reports whether the range's lines are those of several changes, of which none built on another.
func (s suspect) joinsParallelChanges(lines uint64) bool {
	var sum uint64
	for _, v := range s.vouchers {
		if len(v.edits) == 0 || v.edits[0].Before != s.Before.ID {
			return false
		}
		sum += v.edits[0].Lines
	}
	return len(s.vouchers) > 1 && sum == lines
}

// explainedBy lets Git decide, by making the merge again or taking it back. Where Git cannot, after a conflict
// or in a clone without the old versions, the range must add and remove the very lines that the change did.
func (s suspect) explainedBy(
	ctx context.Context, edit receipt.Edit, lines uint64, contents map[string][]byte,
) (bool, error) {
	origin, hasOrigin := contents[edit.Before]
	if !hasOrigin {
		return lines == edit.Lines, nil
	}
	base, now := contents[s.Before.ID], contents[s.After.ID]
	if archived, kept := contents[s.vouchers[0].id]; kept {
		merged, clean, err := merge(ctx, archived, origin, base)
		if clean || err != nil {
			return bytes.Equal(merged, now), err
		}
		return lines == edit.Lines, nil
	}
	unmerged, clean, err := merge(ctx, now, base, origin)
	if err != nil {
		return false, err
	}
	if !clean {
		return lines == edit.Lines, nil
	}
	id, err := git.Pipe(ctx, s.dir, unmerged, "hash-object", "--stdin", "--no-filters")
	return string(bytes.TrimSpace(id)) == s.vouchers[0].id, err
}

// merge applies to content what turns from into to. It is not clean after a conflict, nor for a binary file.
func merge(ctx context.Context, content, from, to []byte) (merged []byte, clean bool, err error) {
	dir, err := os.MkdirTemp("", "comet-merge-")
	if err != nil {
		return nil, false, err
	}
	defer os.RemoveAll(dir)
	for i, version := range [][]byte{content, from, to} {
		if err := os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), version, 0o600); err != nil {
			return nil, false, err
		}
	}
	merged, conflict := git.Pipe(ctx, dir, nil, "merge-file", "--stdout", "0", "1", "2")
	return merged, conflict == nil, nil
}
