package rules

import (
	"testing"

	"comet/engine/project"
	"comet/workflow/internal/proof"
	"comet/workflow/internal/state"
)

func TestTheProofStopsVerifyAndTheArchiveAsTheModeSays(t *testing.T) {
	lost, passing, proven := &proof.Proof{}, &proof.Proof{}, &proof.Proof{}
	lost.Lost, passing.Level, proven.Level = []proof.Lost{{How: "skipped"}}, proof.Passing, proof.Proven
	for _, row := range []struct {
		mode    project.ProofMode
		proof   *proof.Proof
		code    string
		blocked bool
	}{
		{project.ProofOff, lost, "", false},
		{project.ProofWarn, lost, "TESTS_LOST", false},
		{project.ProofEnforce, lost, "TESTS_LOST", true},
		{project.ProofEnforce, &proof.Proof{Pending: true}, "PROOF_REQUIRED", true},
		{project.ProofEnforce, passing, "", false},
		{project.ProofStrict, passing, "PROOF_INSUFFICIENT", true},
		{project.ProofStrict, proven, "", false},
	} {
		for _, phase := range []string{state.Verify, state.Archive} {
			outcome, err := Current(ready(hotfix, phase, func(f *Facts) { f.ProofMode, f.Proof = row.mode, Known(row.proof) }))
			code := ""
			for _, issue := range outcome.Issues {
				code += issue.Code
			}
			if err != nil || code != row.code || outcome.Blocked != row.blocked {
				t.Errorf("%s in %s with %+v: %+v, %v", row.mode, phase, row.proof, outcome, err)
			}
		}
	}
}
