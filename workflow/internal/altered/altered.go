// Package altered reads what a change has altered: in the worktree, on another branch, or in the archive.
package altered

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/shown"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/testcode"
)

const maxSize = 1 << 20

// Why a file's content is not given.
const (
	binary   = "binary"
	tooLarge = "large"
	outside  = "outside"
	gone     = "gone"
)

// File is one altered file.
type File struct {
	Path string `json:"path"`
	// Status is created, deleted, moved or updated.
	Status string `json:"status"`
	// From is where a moved file was. One that was also edited counts as deleted and created.
	From string `json:"from,omitempty"`
	// Kind is link for a link, and executable or ordinary for a file that has become so.
	Kind string `json:"kind,omitempty"`
	// Digest identifies it at the base and now.
	Digest string `json:"digest"`
}

// Versions is a file before and after the change. A link's content is its target's name.
type Versions struct {
	Before []byte `json:"-"`
	After  []byte `json:"-"`
	// Omitted is binary, large, outside or gone if the content is not given.
	Omitted   string `json:"omitted,omitempty"`
	Generated bool   `json:"generated,omitempty"`
}

// Source is a change's source, before and after it.
type Source struct {
	base *baseline.Base
	// before is the base's tree, unless the comparison starts at the last review.
	before, after testcode.Tree
	// present is what the worktree at root has.
	present testcode.Tree
	root    files.Dir
}

// Files lists the altered files by path.
func (s *Source) Files() []File {
	list := []File{}
	for _, name := range s.after.Differences(s.before) {
		file := File{Path: name, Status: "updated", Digest: s.shown(name).Digest()}
		file.Kind = kindOf(s.before[name], s.after[name])
		if s.before[name].ID == "" {
			file.Status = "created"
		} else if s.after[name].ID == "" {
			file.Status = "deleted"
		}
		list = append(list, file)
	}
	return s.joinMoves(list)
}

func kindOf(before, after git.Blob) string {
	switch {
	case after.IsLink() || after.ID == "" && before.IsLink():
		return "link"
	case after.Mode == "" || after.Mode == before.Mode: // a receipt keeps no mode
		return ""
	case after.IsExecutable():
		return "executable"
	case before.ID != "":
		return "ordinary"
	}
	return ""
}

// joinMoves makes one file of a deleted and a created one that are the same but for their path.
func (s *Source) joinMoves(list []File) []File {
	content := func(blob git.Blob) string { return blob.Mode + blob.ID }
	deleted := map[string][]string{}
	for _, file := range list {
		if file.Status == "deleted" {
			same := content(s.before[file.Path])
			deleted[same] = append(deleted[same], file.Path)
		}
	}
	moved := map[string]bool{}
	for i, file := range list {
		same := content(s.after[file.Path])
		if origins := deleted[same]; file.Status == "created" && len(origins) > 0 {
			list[i].Status, list[i].From = "moved", origins[0]
			moved[origins[0]], deleted[same] = true, origins[1:]
		}
	}
	return slices.DeleteFunc(list, func(file File) bool { return moved[file.Path] })
}

// Blended lists the files in which the change's own edits cannot be told from a merge's.
func (s *Source) Blended() []string { return text.List(s.base.Blended) }

// KeepAsReviewed makes the source, as it is, what SinceReview starts from.
func (s *Source) KeepAsReviewed() error { return s.base.KeepReviewed(s.after) }

// SinceReview compares the source with what was last sent back. It is nil if nothing was.
func (s *Source) SinceReview() (*Source, error) {
	reviewed, err := s.base.Reviewed()
	if reviewed == nil || err != nil {
		return nil, err
	}
	since := *s
	since.before = reviewed
	return &since, nil
}

// Origin identifies the content that the comparison starts from.
func (s *Source) Origin() string { return shown.Parts{{Content: s.before}}.Digest() }

func (s *Source) shown(name string) shown.Parts {
	return shown.Parts{{Name: "the content", Content: []git.Blob{s.base.Tree[name], s.after[name]}}}
}

// Read returns an altered file, provided that it is still as digest says. s may be nil.
func (s *Source) Read(ctx context.Context, name, digest string) (*Versions, error) {
	if s != nil && strings.ContainsRune(name, utf8.RuneError) {
		name = s.spelledAs(name, digest)
	}
	if s == nil || s.before[name] == s.after[name] {
		return nil, fault.New("NOT_FOUND", "this change has not altered %s", text.Clip(name, 200)).
			Hint("Choose one of the files that its review lists.")
	}
	if err := s.shown(name).Require(digest, name); err != nil {
		return nil, err
	}
	if files.Within(name, "..") {
		return &Versions{Omitted: outside}, nil
	}
	after, omitted, err := s.read(ctx, s.after[name])
	if omitted != "" || err != nil {
		return &Versions{Omitted: omitted}, err
	}
	before, omitted, err := s.read(ctx, s.before[name])
	if omitted != "" || err != nil {
		return &Versions{Omitted: omitted}, err
	}
	// A file that was written by hand does not fold its own diff by gaining the mark.
	generated := isGenerated(name, after) && (len(before) == 0 || isGenerated(name, before))
	return &Versions{Before: before, After: after, Generated: generated}, nil
}

// spelledAs finds a name that is not UTF-8 by its form in JSON, which replaces each stray byte.
// Several can have one form, and then the digest tells them apart.
func (s *Source) spelledAs(spelling, digest string) string {
	found := spelling
	for _, name := range s.after.Differences(s.before) {
		if string([]rune(name)) != spelling {
			continue
		}
		found = name
		if s.shown(name).Digest() == digest {
			break
		}
	}
	return found
}

// read returns one version of a file, or else why it is omitted.
func (s *Source) read(ctx context.Context, blob git.Blob) (content []byte, omitted string, err error) {
	switch {
	case blob.ID == "":
	case blob == s.present[blob.Path]:
		content, err = s.readPresent(blob)
	default:
		if content, err = s.base.Read(ctx, blob); err != nil {
			return nil, gone, nil //nolint:nilerr // it was never committed, or not in this clone
		}
	}
	switch {
	case fault.Is(err, "TOO_LARGE") || len(content) > maxSize:
		return nil, tooLarge, nil
	case bytes.Contains(content, []byte{0}):
		return nil, binary, nil
	}
	return content, "", err
}

// readPresent follows no link that leaves the project.
func (s *Source) readPresent(blob git.Blob) ([]byte, error) {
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
