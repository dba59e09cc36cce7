// Package evidence runs checks and judges whether their results still hold.
package evidence

import (
	"context"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/workflow/internal/layout"
)

// Content is what a check could read in the repository. Paths are relative to the project
// root, so those of a larger repository start with ../.
type Content struct {
	// Snapshot's Files are the source: all but the workflow's own.
	git.Snapshot
	// Documents are the main specs and the like, which are inputs only of a check that names them.
	Documents []git.Blob
}

// Reader takes a check's inputs. It looks at the files once, until Refresh.
type Reader struct {
	Layout *layout.Layout
	// Store is the folder of the database.
	Store files.Dir

	content *Content
	policy  *project.Policy
	own     *folders
}

// Refresh makes the reader look at the files again.
func (r *Reader) Refresh() { r.content, r.policy = nil, nil }

// Content lists the files.
func (r *Reader) Content(ctx context.Context) (*Content, error) {
	if r.content != nil {
		return r.content, nil
	}
	folders := r.folders()
	snapshot, err := r.snapshot(ctx, folders)
	if err != nil {
		return nil, err
	}
	r.addNeighboursIn(snapshot, folders)
	content := &Content{Snapshot: *snapshot}
	content.Files = snapshot.Files[:0]
	for _, blob := range snapshot.Files {
		switch folders.kindOf(blob.Path) {
		case source:
			content.Files = append(content.Files, blob)
		case document:
			content.Documents = append(content.Documents, blob)
		}
	}
	for _, paths := range []*[]string{&content.Deleted, &content.Unseen, &content.Overlooked} {
		*paths = slices.DeleteFunc(*paths, func(name string) bool { return folders.kindOf(name) != source })
	}
	r.content = content
	return content, nil
}

func (r *Reader) snapshot(ctx context.Context, folders *folders) (*git.Snapshot, error) {
	p := r.Layout.Project
	if p.Repo == nil {
		blobs, err := p.Content(ctx, func(name string) bool { return folders.kindOf(name) != bookkeeping })
		return &git.Snapshot{Files: blobs}, err
	}
	s, err := p.Repo.Snapshot(ctx)
	prefix := p.Prefix()
	if err != nil || prefix == "" {
		return s, err
	}
	for i := range s.Files {
		s.Files[i].Path = fromRoot(prefix, s.Files[i].Path)
	}
	for _, paths := range [][]string{s.Deleted, s.Unseen, s.Overlooked, s.Unmerged, s.Uncommitted, s.Nested} {
		for i := range paths {
			paths[i] = fromRoot(prefix, paths[i])
		}
	}
	return s, nil
}

// fromRoot turns a path from the repository's top into one from the project at prefix.
func fromRoot(prefix, name string) string {
	up := ""
	for !strings.HasPrefix(name, prefix) {
		up += "../"
		prefix = prefix[:strings.LastIndexByte(prefix[:len(prefix)-1], '/')+1]
	}
	return up + name[len(prefix):]
}

type fileKind int

const (
	source fileKind = iota
	document
	// bookkeeping changes as the workflow moves, so it is never an input.
	bookkeeping
)

// folders are those of the workflow, in this project and in the repository's others.
type folders struct {
	documents, state, scratch []string
	// database starts the names of the database's files, if that lies in the project.
	database string
	// prefix is this project's path below the repository's top.
	prefix string
}

// IsSource reports whether a path from the project root is none of the workflow's own files.
func (r *Reader) IsSource(name string) bool { return r.folders().kindOf(name) == source }

// FromTop turns a path from the repository's top into one from the project root.
func (r *Reader) FromTop(name string) string { return fromRoot(r.folders().prefix, name) }

func (r *Reader) folders() *folders {
	if r.own != nil {
		return r.own
	}
	f := &folders{prefix: r.Layout.Project.Prefix()}
	r.own = f
	f.add(".", r.Layout)
	for _, other := range r.neighbours() {
		f.add(path.Dir(fromRoot(f.prefix, other.Project.Prefix()+"file")), other)
	}
	if database, inside := r.Layout.Root.Rel(r.Layout.Project.DBPath); inside {
		f.database = database
		f.scratch = append(f.scratch, path.Join(path.Dir(database), ManifestDir), path.Join(path.Dir(database), LogDir))
	}
	return f
}

func (f *folders) add(root string, l *layout.Layout) {
	below := func(outer, names []string) []string {
		for _, name := range names {
			outer = append(outer, path.Join(root, name))
		}
		return outer
	}
	f.documents = below(f.documents, l.DocumentFolders())
	f.state = below(f.state, []string{l.ChangesRoot()})
	f.scratch = below(f.scratch, layout.ScratchFolders())
}

// addNeighboursIn adds the projects outside this one that have a configuration, even if nobody has used them yet.
// One inside may be a test's sample, whose documents are inputs.
func (r *Reader) addNeighboursIn(snapshot *git.Snapshot, f *folders) {
	for _, blob := range snapshot.Files {
		root, isConfig := strings.CutSuffix(blob.Path, "/"+project.ConfigPath)
		if !isConfig || !files.Within(root, "..") || slices.Contains(f.documents, path.Join(root, ".comet")) {
			continue
		}
		if other, err := project.Find(r.Layout.Root.Abs(root), r.Layout.Project.Getenv); err == nil {
			if l, err := layout.Of(other); err == nil {
				f.add(root, l)
			}
		}
	}
}

// neighbours are the repository's other projects that have a database. A tick in one is no edit of ours.
func (r *Reader) neighbours() (found []*layout.Layout) {
	p := r.Layout.Project
	if p.Repo == nil {
		return nil
	}
	prefixes := []string{"."}
	entries, _ := os.ReadDir(filepath.Join(p.Repo.CommonDir, "comet", "projects"))
	for _, entry := range entries {
		if prefix, err := url.PathUnescape(entry.Name()); err == nil {
			prefixes = append(prefixes, prefix)
		}
	}
	for _, prefix := range prefixes {
		root := filepath.Join(p.Repo.Top, prefix)
		if root == p.Dir() {
			continue
		}
		other, err := project.Find(root, p.Getenv)
		if err != nil || other.Dir() != root || !other.HasDatabase() {
			continue
		}
		if l, err := layout.Of(other); err == nil {
			found = append(found, l)
		}
	}
	return found
}

func (f *folders) kindOf(name string) fileKind {
	isDatabase := f.database != "" && strings.HasPrefix(name, f.database)
	switch {
	case isDatabase || strings.HasSuffix(name, files.TempSuffix) || layout.WithinAny(name, f.scratch):
		return bookkeeping
	case !layout.WithinAny(name, f.documents) || isProgram(name):
		return source
	case layout.WithinAny(name, f.state):
		return bookkeeping
	}
	return document
}

// isProgram tells code that lies among the workflow's documents, such as .comet/test.sh.
func isProgram(name string) bool {
	const extensions = ".sh .bash .zsh .ps1 .bat .cmd .mk .py .rb .pl .php .js .mjs .cjs .jsx .ts .tsx " +
		".go .rs .java .kt .swift .cs .c .h .cc .cpp "
	extension := path.Ext(name)
	return extension != "" && strings.Contains(extensions, extension+" ")
}
