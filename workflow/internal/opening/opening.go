// Package opening opens changes, alters their settings, and gives them up.
package opening

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/memory"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/openspec"
	"comet/workflow/internal/receipt"
	"comet/workflow/internal/state"
	"comet/workflow/internal/workspace"
)

// Opener opens the changes of one worktree.
type Opener struct {
	Changes changes.Table
	Layout  *layout.Layout
	Finder  *lookup.Finder
	Merger  *merging.Merger
	Memory  *memory.Keeper
	Bases   *baseline.Keeper
}

// Opened is a new change, which is now selected.
type Opened struct {
	*changes.Change
	// Created are the artifacts that were missing and have been written.
	Created []string
}

// Init opens a change. It keeps the artifacts that exist and scaffolds the rest.
func (o *Opener) Init(ctx context.Context, name, workflow, isolation string) (*Opened, error) {
	r, err := o.newRow(ctx, name, workflow)
	if err != nil {
		return nil, err
	}
	r.Isolation = cmp.Or(text.Opt(isolation), r.Isolation)
	artifacts := map[string]string{}
	if !r.Preset() {
		artifacts[docs.Design] = docs.Scaffold(docs.Design, name, r.Language)
	}
	artifacts[r.ProposalFile()] = docs.Scaffold(docs.Proposal, name, r.Language)
	artifacts[r.TasksFile()] = docs.Scaffold(docs.Tasks, name, r.Language)
	return o.open(ctx, r, artifacts)
}

// newRow returns the row of a change that does not exist yet.
func (o *Opener) newRow(ctx context.Context, name, workflow string) (*changes.Row, error) {
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	existing, err := o.Finder.Find(ctx, name)
	switch {
	case err == nil && existing.Active():
		return nil, alreadyExists(&existing.Row)
	case err != nil && !lookup.IsFree(err):
		return nil, err
	}
	p := o.Layout.Project
	r := &changes.Row{
		State: state.New(workflow, o.Layout.Config.Classic), Name: name, Home: p.Dir(), Dir: o.Layout.ChangeDir(name),
	}
	r.Configure(o.Layout.Config)
	artifacts, _ := openspec.Open(o.Layout).ArtifactsOf(r.Dir) // a schema that comet cannot follow leaves the usual
	r.NameArtifacts(artifacts.Proposal, artifacts.Tasks)
	if r.BoundBranch, err = o.Finder.BranchToBind(ctx); err != nil {
		return nil, err
	}
	r.RunID = state.DerivedID(rand.Text())
	r.Isolation = text.Opt(workspace.PreparedIsolation(p, r))
	if p.Repo != nil {
		r.BaseRef = text.Opt(git.Head(ctx, p.Dir()))
	}
	return r, nil
}

func alreadyExists(r *changes.Row) error {
	return fault.New("CHANGE_EXISTS", "%s already exists, in %s", r.Name, r.Phase).
		Hint("Go on with `comet state check %s --recover`, or choose another name.", r.Name)
}

func (o *Opener) open(ctx context.Context, r *changes.Row, artifacts map[string]string) (*Opened, error) {
	start, err := receipt.StartOf(ctx, o.Bases, r)
	if err != nil {
		return nil, err
	}
	created := []string{}
	err = o.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		rival, err := changes.Named(tx, r.Name)
		if err != nil {
			return err
		}
		if rival != nil && rival.Active() {
			return alreadyExists(rival)
		}
		r.CreatedAt = text.Opt(changes.Today(tx))
		if err := changes.Save(tx, r); err != nil {
			return err
		}
		if err := start.Save(tx); err != nil {
			return err
		}
		for artifact, content := range artifacts {
			if o.Layout.Root.Exists(r.File(artifact)) {
				continue
			}
			created = append(created, r.File(artifact))
			if err := tx.CreateFile(o.Layout.Root, r.File(artifact), []byte(content)); err != nil {
				return err
			}
		}
		if r.Phase != state.Open {
			if err := o.Merger.DeclareNoDeltas(tx, r); err != nil {
				return err
			}
		}
		if err := sessions.Select(tx, r.Home, o.Changes.Actor.SessionID, r.RunID); err != nil {
			return err
		}
		if err := o.Memory.ResolvePrompt(tx); err != nil {
			return err
		}
		return o.Changes.Log(tx, r, "change.init", "opened as "+r.Workflow+", in "+r.Phase)
	})
	slices.Sort(created)
	return &Opened{&changes.Change{Row: *r}, created}, err
}

// Abandon retires a change. Its files and history stay, and its name is free again.
func (o *Opener) Abandon(ctx context.Context, c *changes.Change, reason string) error {
	if c.Archived && !c.Rewound() || c.InOtherWorktree() {
		return c.RequireWorkable()
	}
	// A deleted branch or folder is the usual reason to give up, and then the files stay as they are.
	keep := changes.Put
	if c.Workable() {
		keep = changes.Save
	}
	return o.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		r, err := changes.ByID(tx, c.RunID)
		if err != nil || r.Abandoned || r.Archived != c.Archived {
			return err
		}
		r.Archived, r.Abandoned = false, true
		if err := keep(tx, r); err != nil {
			return err
		}
		c.Row = *r
		return o.Changes.Log(tx, r, "change.abandon", cmp.Or(reason, "abandoned"))
	})
}
