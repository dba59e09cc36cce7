package runners

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// goModules maps the paths of the main modules to their absolute folders.
type goModules map[string]string

func findGoModules(dir string) goModules {
	folders := []string{nearest(dir, "go.mod")}
	if workspace := nearest(dir, "go.work"); workspace != "" {
		// Any word of go.work that leads to a go.mod is a module on this disk.
		for word := range strings.FieldsSeq(contentOf(filepath.Join(workspace, "go.work"))) {
			folders = append(folders, resolve(workspace, strings.Trim(word, `"`)))
		}
	}
	modules := goModules{}
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		for line := range strings.Lines(contentOf(filepath.Join(folder, "go.mod"))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				modules[strings.Trim(words[1], `"`)] = folder
			}
		}
	}
	return modules
}

// folder returns the absolute folder of an import path, or "".
func (m goModules) folder(importPath string) string {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if folder, ok := m[module]; ok {
			return filepath.Join(folder, strings.TrimPrefix(importPath, module))
		}
	}
	return ""
}

// choose returns patterns for those of the folders that the user's patterns match, or nil if it cannot tell.
func (m goModules) choose(dir string, patterns, folders []string) []string {
	var chosen []string
	for _, pattern := range patterns {
		stem, recursive := strings.CutSuffix(pattern, "/...")
		top := m.folder(stem)
		if strings.HasPrefix(stem, ".") {
			top = resolve(dir, stem)
		}
		if top == "" || strings.Contains(stem, "...") || strings.HasSuffix(stem, ".go") {
			return nil
		}
		for _, folder := range folders {
			inside, isBelow := below(top, folder)
			matches := inside == "." || recursive && isBelow && wildcardReaches(top, inside)
			if !matches {
				continue
			}
			if !alwaysHasGoTests(folder) {
				// Named outright, a package without files for this build is an error, which a wildcard passes over.
				return nil
			}
			if inside == "." {
				chosen = append(chosen, stem)
			} else {
				chosen = append(chosen, stem+"/"+inside)
			}
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

// wildcardReaches reports whether top/... goes down to top/inside.
func wildcardReaches(top, inside string) bool {
	for name := range strings.SplitSeq(inside, "/") {
		top = filepath.Join(top, name)
		ignored := name[0] == '.' || name[0] == '_' || isOneOf(name, "testdata", "vendor")
		if ignored || isFile(filepath.Join(top, "go.mod")) {
			return false
		}
	}
	return true
}

// alwaysHasGoTests reports whether a folder has a test file without a build constraint.
func alwaysHasGoTests(folder string) bool {
	return slices.ContainsFunc(goTestFiles(folder), func(file string) bool {
		forOneSystem := containsAny(filepath.Base(file), "_windows_", "_linux_", "_darwin_", "_js_", "_wasm_")
		return !forOneSystem && !strings.Contains(contentOf(file), "//go:build")
	})
}

func goTestFiles(folder string) []string {
	entries, _ := os.ReadDir(folder) // A folder that cannot be read has no tests.
	var files []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			files = append(files, filepath.Join(folder, entry.Name()))
		}
	}
	return files
}

// goFunctionFiles maps the functions of a folder's test files to those files. One that is declared twice maps to "".
func goFunctionFiles(folder string) map[string]string {
	files := map[string]string{}
	for _, file := range goTestFiles(folder) {
		for line := range strings.Lines(contentOf(file)) {
			declaration, isFunction := strings.CutPrefix(line, "func ")
			if !isFunction {
				continue
			}
			name, _, _ := strings.Cut(declaration, "(")
			if other, twice := files[name]; twice && other != file {
				files[name] = ""
			} else {
				files[name] = file
			}
		}
	}
	return files
}
