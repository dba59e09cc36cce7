package workflow

import (
	"cmp"
	"context"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/state"
)

// Repair is the result of Adopt or Restore.
type Repair struct {
	Position
	// Backup is where the replaced file was saved, if there was one.
	Backup string `json:"backup,omitempty"`
}

// Adopt makes .comet.yaml win over the database. No evidence comes with it.
func (s *Service) Adopt(ctx context.Context, name string) (*Repair, error) {
	c, err := s.find(ctx, name)
	if fault.Is(err, "STATE_REWOUND") {
		c, err = s.rewound(ctx, name, err)
	}
	if err != nil {
		return nil, err
	}
	if c.Active() && c.away != nil {
		return nil, c.away
	}
	if c.drift != nil {
		if err := s.db.Write(ctx, func(tx *store.Tx) error { return s.adoptEdited(tx, c) }); err != nil {
			return nil, err
		}
	}
	return s.repaired(ctx, c.Name, "")
}

// rewound returns an archived change as the folder that has come back, whose file then departs from the row.
func (s *Service) rewound(ctx context.Context, name string, drift error) (*change, error) {
	file := s.readState(name, s.changeDir(name), nil)
	if file.state == nil {
		return nil, moved(name)
	}
	r, err := store.View(ctx, s.db, func(tx *store.Tx) (*row, error) { return rowByID(tx, file.state.RunID) })
	if r == nil {
		return nil, cmp.Or(err, moved(name))
	}
	r.Dir, r.ArchiveConfirmation = file.dir, ""
	return &change{row: *r, drift: drift}, nil
}

func (s *Service) adoptEdited(tx *store.Tx, c *change) error {
	file := s.readState(c.Name, c.Dir, nil)
	for _, dir := range s.archivedDirs(c.Name) {
		if archived := s.readState(c.Name, dir, nil); file.raw == nil && archived.state != nil && archived.state.RunID == c.RunID {
			file = archived
		}
	}
	if file.err != nil {
		return file.err
	}
	if file.state == nil {
		return fault.New("STATE_MISSING", "there is no file to adopt").At(c.statePath(), 0).Hint("Run `comet state restore %s`.", c.Name)
	}
	r := &row{State: *file.state, Name: c.Name, Home: c.Home, Dir: file.dir}
	if r.RunID != c.RunID { // another change has taken the name
		if known, err := rowByID(tx, r.RunID); err != nil || known != nil && known.Name != c.Name {
			return cmp.Or(err, c.drift)
		}
		if err := tx.Exec("UPDATE changes SET abandoned = 1 WHERE run_id = ?", c.RunID); err != nil {
			return err
		}
	}
	// Confirming is the user's act, which an edit cannot stand in for.
	if r.Active() && r.ArchiveConfirmation == "confirmed" && c.ArchiveConfirmation != "confirmed" {
		r.ArchiveConfirmation = "pending"
	}
	r.Version = max(r.Version, c.Version)
	if err := s.takeState(tx, r, "adopted on request"); err != nil {
		return err
	}
	return s.save(tx, r)
}

// Restore rewrites .comet.yaml from the database, after saving the file that was there.
func (s *Service) Restore(ctx context.Context, name string) (*Repair, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if c.Active() && c.away != nil {
		return nil, c.away
	}
	backup := ""
	if c.drift != nil {
		err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (_ *note, err error) {
			if backup, err = s.backUpState(tx, r); err != nil {
				return nil, err
			}
			return &note{"change.restore", "rewrote " + r.statePath() + " from the database", nil}, s.save(tx, r)
		})
	}
	if err != nil {
		return nil, err
	}
	return s.repaired(ctx, c.Name, backup)
}

// backUpState saves a .comet.yaml that differs from r, and returns where.
func (s *Service) backUpState(tx *store.Tx, r *row) (string, error) {
	file := s.readState(r.Name, r.Dir, r)
	if file.raw == nil || file.driftFrom(r) == nil {
		return "", nil
	}
	name := "backups/" + r.Name + "-" + tx.Now.UTC().Format("20060102T150405.000") + state.FileName
	return s.db.Dir().Abs(name), s.db.Dir().Replace(name, file.raw)
}

func (s *Service) repaired(ctx context.Context, name, backup string) (*Repair, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &Repair{position, backup}, err
}
