package evidence

import (
	"context"
	"fmt"
	"slices"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/text"
	"comet/workflow/internal/state"
)

// The statuses of a Verdict.
const (
	Revalidated    = "revalidated"
	RerunRequired  = "rerun-required"
	NotRevalidated = "not-revalidated" // nothing speaks against it, but the files were not compared
)

// The causes of a Verdict that does not hold.
const (
	causeUnrun      = "unrun"
	causeUnfinished = "unfinished"
	causeFailed     = "failed"
	causeStale      = "stale"
	causeDisturbed  = "disturbed"
	causeElsewhere  = "elsewhere"
	causeLapsed     = "lapsed"
	causeSettings   = "settings"
)

// Verdict says whether evidence holds, and if not, why.
type Verdict struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Cause is the gist of Reason as a code, and About the command that it speaks of, if any.
	Cause string   `json:"cause,omitempty"`
	About []string `json:"about,omitempty"`
	// Changed names the first few inputs that differ.
	Changed []string `json:"changed,omitempty"`
	// Failing means that the check failed on the content as it is now.
	Failing bool    `json:"-"`
	Records []int64 `json:"-"`
	// Command is the one that the verdict is about, if any ran, and Scope the scope that it is to run in.
	Command *project.Command `json:"-"`
	Scope   string           `json:"-"`
	// Unanswered are the failures of other commands on this same content. They do not block: one may be a slip.
	Unanswered []string `json:"-"`
	// Pinned means that the configuration names the commands that count.
	Pinned bool `json:"-"`
}

// Holds reports whether nothing is known against the evidence.
func (v *Verdict) Holds() bool { return v.Status != RerunRequired }

// Comparer holds a record against the files as they are now.
type Comparer interface {
	// Changed names the inputs that differ from those of r's run. known is false if that cannot be told.
	Changed(ctx context.Context, r *Record) (changed []string, known bool, err error)
	// LogIntact reports whether r's log is as the run left it.
	LogIntact(r *Record) bool
}

// Judge weighs one change's records.
type Judge struct {
	// Records are those of Latest.
	Records []Record
	Epoch   int
	// Cwd is the caller's folder, relative to the root.
	Cwd string
	// Pins are the configured commands, and Detected returns those guessed in a project without any.
	Pins     project.Checks
	Detected func() project.Checks
	// Files is nil for a judge that leaves the files unread, so that no process starts.
	Files Comparer
}

func rerun(r *Record, cause, format string, args ...any) *Verdict {
	v := &Verdict{Status: RerunRequired, Cause: cause, Reason: fmt.Sprintf(format, args...)}
	if r != nil {
		v.Command, v.About = new(r.Command()), r.Argv
	}
	return v
}

// about is for a verdict that speaks of another command than the one to run.
func (v *Verdict) about(command project.Command) *Verdict {
	v.About = command.Argv
	return v
}

func unrunPin(pin project.Command) *Verdict {
	return rerun(nil, causeUnrun, "the pinned command %s has not run", quoted(pin)).about(pin)
}

// notPassed is the verdict on a record that a later one, which did not pass, has overtaken.
func notPassed(r, later *Record, format string) *Verdict {
	cause := causeFailed
	if later.ExitCode == nil {
		cause = causeUnfinished
	}
	return rerun(r, cause, format, quoted(later.Command())).about(later.Command())
}

func quoted(command project.Command) string { return "`" + text.Clip(command.String(), 120) + "`" }

func (j *Judge) holding() *Verdict {
	if j.Files == nil {
		return &Verdict{Status: NotRevalidated, Reason: "the check passed; its inputs were not compared"}
	}
	return &Verdict{Status: Revalidated, Reason: "the check passed on the present content"}
}

func (j *Judge) newest(match func(*Record) bool) *Record {
	for i := range j.Records {
		if match(&j.Records[i]) {
			return &j.Records[i]
		}
	}
	return nil
}

// LastRun returns the newest record of a command in either scope, or nil.
func (j *Judge) LastRun(command project.Command) *Record {
	return j.newest(func(r *Record) bool { return r.ran(command) })
}

func (j *Judge) lastIn(scope string) *Record {
	return j.newest(func(r *Record) bool { return r.Scope == scope })
}

