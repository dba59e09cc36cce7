package runners

import (
	"io/fs"
	"path/filepath"
	"strings"

	"comet/workflow/internal/runners/formats"
)

// findJUnitFiles lists the TEST-*.xml files that match the patterns in each folder named output below dir.
func findJUnitFiles(dir, output string, patterns ...string) []string {
	var files []string
	// A folder that cannot be read holds no report. The final separator has a dir that is a link followed.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && entry.Name() != output || filepath.Clean(name) == dir {
			return nil //nolint:nilerr // See above.
		}
		if entry.Name() == output {
			for _, pattern := range patterns {
				files = append(files, matchFiles(name, pattern+"/TEST-*.xml")...)
			}
		}
		holdsNoModule := entry.Name()[0] == '.' || isOneOf(entry.Name(), output, "src", "node_modules")
		if holdsNoModule && entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// moduleOf returns the folder of the module whose output folder holds a report.
func moduleOf(report, output string) string {
	separator := string(filepath.Separator)
	return report[:strings.LastIndex(report, separator+output+separator)]
}

// readJVMReports reads Maven's or Gradle's JUnit files, and finds each class's source by convention.
func readJVMReports(r *Run, names []string, output string) (*Report, error) {
	return readReportFiles(r, names, func(report string, c formats.Case) string {
		class, _, _ := strings.Cut(c.Suite, "$")
		for _, source := range []string{"java/%.java", "kotlin/%.kt", "groovy/%.groovy", "scala/%.scala"} {
			name := "src/test/" + strings.Replace(source, "%", strings.ReplaceAll(class, ".", "/"), 1)
			if file := r.project.file(moduleOf(report, output), name); file != "" {
				return file
			}
		}
		return ""
	})
}

// compileErrors keeps what javac or kotlinc said, from the first error on.
type compileErrors struct{ output []byte }

func (e *compileErrors) line(line string) {
	fromMaven := strings.HasPrefix(line, "[ERROR] ") && containsAny(line, ".java:[", ".kt:")
	if len(e.output) > 0 || fromMaven || strings.Contains(line, ".java:") && strings.Contains(line, ": error: ") ||
		strings.HasPrefix(line, "e: file:") {
		e.output = keep(e.output, line+"\n")
	}
}

// report returns a report of the source that did not compile, or nil.
func (e *compileErrors) report(r *Run, exitCode int) *Report {
	place := r.project.place(string(e.output), r.project.root)
	if exitCode == 0 || place == "" {
		return nil
	}
	file := fileOfPlace(place)
	broken := Broken{Suite: file, File: file, Dir: folderOf(file), Place: place, Output: string(e.output)}
	return &Report{Broken: []Broken{broken}, Partial: true}
}

// wantedClasses returns the full names of the wanted test classes, or nil if a file is not plainly one.
func wantedClasses(r *Run, dir string) []string {
	var classes []string
	for _, file := range r.wantedFiles() {
		name, _ := below(filepath.Join(dir, "src", "test"), file)
		language, source, _ := strings.Cut(name, "/")
		class := strings.TrimSuffix(source, filepath.Ext(source))
		isNamedTest := strings.HasSuffix(class, "Test") || strings.HasSuffix(class, "Tests")
		content := contentOf(file)
		if !isOneOf(language, "java", "kotlin") || !isNamedTest || !strings.Contains(content, "Test") ||
			strings.Contains(content, "abstract class") {
			return nil
		}
		classes = append(classes, strings.ReplaceAll(class, "/", "."))
	}
	return classes
}
