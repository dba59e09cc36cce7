package store

import "strings"

// hasSeveralStatements reports whether anything but comments follows a statement's closing semicolon.
// It follows SQLite's tokenizer, where a doubled quote reads just like two strings side by side.
func hasSeveralStatements(query string) bool {
	started, ended := false, false
	for rest := query; rest != ""; {
		first, after := rest[:1], rest[1:]
		switch {
		case strings.HasPrefix(rest, "--"):
			_, after, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, after, _ = strings.Cut(rest[len("/*"):], "*/")
		case first == ";":
			ended = started
		case strings.TrimSpace(first) == "":
		case ended:
			return true
		case first == "[":
			_, after, _ = strings.Cut(after, "]")
		case strings.Contains("'\"`", first):
			_, after, _ = strings.Cut(after, first)
		default:
			started = true
		}
		rest = after
	}
	return false
}
