package workflow

import (
	"comet/engine/project"
	"comet/workflow/internal/state"
)

// FolderNames lists the changes that have a folder here. It is for completion, so it opens no database and reports no error.
func FolderNames(p *project.Project) (names []string) {
	config, err := p.Config()
	if err != nil {
		return nil
	}
	entries, _ := p.Root.List((&Service{config: config}).changesRoot())
	for _, entry := range entries {
		if entry.IsDir() && state.CheckName(entry.Name()) == nil {
			names = append(names, entry.Name())
		}
	}
	return names
}
