package runners

import (
	"path/filepath"
	"slices"
	"strings"
)

func recogniseGradle(words []string) int {
	runsTests := slices.ContainsFunc(words[1:], func(word string) bool {
		task := word[strings.LastIndexByte(word, ':')+1:]
		return !strings.HasPrefix(word, "-") && (isOneOf(task, "test", "check", "build") || containsAny(task, "Test"))
	})
	if isOneOf(programName(words[0]), "gradle", "gradlew") && runsTests {
		return 1
	}
	return 0
}

// askGradle reads the files that Gradle's test tasks write anyway.
func askGradle(r *Run, c *call) reader {
	if hasFlag(c.args, "-t", "--continuous", "-m", "--dry-run") {
		return nil
	}
	build := contentOf(filepath.Join(c.dir, "build.gradle")) + contentOf(filepath.Join(c.dir, "build.gradle.kts"))
	settings := contentOf(filepath.Join(c.dir, "settings.gradle")) +
		contentOf(filepath.Join(c.dir, "settings.gradle.kts"))
	tasks := operands(c.args, "--tests", "-x", "--exclude-task", "--console", "--max-workers", "-g")
	onlyTests := len(tasks) > 0 && c.args[tasks[len(tasks)-1]] == "test" && !strings.Contains(settings, "include")
	failsFast := hasFlag(c.args, "--fail-fast") || strings.Contains(build, "failFast")
	// --tests narrows within the build's own filter, but adds to another --tests.
	if classes := wantedClasses(r, c.dir); len(classes) > 0 && onlyTests && !c.expands && !hasFlag(c.args, "--tests") &&
		!containsAny(build, "exclude ", "excludeT", "include ", "includeT", "exclude(", "include(") {
		var filters []string
		for _, class := range classes {
			filters = append(filters, "--tests="+class)
		}
		r.Narrowed = r.addArgs(c, filters...)
	}
	if r.request.KeepGoing && !hasFlag(c.args, "--continue") {
		r.addArgs(c, "--continue")
	}
	files := watchReportFiles(func() []string { return findJUnitFiles(c.dir, "build", "test-results/*") })
	compiler := &compileErrors{}
	progress := &gradleProgress{upToDate: map[string]bool{}}
	r.streams.watchers = append(r.streams.watchers, compiler.line, progress.line)
	return func(exitCode int) (*Report, error) {
		fresh, stale := files.list()
		unbuilt := compiler.report(r, exitCode)
		passedOver := slices.ContainsFunc(stale, progress.mayHavePassedOver)
		if len(fresh) == 0 && unbuilt == nil && passedOver {
			return nil, invalid("the report of Gradle is stale: its tests were up to date, and did not run").
				Hint("Pin `cleanTest test`, which runs them every time.")
		}
		if len(fresh) == 0 {
			return withoutFreshFiles(r, "Gradle", unbuilt, stale)
		}
		report, err := readJVMReports(r, fresh, "build")
		if err != nil {
			return nil, err
		}
		report.Partial = passedOver || exitCode != 0 && (!onlyTests || failsFast || progress.crashed)
		if unbuilt != nil {
			report.add(unbuilt)
		}
		return report, nil
	}
}

// gradleProgress is what Gradle printed about its tasks.
type gradleProgress struct {
	namesTasks, crashed bool
	// upToDate holds the names, without their projects, of the tasks that Gradle saw no need to run.
	upToDate map[string]bool
}

func (p *gradleProgress) line(line string) {
	if rest, isTask := strings.CutPrefix(line, "> Task "); isTask {
		p.namesTasks = true
		if task, outcome, _ := strings.Cut(rest, " "); isOneOf(outcome, "UP-TO-DATE", "FROM-CACHE") {
			p.upToDate[task[strings.LastIndexByte(task, ':')+1:]] = true
		}
	}
	if strings.Contains(line, "Gradle Test Executor") && strings.Contains(line, "non-zero exit value") {
		p.crashed = true
	}
}

// mayHavePassedOver reports whether an old file may be of a task that was up to date. Its folder has the task's name.
func (p *gradleProgress) mayHavePassedOver(file string) bool {
	return !p.namesTasks || p.upToDate[filepath.Base(filepath.Dir(file))]
}
