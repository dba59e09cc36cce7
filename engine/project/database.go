package project

import (
	"net/url"
	"path/filepath"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

const (
	// folderDatabase is where a project outside Git keeps its database, relative to the root.
	folderDatabase = ".comet/comet.db"
	// MovedNote stays behind when that database moves into Git's folder, and goes on marking the root.
	MovedNote = ".comet/comet.db.moved"
)

func (p *Project) defaultDBPath() string {
	if p.Repo == nil {
		return p.Root.Abs(folderDatabase)
	}
	dir := filepath.Join(p.Repo.CommonDir, "comet")
	if prefix := p.Prefix(); prefix != "" { // one of several projects in a repository
		dir = filepath.Join(dir, "projects", url.PathEscape(strings.TrimSuffix(prefix, "/")))
	}
	return filepath.Join(dir, "comet.db")
}

// DBBeforeGit returns where the database was while the project had no repository.
// It is "" outside Git, and when COMET_DB chooses the place.
func (p *Project) DBBeforeGit() string {
	if p.Repo == nil || p.DBPath != p.defaultDBPath() {
		return ""
	}
	return p.MainRoot().Abs(folderDatabase)
}

// ArrivingDB is where the database from before Git waits, between leaving its old place and taking DBPath.
func (p *Project) ArrivingDB() string { return p.DBPath + ".arriving" }

// HasDatabase reports whether the project has a database yet, be it one that is still to be carried over.
func (p *Project) HasDatabase() bool {
	if exists(p.DBPath) {
		return true
	}
	// In the order in which it travels, so that it cannot slip past.
	before := p.DBBeforeGit()
	return before != "" && (exists(before) || exists(p.ArrivingDB()) || exists(p.DBPath))
}

// InUse reports whether comet has been set up or used in this project.
func (p *Project) InUse() bool { return p.HasDatabase() || exists(p.Root.Abs(ConfigPath)) }

// databaseLeftBehind warns of a database from before Git that could not be carried over, as another had its place.
func (p *Project) databaseLeftBehind() []fault.Issue {
	before := p.DBBeforeGit()
	if before == "" || !exists(before) || !exists(p.DBPath) {
		return nil
	}
	return []fault.Issue{{
		Code: "DATABASE_LEFT_BEHIND", Warning: true, Path: folderDatabase,
		Message: "this database from before `git init` is not in use; the project's is " + p.DBPath,
		Remediation: "Ask the user. To go back to it, run `" + text.Command("comet", "restore", before) +
			"`, which keeps a copy of the current one. Then, or if it is not needed, delete it.",
	}}
}
