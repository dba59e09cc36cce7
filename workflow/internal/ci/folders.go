package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// touchedBelow lists the folders directly below root in which the range adds or alters a file.
func (g *Gate) touchedBelow(root string) (dirs []string) {
	for _, name := range g.names {
		below, isBelow := strings.CutPrefix(name, root+"/")
		if folder, _, isFolder := strings.Cut(below, "/"); isBelow && isFolder && g.changed[name].After.ID != "" {
			dirs = append(dirs, path.Join(root, folder))
		}
	}
	return slices.Compact(dirs)
}

func (g *Gate) judgeFolders() {
	gained := receipt.AddedIn(g.layout, g.changed)
	for _, dir := range g.touchedBelow(g.layout.ArchiveRoot()) {
		g.judgeArchived(dir, slices.Contains(gained, dir))
	}
	receipt.Sort(g.receipts)
	for _, dir := range g.touchedBelow(g.layout.ChangesRoot()) {
		if dir != g.layout.ArchiveRoot() {
			g.judgeActive(dir)
		}
	}
}

// onlyAdopts reports whether the range gives a folder its state file and does nothing else there.
// The change's work is then older than the range.
func (g *Gate) onlyAdopts(dir string) bool {
	statePath := path.Join(dir, state.FileName)
	isOther := func(name string) bool { return files.Within(name, dir) && name != statePath }
	return g.gainsAny(statePath) && !slices.ContainsFunc(g.names, isOther)
}

// readRow returns a change as its folder has it. One that only OpenSpec knows has no state.
func (g *Gate) readRow(name, dir string) *changes.Row {
	r := &changes.Row{Name: name, Dir: dir}
	raw, err := g.layout.Root.Read(r.StatePath(), files.MaxSettings)
	if err != nil {
		g.add(fault.AsIssue(err))
	}
	if raw == nil {
		return r
	}
	parsed, err := state.Parse(r.StatePath(), name, raw)
	if err != nil {
		g.add(fault.AsIssue(err))
		return r
	}
	r.State = *parsed
	for _, document := range r.RecordedDocuments() {
		if path.Ext(document) == ".md" && g.changed[document].Before.ID == "" {
			g.documents = append(g.documents, document)
		}
	}
	return r
}

func (g *Gate) judgeArchived(dir string, gainsReceipt bool) {
	name := cmp.Or(layout.ArchivedName(path.Base(dir)), path.Base(dir))
	r := g.readRow(name, dir)
	found, err := receipt.Read(g.layout.Root, dir)
	if err != nil {
		g.add(fault.AsIssue(err))
	}
	change := Change{Name: name, Dir: dir, Status: archived}
	switch {
	case gainsReceipt && found != nil:
		g.receipts, change.Receipt = append(g.receipts, found), true
		if found.Proof != nil {
			change.Proof = found.Proof.Summary
		}
	case gainsReceipt && err == nil:
		g.add(fault.Issue{
			Code: "RECEIPT_INVALID", Path: r.File(receipt.FileName), Message: "the receipt is committed, and not checked out",
			Remediation: "Check out the whole project.",
		})
	case gainsReceipt:
	case found == nil && err == nil && g.gainsAny(r.StatePath(), r.TasksPath()):
		g.add(fault.Issue{
			Code: "RECEIPT_MISSING", Warning: true, Path: dir,
			Message:     name + " was archived without a receipt, so its files and checks are not known",
			Remediation: "Use `comet ci --rerun` to run the checks here.",
		})
	default:
		return // it was archived before this range
	}
	g.Changes = append(g.Changes, change)
}

func (g *Gate) gainsAny(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return g.changed[name].Before.ID == "" && g.changed[name].After.ID != ""
	})
}

func (g *Gate) judgeActive(dir string) {
	r := g.readRow(path.Base(dir), dir)
	isNoChange := r.RunID == "" && !g.layout.HasArtifacts(dir)
	if isNoChange || r.Abandoned || g.onlyAdopts(dir) {
		return
	}
	if r.RunID == "" {
		artifacts, _ := openspec.Open(g.layout).ArtifactsOf(dir) // a schema that comet cannot follow leaves the usual
		r.NameArtifacts(artifacts.Proposal, artifacts.Tasks)
	}
	g.Changes = append(g.Changes, Change{Name: r.Name, Dir: dir, Status: active})
	if err := g.judgeTasks(r); err != nil {
		g.add(fault.AsIssue(err))
	}
	if err := g.judgeDeltas(r); err != nil {
		g.add(fault.AsIssue(err))
	}
}

func (g *Gate) judgeTasks(r *changes.Row) error {
	file, err := g.layout.Root.ReadText(r.TasksPath(), files.MaxDocument)
	if err != nil {
		return err
	}
	list := &tasks.List{}
	if file != nil {
		if list, err = tasks.Parse(file.Path, file.Text); err != nil {
			return err
		}
	}
	finish := "Run `comet done " + r.Name + "`, archive it with the user's yes, and commit."
	if done := list.Completed(); done == 0 || done < len(list.Tasks) {
		g.add(fault.Issue{
			Code: "CHANGE_UNFINISHED", Warning: true, Path: r.TasksPath(), Remediation: "Finish its tasks. " + finish,
			Message: fmt.Sprintf("%s has %d of %d tasks done, and no receipt yet", r.Name, done, len(list.Tasks)),
		})
		return nil
	}
	g.add(fault.Issue{
		Code: "CHANGE_NOT_ARCHIVED", Path: r.TasksPath(), Remediation: finish,
		Message: "every task of " + r.Name + " is ticked, and it is not archived",
	})
	return nil
}

// judgeDeltas is `spec validate`, with the bases that travel in the change's folder.
func (g *Gate) judgeDeltas(r *changes.Row) error {
	deltas, err := specs.Load(g.layout.Root, g.layout.SpecsRoot(), r.Dir, r.Name)
	if err != nil {
		return err
	}
	var bases []specs.Base
	if file, _ := g.layout.Root.ReadText(r.File(".comet/spec-base.json"), files.MaxRequest); file != nil {
		_ = json.Unmarshal(file.Text, &bases) // as when the change is adopted, unreadable bases are none
	}
	_, issues := deltas.Merge(bases)
	g.add(issues...)
	required := r.RunID == "" && !deltas.Options.SkipSpecs || merging.DeltasRequired(r, deltas.Options)
	if required && deltas.Count() == 0 {
		g.add(specs.Missing(r.Dir))
	}
	return nil
}

func (g *Gate) judgeMainSpecs() {
	for _, name := range g.names {
		below, isBelow := strings.CutPrefix(name, g.layout.SpecsRoot()+"/")
		if !isBelow || path.Base(name) != "spec.md" || g.changed[name].After.ID == "" {
			continue
		}
		spec, err := specs.Read(g.layout.Root, g.layout.SpecsRoot(), path.Dir(below))
		if err != nil {
			g.add(fault.AsIssue(err))
			continue
		}
		g.add(spec.Issues...)
	}
}
