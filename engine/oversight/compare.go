package oversight

import (
	"context"

	"comet/engine/dispatch"
	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/shown"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Comparison is how an outside document differs from a map. Nothing is applied until a human commits a choice of it.
type Comparison struct {
	BaseVersion string `json:"baseVersion"`
	// Digest goes back with the chosen operations.
	Digest string `json:"digest"`
	// Backup is the folder that keeps both documents.
	Backup      string       `json:"backup"`
	Differences []Difference `json:"differences"`
	// Unsupported names the fields that differ and that no operation can write. They stay in the backup.
	Unsupported []string `json:"unsupported"`
}

// Difference is one choice, with the operation that takes the imported side.
type Difference struct {
	ID        string         `json:"id"`
	Title     string         `json:"title"`
	Type      string         `json:"type"`
	Field     string         `json:"field,omitempty"`
	Before    tree.Value     `json:"before"`
	After     tree.Value     `json:"after"`
	Operation maps.Operation `json:"operation"`
}

// unwrap returns the map inside an export of the old workbench's browser cache, or document itself.
func unwrap(document tree.Object) (tree.Object, error) {
	repos := tree.AsObject(document["repos"])
	if document.Has("root") || repos == nil {
		return document, nil
	}
	repo := tree.AsObject(repos[document.Text("repoId")])
	if repo == nil && len(repos) == 1 {
		for _, only := range repos {
			repo = tree.AsObject(only)
		}
	}
	root := tree.AsObject(repo["live"])
	if root == nil {
		return nil, fault.New("INVALID_MAP", "the cache export has no map under its repoId").
			Hint("Open the wanted project in the old page, then export again.")
	}
	unwrapped := tree.Object{"root": root.Value()}
	if repo.Has("flows") {
		unwrapped["flows"] = repo["flows"]
	}
	return unwrapped, nil
}

// Compare previews an import, after saving both documents.
func Compare(ctx context.Context, s *maps.Service, supplied tree.Object) (*Comparison, error) {
	document, err := unwrap(supplied)
	if err != nil {
		return nil, err
	}
	imported, err := tree.FromDocument("the imported document", document)
	if err != nil {
		return nil, err
	}
	if len(imported) < 2 {
		return nil, fault.New("INVALID_MAP", "the imported map has no root").Hint("Choose another file.")
	}
	var current []*tree.Node
	c, err := maps.Read(ctx, s, func(m *maps.Map) (*Comparison, error) {
		if current, err = m.Subtree(tree.DocumentID, -1); err != nil {
			return nil, err
		}
		c := &Comparison{BaseVersion: m.Name, Differences: []Difference{}, Unsupported: []string{}}
		c.Digest = shownMap(m).Digest()
		run := &dryRun{Comparison: c, m: m}
		return c, run.list(current, imported)
	})
	if err != nil {
		return nil, err
	}
	c.Backup, err = backUp(ctx, s.DB, tree.Assemble(current), supplied)
	return c, err
}

// shownMap covers the whole map, since any edit may alter what a move or a deletion takes along.
func shownMap(m *maps.Map) shown.Parts { return shown.Parts{{Name: "the map", Content: m.Name}} }

// Import applies the chosen operations of a Comparison, unless the map is no longer the one that was compared.
func Import(ctx context.Context, s *maps.Service, digest string, operations []maps.Operation) (*maps.Result, error) {
	return maps.Write(ctx, s, func(m *maps.Map) (*maps.Result, error) {
		if err := shownMap(m).Require(digest, "this comparison"); err != nil {
			return nil, err
		}
		result, err := apply(m, operations)
		if err != nil {
			return nil, err
		}
		return result, dispatch.CancelOrphans(m.Tx())
	})
}

// backUp saves both documents beside the database, and returns their folder.
func backUp(ctx context.Context, db *store.DB, current *tree.Branch, imported tree.Object) (string, error) {
	folder := "recovery/import-" + db.Now().UTC().Format("20060102T150405.000")
	before, after := []byte(text.Indent(current)), []byte(text.Indent(imported))
	err := db.Write(ctx, func(*store.Tx) error {
		if err := db.Dir().Replace(folder+"/current.json", before); err != nil {
			return err
		}
		return db.Dir().Replace(folder+"/imported.json", after)
	})
	return db.Dir().Abs(folder), err
}
