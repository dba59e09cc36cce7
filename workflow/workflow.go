// Package workflow is the phase machine of a change: Open, Design, Build, Verify, Archive.
//
// Each exported method of Service is one operation: it finds the change, hands it to the package
// under internal/ that has the subject, and says where the change then stands. Slow facts (Git, hashes
// of the tree) are gathered before the write lock is taken; the transaction then checks that the
// change has not moved meanwhile.
package workflow

import (
	"cmp"
	"context"
	"slices"

	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/approval"
	"comet/workflow/internal/archive"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checkpoints"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/delivery"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/guards"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/memory"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/opening"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/recovery"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
	"comet/workflow/internal/tasklist"
	"comet/workflow/internal/workspace"
	"comet/workflow/internal/writegate"
)

// Service runs operations in one worktree, for one actor. Make one for each
// request: it remembers the configuration and the files' content.
type Service struct {
	layout      *layout.Layout
	changes     changes.Table
	tasks       *tasklist.Lists
	checkpoints *checkpoints.Store
	merger      *merging.Merger
	deliveries  *delivery.Deliveries
	checker     *checks.Checker
	prover      *proof.Prover
	approvals   *approval.Approvals
	finder      *lookup.Finder
	facts       *facts.Loader
	memory      *memory.Keeper
	machine     *guards.Machine
	archiver    *archive.Archiver
	workspaces  *workspace.Workspaces
	opener      *opening.Opener
	recoverer   *recovery.Recoverer
	writeGate   *writegate.Gate
}

// New reads the project's configuration and returns a Service. Each part is handed only parts above it.
func New(db *store.DB, p *project.Project, actor store.Actor) (*Service, error) {
	l, err := layout.Of(p)
	if err != nil {
		return nil, err
	}
	table := changes.Table{DB: db, Actor: actor}
	inputs := &evidence.Reader{Layout: l, Store: db.Dir()}
	bases := &baseline.Keeper{DB: db, Inputs: inputs}
	s := &Service{layout: l, changes: table}
	s.merger = &merging.Merger{Changes: table, Layout: l}
	s.tasks = &tasklist.Lists{Changes: table, Root: l.Root, OnFirstTick: s.merger.NoteWording}
	s.checkpoints = &checkpoints.Store{Changes: table, Layout: l, Tasks: s.tasks}
	s.deliveries = &delivery.Deliveries{Changes: table, Project: p}
	s.checker = &checks.Checker{Changes: table, Layout: l, Inputs: inputs}
	s.prover = &proof.Prover{Changes: table, Layout: l, Checker: s.checker, Bases: bases}
	s.approvals = &approval.Approvals{Changes: table, Inputs: inputs, Merger: s.merger}
	s.finder = &lookup.Finder{Changes: table, Layout: l, Tasks: s.tasks, Checkpoints: s.checkpoints, Merger: s.merger}
	s.facts = &facts.Loader{
		DB: db, Layout: l, Tasks: s.tasks, Merger: s.merger, Checker: s.checker, Approvals: s.approvals,
		Deliveries: s.deliveries, Prover: s.prover,
	}
	s.memory = &memory.Keeper{DB: db, Layout: l, Bases: bases, SessionID: actor.SessionID}
	s.machine = &guards.Machine{Changes: table, Layout: l, Tasks: s.tasks, Merger: s.merger, Facts: s.facts}
	s.archiver = &archive.Archiver{
		Changes: table, Layout: l, Finder: s.finder, Merger: s.merger, Approvals: s.approvals, Facts: s.facts,
		Machine: s.machine, Memory: s.memory,
	}
	s.workspaces = &workspace.Workspaces{Changes: table, Layout: l, Finder: s.finder}
	s.opener = &opening.Opener{
		Changes: table, Layout: l, Finder: s.finder, Merger: s.merger, Memory: s.memory, Bases: bases,
	}
	s.recoverer = &recovery.Recoverer{Layout: l, Finder: s.finder, Checker: s.checker, Facts: s.facts}
	s.writeGate = &writegate.Gate{DB: db, Layout: l, Finder: s.finder, Facts: s.facts}
	return s, nil
}

// in returns a Service for another worktree of the project.
func (s *Service) in(p *project.Project) (*Service, error) {
	if p.Root == s.layout.Root {
		return s, nil
	}
	return New(s.changes.DB, p, s.changes.Actor)
}

// findIn returns a change as another worktree sees it, with a Service for that worktree.
func (s *Service) findIn(ctx context.Context, p *project.Project, name string) (*Service, *changes.Change, error) {
	there, err := s.in(p)
	if err != nil {
		return nil, nil, err
	}
	c, err := there.finder.Find(ctx, name)
	return there, c, err
}

// homeOf returns a change's own worktree, or this one if that is gone.
func (s *Service) homeOf(r *changes.Row) *project.Project {
	return cmp.Or(s.layout.Project.Worktree(r.Home), s.layout.Project)
}

func (s *Service) atHome(ctx context.Context, c *changes.Change) (*Service, *changes.Change, error) {
	if !c.InOtherWorktree() {
		return s, c, nil
	}
	return s.findIn(ctx, s.homeOf(&c.Row), c.Name)
}

// IsPhase reports whether word names a phase.
func IsPhase(word string) bool { return slices.Contains(state.Phases(), word) }

// Action is the one next step of a change.
type Action = rules.Action

// KindConfirmArchive is the Kind of the step in which a person confirms an archive.
const KindConfirmArchive = rules.KindConfirmArchive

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

// look loads a change's facts, and the position that follows from them.
func (s *Service) look(ctx context.Context, c *changes.Change, depth facts.Depth) (*facts.Loaded, Position, error) {
	loaded, err := s.facts.Load(ctx, c, depth)
	if err != nil {
		return nil, Position{}, err
	}
	action, err := rules.Next(loaded.Facts)
	if err != nil {
		return nil, Position{}, err
	}
	skill := "comet-" + c.Phase
	if c.Phase == state.Build && c.Preset() {
		skill = "comet-" + c.Workflow
	}
	next := Continuation{Action: action, Cwd: s.layout.Project.Dir(), Skill: skill, Automatic: c.AutoTransition}
	return loaded, Position{Change: c.Name, Workflow: c.Workflow, Phase: c.Phase, Status: c.Status(), Next: next}, nil
}

func (s *Service) locate(ctx context.Context, c *changes.Change, depth facts.Depth) (Position, error) {
	_, position, err := s.look(ctx, c, depth)
	return position, err
}

// Lengths that keep an answer's size independent of the change's.
const (
	briefText  = 100
	briefItems = 3
)
