package maps

import (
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
	if dryRun {
		return Read(ctx, s, func(m *Map) (*Scanned, error) {
			result, _, err := m.unowned(paths)
			return result, err
		})
	}
	return Write(ctx, s, func(m *Map) (*Scanned, error) {
		result, operations, err := m.unowned(paths)
		if err != nil {
			return nil, err
		}
		if err := m.EditableNow(); err != nil {
			return nil, err
		}
		if operations != nil {
			result.Result, err = m.Run("scan-"+text.RandomID(12), operations...)
		}
		return result, err
	})
}

// unowned returns the folders to propose, and the operations that propose them. paths is sorted.
func (m *Map) unowned(paths []string) (result *Scanned, operations []Operation, err error) {
	result = &Scanned{Proposals: []ScannedFolder{}}
	root, err := m.Root()
	if err != nil || root == nil {
		return result, nil, err
	}
	for _, folder := range moduleFolders(paths) {
		inside := filesIn(paths, folder)
		evidence := slices.DeleteFunc(slices.Clone(inside), unfitAsEvidence)
		if len(evidence) == 0 || len(folder) > 120 || strings.ContainsAny(folder, "*?") || result.covers(folder) {
			continue
		}
		id := folderID("P", folder)
		taken, err := m.taken(id, folder)
		if err != nil {
			return nil, nil, err
		}
		if taken {
			continue
		}
		proposal := Proposal{
			ParentID: root.ID,
			Title:    folder,
			Purpose:  "Holds the files in " + folder + "/.",
			Basis:    "new-module",
			Reason:   "No node owns this folder of " + text.Count(len(inside), "file") + ".",
			Files:    evidence[:min(len(evidence), 3)],
		}
		memory := tree.Object{"text": proposal.Reason}
		operations = append(operations, proposal.Operation(id, "module", []string{folder + "/"}, memory))
		result.Proposals = append(result.Proposals, ScannedFolder{ID: id, Folder: folder, Files: len(inside)})
	}
	return result, operations, nil
}

func filesIn(sortedPaths []string, folder string) []string {
	first, _ := slices.BinarySearch(sortedPaths, folder+"/")
	last, _ := slices.BinarySearch(sortedPaths, folder+"0") // the byte after the slash
	return sortedPaths[first:last]
}

func unfitAsEvidence(file string) bool {
	cleaned, _ := files.Clean(file)
	return cleaned != file || len(file) > 500 || supporting(file)
}

// covers reports whether this scan already proposes a folder's parent, or its title.
func (s *Scanned) covers(folder string) bool {
	return slices.ContainsFunc(s.Proposals, func(proposed ScannedFolder) bool {
		return proposed.Folder == path.Dir(folder) || tree.TitleKey(proposed.Folder) == tree.TitleKey(folder)
	})
}

// taken reports whether a folder, or anything in it, is owned or proposed, or was proposed and turned down.
func (m *Map) taken(id, folder string) (bool, error) {
	if earlier, err := m.Node(id); err != nil || earlier != nil {
		return true, err
	}
	if owner, _, err := m.Owner(folder); err != nil || owner != nil {
		return true, err
	}
	if rival, err := m.RivalOf(id, folder, []string{folder}); err != nil || rival != nil {
		return true, err
	}
	inside, err := m.ownersBelow(folder)
	return len(inside) > 0, err
}

// ownersBelow returns the accepted nodes that own something inside a folder.
func (m *Map) ownersBelow(folder string) ([]*tree.Node, error) {
	const query = "SELECT node_id FROM node_keys WHERE key > ? AND key < ?"
	ids, err := store.All[string](m.tx, query, "owns:"+folder+"/", "owns:"+folder+"0")
	if err != nil {
		return nil, err
	}
	below := func(owned string) bool { return strings.HasPrefix(owned, folder+"/") }
	owners, err := m.matching(ids, func(n *tree.Node) bool {
		return n.Proposal() == tree.Accepted && slices.ContainsFunc(n.Owns(), below)
	})
	if err != nil {
		return nil, err
	}
	return m.WithoutHidden(owners)
}
