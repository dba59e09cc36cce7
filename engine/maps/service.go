package maps

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Service runs map operations for one caller, each in its own transaction.
type Service struct {
	DB      *store.DB
	Project *project.Project
	Caller  sessions.Caller
}

// Read runs fn on the caller's map, after following Main. It takes the write lock only for that.
func Read[T any](ctx context.Context, s *Service, fn func(*Map) (T, error)) (T, error) {
	behind := false
	result, err := store.View(ctx, s.DB, func(tx *store.Tx) (result T, err error) {
		m, err := Open(tx, s.Caller)
		if err == nil {
			behind, err = m.Behind()
		}
		if behind = behind || err == nil && m.BaseRev == 0; behind || err != nil {
			return result, err
		}
		return fn(m)
	})
	if !behind || err != nil {
		return result, err
	}
	if _, err := Write(ctx, s, func(*Map) (bool, error) { return true, nil }); err != nil && !fault.Is(err, "RECOVERY_REQUIRED") {
		return result, err
	}
	return Peek(ctx, s, fn)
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
	if _, err := replaceMain(tx, store.Actor{Kind: store.System}, "seed", seedNodes(s.Project, nil)); err != nil {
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
		return &Lookup{result != nil, result, text.Opt(damage)}, err
	})
}

// Changes returns the events after a cursor.
func (s *Service) Changes(ctx context.Context, cursor string) (*Changes, error) {
	return Read(ctx, s, func(m *Map) (*Changes, error) { return m.changes(cursor) })
}

// Settle ends conflicts with Main, and returns the status after it.
func (s *Service) Settle(ctx context.Context, take string, ids []string) (*Status, error) {
	return Write(ctx, s, func(m *Map) (*Status, error) {
		if err := m.Settle(take, ids...); err != nil {
			return nil, err
		}
		return s.status(m)
	})
}

// Reopen opens a published Session's next generation, provided that Main is at the version that the caller names.
func (s *Service) Reopen(ctx context.Context, mainVersion string) (*Status, error) {
	return Write(ctx, s, func(m *Map) (*Status, error) {
		status, err := s.status(m)
		if err = cmp.Or(err, m.Editable()); err == nil && status.MainVersion != mainVersion {
			err = fault.New("SESSION_BASELINE_CONFLICT", "Main is at %s, not %q", status.MainVersion, text.Clip(mainVersion, 80)).
				Hint("Keep your draft, run `comet map read` to start from the present Main, and rebase the draft on it.")
		}
		return status, err
	})
}

// Access is a human's change to a Session's grant: a mode, an exact set, or nodes to add.
type Access struct {
	// Mode is all or none, or "" with one of the lists.
	Mode     string   `json:"mode"`
	Nodes    []string `json:"nodes"`
	AddNodes []string `json:"addNodes"`
}

// SetAccess changes the grant of the seat that a human is looking at. It holds from the next commit on.
func (s *Service) SetAccess(ctx context.Context, access Access) (sessions.Grant, error) {
	return Write(ctx, s, func(m *Map) (sessions.Grant, error) { return m.SetAccess(access) })
}

// SetAccess is Service.SetAccess inside a transaction.
func (m *Map) SetAccess(access Access) (grant sessions.Grant, err error) {
	if err := m.Caller.RequireHuman("change a grant"); err != nil || m.Seat == nil {
		return grant, cmp.Or(err, sessions.Required())
	}
	named := slices.Concat(access.Nodes, access.AddNodes)
	switch {
	case (access.Mode == "all" || access.Mode == "none") && len(named) == 0:
		grant.Mode = access.Mode
	case access.Mode != "" || (access.Nodes == nil) == (access.AddNodes == nil):
		return grant, fault.New("INVALID_SCOPE", "give one of mode, nodes and addNodes").Hint("mode is all or none.")
	case access.Nodes != nil:
		grant = sessions.Grant{Mode: "nodes", Nodes: access.Nodes}
	default:
		if grant, err = m.Seat.Grant(m.tx); err != nil || grant.Mode == "all" {
			return grant, err
		}
		grant = sessions.Grant{Mode: "nodes", Nodes: append(grant.Nodes, access.AddNodes...)}
	}
	for _, id := range named {
		if _, err := m.Require(id); err != nil {
			return grant, err
		}
	}
	if grant.Nodes = slices.Compact(slices.Sorted(slices.Values(grant.Nodes))); grant.Mode == "nodes" && len(grant.Nodes) == 0 {
		grant.Mode = "none"
	}
	summary := cmp.Or(map[string]string{"all": "granted every node", "none": "revoked the grant"}[grant.Mode], "granted "+text.Some(grant.Nodes, 8))
	return grant, cmp.Or(m.Seat.SetGrant(m.tx, grant), Announce(m.tx, m.Caller.Actor, m.Seat.ID, "grant", summary, grant.Nodes...))
}

// Ownership is the node that a path belongs to.
type Ownership struct {
	Path   string   `json:"path"`
	NodeID text.Opt `json:"nodeId"`
	Title  text.Opt `json:"title"`
	Owns   text.Opt `json:"owns"`
	// Chain is the node and its ancestors, from the root down.
	Chain   []string `json:"chain"`
	Granted bool     `json:"granted"`
}

// Owners returns the owner of each path, which is relative to the root.
func (s *Service) Owners(ctx context.Context, paths []string) ([]Ownership, error) {
	return Read(ctx, s, func(m *Map) ([]Ownership, error) {
		owners := make([]Ownership, len(paths))
		for i, path := range paths {
			owners[i] = Ownership{Path: path, Chain: []string{}}
			node, claim, err := m.Owner(path)
			if node != nil {
				o := &owners[i]
				o.NodeID, o.Title, o.Owns = text.Opt(node.ID), text.Opt(node.Title()), text.Opt(claim)
				if o.Chain, _, err = tree.Getter(m.Node).Chain(node.ID); err == nil {
					slices.Reverse(o.Chain)
					o.Granted, err = m.MayWrite(node)
				}
			}
			if err != nil {
				return nil, err
			}
		}
		return owners, nil
	})
}
