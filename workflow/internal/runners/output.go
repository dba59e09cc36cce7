package runners

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"sync"
)

// maxLine is where a line without an end is passed on in pieces.
const maxLine = 1 << 20

// streams is what stands between the process and the user.
type streams struct {
	// lock orders the two streams, which the caller may write from two goroutines.
	lock           sync.Mutex
	stdout, stderr io.Writer
	// merged means that both streams are one, so that their lines come in the order of their writing.
	merged  bool
	writers []*lineWriter
	err     error

	// watchers see each line of both streams, without its end or colours.
	watchers []func(line string)
	// translate takes a line that the user is not to see as it is, and reports whether it did.
	translate func(line []byte) bool
	// added is what was appended to a script, which a package manager echoes.
	added []string
}

// Output returns the writers to give to the process. They write to stdout and stderr what the user would have seen.
// Given one writer twice, it returns one writer twice.
func (r *Run) Output(stdout, stderr io.Writer) (io.Writer, io.Writer) {
	s := &r.streams
	if len(s.watchers) == 0 && !s.rewrites() {
		return stdout, stderr
	}
	s.stdout, s.stderr = orDiscard(stdout), orDiscard(stderr)
	s.merged = reflect.ValueOf(s.stdout).Comparable() && s.stdout == s.stderr
	s.writers = []*lineWriter{{run: r, to: s.stdout}}
	if s.merged {
		return s.writers[0], s.writers[0]
	}
	s.writers = append(s.writers, &lineWriter{run: r, to: s.stderr})
	return s.writers[0], s.writers[1]
}

func orDiscard(w io.Writer) io.Writer {
	if w == nil {
		return io.Discard
	}
	return w
}

func (s *streams) rewrites() bool { return s.translate != nil || len(s.added) > 0 }

// show writes for the user. The first error is kept for the process's next write.
func (s *streams) show(to io.Writer, output []byte) {
	if s.err == nil && len(output) > 0 {
		_, s.err = to.Write(output)
	}
}

func (s *streams) flush() {
	s.lock.Lock()
	defer s.lock.Unlock()
	for _, writer := range s.writers {
		writer.endLine()
	}
}

// withoutAdded returns a package manager's echo of a script as it would be for the plain command.
func (s *streams) withoutAdded(line []byte) []byte {
	if len(s.added) == 0 {
		return line
	}
	last := s.added[len(s.added)-1]
	echo := string(bytes.TrimRight(line, "\r\n"))
	isEcho := strings.HasPrefix(echo, "> ") || strings.HasPrefix(echo, "$ ") || strings.HasPrefix(echo, "npm ")
	if !isEcho || !strings.HasSuffix(echo, " "+last) {
		return line
	}
	ending := line[len(echo):]
	for i := len(s.added) - 1; i >= 0; i-- {
		echo = strings.TrimSuffix(echo, " "+s.added[i])
	}
	return append([]byte(echo), ending...)
}

// lineWriter cuts one stream into lines.
type lineWriter struct {
	run  *Run
	to   io.Writer
	line []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	s := &w.run.streams
	s.lock.Lock()
	defer s.lock.Unlock()
	if !s.rewrites() {
		s.show(w.to, data)
	}
	for piece := range bytes.Lines(data) {
		w.line = append(w.line, piece...)
		if piece[len(piece)-1] == '\n' || len(w.line) > maxLine {
			w.endLine()
		}
	}
	return len(data), s.err
}

func (w *lineWriter) endLine() {
	s := &w.run.streams
	line := w.line
	w.line = w.line[:0]
	if len(line) == 0 || s.translate != nil && s.translate(line) {
		return
	}
	for _, watch := range s.watchers {
		watch(w.run.project.plain(strings.TrimRight(string(line), "\r\n")))
	}
	if s.rewrites() {
		s.show(w.to, s.withoutAdded(line))
	}
}
