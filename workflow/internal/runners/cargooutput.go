package runners

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// cargoOutput gathers a report from what cargo test prints. Cargo names each binary on stderr, and the binary lists its
// tests on stdout.
type cargoOutput struct {
	run     *Run
	dir     string
	runsAll bool

	binaries []cargoBinary
	lists    []*cargoList
	count    int
	// errors is the compiler's output from its first error on, and unbuilt the targets that it gave up on.
	errors  []byte
	unbuilt []string
}

// cargoBinary is a "Running" or "Doc-tests" line. The second kind has no source.
type cargoBinary struct{ name, source string }

// cargoList is the lines from "running 3 tests" to "test result:".
type cargoList struct {
	// after is how many binaries had been named when it began.
	after     int
	announced int
	tests     []Test
	ended     bool
	// pending is a test whose result is yet to come, because its own output is in between.
	pending string
	// outputs holds what libtest prints for each failure after the list, and current names the one being printed.
	outputs map[string][]byte
	current string
}

func (o *cargoOutput) line(line string) {
	var list *cargoList
	if len(o.lists) > 0 && !o.lists[len(o.lists)-1].ended {
		list = o.lists[len(o.lists)-1]
	}
	// A failed test's output may quote anything, even another run.
	quoted := list != nil && list.current != ""
	announced := 0
	switch {
	case strings.HasPrefix(line, "     Running ") && strings.HasSuffix(line, ")") && strings.Contains(line, " ("):
		source, file, _ := strings.Cut(strings.TrimPrefix(line[len("     Running "):], "unittests "), " (")
		name := programName(strings.TrimSuffix(file, ")"))
		name = name[:max(strings.LastIndexByte(name, '-'), 0)]
		o.binaries = append(o.binaries, cargoBinary{name: name, source: filepath.ToSlash(source)})
	case strings.HasPrefix(line, "   Doc-tests "):
		o.binaries = append(o.binaries, cargoBinary{name: strings.TrimPrefix(line, "   Doc-tests ")})
	case !quoted && strings.HasPrefix(line, "running ") && scans(line, "running %d test", &announced):
		o.lists = append(o.lists, &cargoList{after: len(o.binaries), announced: announced})
	case list != nil && o.count <= MaxTests:
		before := len(list.tests)
		list.line(line)
		o.count += len(list.tests) - before
	case strings.HasPrefix(line, "error: could not compile "):
		target, _, _ := strings.Cut(strings.TrimPrefix(line, "error: could not compile "), " due to ")
		o.unbuilt = append(o.unbuilt, strings.ReplaceAll(target, "`", ""))
	case len(o.errors) > 0 || strings.HasPrefix(line, "error"):
		o.errors = keep(o.errors, line+"\n")
	}
}

func scans(line, format string, into ...any) bool {
	_, err := fmt.Sscanf(line, format, into...)
	return err == nil
}

func (l *cargoList) line(line string) {
	if strings.HasPrefix(line, "test result: ") && l.current == "" {
		l.ended = true
		return
	}
	if line == "failures:" || line == "successes:" {
		if l.outputs == nil {
			l.outputs = map[string][]byte{}
		}
		l.current = ""
		return
	}
	if l.outputs != nil {
		if strings.HasPrefix(line, "---- ") && strings.HasSuffix(line, " stdout ----") {
			l.current = strings.TrimSuffix(strings.TrimPrefix(line, "---- "), " stdout ----")
		} else if l.current != "" && !strings.HasPrefix(line, "note: run with `RUST_BACKTRACE") {
			l.outputs[l.current] = keep(l.outputs[l.current], line+"\n")
		}
		return
	}
	result := line
	if name, rest, found := strings.Cut(line, " ... "); found && strings.HasPrefix(name, "test ") {
		l.pending, result = strings.TrimPrefix(name, "test "), rest
	}
	test := Test{Name: l.pending}
	switch word, reason, _ := strings.Cut(result, ", "); word {
	case "ok":
		test.Status = Passed
	case "FAILED":
		test.Status = Failed
	case "ignored":
		test.Status, test.Output = Skipped, reason
	}
	if test.Name != "" && test.Status != "" {
		l.tests, l.pending = append(l.tests, test), ""
	}
}

