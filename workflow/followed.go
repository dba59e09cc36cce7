package workflow

import (
	"context"

	"comet/engine/store"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
	"comet/workflow/internal/rules"
)

// FollowedCheck is one record of a check, as a person follows it.
type FollowedCheck struct {
	*evidence.Record
	// Outcome is running, passed, failed or interrupted.
	Outcome string `json:"outcome"`
	// Failures are the first of the tests that failed, and FailureCount is how many did.
	Failures     []FailedTest `json:"failures,omitempty"`
	FailureCount int          `json:"failureCount,omitempty"`
}

// FailedTest is a test that failed. A suite that does not build is one with no name.
type FailedTest struct {
	Suite  string `json:"suite"`
	Test   string `json:"test"`
	Place  string `json:"place"`
	Output string `json:"output"`
}

// FollowChecks returns a change's newest checks, and whether it has older ones.
func (s *Service) FollowChecks(
	ctx context.Context, runID string, limit int,
) (runs []FollowedCheck, more bool, err error) {
	runs = []FollowedCheck{}
	err = s.changes.DB.Read(ctx, func(tx *store.Tx) error {
		records, err := evidence.Recent(tx, runID, limit+1)
		if err != nil {
			return err
		}
		more = len(records) > limit
		for _, record := range records[:min(len(records), limit)] {
			run := s.followed(&record)
			if err := run.addFailures(tx); err != nil {
				return err
			}
			runs = append(runs, *run)
		}
		return nil
	})
	return runs, more, err
}

func (s *Service) followed(record *evidence.Record) *FollowedCheck {
	return &FollowedCheck{Record: record, Outcome: record.Outcome(s.changes.DB.Dir())}
}

func (run *FollowedCheck) addFailures(tx *store.Tx) error {
	if run.Outcome != evidence.OutcomeFailed {
		return nil
	}
	const named = 20
	failed, total, err := results.Failures(tx, run.RunID, run.Origin(), named)
	for _, test := range failed {
		run.Failures = append(run.Failures, FailedTest{test.Suite, test.Name, test.Place, test.Output})
	}
	run.FailureCount = total
	return err
}

// tellingCheck picks, from the last run of each command, the one that says most about a change: one that is running,
// else a failure that nothing has answered, else the newest. It is nil if none has run.
func (s *Service) tellingCheck(latest []evidence.Record) *FollowedCheck {
	if len(latest) == 0 {
		return nil
	}
	for i := range latest {
		if run := s.followed(&latest[i]); run.Outcome == evidence.OutcomeRunning {
			return run
		}
	}
	if failure := rules.LastFailure(latest, s.layout.Config.Checks); failure != nil {
		return s.followed(failure)
	}
	return s.followed(&latest[0])
}
