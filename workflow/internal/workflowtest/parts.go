package workflowtest

import (
	"os"

	"comet/engine/project"
	"comet/workflow"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/tasklist"
)

// Each call builds its part anew, as each command does, so that none remembers the files.

// Project finds the project from the worktree's folder.
func (p *Project) Project() *project.Project { return Must(project.Find(p.Dir, os.Getenv)) }

// Service has every part.
func (p *Project) Service() *workflow.Service { return Must(workflow.New(p.DB, p.Project(), p.Actor)) }

// Layout reads the configuration.
func (p *Project) Layout() *layout.Layout { return Must(layout.Of(p.Project())) }

// Table writes as the project's actor.
func (p *Project) Table() changes.Table { return changes.Table{DB: p.DB, Actor: p.Actor} }

// Inputs has not looked at the files yet.
func (p *Project) Inputs() *evidence.Reader {
	return &evidence.Reader{Layout: p.Layout(), Store: p.DB.Dir()}
}

// Merger works on the delta specs.
func (p *Project) Merger() *merging.Merger {
	return &merging.Merger{Changes: p.Table(), Layout: p.Layout()}
}

// Lists speaks for no claim.
func (p *Project) Lists() *tasklist.Lists {
	return &tasklist.Lists{Changes: p.Table(), Root: p.Project().Root, OnFirstTick: p.Merger().NoteWording}
}

// Checkpoints speaks for no claim.
func (p *Project) Checkpoints() *checkpoints.Store {
	return &checkpoints.Store{Changes: p.Table(), Layout: p.Layout(), Tasks: p.Lists()}
}

// Finder finds the worktree's changes.
func (p *Project) Finder() *lookup.Finder {
	return &lookup.Finder{
		Changes: p.Table(), Layout: p.Layout(), Tasks: p.Lists(), Checkpoints: p.Checkpoints(), Merger: p.Merger(),
	}
}
