// Package runners gets results test by test from the command that a user already has. It recognises the test runner,
// asks it for a report without changing what the user sees, narrows it to some files or tests, and reads the report.
// The caller starts the process.
package runners

import (
	"os"
	"path/filepath"
	"slices"
)

// Request is a command to be run.
type Request struct {
	Argv []string
	// Root is absolute, and Cwd a slash path relative to it.
	Root, Cwd string
	// Env is the whole environment that the command would get. Nil means this process's own.
	Env []string
	// Report is a pin's JUnit or TAP file: a path or glob relative to Root. With one, the command is left as it is.
	Report string
	// Scratch is an empty absolute folder outside the work tree.
	Scratch string
	// Files and Tests narrow the run, where the runner can. It may still run more than these, but never more than the
	// plain command. Tests are as an earlier Report gave them.
	Files []string
	Tests []Test
	// KeepGoing is for runs whose output nobody sees: they do not stop at the first failure or collection error, and
	// have no coverage thresholds. Their exit status may be 0 although a test failed.
	KeepGoing bool
	// PytestPlugin is a Python file that pytest must load before all else. Where it cannot, there is no report.
	PytestPlugin string
}

// Run is the process to start, in the request's Cwd, and the way to its results.
type Run struct {
	// Runner is "" when no report is expected.
	Runner    string
	Argv, Env []string
	// Narrowed means that tests outside the request's Files and Tests may be absent.
	Narrowed bool

	request Request
	project *project
	calls   []*call
	readers []reader
	// followed means that a script has steps after a runner, which a failure keeps from running.
	followed bool
	streams  streams
}

// A reader gives a runner's report once the process has ended, or nil if the runner declined to write one.
type reader func(exitCode int) (*Report, error)

// A runner is one row of the table.
type runner struct {
	name string
	// recognise returns how many of a command's first words name the runner, or 0.
	recognise func(words []string) int
	// ask changes the run so that it gives a report, and narrows it. Where that could alter the run, it changes
	// nothing and returns nil.
	ask func(*Run, *call) reader
}

func table() []runner {
	return []runner{
		{"go test", recogniseGo, askGo},
		{"pytest", recognisePytest, askPytest},
		{"vitest", recogniseVitest, askVitest},
		{"jest", recogniseJest, askJest},
		{nodeTest, recogniseNodeTest, askNodeTest},
		{"cargo test", recogniseCargo, askCargo},
		{"maven", recogniseMaven, askMaven},
		{"gradle", recogniseGradle, askGradle},
	}
}

// Prepare returns how to run a command so that it gives a report. Call it just before the process starts: report files
// that exist by then are stale. For a command that it does not know, the Run is the plain command.
func Prepare(request Request) *Run {
	if request.Env == nil {
		request.Env = os.Environ()
	}
	run := &Run{Argv: slices.Clone(request.Argv), Env: slices.Clone(request.Env), request: request}
	if request.Report != "" {
		run.project = newProject(request.Root)
		run.Runner = "report"
		run.readers = []reader{askPinned(run)}
		return run
	}
	calls := findCalls(request)
	if len(calls) == 0 {
		return run
	}
	run.project, run.calls = newProject(request.Root), calls
	if len(calls) > 1 {
		// Each call has its own selection, which one narrowing cannot respect.
		run.request.Files, run.request.Tests = nil, nil
	}
	var asked []string
	for _, call := range calls {
		if slices.Contains(asked, call.runner.name) {
			continue
		}
		read := call.runner.ask(run, call)
		if read == nil {
			continue
		}
		asked = append(asked, call.runner.name)
		run.readers = append(run.readers, read)
		run.followed = run.followed || call.followed
		run.Runner = asked[0]
	}
	return run
}

// Results flushes the output and reads the report. Call it once, after the process has ended; the exit code of one that
// was killed is any but 0. It gives nil, nil where no report was asked for. An error has the code REPORT_INVALID and
// counts as no report.
func (r *Run) Results(exitCode int) (*Report, error) {
	r.streams.flush()
	var whole *Report
	for _, read := range r.readers {
		report, err := read(exitCode)
		if err != nil && whole != nil && exitCode != 0 {
			// An earlier runner's failure kept this one from running.
			report, err = &Report{Partial: true}, nil
		}
		if err != nil {
			return nil, err
		}
		if whole == nil {
			whole = report
		} else if report != nil {
			whole.add(report)
		}
	}
	if whole == nil {
		return nil, nil
	}
	if len(whole.Tests) > MaxTests {
		return nil, oversizedReport(r.Runner)
	}
	whole.Runner = r.Runner
	whole.Partial = whole.Partial || exitCode != 0 && r.followed
	whole.tidy(r.project)
	return whole, nil
}

// wantedFiles returns the absolute files to narrow to. It is empty if there are none, or if a test's file is unknown.
func (r *Run) wantedFiles() []string {
	files := slices.Clone(r.request.Files)
	for _, test := range r.request.Tests {
		if test.File == "" {
			return nil
		}
		files = append(files, test.File)
	}
	for i, file := range files {
		files[i] = r.project.absolute(file)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// wantedTests returns the tests to narrow to by name. Beside whole files, there are none.
func (r *Run) wantedTests() []Test {
	if len(r.request.Files) > 0 {
		return nil
	}
	return r.request.Tests
}

// install writes files into a new folder of the scratch folder, and returns its path.
func (r *Run) install(folder string, files map[string]string) (string, bool) {
	if !filepath.IsAbs(r.request.Scratch) {
		return "", false
	}
	folder = filepath.Join(r.request.Scratch, folder)
	for name, content := range files {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return "", false
		}
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			return "", false
		}
	}
	return folder, true
}