// Phase is the one question of the guards, of `done`, of the archive and of the workbench: does the
// evidence that this phase needs hold on exactly this content? From Verify on, every pin is part of it.
func (j *Judge) Phase(ctx context.Context, phase string) (verdict *Verdict, err error) {
	if phase == state.Archive {
		verdict, err = j.consumed(ctx)
	} else {
		verdict, err = j.Scope(ctx, phase)
	}
	if err != nil || !verdict.Holds() || phase == state.Build {
		return verdict, err
	}
	for _, scope := range []string{state.Build, state.Verify} {
		against, err := j.AgainstRequired(ctx, scope)
		if against != nil || err != nil {
			return against, err
		}
	}
	return verdict, nil
}

// AgainstRequired returns what speaks against a scope's required commands, or nil. They are its pins,
// and without any, a detected command that last stood for it. Only content ends their passes.
func (j *Judge) AgainstRequired(ctx context.Context, scope string) (*Verdict, error) {
	required := j.Pins.For(scope)
	last := j.lastIn(scope)
	if j.Pins.Empty() && last != nil {
		if detected := j.Detected().For(scope); Among(detected, last.Command()) {
			required = slices.DeleteFunc(slices.Clone(detected), func(c project.Command) bool { return j.LastRun(c) == nil })
		}
	}
	for _, command := range required {
		against, err := j.againstCommand(ctx, command)
		if err != nil {
			return nil, err
		}
		if against != nil {
			against.Scope, against.Pinned = scope, !j.Pins.Empty()
			return against, nil
		}
	}
	return nil, nil
}

func (j *Judge) againstCommand(ctx context.Context, command project.Command) (*Verdict, error) {
	last := j.LastRun(command)
	if last == nil {
		return unrunPin(command), nil
	}
	against, err := j.againstRun(ctx, last)
	if against == nil || err != nil || !last.Passed() {
		return against, err
	}
	// The content may be back at what Verify passed on.
	if verified := j.newest(func(r *Record) bool { return r.Consumed && r.ran(command) }); verified != nil {
		return j.stale(ctx, verified)
	}
	return against, nil
}

// Scope judges the evidence of build or verify: each pinned command's newest
// record, or with none pinned the scope's newest.
func (j *Judge) Scope(ctx context.Context, scope string) (*Verdict, error) {
	verdict, err := j.scope(ctx, scope)
	if err != nil {
		return nil, err
	}
	verdict.Scope, verdict.Pinned = scope, len(j.Pins.For(scope)) > 0
	if verdict.Holds() {
		verdict.Unanswered, err = j.unanswered(ctx)
	}
	return verdict, err
}

func (j *Judge) scope(ctx context.Context, scope string) (*Verdict, error) {
	last := j.lastIn(scope)
	if last == nil {
		return rerun(nil, causeUnrun, "no %s check has run", scope), nil
	}
	wanted := j.Pins.For(scope)
	if len(wanted) == 0 {
		if last.Passed() && !j.CountsHere(last) {
			return rerun(nil, causeElsewhere, "%s ran in another folder; pin it in %s to make it count everywhere",
				quoted(last.Command()), project.ConfigPath).about(last.Command()), nil
		}
		wanted = project.Commands{last.Command()}
	}
	verdict := j.holding()
	for _, command := range wanted {
		r := j.newest(func(r *Record) bool { return r.Scope == scope && r.ran(command) })
		if r == nil {
			return unrunPin(command), nil
		}
		if later := j.LastRun(command); !later.Passed() {
			r = later
		}
		if against, err := j.Against(ctx, r); against != nil || err != nil {
			return against, err
		}
		verdict.Records, verdict.Command = append(verdict.Records, r.ID), &command
	}
	if !last.Passed() {
		return notPassed(nil, last, "a later check, %s, did not pass"), nil
	}
	// The archive refuses a verification that is older than a failure in either scope, so Verify asks for a newer one.
	verified := slices.Max(verdict.Records)
	later := j.newest(func(r *Record) bool { return r.ID > verified && !r.Passed() })
	if scope == state.Verify && later != nil {
		return notPassed(last, later, "a later check, %s, did not pass"), nil
	}
	return verdict, nil
}

// CountsHere is false for a command that was given by hand in a folder where the caller does not stand.
func (j *Judge) CountsHere(r *Record) bool {
	if r.Cwd == "." || r.Cwd == j.Cwd {
		return true
	}
	known := j.Pins
	if known.Empty() {
		known = j.Detected()
	}
	return Among(slices.Concat(known.Build, known.Verify), r.Command())
}

