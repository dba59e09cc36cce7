package maps

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
)

// Scanned is the result of Scan.
type Scanned struct {
	Proposals []ScannedFolder `json:"proposals"`
	// Result is nil if nothing was written.
	*Result
}

// ScannedFolder is a folder that nobody owns.
type ScannedFolder struct {
	ID     string `json:"id"`
	Folder string `json:"folder"`
	Files  int    `json:"files"`
}

// Scan proposes a module for each folder of source files that no node owns or proposes.
func (s *Service) Scan(ctx context.Context, dryRun bool) (*Scanned, error) {
	paths, err := sourceFiles(ctx, s.Project)
	if err != nil {
		return nil, err
	}
	scan := func(m *Map) (*Scanned, error) {
		result, operations, err := m.unowned(paths)
		if dryRun || err != nil {
			return result, err
		}
		if err := cmp.Or(m.Editable(), m.RequireNoDraft()); err != nil || operations == nil {
			return result, err
		}
		result.Result, err = m.Run("scan-"+text.RandomID(12), operations...)
		return result, err
	}
	if dryRun {
		return Read(ctx, s, scan)
	}
	return Write(ctx, s, scan)
}

func (m *Map) unowned(paths []string) (result *Scanned, operations []Operation, err error) {
	result = &Scanned{Proposals: []ScannedFolder{}}
	root, err := m.Root()
	if root == nil {
		return result, nil, err
	}
	for _, folder := range moduleFolders(paths) {
		first, _ := slices.BinarySearch(paths, folder+"/")
		last, _ := slices.BinarySearch(paths, folder+"0") // the byte after the slash
		evidence := slices.DeleteFunc(slices.Clone(paths[first:last]), func(file string) bool {
			cleaned, _ := files.Clean(file)
			return cleaned != file || len(file) > 500 || supporting(file)
		})
		id := folderID("P", folder)
		covered := slices.ContainsFunc(result.Proposals, func(f ScannedFolder) bool {
			return f.Folder == path.Dir(folder) || tree.TitleKey(f.Folder) == tree.TitleKey(folder)
		})
		if taken, err := m.claimed(id, folder); err != nil {
			return nil, nil, err
		} else if taken || covered || len(evidence) == 0 || len(folder) > 120 || strings.ContainsAny(folder, "*?") {
			continue
		}
		proposal := Proposal{ParentID: root.ID, Title: folder, Purpose: "Holds the files in " + folder + "/.", Basis: "new-module",
			Reason: "No node owns this folder of " + text.Count(last-first, "file") + ".", Files: evidence[:min(len(evidence), 3)]}
		operations = append(operations, proposal.Operation(id, "module", []string{folder + "/"}, tree.Object{"text": proposal.Reason}))
		result.Proposals = append(result.Proposals, ScannedFolder{id, folder, last - first})
	}
	return result, operations, nil
}

// claimed reports whether a folder, or anything in it, is owned or proposed, or was proposed and turned down.
func (m *Map) claimed(id, folder string) (bool, error) {
	earlier, err1 := m.Node(id)
	owner, _, err2 := m.Owner(folder)
	rival, err3 := m.RivalOf(id, folder, []string{folder})
	inside, err4 := m.ownersBelow(folder)
	return earlier != nil || owner != nil || rival != nil || len(inside) > 0, cmp.Or(err1, err2, err3, err4)
}

// ownersBelow returns the accepted nodes that own something inside a folder.
func (m *Map) ownersBelow(folder string) ([]*tree.Node, error) {
	ids, err := store.All[string](m.tx, "SELECT node_id FROM node_keys WHERE key > ? AND key < ?", "owns:"+folder+"/", "owns:"+folder+"0")
	if err != nil {
		return nil, err
	}
	return m.matching(ids, func(n *tree.Node) bool {
		return n.Proposal() == tree.Accepted && slices.ContainsFunc(n.Owns(), func(owned string) bool { return strings.HasPrefix(owned, folder+"/") })
	})
}
