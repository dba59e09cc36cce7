package runners_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"comet/engine/fault"
	"comet/workflow/internal/runners"
)

// need skips a test whose runner is missing, except in CI, which installs them all.
func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program)
	}
	return path
}

func missing(t *testing.T, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("%s is missing", what)
	}
	t.Skipf("%s is missing: `source .ci/runners` installs it", what)
}

// sample is a project on disk.
type sample struct {
	t    *testing.T
	root string
	env  []string
}

// unpack writes the archive testdata/NAME.txtar, if one is named, into a folder with an awkward name.
func unpack(t *testing.T, name string) *sample {
	t.Helper()
	s := &sample{t: t, root: filepath.Join(t.TempDir(), "my 项目")}
	kept := words("PATH HOME TMPDIR JAVA_HOME GOCACHE GOPATH GOROOT CGO_ENABLED CARGO_HOME RUSTUP_HOME")
	for _, entry := range os.Environ() {
		if variable, _, _ := strings.Cut(entry, "="); slices.Contains(kept, variable) {
			s.env = append(s.env, entry)
		}
	}
	s.env = append(s.env, "LANG=C.UTF-8", "GOPROXY=off", "npm_config_update_notifier=false", "npm_config_offline=true")
	s.write(".keep", "")
	if name == "" {
		return s
	}
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		s.write(file.Name, string(file.Data))
	}
	return s
}

func (s *sample) write(name, content string) {
	s.t.Helper()
	name = filepath.Join(s.root, name)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

func (s *sample) files() []string {
	var names []string
	err := fs.WalkDir(os.DirFS(s.root), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return names
}

func (s *sample) prepare(request runners.Request) *runners.Run {
	request.Root, request.Env, request.Scratch = s.root, s.env, s.t.TempDir()
	return runners.Prepare(request)
}

// outcome is all that a run gave.
type outcome struct {
	*runners.Report
	t              *testing.T
	run            *runners.Run
	err            error
	stdout, stderr string
	exitCode       int
}

func (s *sample) run(request runners.Request) outcome {
	s.t.Helper()
	return s.start(s.prepare(request), request.Cwd)
}

func (s *sample) start(run *runners.Run, cwd string) outcome {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(s.t.Context(), run.Argv[0], run.Argv[1:]...)
	command.Dir, command.Env = filepath.Join(s.root, cwd), run.Env
	command.Stdout, command.Stderr = run.Output(&stdout, &stderr)
	var exit *exec.ExitError
	if err := command.Run(); err != nil && !errors.As(err, &exit) {
		s.t.Fatal(err)
	}
	o := outcome{t: s.t, run: run, exitCode: command.ProcessState.ExitCode()}
	o.Report, o.err = run.Results(o.exitCode)
	o.stdout, o.stderr = stdout.String(), stderr.String()
	return o
}

// same runs a command plainly and then for its report, and holds the second run to the first one's output, exit status
// and files.
func (s *sample) same(argv ...string) outcome {
	s.t.Helper()
	plain := s.start(&runners.Run{Argv: argv, Env: s.env}, "")
	files := s.files()
	asked := s.run(runners.Request{Argv: argv})
	varying := regexp.MustCompile(`\(cached\)|Duration .*| \(?[\d.]+ ?ms\)?| \([\d.]+ s\)|[\d.]+ ?m?s\b(, estimated \d+ s)?` +
		`|duration_ms:? [\d.]+|\d\d:\d\d:\d\d|0x[0-9a-f]+\??|goroutine \d+`)
	seen := func(o outcome) []any {
		return []any{o.exitCode, varying.ReplaceAllString(o.stdout, ""), varying.ReplaceAllString(o.stderr, "")}
	}
	equal(s.t, "what the user sees", seen(plain), seen(asked))
	equal(s.t, "the work tree", files, s.files())
	return asked
}

func equal(t *testing.T, what string, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// has holds the report to lines of "status suite: name", "broken suite" and "partial", in any order.
func (o outcome) has(want ...string) outcome {
	o.t.Helper()
	if o.Report == nil {
		o.t.Fatalf("no report from %q: %v\n%s%s", o.run.Argv, o.err, o.stdout, o.stderr)
	}
	var got []string
	for _, test := range o.Tests {
		got = append(got, string(test.Status)+" "+test.Suite+": "+test.Name)
	}
	for _, broken := range o.Broken {
		got = append(got, "broken "+broken.Suite)
	}
	if o.Partial {
		got = append(got, "partial")
	}
	equal(o.t, "the report of "+strings.Join(o.run.Argv, " "),
		slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got)))
	return o
}

func (o outcome) test(name string) runners.Test {
	o.t.Helper()
	i := slices.IndexFunc(o.Tests, func(test runners.Test) bool { return test.Name == name })
	if i < 0 {
		o.t.Fatalf("no test %q in %+v", name, o.Tests)
	}
	return o.Tests[i]
}

// failsAt checks where a test failed, and a part of its output.
func (o outcome) failsAt(name, place, output string) {
	o.t.Helper()
	test := o.test(name)
	if test.Place != place || !strings.Contains(test.Output, output) || len(test.Output) > 600 {
		o.t.Errorf("%s should fail at %s with %q: %+v", name, place, output, test)
	}
}

// isInvalid checks that there is no report, for a cause that the error names.
func (o outcome) isInvalid(cause string) {
	o.t.Helper()
	if o.Report != nil || !fault.Is(o.err, "REPORT_INVALID") || !strings.Contains(o.err.Error(), cause) {
		o.t.Errorf("want a report that is %s, got %+v and %v\n%s%s", cause, o.Report, o.err, o.stdout, o.stderr)
	}
}

func words(line string) []string { return strings.Fields(line) }