func (o *cargoOutput) report(exitCode int) (*Report, error) {
	project := o.run.project
	workspace, crates := findCrates(o.dir)
	if len(o.lists) == 0 && len(o.unbuilt) > 0 {
		output := string(o.errors)
		place := project.place(output, workspace)
		file := fileOfPlace(place)
		suite := cmp.Or(file, o.unbuilt[0])
		broken := Broken{Suite: suite, File: file, Dir: folderOf(file), Place: place, Output: output}
		return &Report{Broken: []Broken{broken}, Partial: true}, nil
	}
	if len(o.lists) == 0 {
		return nil, missingReport("cargo test")
	}
	if o.count > MaxTests {
		return nil, oversizedReport("cargo test")
	}
	const testsFailed = 101
	report := &Report{Partial: exitCode != 0 && (!o.runsAll || exitCode != testsFailed)}
	sources := o.sources(crates)
	for i, list := range o.lists {
		index, known := o.binaryOf(i)
		if !known || list.ended && len(list.tests) != list.announced {
			return nil, invalid("the report of cargo test is malformed: its lines do not add up to the tests that ran").
				Hint("Run it without --nocapture. With harness = false, name a JUnit file in the pin's report.")
		}
		file := project.relative(workspace, sources[index])
		suite := cmp.Or(file, strings.TrimSpace(o.binaries[index].name+" "+o.binaries[index].source))
		if !list.ended && exitCode == 0 {
			return nil, cutOffReport("cargo test")
		}
		if !list.ended {
			report.Partial = true
			report.Broken = append(report.Broken,
				Broken{Suite: suite, File: file, Dir: folderOf(file), Output: "the binary ended before its tests did"})
		}
		report.Tests = append(report.Tests, list.results(project, workspace, suite, file)...)
	}
	return report, nil
}

// binaryOf returns the index of the binary that printed a list.
func (o *cargoOutput) binaryOf(list int) (index int, known bool) {
	if o.run.streams.merged {
		return o.lists[list].after - 1, o.lists[list].after > 0
	}
	// Two streams have no order between them, so that lists are counted off. Documentation tests come last, in any
	// number of lists, and their names tell their files.
	programs := slices.IndexFunc(o.binaries, func(binary cargoBinary) bool { return binary.source == "" })
	if programs < 0 {
		return list, len(o.lists) == len(o.binaries)
	}
	tests := o.lists[list].tests
	inPlace := len(tests) == 0 || isDocTest(tests[0].Name) == (list >= programs)
	return min(list, programs), inPlace && len(o.lists) >= len(o.binaries)
}

// sources returns the absolute main file of each binary, or "". Cargo gives it relative to a package that it does not
// name, but it runs one package's binaries after another's.
func (o *cargoOutput) sources(crates []crate) []string {
	sources := make([]string, len(o.binaries))
	current := ""
	for i, binary := range o.binaries {
		var named, others []string
		for _, crate := range crates {
			file := resolve(crate.dir, binary.source)
			if !isFile(file) || slices.Contains(sources, file) {
				continue
			}
			if slices.Contains(crate.names, binary.name) {
				named = append(named, crate.dir)
			} else {
				others = append(others, crate.dir)
			}
		}
		switch {
		case len(named) == 1:
			current = named[0]
		case len(others) == 1:
			current = others[0]
		case !slices.Contains(others, current):
			continue
		}
		sources[i] = resolve(current, binary.source)
	}
	return sources
}

func isDocTest(name string) bool { return strings.Contains(name, " (line ") }

func (l *cargoList) results(project *project, workspace, suite, file string) []Test {
	lines := map[string]int{}
	for _, test := range l.tests {
		if _, position, isDoc := strings.Cut(test.Name, " (line "); isDoc {
			line := 0
			scans(position, "%d", &line)
			lines[test.Name] = line
		}
	}
	// Tests end in any order. One item's documentation tests are numbered in the order of their lines.
	slices.SortFunc(l.tests, func(a, b Test) int {
		return cmp.Or(lines[a.Name]-lines[b.Name], strings.Compare(a.Name, b.Name))
	})
	for i := range l.tests {
		test := &l.tests[i]
		for _, mode := range []string{" - should panic", " - compile fail", " - compile"} {
			test.Name = strings.TrimSuffix(test.Name, mode)
		}
		if test.Status == Failed {
			test.Output = string(l.outputs[test.Name])
			test.Place = project.place(test.Output, workspace)
		}
		test.Suite, test.File = suite, moduleFile(project, file, test.Name)
		if isDocTest(test.Name) {
			// Without its line, the name survives an edit above it.
			name, _, _ := strings.Cut(test.Name, " (line ")
			source, item, _ := strings.Cut(name, " -")
			test.File = project.file(workspace, source)
			test.Suite, test.Name = cmp.Or(test.File, source), strings.TrimSpace("doc"+item)
		}
		test.Dir = folderOf(test.File)
	}
	return l.tests
}

// moduleFile returns the file that a test such as cart::tests::adds is in, given its crate's main file.
func moduleFile(project *project, main, name string) string {
	if main == "" {
		return ""
	}
	modules := strings.Split(name, "::")
	for depth := len(modules) - 1; depth > 0; depth-- {
		module := path.Join(path.Dir(main), path.Join(modules[:depth]...))
		file := cmp.Or(project.file(project.root, module+".rs"), project.file(project.root, module+"/mod.rs"))
		if file != "" {
			return file
		}
	}
	return main
}
