package briefing

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"

	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/evidence"
	"comet/workflow/internal/runners"
)

// What a briefing has of a failure.
const (
	ShownTests  = 3
	shownOutput = 5
	maxOutput   = 130
)

// FailureOf describes a failed run by its first failed tests, of which there are total, or with none by its log.
// store is the folder beside the database.
func FailureOf(run *evidence.Record, store files.Dir, tests []runners.Test, total int) *Failure {
	failure := &Failure{Command: Brief(run.Command().String(), maxOutput), ExitCode: *run.ExitCode}
	if run.LogRef != "" && store.Exists(string(run.LogRef)) {
		failure.Log = store.Abs(string(run.LogRef))
	}
	for _, test := range tests[:min(len(tests), ShownTests)] {
		failure.Tests = append(failure.Tests, FailedTest{
			Suite: Brief(test.Suite, 60), Test: Brief(test.Name, 80), Message: Brief(plain(test.Output), maxOutput),
		})
	}
	failure.MoreTests = total - len(failure.Tests)
	if len(tests) == 0 {
		failure.Output = lastLines(failure.Log)
	}
	return failure
}

// Summary says in one line what failed.
func (f *Failure) Summary() string {
	var names []string
	for _, test := range f.Tests {
		names = append(names, cmp.Or(test.Test, test.Suite))
	}
	if f.MoreTests > 0 {
		names = append(names, text.Count(f.MoreTests, "more test"))
	}
	switch {
	case names != nil:
		return "`" + f.Command + "` failed in " + strings.Join(names, ", ")
	case f.Output != nil:
		return "`" + f.Command + "` failed: " + strings.Join(f.Output[max(len(f.Output)-2, 0):], " / ")
	}
	return "`" + f.Command + "` failed"
}

// lastLines returns the end of a log, which may be missing.
func lastLines(path string) (lines []string) {
	const tail = 8 << 10
	log, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer log.Close()
	_, _ = log.Seek(-tail, io.SeekEnd) // a shorter log is read from its start
	content, _ := io.ReadAll(io.LimitReader(log, tail))
	for _, line := range slices.Backward(strings.Split(text.LF(plain(string(content))), "\n")) {
		if line = Brief(line, maxOutput); line != "" && len(lines) < shownOutput {
			lines = slices.Insert(lines, 0, line)
		}
	}
	return lines
}

// plain takes the colours out of a program's output.
func plain(output string) string {
	pieces := strings.Split(strings.ToValidUTF8(output, "\uFFFD"), "\x1b[")
	for i := 1; i < len(pieces); i++ {
		pieces[i] = pieces[i][strings.IndexFunc(pieces[i], isASCIILetter)+1:]
	}
	return strings.Join(pieces, "")
}

func isASCIILetter(r rune) bool { return r <= unicode.MaxASCII && unicode.IsLetter(r) }
