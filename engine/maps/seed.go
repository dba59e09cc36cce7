package maps

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/tree"
)

const (
	rootID = "T0"
	// seededKey holds the revision at which Main was last seeded.
	seededKey = "main_seeded"
)

// SeededRev returns the revision at which Main was last seeded, or 0.
func SeededRev(tx *store.Tx) (int64, error) {
	stored, err := tx.Meta(seededKey)
	if err != nil || stored == "" {
		return 0, err
	}
	return strconv.ParseInt(stored, 10, 64)
}

// Untouched reports whether nobody has edited Main since it was seeded.
func Untouched(tx *store.Tx) (bool, error) {
	main, err := head(tx, MainID)
	if err != nil {
		return false, err
	}
	if main.Rev == 0 {
		return true, nil
	}
	seeded, err := SeededRev(tx)
	return seeded == main.Rev, err
}

// replaceMain makes Main exactly these nodes, and returns its revision then.
func replaceMain(tx *store.Tx, actor store.Actor, action string, nodes []*tree.Node) (*Result, int64, error) {
	main, err := OpenMain(tx, actor)
	if err != nil {
		return nil, 0, err
	}
	old, err := main.Outline()
	if err != nil {
		return nil, 0, err
	}
	for _, node := range old {
		main.Remove(node.ID)
	}
	for _, node := range nodes {
		main.pending[node.ID] = node
	}
	result, err := main.commit(eventData{Actions: []string{action}})
	return result, main.Rev, err
}

func seedMain(tx *store.Tx, nodes []*tree.Node) error {
	_, rev, err := replaceMain(tx, store.Actor{Kind: store.System}, "seed", nodes)
	if err != nil {
		return err
	}
	return tx.SetMeta(seededKey, strconv.FormatInt(rev, 10))
}

// Imported is the result of Import.
type Imported struct {
	*Result
	Nodes int `json:"nodes"`
}

// Import replaces a Main that nobody has edited with a Context Guard map.json.
func (s *Service) Import(ctx context.Context, source string, raw []byte) (*Imported, error) {
	nodes, err := tree.Parse(source, raw)
	if err != nil {
		return nil, err
	}
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*Imported, error) {
		untouched, err := Untouched(tx)
		if err != nil {
			return nil, err
		}
		if !untouched {
			return nil, fault.New("MAIN_EDITED", "Main has been edited, and an import would replace that").
				Hint("Have the user run `comet workbench` and choose Settings, Import and compare.")
		}
		result, _, err := replaceMain(tx, s.Caller.Actor, "import", nodes)
		return &Imported{Result: result, Nodes: len(nodes) - 1}, err // the document is no node
	})
}

// Seed gives an untouched Main a module for each of the project's folders and packages, and
// returns how many it has then; -1 if Main has been edited, and stays as it is.
func (s *Service) Seed(ctx context.Context) (int, error) {
	if untouched, err := store.View(ctx, s.DB, Untouched); err != nil || !untouched {
		return -1, err
	}
	paths, err := sourceFiles(ctx, s.Project)
	if err != nil {
		return 0, err
	}
	nodes := seedNodes(s.Project, paths)
	modules := len(nodes) - 2 // all but the document and the root
	return store.Update(ctx, s.DB, func(tx *store.Tx) (int, error) {
		if untouched, err := Untouched(tx); err != nil || !untouched {
			return -1, err
		}
		return modules, seedMain(tx, nodes)
	})
}

func seedNodes(p *project.Project, paths []string) []*tree.Node {
	name := filepath.Base(string(p.MainRoot()))
	folders := seedFolders(paths)
	bootstrap := "pending"
	if len(folders) > 0 {
		bootstrap = "ready"
	}
	document := tree.Object{"v": json.Number("1"), "project": name, "bootstrap": bootstrap, "flows": []any{}}
	topFiles := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return strings.Contains(file, "/") })
	nodes := []*tree.Node{
		{ID: tree.DocumentID, Fields: document},
		seedModule(rootID, tree.Place{ParentID: tree.DocumentID, Position: 1}, name, topFiles...),
	}
	for i, folder := range folders {
		place := tree.Place{ParentID: rootID, Position: float64(i + 1)}
		if folder.parent != "" {
			place.ParentID = folderID("M", folder.parent)
		}
		owns := []string{folder.path + "/"}
		if folder.tests != "" {
			owns = append(owns, folder.tests+"/")
		}
		nodes = append(nodes, seedModule(folderID("M", folder.path), place, folder.title, owns...))
	}
	return nodes
}

func seedModule(id string, place tree.Place, title string, owns ...string) *tree.Node {
	return &tree.Node{ID: id, Place: place, Fields: tree.Object{
		"title":    title,
		"kind":     "module",
		"state":    "untested",
		"proposal": tree.Accepted,
		"origin":   store.System,
		"owns":     tree.Array(owns...),
		"children": []any{},
	}}
}
