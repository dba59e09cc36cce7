package rules

import (
	"cmp"

	"comet/workflow/internal/docs"
	"comet/workflow/internal/state"
)

// DesignPath is the change's Design Doc, or "" if it has none yet.
func (f *Facts) DesignPath() string {
	if f.Compact && !f.Preset() {
		return cmp.Or(string(f.DesignDoc), f.Dir+"/"+docs.Design)
	}
	return string(f.DesignDoc)
}

// OwnDesign reports whether design.md is the Design Doc. Its folder says whose it is, so it needs no front matter.
func (f *Facts) OwnDesign() bool { return f.Compact && f.DesignPath() == f.Dir+"/"+docs.Design }

// ownPlan reports whether tasks.md is the plan.
func (f *Facts) ownPlan() bool { return f.Compact && (f.Plan == "" || string(f.Plan) == f.Tasks.Path) }

func (f *Facts) hasPlan() bool { return f.ownPlan() || f.planReady() }

func (f *Facts) ownReport() string { return f.Dir + "/" + docs.Verification }

// doneWritesReport reports, in Verify, whether the report is left to `comet done`: nobody has recorded their own.
func (f *Facts) doneWritesReport() bool {
	switch {
	case !f.Compact || f.Preset():
		return false
	case f.VerificationReport == "":
		return true
	}
	return string(f.VerificationReport) == f.ownReport() && f.Report.get().Replaceable()
}

func (f *Facts) reportIsDue() bool {
	return f.doneWritesReport() && (!f.Report.get().Written() || f.ReportFailed.get())
}

func leaveOwnDesign(f *Facts) *Action {
	if !f.OwnDesign() {
		return nil
	}
	action := &Action{Kind: "design", Argv: f.guardArgv()}
	if !f.Design.get().Written() {
		action.Reason = "Write the design in " + f.DesignPath() + ", have the user agree, then leave Design."
		return action
	}
	if missing := remedy("design", judgeExit(f, state.Design, exitConditions(state.Design)).Issues); missing != nil {
		action.Reason = missing.Reason
		if missing.Argv != nil {
			action.Argv = missing.Argv
		}
		return action
	}
	action.Kind, action.Reason = "complete-design", "design.md is the Design Doc. Leave Design."
	return action
}

// finishWithDone offers `comet done` in place of the checks, the report and the guards, once only those are left.
func finishWithDone(kind string) step {
	return func(f *Facts) *Action {
		if !f.Compact {
			return nil
		}
		verdict := f.Evidence.get()
		if !verdict.Holds() && f.checkArgv(verdict) == nil || verdict.Failing {
			return nil // the next step names the failure, or asks for a command
		}
		outcome := judgeExit(f, f.Phase, exitConditions(f.Phase))
		if lacking := remedy(kind, f.beyondDone(outcome.Issues)); lacking != nil {
			return lacking
		}
		reason := f.beforeDone() + " `done` runs the checks and the guards."
		return &Action{Kind: kind, Reason: reason, Argv: f.doneArgv()}
	}
}

func (f *Facts) beforeDone() string {
	reason := "Every task is ticked."
	if f.Phase == state.Build && f.VerifyResult == state.Fail {
		reason = "The last verification failed. Mend whatever it found that is still open."
	}
	if f.ReviewMode != "off" {
		reason += " Unless that is done, have the diff reviewed, " +
			"and keep the result with `comet note TEXT --kind review`."
	}
	return reason
}
