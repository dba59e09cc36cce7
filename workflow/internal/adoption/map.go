package adoption

import (
	"context"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/maps"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// contextGuardMap is where Context Guard keeps a project's map.
const contextGuardMap = ".codex/context/map.json"

// importedKey holds the hash of the file that was imported, which tells it from a later edit of Main.
const importedKey = "adopted_map"

// Map is a Context Guard map.
type Map struct {
	Status Status        `json:"status"`
	Path   string        `json:"path"`
	Nodes  int           `json:"nodes"`
	Issues []fault.Issue `json:"issues"`
}

// adoptMap returns nil for a project that has no such map.
func (a *Adopter) adoptMap(ctx context.Context, confirm bool) (*Map, error) {
	if !a.Layout.Root.Exists(contextGuardMap) {
		return nil, nil
	}
	m := &Map{Status: Pending, Path: contextGuardMap, Issues: []fault.Issue{}}
	raw, nodes, unreadable := readMap(a.Layout.Root)
	if unreadable != nil {
		m.Status, m.Issues = Unreadable, []fault.Issue{fault.AsIssue(unreadable)}
		return m, nil
	}
	m.Nodes = nodes
	db := a.Changes.DB
	err := db.Read(ctx, func(tx *store.Tx) error { return m.compareWithMain(tx, text.Hash(raw)) })
	if err != nil || m.Status != Pending || !confirm {
		return m, err
	}
	service := maps.Service{DB: db, Project: a.Layout.Project, Caller: sessions.AsAgent(a.Layout.Project, nil)}
	if _, err := service.Import(ctx, contextGuardMap, raw); err != nil {
		return nil, err
	}
	m.Status = Adopted
	return m, db.Write(ctx, func(tx *store.Tx) error { return tx.SetMeta(importedKey, text.Hash(raw)) })
}

func readMap(root files.Dir) (raw []byte, nodes int, err error) {
	if raw, err = root.Read(contextGuardMap, files.MaxRequest); err != nil {
		return nil, 0, err
	}
	parsed, err := tree.Parse(contextGuardMap, raw)
	return raw, len(parsed) - 1, err // the document is no node
}

func (m *Map) compareWithMain(tx *store.Tx, hash string) error {
	untouched, err := maps.Untouched(tx)
	if err != nil || untouched {
		return err
	}
	m.Status = Kept
	imported, err := tx.Meta(importedKey)
	if imported != hash {
		m.Issues = []fault.Issue{{
			Code: "MAIN_EDITED", Warning: true, Path: m.Path,
			Message:     "comet's own map has been edited or imported, and this file would replace it",
			Remediation: "To see how they differ, run `comet workbench` and choose Settings, Import and compare.",
		}}
	}
	return err
}
