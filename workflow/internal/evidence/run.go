package evidence

import (
	"context"
	"io"
	"slices"
	"time"

	"comet/engine/store"
	"comet/engine/text"
)

// Run is one execution of a check, from before its start marker to its result.
type Run struct {
	Record *Record
	Inputs *Inputs
	// Content is the whole source as the run found it.
	Content *Content
	// Changed names the inputs that changed while it ran, if only for a while.
	Changed []string
	// Restored means that they all ended as they began.
	Restored bool
	// Failure is why the program gave no status of its own.
	Failure error

	// reader is the run's own, so that several can run side by side.
	reader *Reader
	watch  *watch
	byGit  bool
}

// Prepare takes the inputs. Insert the record before Execute, so that a run
// which is killed still hides the passes before it.
func Prepare(ctx context.Context, reader *Reader, record *Record, change string) (*Run, error) {
	inputs, err := reader.Inputs(ctx, record.Command())
	if err != nil {
		return nil, err
	}
	if err := inputs.Save(reader.Store); err != nil {
		return nil, err
	}
	record.InputsBefore = text.Opt(inputs.Digest)
	record.LogRef = text.Opt(LogDir + "/" + change + "-" + record.Scope + "-" + text.RandomID(8) + ".log")
	own := &Reader{Layout: reader.Layout, Store: reader.Store}
	watch := newWatch(reader, reader.content, inputs)
	return &Run{Record: record, Inputs: inputs, Content: reader.content, reader: own, watch: watch}, nil
}

// Program runs a check, shows its output through the writers, and returns as Process.Wait does.
type Program func(stdout, stderr io.Writer) (status int, failure error)

// Execute runs the program, logs what it shows, and fills in the record.
func (run *Run) Execute(ctx context.Context, program Program, stdout, stderr io.Writer) error {
	r := run.Record
	log, err := createLog(run.reader.Store, string(r.LogRef))
	if err != nil {
		return err
	}
	started := time.Now()
	r.ExitCode = new(0)
	*r.ExitCode, run.Failure = program(log.tee(stdout), log.tee(stderr))
	r.DurationMS = time.Since(started).Milliseconds()
	if r.LogHash, err = log.close(); err != nil {
		return err
	}
	after, err := run.reader.Inputs(context.WithoutCancel(ctx), r.Command())
	if err != nil {
		return err
	}
	r.InputsAfter = text.Opt(after.Digest)
	if after.Digest != run.Inputs.Digest {
		run.Changed = after.Entries().Differences(run.Inputs.Entries())
		return nil
	}
	run.Changed, run.byGit = run.watch.written()
	run.Restored = len(run.Changed) > 0
	return nil
}

// Share hands the run's last look at the files to another reader, which then needs none of its own.
func (run *Run) Share(reader *Reader) {
	reader.content, reader.policy = run.reader.content, run.reader.policy
}

// Finish stores how the run ended. Files that were written and ended as they began may have been
// different in between, so they void the run, unless the command's previous run wrote them too: then
// it is the command that does, as a generator would.
func (run *Run) Finish(tx *store.Tx) error {
	r := run.Record
	if run.Restored && !run.byGit {
		r.Rewritten = run.Changed
		usual, err := rewrittenBefore(tx, r)
		if err != nil {
			return err
		}
		unusual := func(name string) bool { _, found := slices.BinarySearch(usual, name); return !found }
		if !slices.ContainsFunc(run.Changed, unusual) {
			run.Changed, run.Restored = nil, false
		}
	}
	if run.Restored {
		r.InputsAfter = text.Opt(text.Hash("disturbed " + run.Inputs.Digest))
	}
	return r.Finish(tx)
}
