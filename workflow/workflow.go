// Package workflow is the phase machine of a change: Open, Design, Build,
// Verify, Archive. Each exported method of Service is one operation.
//
// Slow facts (Git, hashes of the tree) are gathered before the write lock is
// taken; the transaction then checks that the change has not moved meanwhile.
package workflow

import (
	"context"
	"path"
	"slices"
	"time"

	"comet/engine/attachments"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Service runs operations in one worktree, for one actor. Make one for each
// request: it remembers the configuration and the files' content.
type Service struct {
	db      *store.DB
	project *project.Project
	config  *project.Config
	actor   store.Actor
	inputs  *evidence.Reader
	// claimToken is the claim that the caller speaks for, or "".
	claimToken string
	synced     syncedPlan
	detected   *project.Checks
}

// New reads the project's configuration and returns a Service.
func New(db *store.DB, p *project.Project, actor store.Actor) (*Service, error) {
	config, err := p.Config()
	if err != nil {
		return nil, err
	}
	s := &Service{db: db, project: p, config: config, actor: actor}
	s.inputs = &evidence.Reader{Project: p, Checks: config.Checks, Own: s.ownFolders(), Store: db.Dir()}
	return s, nil
}

// in returns a Service for another worktree of the project.
func (s *Service) in(p *project.Project) (*Service, error) {
	if p.Root == s.project.Root {
		return s, nil
	}
	return New(s.db, p, s.actor)
}

// ownFolders hold the workflow's files, which are neither source nor a check's inputs.
func (s *Service) ownFolders() []string {
	return []string{s.config.SpecRoot(), docs.Root, ".comet", ".superpowers", worktreesDir, attachments.Dir}
}

func (s *Service) changesRoot() string { return s.config.SpecRoot() + "/changes" }
func (s *Service) archiveRoot() string { return s.changesRoot() + "/archive" }
func (s *Service) specsRoot() string   { return s.config.SpecRoot() + "/specs" }

func (s *Service) changeDir(name string) string { return path.Join(s.changesRoot(), name) }

func today(tx *store.Tx) string { return tx.Now.UTC().Format(time.DateOnly) }

// checks returns the pinned commands, and detected ones for a scope that has none.
func (s *Service) checks() project.Checks {
	checks := s.config.Checks
	if len(checks.Build) == 0 && len(checks.Verify) == 0 {
		if s.detected == nil {
			s.detected = new(s.project.DetectChecks())
		}
		return *s.detected
	}
	if len(checks.Build) == 0 {
		checks.Build = checks.Verify
	} else if len(checks.Verify) == 0 {
		checks.Verify = checks.Build
	}
	return checks
}

// IsPhase reports whether word names a phase.
func IsPhase(word string) bool { return slices.Contains(state.Phases(), word) }

// Action is the one next step of a change.
type Action = rules.Action

// Continuation is the next step, with where and by which skill to take it.
type Continuation struct {
	Action
	Cwd       string `json:"cwd"`
	Skill     string `json:"skill"`
	Automatic bool   `json:"automatic"`
}

// Position is where a change stands after an operation. Results embed it.
type Position struct {
	Change   string `json:"change"`
	Workflow string `json:"workflow"`
	Phase    string `json:"phase"`
	Status   string `json:"status"`
	// Next is printed once, in the envelope.
	Next Continuation `json:"-"`
}

// Where returns the position of any result that embeds one.
func (p *Position) Where() *Position { return p }

func (s *Service) position(c *change, f *rules.Facts) Position {
	skill := "comet-" + c.Phase
	if c.Phase == state.Build && c.Preset() {
		skill = "comet-" + c.Workflow
	}
	return Position{Change: c.Name, Workflow: c.Workflow, Phase: c.Phase, Status: c.Status(),
		Next: Continuation{Action: rules.Next(f), Cwd: s.project.Dir(), Skill: skill, Automatic: c.AutoTransition}}
}

// locate loads what the next step depends on, and returns the position.
func (s *Service) locate(ctx context.Context, c *change, d depth) (Position, error) {
	f, err := s.facts(ctx, c, d)
	if err != nil {
		return Position{}, err
	}
	return s.position(c, f), nil
}
