package workflow

import (
	"cmp"
	"context"
	"path"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/results"
	"comet/workflow/internal/scratch"
)

// Proof says what a change's checks have shown, test by test.
type Proof = proof.Proof

// Scenario is a spec's scenario, with its linked tests and their result.
type Scenario = proof.Scenario

// ProofAnswer is someone's reason for lost tests, for known failures, or for a waiver.
type ProofAnswer = proof.Answer

// ProofState is the result of ShowProof and AcceptProof.
type ProofState struct {
	Position
	// Proof is nil if there is none: with `proof: off`, or before Build.
	Proof *Proof `json:"proof"`
	// LastArchived means that no change was named or active, so this is the one that was archived last.
	LastArchived bool `json:"lastArchived,omitempty"`
}

// ShowProof returns a change's proof, and runs nothing. Without all, long lists are cut.
// With no name it takes the selected change, or if none is active, the one that was archived last.
func (s *Service) ShowProof(ctx context.Context, name string, all bool) (*ProofState, error) {
	c, err := s.finder.Find(ctx, name)
	if err != nil {
		return s.lastArchivedProof(ctx, all, err)
	}
	return s.proofOf(ctx, c, all)
}

// lastArchivedProof returns lookup's failure if no archived change can take the place of an active one.
func (s *Service) lastArchivedProof(ctx context.Context, all bool, failure error) (*ProofState, error) {
	dir, err := s.archivedInstead(ctx, failure)
	if dir == "" {
		return nil, cmp.Or(err, failure)
	}
	name := layout.ArchivedName(path.Base(dir))
	r, err := s.changes.Named(ctx, name)
	if err != nil {
		return nil, err
	}
	// The name may be another change's by now, and of one that another clone archived there is only the receipt.
	if r != nil && r.Dir == dir {
		shown, err := s.proofOf(ctx, &changes.Change{Row: *r}, all)
		if err != nil {
			return nil, err
		}
		if shown.Proof != nil {
			shown.LastArchived = true
			return shown, nil
		}
	}
	return nil, fault.New(lookup.CodeRequired, "no change is active here").
		Hint("Run `comet report` to see how %s, which was archived last, was checked.", name)
}

func (s *Service) proofOf(ctx context.Context, c *changes.Change, all bool) (*ProofState, error) {
	loaded, position, err := s.look(ctx, c, facts.Thorough)
	if err != nil {
		return nil, err
	}
	shown := loaded.Proof.OrZero()
	if !c.Workable() {
		shown, err = s.prover.Last(ctx, c)
	}
	if !all {
		shown = shown.Short()
	}
	return &ProofState{Position: position, Proof: shown}, err
}

// AcceptProof answers for lost tests, and with the user's approval for known failures or for `proof: strict`.
func (s *Service) AcceptProof(ctx context.Context, name string, answer ProofAnswer) (*ProofState, error) {
	if s.layout.Config.Proof == project.ProofOff {
		return nil, fault.New("PROOF_OFF", "this project works out no proof").At(project.ConfigPath, 0).
			Hint("Ask the user to set `proof: enforce`.")
	}
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	judge, err := s.checker.LatestJudge(ctx, c)
	if err != nil {
		return nil, err
	}
	current, err := s.prover.Read(ctx, c, judge)
	if err != nil {
		return nil, err
	}
	if err := s.prover.Accept(ctx, c, current, answer); err != nil {
		return nil, err
	}
	return s.ShowProof(ctx, c.Name, false)
}

// Coverage lists each scenario of the main specs, with its tests' last result.
func (s *Service) Coverage(ctx context.Context) ([]Scenario, error) { return s.prover.Coverage(ctx) }

// Tidied counts what Tidy removed, or would remove.
type Tidied struct {
	ScratchCopies int `json:"scratchCopies"`
	TestRuns      int `json:"testRuns"`
}

// Tidy removes the scratch copies that a kill has left, and the test results and bases of changes that
// have been over for longer than age. A dry run counts only the copies.
func Tidy(ctx context.Context, db *store.DB, age time.Duration, dryRun bool) (tidied Tidied, err error) {
	if tidied.ScratchCopies, err = scratch.Clear(db.Dir(), dryRun); err != nil || dryRun {
		return tidied, err
	}
	var over []string
	err = db.Write(ctx, func(tx *store.Tx) error {
		retired, err := changes.Retired(tx)
		if err != nil {
			return err
		}
		for _, r := range retired {
			if r.UpdatedAt < store.Timestamp(tx.Now.Add(-age)) {
				over = append(over, r.RunID)
			}
		}
		tidied.TestRuns, err = results.Forget(tx, over)
		return err
	})
	if err != nil {
		return tidied, err
	}
	return tidied, baseline.Forget(db.Dir(), over)
}
