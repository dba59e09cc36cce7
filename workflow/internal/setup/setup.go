// Package setup writes what a project needs to use comet, and upgrades its configuration.
package setup

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
)

// Installer sets up one project.
type Installer struct {
	DB      *store.DB
	Project *project.Project
	Config  *project.Config
	Actor   store.Actor
}

// Setup says what was set up.
type Setup struct {
	ProjectRoot string         `json:"projectRoot"`
	Database    string         `json:"database"`
	Checks      project.Checks `json:"checks"`
	// Created lists what was missing.
	Created []string `json:"created"`
	// Added lists the keys that an upgrade put into the configuration.
	Added []string `json:"added"`
	// Upgradable lists the keys that an upgrade would add.
	Upgradable []string `json:"upgradable"`
	// Issues are warnings about the configuration.
	Issues []fault.Issue `json:"issues"`
}

// SetUp writes the configuration, with the detected checks pinned, and the
// artifact folders. What exists stays as it is, so it is safe to repeat.
func (in Installer) SetUp(ctx context.Context) (*Setup, error) { return in.install(ctx, false) }

// Upgrade is SetUp, and also adds to an existing configuration the new defaults that it lacks.
func (in Installer) Upgrade(ctx context.Context) (*Setup, error) { return in.install(ctx, true) }

func (in Installer) install(ctx context.Context, upgrade bool) (*Setup, error) {
	existing, err := in.Project.Setting(project.ConfigPath)
	if err != nil {
		return nil, err
	}
	draft, err := in.withDefaults(existing, newDefaults)
	if err != nil {
		return nil, err
	}
	result := &Setup{ProjectRoot: in.Project.Dir(), Database: in.Project.DBPath}
	missing := in.missingFolders()
	switch {
	case existing == nil:
		missing[project.ConfigPath] = draft.raw
		result.describe(draft.config)
	case upgrade:
		result.Added, result.Issues = draft.added, draft.refused
		result.describe(draft.config)
	default:
		result.Upgradable = draft.added
		result.describe(in.Config)
	}
	result.Created = text.List(slices.Sorted(maps.Keys(missing)))
	if len(result.Created)+len(result.Added) == 0 {
		return result, nil
	}
	return result, in.DB.Write(ctx, func(tx *store.Tx) error {
		if err := in.create(tx, result.Created, missing); err != nil {
			return err
		}
		if len(result.Added) == 0 {
			return nil
		}
		return in.upgrade(tx, existing, draft)
	})
}

func (in Installer) upgrade(tx *store.Tx, existing []byte, d *draft) error {
	if err := tx.EditFile(in.configRoot(), project.ConfigPath, existing, d.raw); err != nil {
		return err
	}
	summary := fmt.Sprintf("added %s to %s", strings.Join(d.added, ", "), project.ConfigPath)
	return tx.Log(store.Entry{Actor: in.Actor, Kind: "project.upgrade", Summary: summary})
}

// describe completes the result with the configuration that holds from now on.
func (r *Setup) describe(config *project.Config) {
	r.Checks = project.Checks{Build: text.List(config.Checks.Build), Verify: text.List(config.Checks.Verify)}
	r.Issues = text.List(slices.Concat(r.Issues, config.Issues))
	r.Added, r.Upgradable = text.List(r.Added), text.List(r.Upgradable)
}

func (in Installer) missingFolders() map[string][]byte {
	missing := map[string][]byte{}
	for _, name := range []string{"specs", "changes"} {
		if folder := in.Config.SpecRoot() + "/" + name; !in.Project.Root.Exists(folder) {
			missing[folder+"/.gitkeep"] = []byte{}
		}
	}
	return missing
}

func (in Installer) create(tx *store.Tx, names []string, content map[string][]byte) error {
	if len(names) == 0 {
		return nil
	}
	for _, name := range names {
		if err := tx.CreateFile(in.Project.Root, name, content[name]); err != nil {
			return err
		}
	}
	return tx.Log(store.Entry{Actor: in.Actor, Kind: "project.init", Summary: "created " + strings.Join(names, ", ")})
}

// configRoot is the main worktree, where a linked one has no configuration of its own.
func (in Installer) configRoot() files.Dir {
	if in.Project.Root.Exists(project.ConfigPath) {
		return in.Project.Root
	}
	return in.Project.MainRoot()
}
