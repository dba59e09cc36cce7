package runners

import (
	"path/filepath"
	"slices"
	"strings"
)

func recogniseMaven(words []string) int {
	runsTests := hasWord(words, "test", "package", "integration-test", "verify", "install", "deploy", "surefire:test")
	if isOneOf(programName(words[0]), "mvn", "mvnw", "mvnd") && runsTests {
		return 1
	}
	return 0
}

// askMaven reads the files that Surefire and Failsafe write anyway. They run every test each time, so that an old file
// is of a class that is gone or left out.
func askMaven(r *Run, c *call) reader {
	pom := contentOf(filepath.Join(c.dir, "pom.xml"))
	settings := pom + contentOf(filepath.Join(c.dir, ".mvn", "maven.config")) + strings.Join(c.args, " ")
	keepsGoing := r.request.KeepGoing && r.addArgs(c, "-Dmaven.test.failure.ignore=true", "--fail-at-end")
	// A failure stops the modules and phases after it.
	onlyTests := slices.Contains(c.args, "test") && !strings.Contains(pom, "<module>")
	// -Dtest overrules the includes and excludes, which a parent may have too.
	selects := containsAny(settings, "<includes", "<excludes", "<test>", "<parent>", "<suiteXmlFile",
		"-Dtest", "-Dsurefire.")
	if classes := wantedClasses(r, c.dir); len(classes) > 0 && onlyTests && !selects && !c.expands {
		r.Narrowed = r.addArgs(c, "-Dtest="+strings.Join(classes, ","), "-DfailIfNoTests=false",
			"-Dsurefire.failIfNoSpecifiedTests=false")
	}
	files := watchReportFiles(func() []string {
		return findJUnitFiles(c.dir, "target", "surefire-reports", "failsafe-reports")
	})
	compiler := &compileErrors{}
	crashed := false
	r.streams.watchers = append(r.streams.watchers, compiler.line, func(line string) {
		crashed = crashed || containsAny(line, "The forked VM terminated without", "There was a timeout")
	})
	return func(exitCode int) (*Report, error) {
		fresh, stale := files.list()
		unbuilt := compiler.report(r, exitCode)
		if len(fresh) == 0 {
			return withoutFreshFiles(r, "Maven", unbuilt, stale)
		}
		report, err := readJVMReports(r, fresh, "target")
		if err != nil {
			return nil, err
		}
		complete := onlyTests && !keepsGoing && !strings.Contains(settings, "skipAfterFailureCount")
		report.Partial = crashed || exitCode != 0 && !complete
		if unbuilt != nil {
			report.add(unbuilt)
		}
		return report, nil
	}
}

// withoutFreshFiles is the result of a build that wrote no report.
func withoutFreshFiles(r *Run, runner string, unbuilt *Report, stale []string) (*Report, error) {
	if unbuilt != nil {
		return unbuilt, nil
	}
	if len(stale) > 0 {
		return nil, staleReport(r, stale[0])
	}
	return nil, missingReport(runner)
}
