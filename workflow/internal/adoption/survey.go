package adoption

import (
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasks"
)

// survey reads a folder that has no state, and gives row the state that its files show.
func (r *run) survey(row *changes.Row) (*Change, error) {
	root := r.Layout.Root
	artifacts, err := r.openSpec.ArtifactsOf(row.Dir)
	if err != nil {
		return nil, err
	}
	list, err := readTasks(root, row.File(artifacts.Tasks))
	if err != nil {
		return nil, err
	}
	proposal := docs.Read(root, row.File(artifacts.Proposal), row.Name)
	if proposal.Err != nil {
		return nil, proposal.Err
	}
	deltas, err := specs.Load(root, r.Layout.SpecsRoot(), row.Dir, row.Name)
	if err != nil {
		return nil, err
	}
	found := shown{
		Progress: Progress{len(list.Tasks), list.Completed()},
		proposal: proposal.Written(), design: docs.Read(root, row.File(docs.Design), row.Name).Written(),
		asksDesign:  artifacts.HasDesign,
		lacksDeltas: deltas.Options.Present && !deltas.Options.SkipSpecs && deltas.Count() == 0,
		faultyTasks: len(fault.Blocking(list.Issues)) > 0, faultyDeltas: len(fault.Blocking(deltas.Issues)) > 0,
	}
	placed := place(found, r.config.Compact())

	row.State = state.New(placed.workflow, r.config.Classic)
	row.Phase = placed.phase
	row.Configure(r.config)
	row.NameArtifacts(artifacts.Proposal, artifacts.Tasks)
	_ = row.Set(row.Name, "created_at", deltas.Options.Created) // without a date there, it is today

	issues := slices.Concat(list.Issues, deltas.Issues, deltas.Forecast(nil))
	if placed.phase != state.Open {
		issues = append(proposal.Problems(), issues...)
	}
	return &Change{
		Name: row.Name, Status: Pending, Workflow: text.Opt(placed.workflow), Phase: text.Opt(placed.phase),
		Progress: found.Progress, Reason: placed.reason, Issues: asWarnings(issues),
	}, nil
}

func readTasks(root files.Dir, name string) (*tasks.List, error) {
	file, err := root.ReadText(name, files.MaxDocument)
	if file == nil {
		return &tasks.List{}, err
	}
	return tasks.Parse(name, file.Text)
}

// specProblems returns, for each main spec into which nothing can be merged, the first reason.
func (a *Adopter) specProblems() (issues []fault.Issue) {
	root, specsRoot := a.Layout.Root, a.Layout.SpecsRoot()
	capabilities, err := specs.Capabilities(root, specsRoot)
	if err != nil {
		issues = append(issues, fault.AsIssue(err))
	}
	for _, capability := range capabilities {
		spec, err := specs.Read(root, specsRoot, capability)
		if err != nil {
			issues = append(issues, fault.AsIssue(err))
		} else if blocking := fault.Blocking(spec.Issues); len(blocking) > 0 {
			issues = append(issues, blocking[0])
		}
	}
	return asWarnings(issues)
}
