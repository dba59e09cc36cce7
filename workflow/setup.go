package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Setup is the result of SetUp.
type Setup struct {
	ProjectRoot string         `json:"projectRoot"`
	Database    string         `json:"database"`
	Checks      project.Checks `json:"checks"`
	// Created lists what was missing.
	Created []string `json:"created"`
}

// SetUp writes the configuration, with the detected checks pinned, and the
// artifact folders. What exists stays as it is, so it is safe to repeat.
func (s *Service) SetUp(ctx context.Context) (*Setup, error) {
	root := s.project.Root
	result := &Setup{ProjectRoot: string(root), Database: s.project.DBPath, Checks: s.config.Checks, Created: []string{}}
	existing, err := s.project.Setting(project.ConfigPath)
	if err != nil {
		return nil, err
	}
	wanted := map[string]string{}
	if existing == nil {
		result.Checks = s.project.DetectChecks()
		wanted[project.ConfigPath] = newConfig(s.config.Classic, result.Checks)
	}
	for _, folder := range []string{s.specsRoot(), s.changesRoot()} {
		if !root.Exists(folder) {
			wanted[folder+"/.gitkeep"] = ""
		}
	}
	result.Created = append(result.Created, slices.Sorted(maps.Keys(wanted))...)
	result.Checks.Build, result.Checks.Verify = text.List(result.Checks.Build), text.List(result.Checks.Verify)
	if len(wanted) == 0 {
		return result, nil
	}
	return result, s.db.Write(ctx, func(tx *store.Tx) error {
		for _, name := range result.Created {
			if err := tx.CreateFile(root, name, append([]byte{}, wanted[name]...)); err != nil {
				return err
			}
		}
		return tx.Log(store.Entry{Actor: s.actor, Kind: "project.init", Summary: "created " + strings.Join(result.Created, ", ")})
	})
}

func newConfig(classic project.Classic, checks project.Checks) string {
	pins := "# checks:\n#   build: make\n#   verify: make test\n"
	if len(checks.Build) > 0 {
		pins = fmt.Sprintf("checks:\n  build: %s\n  verify: %s\n", checks.Build[0], checks.Verify[0])
	}
	return fmt.Sprintf(`schema: comet.project.v1
default_workflow: classic
workflows: [classic]

# The commands whose results count as evidence. They run without a shell.
%s
# What hooks do about an edit outside a change or plan: enforce, warn or off.
guard: enforce

# Who confirms an archive: attested (the agent relays your yes) or workbench (your click).
approval: attested

classic:
  artifact_layout: %s # legacy is openspec/, docs is docs/openspec/
`, pins, classic.ArtifactLayout)
}
