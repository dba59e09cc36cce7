package runners

import (
	"bytes"
	"encoding/json"
	"strings"
)

// goEvent is a line of go test -json.
type goEvent struct{ Action, Package, Test, Output, ImportPath, FailedBuild string }

// goEvents gathers a report from the events of go test.
type goEvents struct {
	run        *Run
	dir        string
	modules    goModules
	stopsEarly bool
	printer    goPrinter

	packages map[string]*goPackage
	order    []*goPackage
	// builds holds the compiler's output, by the package that it is about.
	builds map[string][]byte
	count  int
}

type goPackage struct {
	path  string
	tests map[string]*goTest
	order []*goTest
	// ended is the action that ended it, or "".
	ended       string
	failedBuild string
	// concluded means that its binary printed the closing PASS or FAIL, and so did not die.
	concluded bool
	// stray is what it printed outside any test.
	stray []byte
	text  goText
}

type goTest struct {
	name            string
	status          Status
	running, paused bool
	// output is that of the attempt that decided the status, and attempt that of the current one.
	output, attempt []byte
}

// take handles a line of output if it is an event.
func (g *goEvents) take(line []byte) bool {
	var event goEvent
	if !bytes.HasPrefix(line, []byte(`{"`)) || json.Unmarshal(line, &event) != nil || event.Action == "" {
		g.noteOldBuildFailure(string(line))
		return false
	}
	if g.printer.raw {
		g.run.streams.show(g.run.streams.stdout, line)
	}
	if event.Action == "build-output" {
		g.builds[event.ImportPath] = keep(g.builds[event.ImportPath], event.Output)
		g.printer.build(event.Output)
	}
	if event.Package == "" {
		return true
	}
	pkg := g.packageNamed(event.Package)
	if event.Action == "output" {
		g.printer.output(&pkg.text, event.Test, event.Output)
	}
	if event.Test != "" {
		g.testEvent(pkg, event)
		return true
	}
	switch event.Action {
	case "output":
		pkg.concluded = pkg.concluded || isOneOf(event.Output, "PASS\n", "FAIL\n")
		pkg.stray = keep(pkg.stray, event.Output)
	case "pass", "fail", "skip":
		pkg.ended, pkg.failedBuild = event.Action, event.FailedBuild
		g.printer.end(&pkg.text, event.Action == "fail")
	}
	return true
}

// noteOldBuildFailure reads what go before 1.24 prints in place of events.
func (g *goEvents) noteOldBuildFailure(line string) {
	summary, failed := strings.CutPrefix(line, "FAIL\t")
	if !failed || !strings.HasSuffix(summary, " failed]\n") {
		return
	}
	path, _, _ := strings.Cut(summary, " ")
	pkg := g.packageNamed(path)
	pkg.ended, pkg.stray = "fail", []byte(line)
	g.printer.end(&pkg.text, true)
}

func (g *goEvents) packageNamed(path string) *goPackage {
	pkg := g.packages[path]
	if pkg == nil {
		pkg = &goPackage{path: path, tests: map[string]*goTest{}}
		g.packages[path] = pkg
		g.order = append(g.order, pkg)
		g.printer.start(&pkg.text)
	}
	return pkg
}

func (g *goEvents) testEvent(pkg *goPackage, event goEvent) {
	test := pkg.tests[event.Test]
	if test == nil {
		if event.Action != "run" || g.count > MaxTests {
			return
		}
		g.count++
		test = &goTest{name: event.Test}
		pkg.tests[event.Test] = test
		pkg.order = append(pkg.order, test)
	}
	switch event.Action {
	case "run", "cont":
		test.running, test.paused = true, false
	case "pause":
		test.paused = true
	case "output":
		if !isGoFraming(event.Test, event.Output) {
			test.attempt = keep(test.attempt, strings.TrimPrefix(event.Output, goIndent))
		}
	case "pass":
		test.end(Passed)
	case "fail":
		test.end(Failed)
	case "skip":
		test.end(Skipped)
	}
}

// end records an attempt. Under -count, one failure fails the test, and one pass outweighs a skip.
func (t *goTest) end(status Status) {
	decides := t.status == "" || t.status == Skipped || t.status == Passed && status == Failed
	if decides {
		t.status, t.output = status, t.attempt
	}
	if t.status == Passed {
		t.output = nil
	}
	t.running, t.attempt = false, nil
}

func (g *goEvents) report(exitCode int) (*Report, error) {
	g.printer.finish()
	if len(g.order) == 0 {
		return nil, missingReport("go test")
	}
	if g.count > MaxTests {
		return nil, oversizedReport("go test")
	}
	report := &Report{Partial: exitCode != 0 && g.stopsEarly}
	anyFailed := false
	for _, pkg := range g.order {
		if pkg.ended == "" && exitCode == 0 {
			return nil, cutOffReport("go test")
		}
		anyFailed = anyFailed || pkg.ended == "fail"
		report.add(g.packageReport(pkg))
	}
	// Go exits with 1 for a failed package. Anything else stopped it between two packages.
	report.Partial = report.Partial || exitCode != 0 && (exitCode != 1 || !anyFailed)
	return report, nil
}

func (g *goEvents) packageReport(pkg *goPackage) *Report {
	project := g.run.project
	folder := g.modules.folder(pkg.path)
	dir := project.relative(g.dir, folder)
	died := pkg.ended == "fail" && !pkg.concluded && len(pkg.order) > 0
	report := &Report{Partial: died || pkg.ended == ""}
	explained := died && pkg.blameDeath()

	var files map[string]string
	if dir != "" && len(pkg.order) > 0 {
		files = goFunctionFiles(folder)
	}
	for _, test := range pkg.order {
		if test.status == "" {
			// The test ended, if its package did, but its result was lost in its own output.
			report.Partial = report.Partial || pkg.concluded
			continue
		}
		result := Test{Suite: pkg.path, Name: test.name, Status: test.status, Dir: dir, Output: string(test.output)}
		function, _, isSubtest := strings.Cut(test.name, "/")
		if isSubtest {
			result.Group = function
		}
		result.File = project.relative(folder, files[function])
		if test.status == Failed {
			result.Place = project.place(result.Output, folder)
			explained = explained || !died || strings.Contains(result.Output, "panic: ")
		}
		report.Tests = append(report.Tests, result)
	}
	if pkg.ended == "fail" && !explained {
		output := string(g.builds[pkg.failedBuild]) + string(pkg.unfinishedOutput()) + string(pkg.stray)
		place := project.place(output, g.dir, folder)
		report.Broken = []Broken{{Suite: pkg.path, File: fileOfPlace(place), Dir: dir, Place: place, Output: output}}
	}
	return report
}

// blameDeath fails the test that was running when the binary died, with its parents. Of several, none is blamed.
func (p *goPackage) blameDeath() bool {
	var running []*goTest
	for _, test := range p.order {
		if test.status == Failed && bytes.Contains(test.output, []byte("panic: ")) {
			return true
		}
		if !test.running || test.paused {
			continue
		}
		if len(running) > 0 && !strings.HasPrefix(test.name, running[len(running)-1].name+"/") {
			return false
		}
		running = append(running, test)
	}
	for _, test := range running {
		test.end(Failed)
	}
	return len(running) > 0
}

func (p *goPackage) unfinishedOutput() []byte {
	var output []byte
	for _, test := range p.order {
		output = keep(output, string(test.attempt))
	}
	return output
}
