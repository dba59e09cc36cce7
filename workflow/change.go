package workflow

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// row is a change as the database holds it.
type row struct {
	state.State
	Name string `db:"name"`
	// Home is the root of the worktree whose files are mirrored and projected.
	Home string `db:"home"`
	Dir  string `db:"dir"`
	// FixTask is the one task that `comet done` may tick.
	FixTask   string `db:"fix_task"`
	UpdatedAt string `db:"updated_at"`
}

func (r *row) file(name string) string { return path.Join(r.Dir, name) }
func (r *row) statePath() string       { return r.file(state.FileName) }
func (r *row) tasksPath() string       { return r.file(docs.Tasks) }

// change is a row, and how it stands in this worktree.
type change struct {
	row
	// away is why this is not the change's home. drift is why its file, at home, cannot be trusted.
	away, drift error
}

// writable returns why the change cannot be altered from here, or nil.
func (c *change) writable() error {
	switch {
	case c.Archived:
		return fault.New("CHANGE_ARCHIVED", "%s is archived", c.Name).Hint("Start new work with `comet state init NAME WORKFLOW` or `comet fix SUMMARY`.")
	case c.Abandoned:
		return fault.New("CHANGE_ABANDONED", "%s was abandoned", c.Name).Hint("Start it afresh with `comet state init %s %s`.", c.Name, c.Workflow)
	case c.away != nil:
		return c.away
	}
	return c.drift
}

func (r *row) inPhase(operation string, phases ...string) error {
	if slices.Contains(phases, r.Phase) {
		return nil
	}
	return fault.New("PHASE_MISMATCH", "%s works in %s, and %s is in %s", operation, strings.Join(phases, " or "), r.Name, r.Phase).Hint("Run `comet state next %s`.", r.Name)
}

// rowNamed returns the active change of that name, else the newest retired one, or nil.
func rowNamed(tx *store.Tx, name string) (*row, error) {
	return store.One[row](tx, "SELECT * FROM changes WHERE name = ? ORDER BY archived OR abandoned, abandoned, dir DESC, rowid DESC LIMIT 1", name)
}

func rowByID(tx *store.Tx, runID string) (*row, error) {
	return store.One[row](tx, "SELECT * FROM changes WHERE run_id = ?", runID)
}

// find returns the named change, or the selected one if name is "". It first
// takes up whatever has arrived in this worktree through Git.
func (s *Service) find(ctx context.Context, name string) (_ *change, err error) {
	if name == "" {
		if name, err = s.selectedName(ctx); err != nil {
			return nil, err
		}
	}
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	for range 100 {
		r, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowNamed(tx, name) })
		if err != nil {
			return nil, err
		}
		if c, err := s.reconcile(ctx, name, r); c != nil || err != nil {
			return c, err
		}
	}
	return nil, moved(name)
}

// findWritable is find for an operation that alters the change in one of phases (any, if none).
func (s *Service) findWritable(ctx context.Context, name, operation string, phases ...string) (*change, error) {
	c, err := s.find(ctx, name)
	if err == nil {
		err = c.writable()
	}
	if err == nil && len(phases) > 0 {
		err = c.inPhase(operation, phases...)
	}
	return c, err
}

func moved(name string) error {
	return fault.New("CONFLICT", "another process changed %s meanwhile", name).Hint("Run `comet state next %s`.", name)
}

// stateFile is a .comet.yaml as found in this worktree.
type stateFile struct {
	dir   string
	raw   []byte // nil if it is missing
	state *state.State
	err   error
}

