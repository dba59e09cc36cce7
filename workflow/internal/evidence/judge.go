package evidence

import (
	"context"
	"fmt"
	"slices"

	"comet/engine/files"
	"comet/engine/project"
	"comet/engine/text"
)

// The statuses of a Verdict.
const (
	Revalidated    = "revalidated"
	RerunRequired  = "rerun-required"
	NotRevalidated = "not-revalidated" // nothing speaks against it, but the files were not compared
)

const namedFiles = 10

// Verdict says whether evidence holds, and if not, why.
type Verdict struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	// Changed names the first few inputs that differ.
	Changed []string `json:"changed,omitempty"`
	// Failing means that the check failed on the content as it is now.
	Failing bool    `json:"-"`
	Records []int64 `json:"-"`
	// Command is the one that the verdict is about, if any ran.
	Command *project.Command `json:"-"`
	// Unanswered are the failures of other commands on this same content. They do not block: one may be a typing slip.
	Unanswered []string `json:"-"`
	// Pinned means that the configuration names the commands that count.
	Pinned bool `json:"-"`
}

// Holds reports whether nothing is known against the evidence.
func (v *Verdict) Holds() bool { return v.Status != RerunRequired }

// Judge weighs one change's records.
type Judge struct {
	Reader *Reader
	// Records are those of Latest.
	Records []Record
	Epoch   int
	// Cwd is the caller's folder, relative to the root.
	Cwd string
	// Documents are the change's own papers, which count as inputs nowhere.
	Documents []string
	// Shallow leaves the files unread, so that no process starts.
	Shallow bool
}

func rerun(r *Record, format string, args ...any) *Verdict {
	v := &Verdict{Status: RerunRequired, Reason: fmt.Sprintf(format, args...)}
	if r != nil {
		v.Command = new(r.Command())
	}
	return v
}

func quoted(command project.Command) string { return "`" + text.Clip(command.String(), 120) + "`" }

func (j *Judge) newest(match func(*Record) bool) *Record {
	for i := range j.Records {
		if match(&j.Records[i]) {
			return &j.Records[i]
		}
	}
	return nil
}

// Scope judges the evidence of build or verify: each pinned command's newest
// record, or with none pinned the scope's newest.
func (j *Judge) Scope(ctx context.Context, scope string) (*Verdict, error) {
	pinned := j.Reader.Checks.For(scope)
	verdict, err := j.scope(ctx, scope, pinned)
	if err != nil {
		return nil, err
	}
	verdict.Pinned = len(pinned) > 0
	for i := range j.Records {
		if r := &j.Records[i]; r.Scope == scope && !r.passed() && verdict.Holds() && !j.Shallow && r == j.newest(func(other *Record) bool { return other.ran(r.Command()) }) {
			against, err := j.against(ctx, r)
			if err != nil {
				return nil, err
			}
			if against.Failing {
				verdict.Unanswered = append(verdict.Unanswered, against.Reason)
			}
		}
	}
	return verdict, nil
}

func (j *Judge) scope(ctx context.Context, scope string, wanted project.Commands) (*Verdict, error) {
	last := j.newest(func(r *Record) bool { return r.Scope == scope })
	if last == nil {
		return rerun(nil, "no %s check has run", scope), nil
	}
	if len(wanted) == 0 {
		if last.Cwd != "." && last.Cwd != j.Cwd && last.passed() {
			return rerun(nil, "%s ran in another folder; pin it in %s to make it count everywhere", quoted(last.Command()), project.ConfigPath), nil
		}
		wanted = project.Commands{last.Command()}
	}
	verdict := j.holding()
	for _, command := range wanted {
		r := j.newest(func(r *Record) bool { return r.Scope == scope && r.ran(command) })
		if r == nil {
			return rerun(nil, "the pinned command %s has not run", quoted(command)), nil
		}
		if later := j.newest(func(r *Record) bool { return r.ran(command) }); !later.passed() {
			r = later
		}
		if against, err := j.against(ctx, r); against != nil || err != nil {
			return against, err
		}
		verdict.Records, verdict.Command = append(verdict.Records, r.ID), &command
	}
	if !last.passed() {
		return rerun(nil, "a later check, %s, did not pass", quoted(last.Command())), nil
	}
	return verdict, nil
}

