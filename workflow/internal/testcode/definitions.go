package testcode

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"comet/engine/text"
	"comet/workflow/internal/runners"
)

// Definition is a test's code: its lines, trimmed, without those that hold only punctuation.
type Definition struct {
	// Name is the function's name or the test's title, as the code has it.
	Name  string
	Lines []string
	// Count is how often the file defines the name.
	Count int
}

// Hash identifies the code. It is "" for nil.
func (d *Definition) Hash() string {
	if d == nil {
		return ""
	}
	return text.Hash(strings.Join(d.Lines, "\n"))
}

// Index finds the definitions of tests in one version of the files.
type Index struct {
	// Files are searched for a test whose runner names no file.
	Files []string
	// Read returns a file's content, or nil.
	Read func(name string) []byte

	parsed map[string]map[string]*Definition
}

// Find returns a test's definition, or nil. A case of a table has its function's.
func (x *Index) Find(test runners.Test) *Definition {
	names := codeNames(test)
	for _, file := range x.candidates(test) {
		for _, name := range names {
			if found := x.in(file)[name]; found != nil {
				return found
			}
		}
	}
	return nil
}

// scopeMark ends a describe block's title in a test's name.
const scopeMark = " > "

// Scopes counts the describe blocks around a test whose titles stand in its file's code.
func (x *Index) Scopes(test runners.Test) (count int) {
	if test.File == "" {
		return 0
	}
	for part := range strings.SplitAfterSeq(test.Name, scopeMark) {
		if strings.HasSuffix(part, scopeMark) && x.in(test.File)[part] != nil {
			count++
		}
	}
	return count
}

func (x *Index) in(file string) map[string]*Definition {
	if x.parsed == nil {
		x.parsed = map[string]map[string]*Definition{}
	}
	if x.parsed[file] == nil {
		x.parsed[file] = definitions(string(x.Read(file)))
	}
	return x.parsed[file]
}

func (x *Index) candidates(test runners.Test) []string {
	if test.File != "" {
		return []string{test.File}
	}
	return slices.DeleteFunc(slices.Clone(x.Files), func(file string) bool { return !MayHold(file, test) })
}

// MayHold reports whether a test could be defined in a file, by what its runner says of its place.
func MayHold(file string, test runners.Test) bool {
	switch {
	case test.File != "":
		return file == test.File
	case test.Dir == "":
		return true
	case strings.HasSuffix(file, ".go"):
		return path.Dir(file) == test.Dir
	}
	return test.Dir == "." || strings.HasPrefix(file, test.Dir+"/")
}

// Leaf is a test's own name, without its classes, modules and describe blocks.
func Leaf(name string) string {
	suffixes := suffixes(name)
	return suffixes[len(suffixes)-1]
}

// suffixes returns name, and what follows each separator of scopes in it.
func suffixes(name string) []string {
	all := []string{name}
	for _, separator := range []string{scopeMark, "::"} {
		for rest, found := name, true; found; {
			if _, rest, found = strings.Cut(rest, separator); found {
				all, name = append(all, rest), rest
			}
		}
	}
	return all
}

// codeNames are the names under which a test may stand in the code, the likeliest first.
func codeNames(test runners.Test) []string {
	names := suffixes(test.Name)
	if test.Group != "" {
		names = suffixes(test.Group)
	}
	last := names[len(names)-1]
	if title, _, numbered := strings.Cut(last, " #"); numbered {
		return append(names, title)
	}
	return append(names, strings.TrimSuffix(last, "()"))
}

