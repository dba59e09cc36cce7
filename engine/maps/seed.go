package maps

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

const (
	rootID = "T0"
	// seededKey holds Main's revision for as long as it is only what comet seeded.
	seededKey = "main_seeded"
	// maxSubmodules keeps a folder of many small packages from flooding a first map.
	maxSubmodules = 30
)

// Untouched reports whether nobody has edited Main since it was seeded.
func Untouched(tx *store.Tx) (bool, error) {
	main, err := head(tx, MainID)
	if main.Rev == 0 || err != nil {
		return true, err
	}
	seeded, err := tx.Meta(seededKey)
	return seeded == strconv.FormatInt(main.Rev, 10), err
}

// replaceMain makes Main exactly these nodes.
func replaceMain(tx *store.Tx, actor store.Actor, action string, nodes []*tree.Node) (*Result, error) {
	main, err := OpenMain(tx, actor)
	if err != nil {
		return nil, err
	}
	old, err := main.Outline()
	if err != nil {
		return nil, err
	}
	for _, node := range old {
		main.Remove(node.ID)
	}
	for _, node := range nodes {
		main.pending[node.ID] = node
	}
	result, err := main.commit(eventData{Actions: []string{action}})
	if err == nil && action == "seed" {
		err = tx.SetMeta(seededKey, strconv.FormatInt(main.Rev, 10))
	}
	return result, err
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
		if untouched, err := Untouched(tx); !untouched {
			return nil, cmp.Or(err, fault.New("MAIN_EDITED", "Main has been edited, and an import would replace that").
				Hint("Have the user run `comet workbench` and choose Settings, Import and compare."))
		}
		result, err := replaceMain(tx, s.Caller.Actor, "import", nodes)
		return &Imported{result, len(nodes) - 1}, err
	})
}

// Seed gives an untouched Main a module for each of the project's folders, and
// returns how many it has then; -1 if Main has been edited, and stays as it is.
func (s *Service) Seed(ctx context.Context) (int, error) {
	if untouched, err := store.View(ctx, s.DB, Untouched); !untouched {
		return -1, err
	}
	paths, err := sourceFiles(ctx, s.Project)
	if err != nil {
		return 0, err
	}
	nodes := seedNodes(s.Project, paths)
	return store.Update(ctx, s.DB, func(tx *store.Tx) (int, error) {
		if untouched, err := Untouched(tx); !untouched {
			return -1, err
		}
		_, err := replaceMain(tx, store.Actor{Kind: store.System}, "seed", nodes)
		return len(nodes) - 2, err
	})
}

// sourceFiles lists the project's files, without hidden folders and the workflow's own.
func sourceFiles(ctx context.Context, p *project.Project) (paths []string, err error) {
	keep := func(name string) bool {
		hidden := strings.HasPrefix(name, ".") && strings.Contains(name, "/")
		return !hidden && !slices.ContainsFunc([]string{"openspec", "docs/openspec", "docs/superpowers", "node_modules", "vendor"}, func(own string) bool { return files.Within(name, own) })
	}
	if p.Repo != nil {
		paths, err = git.Fields(ctx, p.Dir(), "ls-files", "--cached", "--others", "--exclude-standard", "-z")
		paths = slices.DeleteFunc(paths, func(name string) bool { return !keep(name) })
	} else {
		var blobs []git.Blob
		blobs, err = p.Content(ctx, keep)
		for _, blob := range blobs {
			paths = append(paths, blob.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), err
}

// moduleFolders returns the folders that deserve a module, parents first: those
// at the top, and the ones inside a folder that by custom only groups others.
func moduleFolders(paths []string) []string {
	below := map[string]map[string]bool{}
	for _, name := range paths {
		parts := strings.SplitN(name, "/", 3)
		if len(parts) > 1 && below[parts[0]] == nil {
			below[parts[0]] = map[string]bool{}
		}
		if len(parts) > 2 && !strings.HasPrefix(parts[1], ".") {
			below[parts[0]][parts[0]+"/"+parts[1]] = true
		}
	}
	var folders []string
	for _, top := range slices.Sorted(maps.Keys(below)) {
		folders = append(folders, top)
		if grouping := slices.Contains(strings.Fields("src lib libs app apps packages internal pkg cmd crates services modules"), top); grouping && len(below[top]) <= maxSubmodules {
			folders = append(folders, slices.Sorted(maps.Keys(below[top]))...)
		}
	}
	return folders
}

// folderID is the same in every clone, so that two first maps merge instead of doubling.
func folderID(prefix, folder string) string { return prefix + text.Hash(folder)[:10] }

func seedNodes(p *project.Project, paths []string) []*tree.Node {
	name := filepath.Base(string(p.MainRoot()))
	module := func(id, parent, title string, position int, owns []string) *tree.Node {
		return &tree.Node{ID: id, Place: tree.Place{ParentID: parent, Position: float64(position)}, Fields: tree.Object{"title": title,
			"kind": "module", "state": "untested", "proposal": tree.Accepted, "origin": store.System, "owns": tree.Array(owns...), "children": []any{}}}
	}
	folders, bootstrap := moduleFolders(paths), "pending"
	if len(folders) > 0 {
		bootstrap = "ready"
	}
	nodes := []*tree.Node{
		{ID: tree.DocumentID, Fields: tree.Object{"v": json.Number("1"), "project": name, "bootstrap": bootstrap, "flows": []any{}}},
		module(rootID, tree.DocumentID, name, 1, slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return strings.Contains(file, "/") })),
	}
	for i, folder := range folders {
		parent := rootID
		if path.Dir(folder) != "." {
			parent = folderID("M", path.Dir(folder))
		}
		nodes = append(nodes, module(folderID("M", folder), parent, cmp.Or(strings.TrimSpace(path.Base(folder)), "(blank)"), i+1, []string{folder + "/"}))
	}
	return nodes
}