func (j *Judge) holding() *Verdict {
	if j.Shallow {
		return &Verdict{Status: NotRevalidated, Reason: "the check passed; its inputs were not compared"}
	}
	return &Verdict{Status: Revalidated, Reason: "the check passed on the present content"}
}

// Consumed judges the evidence that verification passed on, as archiving needs it.
func (j *Judge) Consumed(ctx context.Context) (*Verdict, error) {
	if j.newest(func(r *Record) bool { return r.Consumed }) == nil {
		return rerun(nil, "the verification was not run in this clone"), nil
	}
	for i := range j.Records {
		r := &j.Records[i]
		if !r.Consumed {
			continue
		}
		later := j.newest(func(other *Record) bool { return other.ID > r.ID && !other.passed() })
		if later != nil {
			return rerun(later, "%s did not pass after the verification", quoted(later.Command())), nil
		}
		if against, err := j.stale(ctx, r); against != nil || err != nil {
			return against, err
		}
	}
	return j.holding(), nil
}

// Reusable returns the run that makes running command again needless, or nil.
func (j *Judge) Reusable(ctx context.Context, command project.Command) (*Record, error) {
	r := j.newest(func(r *Record) bool { return r.ran(command) })
	if r == nil || !r.Local {
		return nil, nil
	}
	if against, err := j.against(ctx, r); against != nil || err != nil {
		return nil, err
	}
	return r, nil
}

// against returns what speaks against one record, or nil.
func (j *Judge) against(ctx context.Context, r *Record) (*Verdict, error) {
	command := quoted(r.Command())
	switch {
	case r.ExitCode == nil || *r.ExitCode == exitInterrupted:
		return rerun(r, "%s was interrupted, or is still running", command), nil
	case *r.ExitCode != 0:
		v := rerun(r, "%s failed with status %d", command, *r.ExitCode)
		changed, err := j.stale(ctx, r)
		v.Failing = changed == nil && !j.Shallow && *r.ExitCode != exitMissing
		return v, err
	case r.InputsBefore != r.InputsAfter:
		return rerun(r, "files changed while %s ran", command), nil
	case r.Platform != Platform:
		return rerun(r, "%s ran on %s", command, r.Platform), nil
	case !r.Local && (r.Voided || r.CheckEpoch != j.Epoch):
		return rerun(r, "%s ran without --local, so it ended with its phase or a recovery", command), nil
	case !j.Shallow && !logIntact(j.Reader.Store, r):
		return rerun(r, "the log of %s is missing or altered", command), nil
	}
	return j.stale(ctx, r)
}

// stale compares a record's inputs with the present ones.
func (j *Judge) stale(ctx context.Context, r *Record) (*Verdict, error) {
	if j.Shallow {
		return nil, nil
	}
	now, err := j.Reader.Inputs(ctx, r.Command())
	if err != nil {
		return nil, err
	}
	changed, known := now.changedSince(j.Reader.Store, string(r.InputsBefore))
	changed = slices.DeleteFunc(changed, func(name string) bool { return slices.Contains(j.Documents, name) })
	switch {
	case !known:
		return rerun(r, "the inputs changed since %s ran", quoted(r.Command())), nil
	case len(changed) == 0:
		return nil, nil
	}
	v := rerun(r, "changed since %s ran: %s", quoted(r.Command()), text.Clip(text.Some(changed, 3), 240))
	v.Changed = changed[:min(len(changed), namedFiles)]
	return v, nil
}

func logIntact(store files.Dir, r *Record) bool {
	log, _ := store.Read(string(r.LogRef), maxLog)
	return log != nil && text.Hash(log) == string(r.LogHash)
}
