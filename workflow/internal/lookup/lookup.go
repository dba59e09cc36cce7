// Package lookup finds changes, and first takes up whatever Git has brought to this worktree or taken from it.
package lookup

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
)

// Finder finds the changes of one worktree. It is handed the keepers of what lies in a change's
// folder, since an adopted change brings those along.
type Finder struct {
	Changes     changes.Table
	Layout      *layout.Layout
	Tasks       *tasklist.Lists
	Checkpoints *checkpoints.Store
	Merger      *merging.Merger
}

// The codes of a name that has no change to go by.
const (
	codeNotFound    = "CHANGE_NOT_FOUND"
	codeUntracked   = "STATE_NOT_INITIALIZED"
	codeMalformed   = "STATE_MALFORMED"
	codeCopied      = "STATE_COPIED"
	codeRewound     = "STATE_REWOUND"
	codeInvalidName = "CHANGE_NAME_INVALID"
)

// IsUntracked reports whether err is about a folder that has artifacts and no state.
func IsUntracked(err error) bool { return fault.Is(err, codeUntracked) }

// IsFree reports whether err says that a name has no state, so that a change can be opened under it.
func IsFree(err error) bool { return fault.Is(err, codeNotFound) || IsUntracked(err) }

// IsUnusable reports whether err is about a folder that cannot be taken up as a change.
func IsUnusable(err error) bool {
	codes := []string{codeUntracked, codeMalformed, codeCopied, codeRewound, codeInvalidName}
	return err != nil && slices.Contains(codes, fault.From(err).Code)
}

// Find returns the named change, or the selected one if name is "".
func (f *Finder) Find(ctx context.Context, name string) (_ *changes.Change, err error) {
	if name == "" {
		if name, err = f.defaultName(ctx); err != nil {
			return nil, err
		}
	}
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	for range 100 {
		r, err := f.Changes.Named(ctx, name)
		if err != nil {
			return nil, err
		}
		if c, err := f.reconcile(ctx, name, r); c != nil || err != nil {
			return c, err
		}
	}
	return nil, changes.Moved(name)
}

// Workable is Find for an operation that alters the change.
func (f *Finder) Workable(ctx context.Context, name string) (*changes.Change, error) {
	c, err := f.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return c, c.RequireWorkable()
}

// WorkableIn is Workable for an operation, named for the message, that only some phases allow.
func (f *Finder) WorkableIn(ctx context.Context, name, operation string, phases ...string) (*changes.Change, error) {
	c, err := f.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	return c, c.InPhase(operation, phases...)
}

// Here is Find for an operation that reads the change's files.
func (f *Finder) Here(ctx context.Context, name string) (*changes.Change, error) {
	c, err := f.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return c, c.Away
}

// reconcile compares the row of that name, which may be nil, with this worktree's files.
// It returns neither change nor error if the row has changed and must be read again.
func (f *Finder) reconcile(ctx context.Context, name string, r *changes.Row) (*changes.Change, error) {
	if r == nil || !r.Active() {
		return f.discover(ctx, name, r)
	}
	c := f.place(ctx, r)
	file := f.readState(name, r.Dir, r)
	drift := file.driftFrom(r)
	if drift != nil {
		// The file may only look wrong because another comet has just written it.
		again, err := f.Changes.ByID(ctx, r.RunID)
		if err != nil || again == nil || again.Version != r.Version {
			return nil, err
		}
		// A change that is at home in another worktree follows there, until it is retired.
		if later := f.arrival(ctx, r, file); later != nil && (!later.state.Active() || !c.InOtherWorktree()) {
			return nil, f.adopt(ctx, name, *later, r, "followed")
		}
	}
	if c.Away != nil {
		return c, nil //nolint:nilerr // away from home, the row answers
	}
	if here := f.Layout.Project.Dir(); r.Home != here {
		return nil, f.Changes.DB.Write(ctx, func(tx *store.Tx) error { return changes.Rehome(tx, r, here) })
	}
	c.Drift = f.blameGit(ctx, r, file, drift)
	return c, nil
}
