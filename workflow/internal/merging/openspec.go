package merging

import (
	"comet/engine/files"
	"comet/engine/store"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/specs"
)

// DeclareNoDeltas tells OpenSpec, where the project uses it, that a change needs no delta spec.
// OpenSpec refuses one that has none and does not say so.
func (m *Merger) DeclareNoDeltas(tx *store.Tx, r *changes.Row) error {
	deltas, err := m.deltas(r)
	if err != nil || deltas.Options.Present || deltas.Count() > 0 {
		return err
	}
	project := openspec.Open(m.Layout)
	if !project.InUse() {
		return nil
	}
	options := specs.OptionsWithoutDeltas(project.DefaultSchema(), changes.Today(tx))
	return tx.CreateFile(m.Layout.Root, r.File(specs.OptionsFile), options)
}

// DeclareDeltas takes that back once the change has a delta spec after all.
func (m *Merger) DeclareDeltas(tx *store.Tx, r *changes.Row) error {
	deltas, unreadable := m.deltas(r)
	if unreadable != nil || !deltas.Options.Provisional || deltas.Count() == 0 {
		return nil //nolint:nilerr // the guards report deltas that cannot be read
	}
	name := r.File(specs.OptionsFile)
	raw, err := m.Layout.Root.Read(name, files.MaxSettings)
	if err != nil {
		return err
	}
	return tx.EditFile(m.Layout.Root, name, raw, specs.WithoutProvisionalSkip(raw))
}
