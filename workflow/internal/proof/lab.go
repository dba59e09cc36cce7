package proof

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/project"
	"comet/engine/store"
	"comet/workflow/internal/baseline"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/results"
	"comet/workflow/internal/runners"
	"comet/workflow/internal/scratch"
	"comet/workflow/internal/testcode"
)

// lab runs tests on other versions of the source, in one scratch copy that it makes when first needed.
// A run that cannot be made tells nothing, and is noted in trouble.
type lab struct {
	// ctx is that of the one assessment which the lab serves.
	ctx     context.Context
	db      *store.DB
	project *project.Project
	root    files.Dir
	runID   string
	timeout time.Duration
	roles   testcode.Roles
	content *evidence.Content
	present testcode.Tree
	// base is nil for a change that has none.
	base *baseline.Base
	// mayRun is false once a check depends on more than the files, or the copy has proved useless.
	mayRun bool
	// grafts are files that exist in no version, by their ID.
	grafts map[string][]byte

	copy     *scratch.Copy
	versions map[versionKey]*version
	trouble  []string
	// err is a failure of comet's own, or an interruption. It ends the assessment with no result.
	err error
}

func (p *Prover) newLab(ctx context.Context, c *changes.Change, timeout time.Duration) (*lab, error) {
	content, err := p.Checker.Inputs.Content(ctx)
	if err != nil {
		return nil, err
	}
	l := &lab{
		ctx: ctx, db: p.Changes.DB, project: p.Layout.Project, root: p.Layout.Root, runID: c.RunID, timeout: timeout,
		roles: testcode.RolesIn(p.Layout.Config), content: content, present: testcode.TreeOf(content.Files),
		mayRun: true, grafts: map[string][]byte{}, versions: map[versionKey]*version{},
	}
	if l.base, err = p.Bases.Resolve(ctx, &c.Row); err != nil {
		return nil, err
	}
	if l.base == nil {
		l.note("this change has no base in Git to compare with")
	}
	return l, nil
}

func (l *lab) close() {
	if l.copy != nil {
		l.copy.Remove()
	}
}

func (l *lab) note(trouble string) {
	if !slices.Contains(l.trouble, trouble) {
		l.trouble = append(l.trouble, trouble)
	}
}

// read returns a file of any version.
func (l *lab) read(blob git.Blob) ([]byte, error) {
	if graft, made := l.grafts[blob.ID]; made {
		return graft, nil
	}
	if l.present[blob.Path] == blob {
		return baseline.ReadPresent(l.root.Abs(blob.Path))
	}
	return l.base.Read(l.ctx, blob)
}

// execute runs a version's command in the copy and stores the run. It returns nil if there was none.
func (l *lab) execute(v *version, only narrowing) (*results.Run, []results.Test) {
	switch {
	case l.err != nil:
		return nil, nil
	case !l.mayRun && len(l.trouble) == 0:
		l.note("a check ran without --local, so nothing was run on the base")
		return nil, nil
	case !l.mayRun:
		return nil, nil
	}
	run := &results.Run{
		RunID: l.runID, Kind: v.kind, Command: v.command.String(), Digests: v.digests, Narrowing: only.key(),
	}
	tests, err := l.runInCopy(v, only, run)
	if l.ctx.Err() != nil {
		l.err = fault.New("CHECK_INTERRUPTED", "the run on the base was interrupted").Hint("Run the command again.")
		return nil, nil
	}
	if err != nil {
		l.note("could not tell on the base: " + err.Error())
		// A pin that the change replaced may never have started. That says nothing against the copy.
		l.mayRun = fault.Is(err, fault.ProgramMissing)
		return nil, nil
	}
	if run.Problem != "" {
		l.note("could not tell on the base: " + run.Problem)
	}
	run.Reusable = run.Reported() && len(run.Broken) == 0
	l.err = l.db.Write(l.ctx, func(tx *store.Tx) error { return run.Save(tx, tests) })
	return run, tests
}

func (l *lab) runInCopy(v *version, only narrowing, run *results.Run) ([]results.Test, error) {
	if err := l.become(v.tree); err != nil {
		return nil, err
	}
	prepared, err := l.prepare(v.command, only)
	if err != nil || prepared.Runner == "" {
		return nil, err
	}
	if !prepared.Narrowed && only.repeat == 0 {
		run.Narrowing = ""
	}
	stdout, stderr := prepared.Output(io.Discard, io.Discard)
	status, failure := evidence.Process{
		Argv: prepared.Argv, Dir: l.copy.Root.Abs(v.command.Cwd), Env: prepared.Env, Timeout: l.timeout,
		Stdout: stdout, Stderr: stderr,
	}.Wait(l.ctx)
	report, problem := prepared.Results(status)
	if failure != nil {
		return nil, failure
	}
	if err := l.copy.RequireNoLeak(); err != nil {
		return nil, err
	}
	return run.Take(prepared.Runner, report, problem), nil
}

func (l *lab) become(tree testcode.Tree) (err error) {
	if l.copy == nil {
		original := scratch.Original{
			Project: l.project, Source: l.present, Documents: l.content.Documents, Nested: l.content.Nested,
		}
		if l.copy, err = scratch.NewCopy(l.ctx, l.db.Dir(), original); err != nil {
			return errors.New("no scratch copy could be made: " + err.Error())
		}
	}
	if err := l.copy.Become(tree, l.read); err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(tree))
	settings := slices.DeleteFunc(names, func(name string) bool { return !l.roles.IsSettings(name) })
	return l.copy.RequireSelfContained(settings)
}

func (l *lab) prepare(command project.Command, only narrowing) (*runners.Run, error) {
	dir, err := l.copy.NewReportDir()
	if err != nil {
		return nil, err
	}
	plugin, err := l.copy.PytestPlugin()
	if err != nil {
		return nil, err
	}
	prepared := runners.Prepare(runners.Request{
		Argv: l.copy.Redirect(command.Argv), Root: string(l.copy.Root), Cwd: command.Cwd, Env: l.copy.Environ(),
		Report: command.Report, Scratch: dir, Files: only.files, Tests: only.tests, KeepGoing: true,
		PytestPlugin: plugin,
	})
	if command.Report != "" {
		return prepared, l.copy.RequireNoEditableInstall()
	}
	return prepared, nil
}
