package lookup

import (
	"context"
	"path"
	"slices"

	"comet/engine/fault"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/state"
)

// Found is a change, or else a folder that could not be taken up as one and why.
type Found struct {
	Name   string
	Change *changes.Change
	Err    error
}

// Active finds the active changes and the unusable folders, by name.
func (f *Finder) Active(ctx context.Context) ([]Found, error) {
	names, err := store.View(ctx, f.Changes.DB, changes.ActiveNames)
	if err != nil {
		return nil, err
	}
	folders, err := f.Layout.ChangeFolders()
	if err != nil {
		return nil, err
	}
	for _, name := range folders {
		dir := f.Layout.ChangeDir(name)
		if f.Layout.Root.Exists(path.Join(dir, state.FileName)) || f.Layout.HasArtifacts(dir) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	var found []Found
	for _, name := range slices.Compact(names) {
		c, err := f.Find(ctx, name)
		if err != nil && !IsUnusable(err) {
			return nil, err
		}
		if err != nil || c.Active() || c.Rewound() {
			found = append(found, Found{name, c, err})
		}
	}
	return found, nil
}

// ActiveHere returns the active changes that are at home in this worktree.
func (f *Finder) ActiveHere(ctx context.Context) (here []*changes.Change, err error) {
	found, err := f.Active(ctx)
	for _, entry := range found {
		if c := entry.Change; c != nil && c.Active() && c.Away == nil {
			here = append(here, c)
		}
	}
	return here, err
}

// Unfinished is Active, followed by the archived changes whose delivery is pending.
func (f *Finder) Unfinished(ctx context.Context) ([]Found, error) {
	return f.activeAnd(ctx, func(tx *store.Tx) ([]changes.Row, error) {
		runIDs, err := delivery.Unfinished(tx)
		if len(runIDs) == 0 {
			return nil, err
		}
		return changes.ArchivedAmong(tx, runIDs)
	})
}

// Overview is Unfinished, or with all every change, and includes what Git has taken back.
func (f *Finder) Overview(ctx context.Context, all bool) (found []Found, err error) {
	if all {
		found, err = f.all(ctx)
	} else {
		found, err = f.Unfinished(ctx)
	}
	if err != nil {
		return nil, err
	}
	rewound, err := f.Rewound(ctx)
	for _, c := range rewound {
		found = slices.DeleteFunc(found, func(e Found) bool { return e.Change != nil && e.Change.RunID == c.RunID })
		found = append(found, Found{Name: c.Name, Change: c})
	}
	return found, err
}

func (f *Finder) all(ctx context.Context) ([]Found, error) {
	// Active changes go first, so that one which a pull has archived is followed and not adopted anew.
	if _, err := f.Active(ctx); err != nil {
		return nil, err
	}
	if err := f.adoptArchive(ctx); err != nil {
		return nil, err
	}
	return f.activeAnd(ctx, changes.Retired)
}

func (f *Finder) activeAnd(ctx context.Context, retired func(*store.Tx) ([]changes.Row, error)) ([]Found, error) {
	found, err := f.Active(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := store.View(ctx, f.Changes.DB, retired)
	for _, r := range rows {
		found = append(found, Found{Name: r.Name, Change: &changes.Change{Row: r}})
	}
	return found, err
}

// Selected returns the name that the Session has selected, else the worktree's default, else "".
func (f *Finder) Selected(ctx context.Context) (string, error) {
	return store.View(ctx, f.Changes.DB, f.SelectedTx)
}

// SelectedTx is Selected within the caller's transaction.
func (f *Finder) SelectedTx(tx *store.Tx) (string, error) {
	selection, err := sessions.Selected(tx, f.Layout.Project.Dir(), f.Changes.Actor.SessionID)
	return selection.Name, err
}

// Select makes a change the one that commands and the write gate go by.
func (f *Finder) Select(ctx context.Context, c *changes.Change) error {
	if err := f.Bind(ctx, c); err != nil {
		return err
	}
	if err := c.RequireWorkable(); err != nil {
		return err
	}
	return f.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		if err := sessions.Select(tx, r.Home, f.Changes.Actor.SessionID, r.RunID); err != nil {
			return err
		}
		return f.Changes.Log(tx, r, "change.select", "selected")
	})
}

// CodeRequired is the refusal of a command that names no change, where there is none or several to go by.
const CodeRequired = "CHANGE_REQUIRED"

// defaultName is the change that a command means when it names none.
func (f *Finder) defaultName(ctx context.Context) (string, error) {
	if name, err := f.Selected(ctx); name != "" || err != nil {
		return name, err
	}
	found, err := f.Overview(ctx, false)
	if err != nil {
		return "", err
	}
	var here, rewound []string
	var elsewhere []error
	for _, entry := range found {
		switch c := entry.Change; {
		case fault.Is(entry.Err, codeRewound) || c != nil && c.Rewound():
			rewound = append(rewound, entry.Name)
		case c == nil || !c.Active():
		case c.Away == nil:
			here = append(here, entry.Name)
		default:
			elsewhere = append(elsewhere, c.Away)
		}
	}
	switch {
	case len(here) == 1:
		return here[0], nil
	case len(here) > 1:
		return "", fault.New(CodeRequired, "several changes are active, and none is selected: %s", text.Some(here, 8)).
			Hint("Name one, or run `comet state select NAME`.")
	case len(elsewhere) == 1:
		cause := fault.From(elsewhere[0])
		return "", fault.New(CodeRequired, "no change is active here; %s", cause.Message).
			Hint("%s For other work, run `comet fix SUMMARY`.", cause.Hint)
	case len(rewound) > 0:
		return rewound[0], nil
	}
	return "", fault.New(CodeRequired, "no change is active here").
		Hint("Start one with `comet fix SUMMARY` or `comet state init NAME full`; " +
			"`comet status --all` lists the others.")
}
