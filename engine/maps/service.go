package maps

import (
	"context"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
)

// Service runs map operations for one caller, each in its own transaction.
type Service struct {
	DB      *store.DB
	Project *project.Project
	Caller  sessions.Caller
}

// Read runs fn on the caller's map, after following Main. It takes the write lock only for
// that, and where nothing can be written it reads the map as it stands.
func Read[T any](ctx context.Context, s *Service, fn func(*Map) (T, error)) (T, error) {
	var none T
	for range 3 { // Main may move on between the two transactions
		behind := false
		result, err := Peek(ctx, s, func(m *Map) (_ T, err error) {
			if behind, err = m.needsWrite(); err != nil || behind {
				return none, err
			}
			return fn(m)
		})
		if err != nil || !behind {
			return result, err
		}
		err = s.follow(ctx)
		if fault.Is(err, "RECOVERY_REQUIRED") || fault.Is(err, "DATABASE_UNWRITABLE") {
			break
		}
		if err != nil {
			return none, err
		}
	}
	return Peek(ctx, s, fn)
}

// needsWrite reports whether the map must first follow Main, or get its root.
func (m *Map) needsWrite() (bool, error) {
	behind, err := m.Behind()
	return behind || m.BaseRev == 0, err
}

func (s *Service) follow(ctx context.Context) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		_, err := s.Current(tx)
		return err
	})
}

// Peek runs fn on the caller's map as it stands, and never writes.
func Peek[T any](ctx context.Context, s *Service, fn func(*Map) (T, error)) (T, error) {
	return store.View(ctx, s.DB, func(tx *store.Tx) (result T, err error) {
		m, err := Open(tx, s.Caller)
		if err != nil {
			return result, err
		}
		return fn(m)
	})
}

// Write runs fn under the write lock on the caller's map, after following Main.
func Write[T any](ctx context.Context, s *Service, fn func(*Map) (T, error)) (T, error) {
	return store.Update(ctx, s.DB, func(tx *store.Tx) (result T, err error) {
		m, err := s.Current(tx)
		if err != nil {
			return result, err
		}
		return fn(m)
	})
}

// Current opens the caller's map in a write transaction and follows Main.
func (s *Service) Current(tx *store.Tx) (*Map, error) {
	m, err := s.open(tx)
	if err != nil {
		return nil, err
	}
	return m, m.Follow()
}

// open gives a project that has no map yet a bare root.
func (s *Service) open(tx *store.Tx) (*Map, error) {
	m, err := Open(tx, s.Caller)
	if err != nil || m.BaseRev > 0 {
		return m, err
	}
	if err := seedMain(tx, seedNodes(s.Project, nil)); err != nil {
		return nil, err
	}
	return Open(tx, s.Caller)
}

// Apply runs a request on the version that the caller has read.
func (s *Service) Apply(ctx context.Context, request Request) (*Result, error) {
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*Result, error) {
		m, err := s.open(tx)
		if err != nil {
			return nil, err
		}
		return m.Apply(request)
	})
}

// Lookup is the result of Operation.
type Lookup struct {
	Found    bool     `json:"found"`
	Result   *Result  `json:"result,omitempty"`
	Recovery text.Opt `json:"recovery"`
}

// Operation says whether a request with this ID was committed. One that is not found had no effect.
func (s *Service) Operation(ctx context.Context, id string) (*Lookup, error) {
	return Peek(ctx, s, func(m *Map) (*Lookup, error) {
		result, err := store.Receipt[Result](m.tx, m.receiptScope(), id)
		if err != nil {
			return nil, err
		}
		damage, err := m.tx.JournalDamage()
		return &Lookup{Found: result != nil, Result: result, Recovery: text.Opt(damage)}, err
	})
}

// Changes returns the events after a cursor.
func (s *Service) Changes(ctx context.Context, cursor string) (*Changes, error) {
	return Read(ctx, s, func(m *Map) (*Changes, error) { return m.changes(cursor) })
}

// Settle ends conflicts with Main, and returns the status after it.
func (s *Service) Settle(ctx context.Context, take string, ids []string) (*Status, error) {
	return s.SettleShown(ctx, Settlement{Take: take, Nodes: ids})
}

// SettleShown is Settle for a person, who has seen the conflicts and may choose field by field.
func (s *Service) SettleShown(ctx context.Context, decision Settlement) (*Status, error) {
	return Write(ctx, s, func(m *Map) (*Status, error) {
		if err := m.settle(decision); err != nil {
			return nil, err
		}
		return s.status(m)
	})
}

// Reopen opens a published Session's next generation, provided that Main is at the version that the caller names.
func (s *Service) Reopen(ctx context.Context, mainVersion string) (*Status, error) {
	return Write(ctx, s, func(m *Map) (*Status, error) {
		status, err := s.status(m)
		if err != nil {
			return nil, err
		}
		if err := m.Editable(); err != nil {
			return nil, err
		}
		if status.MainVersion != mainVersion {
			named := text.Clip(mainVersion, 80)
			return nil, fault.New("SESSION_BASELINE_CONFLICT", "Main is at %s, not %q", status.MainVersion, named).
				Hint("Keep your draft, run `comet map read` to start from the present Main, " +
					"and rebase the draft on it.")
		}
		return status, nil
	})
}

// AcceptGap ends RECOVERY_REQUIRED: a human who has seen this version of the map accepts that its history has a gap.
func (s *Service) AcceptGap(ctx context.Context, baseVersion string, accepted bool) (*Status, error) {
	return Write(ctx, s, func(m *Map) (*Status, error) {
		if err := m.Caller.RequireHuman("accept a gap in the journal"); err != nil {
			return nil, err
		}
		if err := m.requireVersion(baseVersion); err != nil {
			return nil, err
		}
		if !accepted {
			return nil, fault.New("CONFIRM_JOURNAL_GAP", "the gap was not accepted").
				Hint("Confirm that the present map is kept although part of its history is lost.")
		}
		if err := m.tx.AcceptGap(m.Caller.Actor); err != nil {
			return nil, err
		}
		return s.status(m)
	})
}
