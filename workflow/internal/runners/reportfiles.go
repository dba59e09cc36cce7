package runners

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"comet/workflow/internal/runners/formats"
)

// reportFiles tells the files that a run wrote from those that were there before.
type reportFiles struct {
	// find lists the absolute paths of the reports.
	find    func() []string
	started time.Time
	before  map[string]fs.FileInfo
}

func watchReportFiles(find func() []string) reportFiles {
	files := reportFiles{find: find, started: time.Now(), before: map[string]fs.FileInfo{}}
	for _, name := range find() {
		if info, err := os.Stat(name); err == nil {
			files.before[name] = info
		}
	}
	return files
}

func (f reportFiles) list() (fresh, stale []string) {
	// Some file systems keep times to two seconds.
	earliest := f.started.Add(-2 * time.Second)
	for _, name := range f.find() {
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		old, existed := f.before[name]
		untouched := existed && old.ModTime().Equal(info.ModTime()) && old.Size() == info.Size()
		if untouched || info.ModTime().Before(earliest) {
			stale = append(stale, name)
		} else {
			fresh = append(fresh, name)
		}
	}
	return fresh, stale
}

// askPinned reads the JUnit or TAP files that a pin names.
func askPinned(r *Run) reader {
	pattern := r.request.Report
	files := watchReportFiles(func() []string { return matchFiles(r.project.root, pattern) })
	return func(int) (*Report, error) {
		fresh, stale := files.list()
		if len(fresh) == 0 && len(stale) > 0 {
			return nil, staleReport(r, stale[0])
		}
		if len(fresh) == 0 {
			return nil, invalid("the report %s is missing: the run wrote no such file", pattern).
				Hint("Have the command write it, or correct the pin's report, which is relative to the project's root.")
		}
		dir := r.project.absolute(r.request.Cwd)
		report, err := readReportFiles(r, fresh, func(_ string, c formats.Case) string {
			return cmp.Or(r.project.file(dir, c.File), r.project.file(r.project.root, c.File))
		})
		if err != nil {
			return nil, err
		}
		// An old file beside new ones is either a suite that is gone or one that the command saw no need to run.
		report.Partial = report.Partial || len(stale) > 0
		return report, nil
	}
}

func matchFiles(root, pattern string) []string {
	if name := resolve(root, pattern); isFile(name) {
		return []string{name}
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(pattern))
	base = resolve(root, base)
	// A pattern that is malformed matches nothing, and is then named as missing.
	names, _ := doublestar.Glob(os.DirFS(base), rest, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for i, name := range names {
		names[i] = filepath.Join(base, name)
	}
	slices.Sort(names)
	return names
}

func staleReport(r *Run, name string) error {
	name = r.shown(name)
	return invalid("the report %s is stale: this run did not write it", name).At(name, 0).
		Hint("Have the command run its tests and write the report every time, or delete the old file.")
}

// shown returns an absolute path as messages give it.
func (r *Run) shown(name string) string {
	return cmp.Or(r.project.relative("", name), name)
}

// readReportFiles reads JUnit and TAP files. fileOf finds a test's source file, given its report's absolute path.
func readReportFiles(r *Run, names []string, fileOf func(report string, c formats.Case) string) (*Report, error) {
	whole := &Report{}
	room := int64(MaxReportBytes)
	for _, name := range names {
		if info, err := os.Stat(name); err == nil {
			room -= info.Size()
		}
		if room < 0 {
			return nil, oversizedReport(r.shown(name))
		}
	}
	for _, name := range names {
		add := func(c formats.Case) error {
			if len(whole.Tests) >= MaxTests {
				return errTooManyTests
			}
			// TAP has no suites, so that a file is one.
			c.Suite = cmp.Or(c.Suite, r.shown(name))
			addCase(r, whole, c, fileOf(name, c))
			return nil
		}
		stopped, err := readReportFile(name, add)
		if err != nil {
			return nil, unreadableReport(r.shown(name), err)
		}
		whole.Partial = whole.Partial || stopped
	}
	return whole, nil
}

var errTooManyTests = errors.New("too many tests")

func readReportFile(name string, add func(formats.Case) error) (stopped bool, err error) {
	file, err := os.Open(name)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return formats.Read(file, add)
}

func unreadableReport(name string, err error) error {
	if errors.Is(err, errTooManyTests) {
		return oversizedReport(name)
	}
	if errors.Is(err, formats.ErrCutOff) {
		return invalid("the report %s is %v", name, err).At(name, 0).
			Hint("Look in the check's log for a crash, a timeout or an early exit, then run the check again.")
	}
	return invalid("the report %s is malformed: %v", name, err).At(name, 0).
		Hint("Have the command write JUnit XML or TAP there, and nothing else.")
}

func addCase(r *Run, report *Report, c formats.Case, file string) {
	place := ""
	if c.Status == formats.Failed {
		place = r.project.place(c.Output, r.project.absolute(folderOf(file)), r.project.absolute(r.request.Cwd))
	}
	if c.Broken {
		report.Broken = append(report.Broken,
			Broken{Suite: c.Suite, File: file, Dir: folderOf(file), Place: place, Output: c.Output})
		return
	}
	report.Tests = append(report.Tests, Test{
		Suite: c.Suite, Name: c.Name, Status: Status(c.Status), Group: cmp.Or(c.Parent, groupOf(c.Name)),
		File: file, Dir: folderOf(file), Place: place, Output: c.Output,
	})
}

// groupOf returns the function in a name such as "test_a[1]", "adds(int)[1]" or "TestX/case".
func groupOf(name string) string {
	if function, _, isSubtest := strings.Cut(name, "/"); isSubtest && strings.HasPrefix(name, "Test") {
		return function
	}
	if function, _, hasCase := strings.Cut(name, "["); hasCase && strings.HasSuffix(name, "]") {
		return strings.TrimSpace(function)
	}
	return ""
}
