package project

import (
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/fault"
	"comet/engine/files"
)

// Pattern names files by a path or a glob, relative to the project root. It may
// start with ../ to reach the rest of the repository.
type Pattern struct {
	Glob   string
	Source string // the settings file that gives it
	Line   int
	// wayBack leads from the folder that the leading ../ reach down to the project root.
	wayBack string
}

func (p *Project) pattern(given, source string, line int) (Pattern, error) {
	glob := path.Clean(strings.ReplaceAll(given, `\`, "/"))
	levels, rest := climb(glob)
	folders := p.foldersFromTop()
	_, err := files.Clean(rest)
	if given == "" || err != nil || levels > len(folders) || !doublestar.ValidatePattern(glob) {
		const message = "%s is not a path or pattern inside the repository"
		return Pattern{}, fault.New("CONFIG_INVALID", message, quote(given)).
			At(source, line).Hint("Write it relative to the project root, as in `src/**`.")
	}
	return Pattern{Glob: glob, Source: source, Line: line, wayBack: path.Join(folders[len(folders)-levels:]...)}, nil
}

// climb splits a clean path into the number of its leading ../ and the rest.
func climb(name string) (levels int, rest string) {
	for leavesRoot(name) {
		levels++
		name = path.Clean("." + name[len(".."):])
	}
	return levels, name
}

func leavesRoot(name string) bool { return files.Within(name, "..") }

// Matches reports whether the pattern names a file, or a folder above it. name
// is a clean slash-separated path from the project root.
func (p Pattern) Matches(name string) bool {
	levels, glob := climb(p.Glob)
	if p.wayBack != "" {
		name = path.Join(p.wayBack, name)
	} else if levels > 0 {
		climbed, rest := climb(name)
		if climbed != levels {
			return false
		}
		name = rest
	}
	if leavesRoot(name) {
		return false
	}
	return files.Within(name, glob) ||
		doublestar.MatchUnvalidated(glob, name) ||
		doublestar.MatchUnvalidated(glob+"/**", name)
}

// MarshalText leaves out where the pattern stands, so that moving a line voids no evidence.
func (p Pattern) MarshalText() ([]byte, error) { return []byte(p.Glob), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Pattern) UnmarshalText(glob []byte) error {
	*p = Pattern{Glob: string(glob)}
	return nil
}
