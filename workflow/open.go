package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// Opened is the result of Init and Fix.
type Opened struct {
	Position
	ChangeDir string   `json:"changeDir"`
	Isolation text.Opt `json:"isolation"`
	Branch    text.Opt `json:"branch"`
	// Created are the artifacts that were missing and have been written.
	Created []string `json:"created"`
}

// Init opens a change and selects it. It keeps the artifacts that exist and scaffolds the rest.
func (s *Service) Init(ctx context.Context, name, workflow, isolation string) (*Opened, error) {
	r, err := s.newRow(ctx, name, workflow, isolation)
	if err != nil {
		return nil, err
	}
	artifacts := map[string]string{}
	for _, artifact := range requiredArtifacts(r) {
		artifacts[artifact] = docs.Scaffold(artifact, name, r.Language)
	}
	return s.open(ctx, r, artifacts)
}

func requiredArtifacts(r *row) []string {
	if r.Preset() {
		return []string{docs.Proposal, docs.Tasks}
	}
	return []string{docs.Proposal, docs.Design, docs.Tasks}
}

// newRow returns the row of a change that does not exist yet.
func (s *Service) newRow(ctx context.Context, name, workflow, isolation string) (*row, error) {
	if err := state.CheckName(name); err != nil {
		return nil, err
	}
	existing, err := s.find(ctx, name)
	switch {
	case err == nil && existing.Active():
		return nil, alreadyExists(&existing.row)
	case err != nil && !fault.Is(err, "CHANGE_NOT_FOUND") && !fault.Is(err, "STATE_NOT_INITIALIZED"):
		return nil, err
	}
	r := &row{State: state.New(workflow, s.config.Classic), Name: name, Home: s.project.Dir(), Dir: s.changeDir(name)}
	if r.BoundBranch, err = s.branchToBind(ctx); err != nil {
		return nil, err
	}
	r.RunID, r.Isolation = state.DerivedID(rand.Text()), text.Opt(cmp.Or(isolation, s.preparedIsolation(r)))
	if s.project.Repo != nil {
		r.BaseRef = text.Opt(git.Head(ctx, s.project.Dir()))
	}
	return r, nil
}

func alreadyExists(r *row) error {
	return fault.New("CHANGE_EXISTS", "%s already exists, in %s", r.Name, r.Phase).Hint("Go on with `comet state check %s --recover`, or choose another name.", r.Name)
}

func (s *Service) open(ctx context.Context, r *row, artifacts map[string]string) (*Opened, error) {
	result := &Opened{ChangeDir: r.Dir, Isolation: r.Isolation, Branch: r.BoundBranch, Created: []string{}}
	err := s.db.Write(ctx, func(tx *store.Tx) error {
		if rival, err := rowNamed(tx, r.Name); err != nil {
			return err
		} else if rival != nil && rival.Active() {
			return alreadyExists(rival)
		}
		r.CreatedAt = text.Opt(today(tx))
		if err := s.save(tx, r); err != nil {
			return err
		}
		for artifact, content := range artifacts {
			if !s.project.Root.Exists(r.file(artifact)) {
				result.Created = append(result.Created, r.file(artifact))
			}
			if err := tx.CreateFile(s.project.Root, r.file(artifact), []byte(content)); err != nil {
				return err
			}
		}
		if err := cmp.Or(s.choose(tx, r), s.claimPrompt(tx)); err != nil {
			return err
		}
		return s.log(tx, r, &note{"change.init", "opened as " + r.Workflow + ", in " + r.Phase, nil})
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(result.Created)
	result.Position, err = s.locate(ctx, &change{row: *r}, quick)
	return result, err
}

// Abandon retires a change. Its files and history stay, and its name is free again.
func (s *Service) Abandon(ctx context.Context, name, reason string) (*Position, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	if c.Archived || fault.Is(c.away, "WRONG_WORKTREE") {
		return nil, c.writable()
	}
	err = s.db.Write(ctx, func(tx *store.Tx) error {
		r, err := rowByID(tx, c.RunID)
		if err != nil || !r.Active() {
			return err
		}
		r.Abandoned = true
		if c.writable() == nil {
			err = s.save(tx, r)
		} else { // a deleted branch or folder is the usual reason to give up, and its files stay as they are
			err = put(tx, r)
		}
		if c.row = *r; err != nil {
			return err
		}
		return s.log(tx, r, &note{"change.abandon", cmp.Or(reason, "abandoned"), nil})
	})
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, quick)
	return &position, err
}
