package project

import (
	"path/filepath"

	"comet/engine/text"
)

// ID is the same in every worktree of a project, and differs between its clones.
func (p *Project) ID() string {
	if p.Repo == nil {
		return "folder-" + text.Hash(p.DBPath)[:20]
	}
	return "git-" + text.Hash(p.DBPath)[:20]
}

// Name is the project's folder, in the main worktree.
func (p *Project) Name() string { return filepath.Base(string(p.MainRoot())) }