// definitions reads the functions and the titled tests of a file in any of the runners' languages. It
// goes by indentation, which their formatters keep. A name that is defined twice has the lines of both.
func definitions(content string) map[string]*Definition {
	lines := strings.Split(text.LF(strings.TrimPrefix(content, "\uFEFF")), "\n")
	found := map[string]*Definition{}
	for i, line := range lines {
		next := lines[min(i+1, len(lines)-1)]
		if scope := title(line, next, "describe", "suite"); scope != "" {
			found[scope+scopeMark] = &Definition{Name: scope}
		}
		name := cmp.Or(functionName(line), title(line, next, "it", "test", "xit", "xtest", "fit"))
		if name == "" {
			continue
		}
		if found[name] == nil {
			found[name] = &Definition{Name: name}
		}
		found[name].Count++
		found[name].Lines = append(found[name].Lines, block(lines, i)...)
	}
	return found
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func functionName(line string) string {
	head, _, isCall := strings.Cut(line, "(")
	words := strings.Fields(head)
	if !isCall || len(words) < 2 || strings.ContainsAny(words[0][:1], "/#*") && !strings.HasPrefix(words[0], "#[") {
		return ""
	}
	if !slices.Contains([]string{"func", "def", "fn", "void", "fun"}, words[len(words)-2]) {
		return ""
	}
	return words[len(words)-1]
}

// title returns the title that a line such as it.skip("title", …) gives, on that line or the next.
func title(line, next string, callees ...string) string {
	callee, arguments, isCall := strings.Cut(strings.TrimSpace(line), "(")
	callee = strings.TrimPrefix(strings.TrimPrefix(callee, "await "), "t.")
	callee, _, _ = strings.Cut(callee, ".")
	if !isCall || !slices.Contains(callees, callee) {
		return ""
	}
	if arguments = strings.TrimSpace(arguments); arguments == "" {
		arguments = strings.TrimSpace(next)
	}
	if arguments == "" || !strings.ContainsAny(arguments[:1], "'\"`") {
		return ""
	}
	var unquoted strings.Builder
	for i := 1; i < len(arguments) && arguments[i] != arguments[0]; i++ {
		if arguments[i] == '\\' && i+1 < len(arguments) {
			i++
		}
		unquoted.WriteByte(arguments[i])
	}
	return unquoted.String()
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// block returns the lines of the definition that starts at a line, and then the decorators above it.
func block(lines []string, start int) (kept []string) {
	keep := func(line string) {
		if strings.ContainsFunc(line, isWord) {
			kept = append(kept, text.OneLine(line))
		}
	}
	keep(lines[start])
	depth := indentOf(lines[start])
	isInner := func(line string) bool {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || indentOf(line) > depth {
			return true
		}
		return indentOf(line) == depth && strings.ContainsAny(trimmed[:1], ")]")
	}
	for i := start + 1; i < len(lines) && isInner(lines[i]); i++ {
		keep(lines[i])
	}
	top := start
	for i := start - 1; i >= 0 && strings.TrimSpace(lines[i]) != ""; i-- {
		if trimmed := strings.TrimSpace(lines[i]); trimmed[0] == '@' || strings.HasPrefix(trimmed, "#[") {
			top = i
		} else if !isInner(lines[i]) {
			break
		}
	}
	for _, line := range lines[top:start] {
		keep(line)
	}
	return kept
}

// LivesOnAs reports whether another definition is this test under a new name: most of its lines are
// there, perhaps with the same words exchanged as in the name.
func (d *Definition) LivesOnAs(other *Definition) bool {
	if d == nil || other == nil {
		return false
	}
	lines := d.Lines
	if len(lines) > 1 {
		lines = lines[1:] // every test of a language starts alike
	}
	oldWords, newWords := differingParts(d.Name, other.Name)
	renamed := strings.NewReplacer(d.Name, other.Name, oldWords, newWords,
		strings.ToLower(oldWords), strings.ToLower(newWords))
	kept := 0
	for _, line := range lines {
		if slices.Contains(other.Lines, line) || slices.Contains(other.Lines, renamed.Replace(line)) {
			kept++
		}
	}
	return kept*10 >= len(lines)*7
}

// differingParts strips what two names share at their start and end. Too short a rest is no word, and gives the names.
func differingParts(a, b string) (string, string) {
	x, y := a, b
	for x != "" && y != "" && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for x != "" && y != "" && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	if len(x) < 3 {
		return a, b
	}
	return x, y
}

// Graft returns a Rust file's old source with its new tests. It fails unless the tests are one module at the end.
func Graft(old, current []byte) ([]byte, bool) {
	oldSource, _, oldFits := cutTestModule(string(old))
	_, tests, fits := cutTestModule(string(current))
	return []byte(oldSource + tests), oldFits && fits
}

func cutTestModule(content string) (source, tests string, fits bool) {
	const marker = "#[cfg(test)]"
	source, module, found := strings.Cut(text.LF(content), marker)
	if !found {
		return source + "\n", "", !strings.Contains(source, "#[test]")
	}
	_, rest, closed := strings.Cut(module, "\n}")
	isModule := strings.HasPrefix(strings.TrimSpace(module), "mod ")
	return source, marker + module, isModule && closed && strings.TrimSpace(rest) == ""
}
