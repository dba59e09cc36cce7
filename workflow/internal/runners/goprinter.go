package runners

import (
	"bytes"
	"strings"
)

const (
	goIndent = "    "
	// goPiece is about where go cuts a long line into several events.
	goPiece = 1020
)

// goPrinter turns the events of go test back into what it prints without -json.
type goPrinter struct {
	streams *streams
	// raw means that the user asked for the events themselves.
	raw, verbose bool
	// listed means that the command names packages. Only then does go hide the output of those that pass.
	listed bool
	// queue holds the packages that are not yet shown whole, in the order in which go would show them.
	queue  []*goText
	failed bool
}

// goText is one package's output.
type goText struct {
	ready []byte
	ended bool
	// line is an unfinished line, and lineTest the test that it belongs to.
	line     []byte
	lineTest string
	// held has an entry for each running test: what go prints below its result, should it print that.
	held map[string][]byte
	// logging means that the last line was a test's log, and speaker is the test that -v last named.
	logging bool
	speaker string
}

func (p *goPrinter) start(text *goText) {
	text.held = map[string][]byte{}
	p.queue = append(p.queue, text)
}

func (p *goPrinter) build(output string) {
	if !p.raw {
		p.streams.show(p.streams.stderr, []byte(output))
	}
}

func (p *goPrinter) output(text *goText, test, output string) {
	if p.raw {
		return
	}
	if len(text.line) > 0 && len(output) > 0 && (text.lineTest != test || isGoFraming(test, output)) {
		p.endLine(text)
	}
	text.line, text.lineTest = append(text.line, output...), test
	if strings.HasSuffix(output, "\n") || len(output) < goPiece {
		p.endLine(text)
	}
	p.showReady()
}

// isGoFraming reports whether a line is one with which the testing package starts, resumes or ends the test.
func isGoFraming(test, line string) bool {
	if test == "" || !strings.HasPrefix(line, "=== ") && !strings.HasPrefix(line, "--- ") {
		return false
	}
	words := strings.Fields(line)
	return len(words) > 2 && words[2] == test
}

func (p *goPrinter) endLine(text *goText) {
	line, test := string(text.line), text.lineTest
	text.line = text.line[:0]
	_, running := text.held[test]
	framing := isGoFraming(test, line)
	text.logging = running && (startsGoLog(line) || text.logging && strings.HasPrefix(line, goIndent))
	switch {
	case framing && line[0] == '-':
		p.result(text, test, line)
	case framing:
		if !running {
			text.held[test] = nil
		}
		text.speaker = test
		if p.verbose {
			text.ready = append(text.ready, line...)
		}
	case text.logging && !p.verbose:
		text.held[test] = append(text.held[test], line...)
	case text.logging && text.speaker != test:
		text.speaker = test
		text.ready = append(text.ready, "=== NAME  "+test+"\n"+line...)
	default:
		text.ready = append(text.ready, line...)
	}
}

// startsGoLog tells the first line of t.Log or t.Error from what a test prints itself, which events do not.
func startsGoLog(line string) bool {
	rest, indented := strings.CutPrefix(line, goIndent)
	place, _, found := strings.Cut(rest, ": ")
	file := strings.TrimRight(place, "0123456789")
	return indented && found && file != place && strings.HasSuffix(file, ":") && !strings.HasPrefix(file, " ")
}

// result puts a test's result line, and what was held for it, below its parent's.
func (p *goPrinter) result(text *goText, test, line string) {
	block := append([]byte(line), text.held[test]...)
	delete(text.held, test)
	if !p.verbose && !strings.HasPrefix(line, "--- FAIL") {
		return
	}
	// A subtest's own name may hold slashes, so its parent is the longest prefix that is running.
	for end := strings.LastIndexByte(test, '/'); end > 0; end = strings.LastIndexByte(test[:end], '/') {
		held, running := text.held[test[:end]]
		if !running {
			continue
		}
		for blockLine := range bytes.Lines(block) {
			held = append(append(held, goIndent...), blockLine...)
		}
		text.held[test[:end]] = held
		return
	}
	text.speaker = test
	text.ready = append(text.ready, block...)
}

func (p *goPrinter) end(text *goText, failed bool) {
	p.endLine(text)
	text.ended = true
	p.failed = p.failed || failed
	if p.hidesPassing() && !failed {
		lastLine := bytes.LastIndexByte(bytes.TrimSuffix(text.ready, []byte("\n")), '\n') + 1
		text.ready = text.ready[lastLine:]
	}
	p.showReady()
}

func (p *goPrinter) hidesPassing() bool { return p.listed && !p.verbose }

func (p *goPrinter) showReady() {
	for len(p.queue) > 0 {
		first := p.queue[0]
		if first.ended || !p.hidesPassing() {
			p.streams.show(p.streams.stdout, first.ready)
			first.ready = nil
		}
		if !first.ended {
			return
		}
		p.queue = p.queue[1:]
	}
}

// finish shows what a killed run left, and go's closing line.
func (p *goPrinter) finish() {
	complete := len(p.queue) == 0
	for _, text := range p.queue {
		p.endLine(text)
		p.streams.show(p.streams.stdout, text.ready)
	}
	p.queue = nil
	if complete && p.failed && p.listed && !p.raw {
		p.streams.show(p.streams.stdout, []byte("FAIL\n"))
	}
}