// unanswered lists the commands whose last run failed on the present content.
func (j *Judge) unanswered(ctx context.Context) (failures []string, err error) {
	for i := range j.Records {
		r := &j.Records[i]
		if r.Passed() || r != j.LastRun(r.Command()) {
			continue
		}
		against, err := j.againstRun(ctx, r)
		if err != nil {
			return nil, err
		}
		if against.Failing {
			failures = append(failures, against.Reason)
		}
	}
	return failures, nil
}

// consumed judges the evidence that verification passed on.
func (j *Judge) consumed(ctx context.Context) (*Verdict, error) {
	last := j.newest(func(r *Record) bool { return r.Consumed })
	if last == nil {
		return rerun(nil, causeUnrun, "the verification was not run in this clone"), nil
	}
	if later := j.newest(func(r *Record) bool { return r.ID > last.ID && !r.Passed() }); later != nil {
		return notPassed(later, later, "%s did not pass after the verification"), nil
	}
	for i := range j.Records {
		if r := &j.Records[i]; r.Consumed {
			if against, err := j.stale(ctx, r); against != nil || err != nil {
				return against, err
			}
		}
	}
	return j.holding(), nil
}

// Current returns the last runs that speak of the present content: those of the pins, of other commands
// that verify, and a failure that is the newest record. whole is false while a pin has yet to run on it.
func (j *Judge) Current(ctx context.Context) (current []Record, whole bool, err error) {
	pins := slices.Concat(j.Pins.Build, j.Pins.Verify)
	var seen, passed project.Commands
	for i, r := range j.Records {
		command := r.Command()
		verifies := j.newest(func(other *Record) bool { return other.Scope == state.Verify && other.ran(command) }) != nil
		if Among(seen, command) || !verifies && len(pins) > 0 && !Among(pins, command) {
			continue
		}
		seen = append(seen, command)
		against, err := j.againstCommand(ctx, command)
		switch {
		case err != nil:
			return nil, false, err
		case against == nil:
			current, passed = append(current, r), append(passed, command)
		case against.Failing && (i == 0 || Among(pins, command)):
			current = append(current, r)
		}
	}
	return current, !slices.ContainsFunc(pins, func(pin project.Command) bool { return !Among(passed, pin) }), nil
}

// Against returns what speaks against taking a record for a run of its command now, or nil.
func (j *Judge) Against(ctx context.Context, r *Record) (*Verdict, error) {
	ended := !r.Local && (r.Voided || r.CheckEpoch != j.Epoch)
	switch {
	case !r.counts():
	case ended:
		const reason = "%s ran without --local, so it ended with its phase or a recovery"
		return rerun(r, causeLapsed, reason, quoted(r.Command())), nil
	case j.Files != nil && !j.Files.LogIntact(r):
		return rerun(r, causeLapsed, "the log of %s is missing or altered", quoted(r.Command())), nil
	}
	return j.againstRun(ctx, r)
}

// againstRun returns why a record is no pass on the present content, or nil.
func (j *Judge) againstRun(ctx context.Context, r *Record) (*Verdict, error) {
	command := quoted(r.Command())
	switch {
	case r.ExitCode == nil || *r.ExitCode == exitInterrupted:
		return rerun(r, causeUnfinished, "%s was interrupted, or is still running", command), nil
	case !r.Passed():
		v := rerun(r, causeFailed, "%s failed with status %d", command, *r.ExitCode)
		changed, err := j.stale(ctx, r)
		v.Failing = changed == nil && j.Files != nil && !r.NeverStarted()
		return v, err
	case r.InputsBefore != r.InputsAfter:
		return rerun(r, causeDisturbed, "files changed while %s ran", command), nil
	case r.Platform != Platform:
		return rerun(r, causeElsewhere, "%s ran on %s", command, r.Platform), nil
	}
	return j.stale(ctx, r)
}

// stale compares a record's inputs with the present ones.
func (j *Judge) stale(ctx context.Context, r *Record) (*Verdict, error) {
	if j.Files == nil {
		return nil, nil
	}
	changed, known, err := j.Files.Changed(ctx, r)
	switch {
	case fault.Is(err, codeDeadPattern):
		return rerun(r, causeSettings, "%v", err), nil
	case err != nil:
		return nil, err
	case !known:
		return rerun(r, causeStale, "the inputs changed since %s ran", quoted(r.Command())), nil
	case len(changed) == 0:
		return nil, nil
	}
	const namedFiles = 10
	v := rerun(r, causeStale, "changed since %s ran: %s", quoted(r.Command()), text.Clip(text.Some(changed, 3), 240))
	v.Changed = changed[:min(len(changed), namedFiles)]
	return v, nil
}
