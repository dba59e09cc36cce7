package lookup

import (
	"bytes"
	"context"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/state"
)

// stateFile is a .comet.yaml as found in this worktree.
type stateFile struct {
	dir   string
	raw   []byte // nil if it is missing
	state *state.State
	err   error
}

func (s stateFile) path() string { return path.Join(s.dir, state.FileName) }

func (s stateFile) belongsTo(runID string) bool { return s.state != nil && s.state.RunID == runID }

// Holds reports whether a folder has the state file of this very change.
func (f *Finder) Holds(dir string, r *changes.Row) bool {
	return f.readState(r.Name, dir, nil).belongsTo(r.RunID)
}

// readState reads the file in dir. It skips the parsing if the file is exactly r's projection; r may be nil.
func (f *Finder) readState(name, dir string, r *changes.Row) stateFile {
	s := stateFile{dir: dir}
	if s.raw, s.err = f.Layout.Root.Read(s.path(), files.MaxSettings); s.raw == nil {
		return s
	}
	if r != nil && bytes.Equal(s.raw, r.Render()) {
		s.state = new(r.State)
	} else {
		s.state, s.err = state.Parse(s.path(), name, s.raw)
	}
	switch {
	case s.state == nil:
	case path.Base(path.Dir(dir)) == state.Archive: // OpenSpec moves a folder without touching this file
		s.state.Archived, s.state.Abandoned, s.state.Phase = true, false, state.Archive
	case s.state.Archived:
		s.state = nil
		s.err = fault.New("INVALID_YAML", "archived is true, but the folder is not in the archive").At(s.path(), 0).
			Hint("Restore the file from Git.")
	}
	return s
}

const (
	codeEdited = "STATE_EDITED"
	waysOut    = "Run `comet state restore %[1]s` to rewrite the file from the database, " +
		"or `comet state adopt %[1]s` to make the file win."
)

// driftFrom says how the file departs from r, or returns nil.
func (s stateFile) driftFrom(r *changes.Row) error {
	switch {
	case s.err != nil:
		cause := fault.From(s.err)
		return fault.New(codeMalformed, "%s", cause.Message).At(r.StatePath(), cause.Line).
			Hint("Correct the file, or run `comet state restore %s` to rewrite it from the database.", r.Name)
	case s.state == nil:
		return fault.New("STATE_MISSING", "the file is missing").At(r.StatePath(), 0).
			Hint("If it is in a stash or a commit, bring it back first. "+
				"Otherwise run `comet state restore %[1]s` to write it from the database, "+
				"`comet state adopt %[1]s` if the folder was moved into the archive, "+
				"or `comet state abandon %[1]s` to give the change up.", r.Name)
	}
	keys := r.Differences(s.state)
	if len(keys) == 0 {
		return nil
	}
	return fault.New(codeEdited, "the file differs from the database in %s", text.Some(keys, 4)).At(r.StatePath(), 0).
		Hint(waysOut, r.Name)
}

// blameGit rewords drift where the file is an earlier, committed state, as a reset or a revert leaves it.
func (f *Finder) blameGit(ctx context.Context, r *changes.Row, file stateFile, drift error) error {
	if !fault.Is(drift, codeEdited) || !file.belongsTo(r.RunID) || file.state.Version >= r.Version {
		return drift
	}
	if !f.Layout.Committed(ctx, file.path()) {
		return drift
	}
	return fault.New(codeEdited, "Git has put back an earlier version of the file, in %s; the database has %s in %s",
		file.state.Phase, r.Name, r.Phase).At(r.StatePath(), 0).Hint(waysOut, r.Name)
}
