package proof

import (
	"context"
	"fmt"
	"slices"
	"time"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/checks"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/layout"
	"comet/workflow/internal/results"
)

// Prover works out and keeps the proofs of one worktree's changes.
type Prover struct {
	Changes changes.Table
	Layout  *layout.Layout
	Checker *checks.Checker
	Bases   *baseline.Keeper
}

// stored is a change's row of proofs.
type stored struct {
	RunID    string `db:"run_id"`
	Checks   string `db:"checks"`
	Findings string `db:"findings"`
}

func loadStored(tx *store.Tx, runID string) (*stored, error) {
	return store.One[stored](tx, "SELECT * FROM proofs WHERE run_id = ?", runID)
}

// check is a command that counts, with what its last run told.
type check struct {
	command project.Command
	record  evidence.Record
	run     *results.Run
	tests   []results.Test
}

// standing is the checks that speak of the present content.
type standing struct {
	checks []*check
	// failing means that one of them has failed, and ready that they tell all that they will.
	failing, ready bool
	// key is the same as long as they are. It is "" if they kept no results.
	key string
}

func (p *Prover) standing(ctx context.Context, judge *evidence.Judge) (*standing, error) {
	records, whole, err := judge.Current(ctx)
	if err != nil {
		return nil, err
	}
	s := &standing{failing: slices.ContainsFunc(records, func(r evidence.Record) bool { return !r.Passed() })}
	s.ready = len(records) > 0 && (whole || s.failing)
	err = p.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		for _, record := range records {
			run, err := results.OfEvidence(tx, record.RunID, record.Origin())
			if err != nil {
				return err
			}
			if run != nil {
				command := p.Checker.Inputs.AsPinned(record.Command())
				s.checks = append(s.checks, &check{command: command, record: record, run: run})
			}
		}
		return nil
	})
	slices.SortFunc(s.checks, func(a, b *check) int { return int(a.run.ID - b.run.ID) })
	for _, c := range s.checks {
		s.key += fmt.Sprintf("%d:%t ", c.run.ID, c.record.Passed())
	}
	if s.key != "" && p.Layout.Config.Proof == project.ProofStrict { // it asks more of the base
		s.key += string(project.ProofStrict)
	}
	return s, err
}

// Update works out the proof for the checks that count now, unless that is done. It may run tests on the base.
func (p *Prover) Update(ctx context.Context, c *changes.Change, timeout time.Duration) error {
	if p.Layout.Config.Proof == project.ProofOff {
		return nil
	}
	judge, err := p.Checker.LatestJudge(ctx, c)
	if err != nil {
		return err
	}
	now, err := p.standing(ctx, judge)
	if err != nil || !now.ready || now.key == "" {
		return err
	}
	last, err := p.Last(ctx, c)
	if err != nil {
		return err
	}
	// A merge can move the base and leave the content as it was checked.
	base, err := p.Bases.Commit(ctx, &c.Row)
	if err != nil || last != nil && last.checks == now.key && last.Base == base {
		return err
	}
	found, err := p.assess(ctx, c, now, timeout)
	if err != nil {
		return err
	}
	found.Base = base
	return p.Changes.DB.Write(ctx, func(tx *store.Tx) error {
		return tx.Put("proofs", "run_id", stored{c.RunID, now.key, text.Encode(found)})
	})
}

// Read returns the proof of the present content, or nil with `proof: off`. It runs no test.
func (p *Prover) Read(ctx context.Context, c *changes.Change, judge *evidence.Judge) (*Proof, error) {
	if p.Layout.Config.Proof == project.ProofOff {
		return nil, nil
	}
	now, err := p.standing(ctx, judge)
	if err != nil {
		return nil, err
	}
	proof := &Proof{findings: findings{Brief: Brief{Level: Unchecked}}}
	err = p.Changes.DB.Read(ctx, func(tx *store.Tx) error {
		last, err := loadStored(tx, c.RunID)
		switch {
		case err != nil:
			return err
		case !now.ready:
			proof.Unsure, now.checks = []string{"the checks have not run on this content"}, nil
		case now.key == "":
			proof.Unsure = []string{"the checks ran before comet kept their results"}
		case last == nil || last.Checks != now.key:
			proof.Pending = !now.failing
		default:
			if err := proof.take(last); err != nil {
				return err
			}
		}
		if err := proof.addReasons(tx, c.RunID); err != nil {
			return err
		}
		proof.Scenarios, err = p.scenarios(tx, c, now.checks)
		return err
	})
	return proof.finish(), err
}

// Last returns the proof as it was last worked out, for a change that is over or elsewhere. It may be nil.
func (p *Prover) Last(ctx context.Context, c *changes.Change) (*Proof, error) {
	return store.View(ctx, p.Changes.DB, func(tx *store.Tx) (*Proof, error) {
		last, err := loadStored(tx, c.RunID)
		if last == nil {
			return nil, err
		}
		proof := &Proof{}
		if err := proof.take(last); err != nil {
			return nil, err
		}
		err = proof.addReasons(tx, c.RunID)
		return proof.finish(), err
	})
}

func (p *Proof) take(last *stored) error {
	p.checks = last.Checks
	return store.ScanJSON(last.Findings, &p.findings)
}

// addReasons adds those that were given for the findings, and the waiver, which needs no finding.
func (p *Proof) addReasons(tx *store.Tx, runID string) error {
	accepted, err := results.LoadAcceptances(tx, runID)
	for i, test := range p.Lost {
		p.Lost[i].Reason = text.Opt(accepted[results.Lost][test.key()])
	}
	for i, test := range p.Known {
		p.Known[i].Reason = text.Opt(accepted[results.Known][test.key()])
	}
	p.Waiver = accepted[results.Waiver][results.Key{}]
	return err
}

func (p *Proof) finish() *Proof {
	p.Proving, p.Lost, p.Known = text.List(p.Proving), text.List(p.Lost), text.List(p.Known)
	p.Unsure, p.Scenarios = text.List(p.Unsure), text.List(p.Scenarios)
	p.Summary = p.summarize()
	return p
}

// Explain adds to a check's failure which of its tests fail on the base too. Other errors pass through.
func (p *Prover) Explain(ctx context.Context, c *changes.Change, timeout time.Duration, failure error) error {
	failed := fault.From(failure)
	if failed.Code != "CHECK_FAILED" || len(failed.Issues) == 0 {
		return failure
	}
	if err := p.Update(ctx, c, timeout); err != nil {
		return err
	}
	judge, err := p.Checker.LatestJudge(ctx, c)
	if err != nil {
		return err
	}
	proof, err := p.Read(ctx, c, judge)
	if err != nil {
		return err
	}
	var names []string
	for _, test := range proof.Known {
		if test.Reason == "" {
			names = append(names, text.Clip(text.OneLine(test.Test), 60))
		}
	}
	if len(names) > 0 {
		failed.Issues = append(failed.Issues, fault.Issue{
			Code: "TEST_KNOWN", Warning: true, Message: text.Some(names, 2) + " failed before this change too",
			Remediation: "If that is not this change's to mend, ask the user, and after a yes run " +
				"`comet proof accept " + c.Name + " TEST --user-approved --reason WHY`.",
		})
	}
	return failed
}
