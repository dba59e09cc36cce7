package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// expand returns a word's values, with ~, braces and patterns expanded; or unknown.
func (a *analyzer) expand(word *syntax.Word) (values []string) {
	if copied := (&syntax.Word{Parts: word.Parts}); syntax.SplitBraces(copied) {
		return a.expandBraces(copied)
	}
	value, literal := unquote(word.Parts, false)
	if !literal {
		return []string{unknown}
	}
	pattern := false
	for i, part := range word.Parts {
		if bare, ok := part.(*syntax.Lit); ok {
			pattern = pattern || strings.ContainsAny(bare.Value, "*?[")
			if i == 0 && (bare.Value == "~" || strings.HasPrefix(bare.Value, "~/")) {
				value = a.home + value[1:]
			}
		}
	}
	if pattern {
		values = a.matches(value)
	}
	if values == nil {
		return []string{value}
	}
	return values
}

// matches lists the files that fit a pattern. Like a shell, it leaves out hidden ones unless they are asked for.
func (a *analyzer) matches(pattern string) (paths []string) {
	const maxStars = 3
	abs := a.abs(pattern)
	if abs == "" || strings.Count(pattern, "*") > maxStars {
		return nil
	}
	hidden := func(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }
	found, _ := filepath.Glob(abs) // a malformed pattern matches nothing
	for _, path := range found {
		if !hidden(path) || hidden(pattern) {
			paths = append(paths, path)
		}
	}
	return paths
}

// expandBraces handles one plain list such as {a,b}, which is all that people write.
func (a *analyzer) expandBraces(word *syntax.Word) (values []string) {
	for i, part := range word.Parts {
		braces, ok := part.(*syntax.BraceExp)
		if !ok {
			continue
		}
		for _, element := range braces.Elems {
			value, literal := unquote(slices.Concat(word.Parts[:i], element.Parts, word.Parts[i+1:]), false)
			if !literal || braces.Sequence {
				return []string{unknown}
			}
			values = append(values, value)
		}
	}
	if values == nil {
		value, _ := unquote(word.Parts, false)
		return []string{value}
	}
	return values
}
