package workflow

import (
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
)

// selected returns the name that the Session has selected, else the worktree's default, else "".
func (s *Service) selected(tx *store.Tx) (name string, err error) {
	_, err = tx.Get(&name, `SELECT name FROM selections JOIN changes USING (run_id)
		WHERE worktree = ? AND session_id IN (?, '') AND NOT archived AND NOT abandoned ORDER BY session_id DESC LIMIT 1`, s.project.Dir(), s.actor.SessionID)
	return name, err
}

// selectedName is the change that a command means when it names none.
func (s *Service) selectedName(ctx context.Context) (string, error) {
	name, err := store.View(ctx, s.db, s.selected)
	if name != "" || err != nil {
		return name, err
	}
	all, err := s.survey(ctx, false)
	if err != nil {
		return "", err
	}
	var names []string
	var elsewhere []error
	for _, entry := range all {
		if entry.change != nil && entry.change.Active() && entry.change.away == nil {
			names = append(names, entry.name)
		} else if entry.change != nil && entry.change.Active() {
			elsewhere = append(elsewhere, entry.change.away)
		}
	}
	if len(names) == 0 && len(elsewhere) == 1 {
		cause := fault.From(elsewhere[0])
		return "", fault.New("CHANGE_REQUIRED", "no change is active here; %s", cause.Message).Hint("%s For other work, run `comet fix SUMMARY`.", cause.Hint)
	}
	switch len(names) {
	case 0:
		return "", fault.New("CHANGE_REQUIRED", "no change is active here").Hint("Start one with `comet fix SUMMARY` or `comet state init NAME full`; `comet status --all` lists the others.")
	case 1:
		return names[0], nil
	}
	return "", fault.New("CHANGE_REQUIRED", "several changes are active, and none is selected: %s", text.Some(names, 8)).Hint("Name one, or run `comet state select NAME`.")
}

// choose selects r for the Session. It also becomes the worktree's default,
// unless a Session would take that from someone else.
func (s *Service) choose(tx *store.Tx, r *row) error {
	if err := tx.Exec("INSERT OR IGNORE INTO selections VALUES (?, '', ?)", r.Home, r.RunID); err != nil {
		return err
	}
	return tx.Exec("INSERT OR REPLACE INTO selections VALUES (?, ?, ?)", r.Home, s.actor.SessionID, r.RunID)
}

// Selection is the selected change.
type Selection struct {
	Position
	Branch text.Opt `json:"branch"`
}

// Select makes a change the one that commands and the write gate go by.
func (s *Service) Select(ctx context.Context, name string) (*Selection, error) {
	c, err := s.find(ctx, name)
	if err == nil {
		err = s.bind(ctx, c)
	}
	if err == nil {
		err = c.writable()
	}
	if err == nil {
		err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
			return &note{"change.select", "selected", nil}, s.choose(tx, r)
		})
	}
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &Selection{position, c.BoundBranch}, err
}

// Current returns the selected change, or nil.
func (s *Service) Current(ctx context.Context) (*Selection, error) {
	name, err := store.View(ctx, s.db, s.selected)
	if name == "" || err != nil {
		return nil, err
	}
	c, err := s.find(ctx, name)
	if err != nil || !c.Active() {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &Selection{position, c.BoundBranch}, err
}

// ClearSelection leaves the Session and the worktree with no change selected.
func (s *Service) ClearSelection(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *store.Tx) error {
		return tx.Exec("DELETE FROM selections WHERE worktree = ? AND session_id IN (?, '')", s.project.Dir(), s.actor.SessionID)
	})
}
