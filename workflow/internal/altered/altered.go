// Package altered lists the source files that a change has altered since its base, and reads both their versions.
package altered

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/shown"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/testcode"
)

const maxSize = 1 << 20

// Why a file's content is not given.
const (
	binary   = "binary"
	tooLarge = "large"
	outside  = "outside"
)

// File is one altered file.
type File struct {
	Path string `json:"path"`
	// Status is created, deleted or updated.
	Status string `json:"status"`
	// Digest identifies both its versions.
	Digest string `json:"digest"`
}

// Versions is a file before and after the change. A link's content is its target's name.
type Versions struct {
	Before []byte `json:"-"`
	After  []byte `json:"-"`
	// Omitted is binary, large or outside if the content is not given.
	Omitted   string `json:"omitted,omitempty"`
	Generated bool   `json:"generated,omitempty"`
}

// Source is a change's source, at its base and now.
type Source struct {
	base    *baseline.Base
	present testcode.Tree
	root    files.Dir
}

// Of returns a change's source, or nil if it has no base.
func Of(ctx context.Context, bases *baseline.Keeper, r *changes.Row) (*Source, error) {
	base, err := bases.Resolve(ctx, r)
	if base == nil || err != nil {
		return nil, err
	}
	content, err := bases.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	return &Source{base: base, present: testcode.TreeOf(content.Files), root: bases.Inputs.Layout.Root}, nil
}

// Files lists the altered files by path.
func (s *Source) Files() []File {
	list := []File{}
	for _, name := range s.present.Differences(s.base.Tree) {
		file := File{Path: name, Status: "updated", Digest: s.shown(name).Digest()}
		if s.base.Tree[name].ID == "" {
			file.Status = "created"
		} else if s.present[name].ID == "" {
			file.Status = "deleted"
		}
		list = append(list, file)
	}
	return list
}

// Blended lists the files in which the change's own edits cannot be told from a merge's.
func (s *Source) Blended() []string { return text.List(s.base.Blended) }

func (s *Source) shown(name string) shown.Parts {
	return shown.Parts{{Name: "the content", Content: []git.Blob{s.base.Tree[name], s.present[name]}}}
}

// Read returns an altered file, provided that it is still as digest says. s may be nil.
func (s *Source) Read(ctx context.Context, name, digest string) (*Versions, error) {
	if s == nil || s.base.Tree[name] == s.present[name] {
		return nil, fault.New("NOT_FOUND", "this change has not altered %s", text.Clip(name, 200)).
			Hint("Choose one of the files that its review lists.")
	}
	if err := s.shown(name).Require(digest, name); err != nil {
		return nil, err
	}
	if files.Within(name, "..") {
		return &Versions{Omitted: outside}, nil
	}
	after, err := s.readPresent(s.present[name])
	if fault.Is(err, "TOO_LARGE") {
		return &Versions{Omitted: tooLarge}, nil
	}
	if err != nil {
		return nil, err
	}
	var before []byte
	if blob := s.base.Tree[name]; blob.ID != "" {
		if before, err = s.base.Read(ctx, blob); err != nil {
			return nil, err
		}
	}
	switch {
	case len(before) > maxSize:
		return &Versions{Omitted: tooLarge}, nil
	case bytes.Contains(before, []byte{0}) || bytes.Contains(after, []byte{0}):
		return &Versions{Omitted: binary}, nil
	}
	return &Versions{Before: before, After: after, Generated: isGenerated(name, after)}, nil
}

// readPresent follows no link that leaves the project.
func (s *Source) readPresent(blob git.Blob) ([]byte, error) {
	if blob.ID == "" {
		return nil, nil
	}
	if !blob.IsLink() {
		return s.root.Read(blob.Path, maxSize)
	}
	root, err := os.OpenRoot(string(s.root))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	target, err := root.Readlink(filepath.FromSlash(blob.Path))
	return []byte(target), err
}

func isGenerated(name string, content []byte) bool {
	lockFiles := []string{"go.sum", "package-lock.json", "pnpm-lock.yaml"}
	if path.Ext(name) == ".lock" || slices.Contains(lockFiles, path.Base(name)) {
		return true
	}
	head := content[:min(len(content), 500)]
	return bytes.Contains(head, []byte("DO NOT EDIT")) || bytes.Contains(head, []byte("@generated"))
}