// readState reads the file in dir. It skips the parsing if the file is exactly r's projection.
func (s *Service) readState(name, dir string, r *row) stateFile {
	f, at := stateFile{dir: dir}, path.Join(dir, state.FileName)
	if f.raw, f.err = s.project.Root.Read(at, files.MaxSettings); f.raw == nil {
		return f
	}
	if r != nil && bytes.Equal(f.raw, r.Render()) {
		f.state = new(r.State)
	} else {
		f.state, f.err = state.Parse(at, name, f.raw)
	}
	switch {
	case f.state == nil:
	case path.Base(path.Dir(dir)) == "archive": // OpenSpec moves a folder without touching this file
		f.state.Archived, f.state.Abandoned, f.state.Phase = true, false, state.Archive
	case f.state.Archived:
		f.state, f.err = nil, fault.New("INVALID_YAML", "archived is true, but the folder is not in the archive").At(at, 0).Hint("Restore the file from Git.")
	}
	return f
}

// driftFrom says how the file departs from r, or returns nil.
func (f stateFile) driftFrom(r *row) error {
	const waysOut = "Run `comet state restore %[1]s` to rewrite the file from the database, or `comet state adopt %[1]s` to make the file win."
	switch {
	case f.err != nil:
		cause := fault.From(f.err)
		return fault.New("STATE_MALFORMED", "%s", cause.Message).At(r.statePath(), cause.Line).Hint(waysOut, r.Name)
	case f.state == nil:
		return fault.New("STATE_MISSING", "the file is missing").At(r.statePath(), 0).
			Hint("If it is in a stash or a commit, bring it back first. Otherwise run `comet state restore %[1]s` to write it from the database, "+
				"`comet state adopt %[1]s` if the folder was moved into the archive, or `comet state abandon %[1]s` to give the change up.", r.Name)
	}
	if keys := r.Differences(f.state); len(keys) > 0 {
		return fault.New("STATE_EDITED", "the file differs from the database in %s", text.Some(keys, 4)).At(r.statePath(), 0).Hint(waysOut, r.Name)
	}
	return nil
}

// mutate runs fn under the write lock on the current row, and saves the row if
// fn changed it. fn returns what to journal, or nil if nothing happened.
func (s *Service) mutate(ctx context.Context, c *change, fn func(*store.Tx, *row) (*note, error)) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := rowByID(tx, c.RunID)
		if err != nil {
			return err
		}
		if r == nil || r.Active() != c.Active() || r.Home != c.Home || r.Version != c.Version && r.BoundBranch != c.BoundBranch && c.BoundBranch != "" {
			return moved(c.Name)
		}
		before := *r
		entry, err := fn(tx, r)
		if err == nil && (r.Dir != before.Dir || r.Home != before.Home || len(r.Differences(&before.State)) > 0) {
			err = s.save(tx, r)
		}
		if err == nil && entry != nil {
			err = s.log(tx, r, entry)
		}
		if err == nil {
			c.row = *r
		}
		return err
	})
}

// unmoved refuses a decision that was made on an earlier version of the row.
func (c *change) unmoved(r *row) error {
	if r.Version != c.Version {
		return moved(c.Name)
	}
	return nil
}

// save stores the next version of a row and projects it.
func (s *Service) save(tx *store.Tx, r *row) error {
	r.Version++
	if err := put(tx, r); err != nil {
		return err
	}
	return tx.WriteFile(files.Dir(r.Home), r.statePath(), r.Render())
}

func put(tx *store.Tx, r *row) error {
	r.UpdatedAt = tx.Timestamp()
	if !r.Active() {
		if err := tx.Exec("DELETE FROM selections WHERE run_id = ?", r.RunID); err != nil {
			return err
		}
	}
	return tx.Put("changes", "run_id", r)
}

// note is a journal entry about a change.
type note struct {
	kind, summary string
	data          any
}

func (s *Service) log(tx *store.Tx, r *row, n *note) error {
	return tx.Log(store.Entry{Actor: s.actor, Kind: n.kind, Subject: r.RunID, Summary: n.summary, Data: n.data})
}

// History returns the journal, for one change if name is not "".
func (s *Service) History(ctx context.Context, name string, filter store.Filter) ([]store.Event, error) {
	if name != "" {
		c, err := s.find(ctx, name)
		if err != nil {
			return nil, err
		}
		filter.Subject = c.RunID
	}
	return s.db.History(ctx, filter)
}
