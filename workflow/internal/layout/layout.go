// Package layout says where a worktree keeps the workflow's files, and tells them from source.
package layout

import (
	"context"
	"io/fs"
	"path"
	"slices"

	"comet/engine/attachments"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// WorktreesDir holds the worktrees that comet makes.
const WorktreesDir = ".worktrees"

// Layout is one worktree of a project, with its configuration. Paths are relative to Root.
type Layout struct {
	Project *project.Project
	Root    files.Dir
	Config  *project.Config
}

// Of reads a worktree's configuration.
func Of(p *project.Project) (*Layout, error) {
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	return &Layout{Project: p, Root: p.Root, Config: config}, nil
}

// ChangesRoot holds a folder for each active change.
func (l *Layout) ChangesRoot() string { return l.Config.SpecRoot() + "/changes" }

// ArchiveRoot holds the archived changes.
func (l *Layout) ArchiveRoot() string { return l.ChangesRoot() + "/archive" }

// SpecsRoot holds the main specs.
func (l *Layout) SpecsRoot() string { return l.Config.SpecRoot() + "/specs" }

// SchemasRoot holds the project's own OpenSpec schemas.
func (l *Layout) SchemasRoot() string { return l.Config.SpecRoot() + "/schemas" }

// ChangeDir is the folder of an active change.
func (l *Layout) ChangeDir(name string) string { return path.Join(l.ChangesRoot(), name) }

// DocumentFolders hold the workflow's documents and settings.
func (l *Layout) DocumentFolders() []string {
	return []string{l.Config.SpecRoot(), docs.Root, ".comet"}
}

// ScratchFolders hold what comet and its skills keep for themselves.
func ScratchFolders() []string { return []string{".superpowers", WorktreesDir, attachments.Dir} }

// IsOwn reports whether a file lies in the workflow's own folders, and so is not source.
func (l *Layout) IsOwn(name string) bool {
	return WithinAny(name, l.DocumentFolders()) || WithinAny(name, ScratchFolders())
}

// WithinAny reports whether name is one of the folders or lies below one.
func WithinAny(name string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return files.Within(name, folder) })
}

// HasArtifacts reports whether a folder holds any of a change's artifacts.
func (l *Layout) HasArtifacts(dir string) bool {
	artifacts := []string{docs.Proposal, docs.Design, docs.Tasks, "specs", specs.OptionsFile}
	if slices.ContainsFunc(artifacts, func(name string) bool { return l.Root.Exists(path.Join(dir, name)) }) {
		return true
	}
	if !l.Root.Exists(l.SchemasRoot()) {
		return false
	}
	entries, _ := l.Root.List(dir) // a schema may give its documents any name
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return path.Ext(entry.Name()) == ".md" })
}

// ChangeFolders lists the names of the folders that could hold an active change.
func (l *Layout) ChangeFolders() ([]string, error) {
	entries, err := l.Root.List(l.ChangesRoot())
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != state.Archive {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// InCommit reports whether a commit has a file or folder.
func (l *Layout) InCommit(ctx context.Context, commit, name string) bool {
	return l.Project.Repo != nil && git.Succeeds(ctx, l.Project.Dir(), "cat-file", "-e", commit+":./"+name)
}

// Committed reports whether a file is in HEAD just as it is here.
func (l *Layout) Committed(ctx context.Context, name string) bool {
	if !l.InCommit(ctx, "HEAD", name) {
		return false
	}
	dirty, err := git.Dirty(ctx, l.Project.Repo, l.Project.Dir(), name)
	return err == nil && len(dirty) == 0
}

// DirtySource returns the uncommitted files outside the workflow's own folders.
func (l *Layout) DirtySource(ctx context.Context) ([]string, error) {
	if l.Project.Repo == nil {
		return nil, nil
	}
	dirty, err := git.Dirty(ctx, l.Project.Repo, l.Project.Dir())
	return slices.DeleteFunc(dirty, l.IsOwn), err
}

// SourceSince lists the source files that differ from a revision, committed or not.
func (l *Layout) SourceSince(ctx context.Context, revision string) ([]string, error) {
	changed, err := l.DirtySource(ctx)
	if err != nil || l.Project.Repo == nil {
		return nil, err
	}
	return l.WithCommitted(ctx, changed, revision), nil
}

// WithCommitted adds to a list of files the source that the commits since a revision have changed.
func (l *Layout) WithCommitted(ctx context.Context, changed []string, revision string) []string {
	if base := git.Commit(ctx, l.Project.Dir(), revision); base != "" {
		// A base on an unrelated history has no diff, and counts for nothing.
		diff := []string{"diff", "--name-only", "--relative", "--no-renames", "-z", base + "...HEAD"}
		committed, _ := git.Fields(ctx, l.Project.Dir(), diff...)
		changed = append(changed, slices.DeleteFunc(committed, l.IsOwn)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
