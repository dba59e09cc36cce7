package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/results"
	"comet/workflow/internal/testcode"
)

// Answer is someone's reason for findings of a proof.
type Answer struct {
	// Tests name lost or known tests, or their suites. All stands for every lost one.
	Tests []string
	All   bool
	// Reason goes to whoever approves.
	Reason string
	// UserApproved attests the user's yes. With no test it waives what `proof: strict` adds.
	UserApproved bool
}

const maxReason = 1000

// Accept records an answer.
func (p *Prover) Accept(ctx context.Context, c *changes.Change, proof *Proof, answer Answer) error {
	reason := text.OneLine(answer.Reason)
	if reason == "" || len(reason) > maxReason {
		return fault.New("INVALID_ARGUMENT", "the reason must have between 1 and %d bytes", maxReason).
			Hint("Say with --reason why the test may go.")
	}
	chosen, err := choose(c.Name, proof, answer)
	if err != nil {
		return err
	}
	return p.Changes.Update(ctx, c, func(tx *store.Tx, r *changes.Row) error {
		for _, kind := range []results.Finding{results.Lost, results.Known, results.Waiver} {
			keys := chosen[kind]
			if len(keys) == 0 {
				continue
			}
			if err := results.Accept(tx, r.RunID, kind, keys, reason); err != nil {
				return err
			}
			if err := p.Changes.Log(tx, r, "proof.accept", describeAcceptance(kind, keys)+": "+reason); err != nil {
				return err
			}
		}
		return nil
	})
}

func describeAcceptance(kind results.Finding, keys []results.Key) string {
	if kind == results.Waiver {
		return "waived the strict proof, with the user's approval"
	}
	var names []string
	for _, key := range keys {
		names = append(names, text.Clip(key.Name, 60))
	}
	return fmt.Sprintf("accepted as %s: %s", kind, text.Some(names, 2))
}

func choose(change string, proof *Proof, answer Answer) (map[results.Finding][]results.Key, error) {
	chosen := map[results.Finding][]results.Key{}
	if len(answer.Tests) == 0 && !answer.All {
		if !answer.UserApproved {
			return nil, fault.New(fault.Usage, "no test is named").
				Hint("Name the lost tests, or pass --all. To waive `proof: strict`, pass --user-approved and no test.")
		}
		chosen[results.Waiver] = []results.Key{{}}
	}
	named := func(test Name, wanted string) bool { return test.Suite == wanted || isCalled(test.key(), wanted) }
	if answer.All {
		for _, test := range proof.Unanswered() {
			chosen[results.Lost] = append(chosen[results.Lost], test.key())
		}
	}
	for _, wanted := range answer.Tests {
		before := len(chosen[results.Lost]) + len(chosen[results.Known])
		for _, test := range proof.Lost {
			if named(test.Name, wanted) {
				chosen[results.Lost] = append(chosen[results.Lost], test.key())
			}
		}
		for _, test := range proof.Known {
			if named(test.Name, wanted) {
				chosen[results.Known] = append(chosen[results.Known], test.key())
			}
		}
		if len(chosen[results.Lost])+len(chosen[results.Known]) == before {
			return nil, fault.New("TEST_NOT_FOUND", "%q is neither a lost test nor a failure known from the base",
				text.Clip(wanted, 100)).
				Hint("See them with `comet proof show %s`. A new failure has to be mended.", change)
		}
	}
	if len(chosen[results.Known]) > 0 && !answer.UserApproved {
		return nil, fault.New("USER_APPROVAL_REQUIRED", "only the user can accept a failing test").
			Hint("Ask the user. After a yes, run the command again with --user-approved.")
	}
	return chosen, nil
}

// isCalled reports whether a person's name for a test means this one.
func isCalled(test results.Key, wanted string) bool { return slices.Contains(callNames(test), wanted) }

// callNames are a test's name, its last part and its function, each with and without its suite.
func callNames(test results.Key) []string {
	function := test.Name
	if end := strings.IndexAny(function, "/[("); end > 0 && !strings.Contains(function[:end], " ") {
		function = function[:end]
	}
	var names []string
	for _, name := range slices.Compact([]string{test.Name, function}) {
		names = append(names, name, testcode.Leaf(name))
		for _, separator := range []string{".", "::", " > ", "#", " "} {
			names = append(names, test.Suite+separator+name)
		}
	}
	return names
}
