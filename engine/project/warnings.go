package project

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
)

const (
	codeUnknownKey = "CONFIG_UNKNOWN_KEY"
	codeIgnored    = "CONFIG_IGNORED"
	maxWarnings    = 30
)

// warnings collects what one settings file says and comet does not act on.
type warnings struct {
	path   string
	issues []fault.Issue
}

func (w *warnings) full() bool { return len(w.issues) > maxWarnings }

func (w *warnings) add(code string, line int, message, remedy string) {
	if w.full() {
		return
	}
	if len(w.issues) == maxWarnings {
		code, message, remedy = codeIgnored, "more of the file has no effect", "Correct the lines that are listed."
	}
	issue := fault.Issue{Code: code, Warning: true, Path: w.path, Line: line, Message: message, Remediation: remedy}
	w.issues = append(w.issues, issue)
}

func (w *warnings) ignored(line int, message, remedy string) {
	w.add(codeIgnored, line, message, remedy)
}

func (w *warnings) sorted() []fault.Issue {
	slices.SortStableFunc(w.issues, func(a, b fault.Issue) int { return cmp.Compare(a.Line, b.Line) })
	return w.issues
}

func quote(s string) string { return strconv.Quote(text.Clip(s, 120)) }

// plain drops what people vary in a name: its case and its separators.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.ToLower(text.Clip(name, 60)))
}

// distance counts the letters to insert, delete or replace to turn one name into another.
func distance(from, to string) int { return text.Distance(plain(from), plain(to)) }

func nearest(name string, known []string) string {
	return slices.MinFunc(known, func(a, b string) int { return cmp.Compare(distance(name, a), distance(name, b)) })
}
