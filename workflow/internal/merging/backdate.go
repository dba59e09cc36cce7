package merging

import (
	"context"
	"path"

	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/specs"
)

// backdate corrects bases that are taken late: a pull may have altered a requirement since its delta was written.
func (m *Merger) backdate(ctx context.Context, r *changes.Row, deltas *specs.Change, bases []specs.Base) {
	if m.Layout.Project.Repo == nil {
		return
	}
	seen := map[string]bool{}
	for _, base := range bases {
		if seen[base.Capability] {
			continue
		}
		seen[base.Capability] = true
		for _, earlier := range m.earlierSpecs(ctx, r, base.Capability) {
			deltas.Backdate(bases, base.Capability, earlier)
		}
	}
}

// earlierSpecs returns a main spec as it was when the delta was last committed, and when the change began.
// What Git cannot show is left out, and the present text is then the base.
func (m *Merger) earlierSpecs(ctx context.Context, r *changes.Row, capability string) (found []specs.Earlier) {
	dir := m.Layout.Project.Dir()
	deltaPath := r.File(path.Join("specs", capability, "spec.md"))
	specPath := path.Join(m.Layout.SpecsRoot(), capability, "spec.md")
	add := func(commit string, deltaIsOlder bool) {
		if commit == "" {
			return
		}
		raw, _ := git.Pipe(ctx, dir, nil, "cat-file", "blob", commit+":./"+specPath)
		content, _ := text.Decode(specPath, raw)
		found = append(found, specs.Earlier{Text: string(content), DeltaIsOlder: deltaIsOlder})
	}
	if m.Layout.Committed(ctx, deltaPath) {
		lastEdit, _ := git.Run(ctx, dir, "rev-list", "--max-count=1", "HEAD", "--", deltaPath)
		add(lastEdit, true)
		add(string(r.BaseRef), false) // a rebase puts that commit on top of what it pulled
		return found
	}
	deltaFile, specFile := m.Layout.Root.Stat(deltaPath), m.Layout.Root.Stat(specPath)
	add(string(r.BaseRef), deltaFile != nil && specFile != nil && deltaFile.ModTime().Before(specFile.ModTime()))
	return found
}
