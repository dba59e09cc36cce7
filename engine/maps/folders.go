package maps

import (
	"context"
	"maps"
	"slices"
	"strings"

	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/text"
)

// maxSubmodules keeps a folder of many small packages from flooding a first map.
const maxSubmodules = 30

// sourceFiles lists the project's files in order, without hidden folders and the workflow's own.
func sourceFiles(ctx context.Context, p *project.Project) ([]string, error) {
	if p.Repo != nil {
		paths, err := git.Fields(ctx, p.Dir(), "ls-files", "--cached", "--others", "--exclude-standard", "-z")
		return distinct(slices.DeleteFunc(paths, notSource)), err
	}
	blobs, err := p.Content(ctx, func(name string) bool { return !notSource(name) })
	paths := make([]string, len(blobs))
	for i, blob := range blobs {
		paths[i] = blob.Path
	}
	return distinct(paths), err
}

func notSource(name string) bool {
	if strings.HasPrefix(name, ".") && strings.Contains(name, "/") {
		return true
	}
	skipped := []string{"openspec", "docs/openspec", "docs/superpowers", "node_modules", "vendor"}
	return slices.ContainsFunc(skipped, func(folder string) bool { return files.Within(name, folder) })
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
	grouping := strings.Fields("src lib libs app apps packages internal pkg cmd crates services modules")
	var folders []string
	for _, top := range slices.Sorted(maps.Keys(below)) {
		folders = append(folders, top)
		if slices.Contains(grouping, top) && len(below[top]) <= maxSubmodules {
			folders = append(folders, slices.Sorted(maps.Keys(below[top]))...)
		}
	}
	return folders
}

// folderID is the same in every clone, so that two first maps merge instead of doubling.
func folderID(prefix, folder string) string { return prefix + text.Hash(folder)[:10] }
