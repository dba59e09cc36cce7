package setup

import (
	"context"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
)

// Pinning is the configuration with the detected checks in it. It adds nothing else to one that exists.
type Pinning struct {
	Config *project.Config
	// Issues are warnings about the configuration.
	Issues []fault.Issue

	existing []byte
	draft    *draft
}

// IsNew reports whether the project has no configuration yet.
func (p *Pinning) IsNew() bool { return p.existing == nil }

// Alters reports whether there is anything to write.
func (p *Pinning) Alters() bool { return p.IsNew() || len(p.draft.added) > 0 }

// PlanPins writes nothing.
func (in Installer) PlanPins() (*Pinning, error) {
	existing, err := in.Project.Setting(project.ConfigPath)
	if err != nil {
		return nil, err
	}
	defaults := pinDefaults
	if existing == nil {
		defaults = newDefaults
	}
	d, err := in.withDefaults(existing, defaults)
	if err != nil {
		return nil, err
	}
	issues := slices.Concat(d.refused, d.config.Issues)
	return &Pinning{Config: d.config, Issues: issues, existing: existing, draft: d}, nil
}

// Pin writes what PlanPins has worked out.
func (in Installer) Pin(ctx context.Context, p *Pinning) error {
	return in.DB.Write(ctx, func(tx *store.Tx) error {
		if p.IsNew() {
			return in.create(tx, []string{project.ConfigPath}, map[string][]byte{project.ConfigPath: p.draft.raw})
		}
		return in.upgrade(tx, p.existing, p.draft)
	})
}
