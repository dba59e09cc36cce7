package maps

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Status is the state of a caller's map.
type Status struct {
	Version     string   `json:"version"`
	Cursor      string   `json:"cursor"`
	MainVersion string   `json:"mainVersion"`
	Generation  int      `json:"generation,omitempty"`
	Error       text.Opt `json:"error"`
	// Recovery is why the journal blocks writes.
	Recovery   text.Opt       `json:"recovery"`
	ReadOnly   bool           `json:"readOnly"`
	Projection Projection     `json:"projection"`
	ViewID     string         `json:"viewId"`
	Source     string         `json:"source"`
	Actor      store.Actor    `json:"actor"`
	Grants     sessions.Grant `json:"grants"`
	Peers      []Draft        `json:"peers"`
	Conflicts  []Conflict     `json:"conflicts"`
	// MainUnconfirmed is why the last sync failed. Main is then only the last good one.
	MainUnconfirmed string `json:"mainUnconfirmed,omitempty"`
}

const unconfirmedKey = "main_unconfirmed"

// MarkUnconfirmed tells every reader of the map why Main may be behind its remote; "" ends that.
func MarkUnconfirmed(tx *store.Tx, reason string) error { return tx.SetMeta(unconfirmedKey, reason) }

// Projection says whether the cards show this version.
type Projection struct {
	Status        string   `json:"status"`
	SourceVersion text.Opt `json:"sourceVersion"`
}

// CardsDir returns the folder, beside the database, of this caller's cards. Each seat has its own, since they hold its work items.
func (s *Service) CardsDir() string { return "context/" + cmp.Or(s.Caller.Seat, MainID) }

// ProjectionFile is a Projection, in CardsDir.
const ProjectionFile = "projection-status.json"

// Status describes the caller's map.
func (s *Service) Status(ctx context.Context) (*Status, error) { return Read(ctx, s, s.status) }

func (s *Service) status(m *Map) (*Status, error) {
	status := &Status{Version: m.Name, ViewID: MainID, Source: MainID, Actor: m.Caller.Actor}
	main, err := head(m.tx, MainID)
	if err != nil {
		return nil, err
	}
	if status.MainVersion = main.Name; m.Seat != nil {
		if status.Grants, err = m.Seat.Grant(m.tx); m.Overlay() {
			status.ViewID, status.Source, status.Generation = "session:"+m.Seat.Holder, "session", m.Seat.Generation
		}
	}
	damage, damageErr := m.tx.JournalDamage()
	status.Recovery, status.ReadOnly = text.Opt(damage), damage != "" || m.Editable() != nil
	var errs [4]error
	status.MainUnconfirmed, errs[3] = m.tx.Meta(unconfirmedKey)
	status.Cursor, _, errs[0] = m.Cursor()
	status.Peers, errs[1] = m.peers()
	status.Conflicts, errs[2] = m.Conflicts()
	written, _ := s.DB.Dir().Read(s.CardsDir()+"/"+ProjectionFile, files.MaxSettings)
	if json.Unmarshal(written, &status.Projection) != nil || string(status.Projection.SourceVersion) != m.Name {
		status.Projection.Status = "pending"
	}
	return status, cmp.Or(err, damageErr, cmp.Or(errs[:]...))
}

// Query says what to read.
type Query struct {
	// Node is the top of a subtree; "" reads the whole document.
	Node string
	// Depth limits the levels below the top; negative means all.
	Depth int
	// At is an earlier version of this map or of Main.
	At string
}

// Reading is a map, or one subtree of it, with the version to write against.
type Reading struct {
	*Status
	Doc      json.RawMessage `json:"doc,omitempty"`
	Node     json.RawMessage `json:"node,omitempty"`
	ParentID *text.Opt       `json:"parentId,omitempty"`
}

// Read returns what the caller may see. An agent is refused while a human has an unsaved draft.
func (s *Service) Read(ctx context.Context, query Query) (*Reading, error) {
	return Read(ctx, s, func(m *Map) (*Reading, error) {
		status, err := s.status(m)
		if query.At == "" {
			err = cmp.Or(err, m.RequireNoDraft())
		} else if err == nil {
			err = m.goBack(query.At)
			status.Version, status.ReadOnly = query.At, true
		}
		if err != nil {
			return nil, err
		}
		branch, err := m.Branch(query.Node, query.Depth)
		if err != nil {
			return nil, err
		}
		encoded, _ := branch.MarshalJSON()
		switch {
		case len(encoded) > files.MaxRequest && len(branch.Children) > 0:
			return nil, fault.New("TOO_LARGE", "that is more than the limit of 16 MiB for one read").Hint("Read a part with --node ID and --depth N, or all of it with `comet map export`.")
		case query.Node == "":
			return &Reading{Status: status, Doc: encoded}, nil
		}
		parent := text.Opt(branch.ParentID)
		if parent == tree.DocumentID {
			parent = ""
		}
		return &Reading{Status: status, Node: encoded, ParentID: &parent}, nil
	})
}

// goBack makes m read an earlier version.
func (m *Map) goBack(name string) error {
	v, err := store.One[Version](m.tx, "SELECT "+versionColumns+" FROM map_versions WHERE map IN ('main', ?) AND version = ? ORDER BY rev DESC LIMIT 1", m.Map, name)
	if v == nil {
		return cmp.Or(err, fault.New("NOT_FOUND", "neither this map nor Main has had the version %q", text.Clip(name, 80)).Hint("Take a version from `comet map changes`."))
	}
	m.reset(at(m.tx, *v))
	return nil
}

// Branch returns a subtree, or for "" the whole document, as the caller may see it.
func (m *Map) Branch(id string, depth int) (*tree.Branch, error) {
	if id == "" {
		if id = tree.DocumentID; depth >= 0 {
			depth++
		}
	} else if _, err := m.Require(id); err != nil {
		return nil, err
	}
	nodes, err := m.Subtree(id, depth)
	if nodes == nil {
		return nil, cmp.Or(err, notFound(id))
	}
	if id == tree.DocumentID && m.Overlay() { // one side may have deleted the end of the other's flow
		if nodes[0], err = tree.WithoutDanglingFlows(nodes[0], m.Node); err != nil {
			return nil, err
		}
	}
	for i, node := range nodes {
		nodes[i] = m.Visible(node)
	}
	top := tree.Assemble(nodes)
	if depth < 0 {
		return top, nil
	}
	query, args := m.query("DISTINCT parent_id", byParent, "parent_id IN (SELECT value FROM json_each(:arg))", store.List[string](idsOf(nodes)))
	parents, err := store.All[string](m.tx, query, args...)
	slices.Sort(parents)
	top.Walk(func(b *tree.Branch, _ []*tree.Node) {
		_, isParent := slices.BinarySearch(parents, b.ID)
		b.Cut = isParent && len(b.Children) == 0
	})
	return top, err
}

// Export returns the caller's whole map, or Main, and how many work items it hides from the caller.
func (s *Service) Export(ctx context.Context, main bool) (document *tree.Branch, hidden int, err error) {
	viewer := *s
	viewer.Caller.Shared = s.Caller.Shared || main
	document, err = Read(ctx, &viewer, func(m *Map) (*tree.Branch, error) {
		document, err := m.Branch("", -1)
		if err == nil {
			document.Walk(func(b *tree.Branch, _ []*tree.Node) {
				for _, list := range tree.WorkLists() {
					hidden += len(m.cache[b.ID].Fields.List(list)) - len(b.Fields.List(list))
				}
			})
		}
		return document, err
	})
	return document, hidden, err
}
