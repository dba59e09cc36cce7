package maps

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Limits that keep a first map readable, whatever the project's size.
const (
	maxSeeded   = 150
	maxPackages = 60 // in one folder
)

// seedFolder is one module of a first map.
type seedFolder struct {
	// parent is the folder of the module above, or "" at the top.
	path, parent, title string
	// tests is the folder that mirrors a JVM package among the tests, or "".
	tests string
}

// seedFolders returns the modules of a first map, parents first: the top folders, and the packages below them.
// The largest module is divided first, so a project that has too many packages loses only the smallest.
func seedFolders(paths []string) []seedFolder {
	code := codeIn(paths)
	chosen := map[string]bool{}
	for _, folder := range moduleFolders(paths) {
		chosen[folder] = true
	}
	undivided := slices.Collect(maps.Keys(chosen))
	for len(undivided) > 0 && len(chosen) < maxSeeded {
		slices.SortFunc(undivided, code.largestFirst)
		packages := code.packagesIn(undivided[0])
		packages = slices.DeleteFunc(packages, func(folder string) bool { return chosen[folder] })
		packages = packages[:min(len(packages), maxPackages, maxSeeded-len(chosen))]
		for _, folder := range packages {
			chosen[folder] = true
		}
		undivided = append(undivided[1:], packages...)
	}
	return describeFolders(chosen, paths)
}

func describeFolders(chosen map[string]bool, paths []string) (folders []seedFolder) {
	titled := map[[2]string]bool{}
	for _, folder := range slices.SortedFunc(maps.Keys(chosen), inTreeOrder) {
		parent := nearestAbove(folder, chosen)
		module := seedFolder{path: folder, parent: parent, title: titleBelow(parent, folder)}
		if sibling := [2]string{parent, module.title}; titled[sibling] { // one package in two source sets
			module.title = strings.TrimPrefix(folder, parent+"/")
		} else {
			titled[sibling] = true
		}
		if tests := testsOf(folder); tests != "" && len(filesIn(paths, tests)) > 0 && !chosen[tests] {
			module.tests = tests
		}
		folders = append(folders, module)
	}
	return folders
}

func inTreeOrder(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

// nearestAbove returns the closest chosen folder that holds one, or "".
func nearestAbove(folder string, chosen map[string]bool) string {
	for above := path.Dir(folder); above != "."; above = path.Dir(above) {
		if chosen[above] {
			return above
		}
	}
	return ""
}

// codeTree is the folders that hold source code, at any depth.
type codeTree map[string]*codeFolder

type codeFolder struct {
	// files counts all the code below it.
	files int
	// isPackage means that it has code or a manifest of its own.
	isPackage  bool
	subfolders []string
}

func codeIn(paths []string) codeTree {
	code := codeTree{}
	for _, file := range paths {
		if !isCode(file) || isBesideCode(path.Dir(file)) {
			continue
		}
		code.folder(path.Dir(file)).isPackage = true
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			code[folder].files++
		}
	}
	return code
}

// folder returns a folder's entry, and makes it and those above it if they are new.
func (c codeTree) folder(name string) *codeFolder {
	if c[name] == nil {
		c[name] = &codeFolder{}
		if name != "." {
			parent := c.folder(path.Dir(name))
			parent.subfolders = append(parent.subfolders, name)
		}
	}
	return c[name]
}

func (c codeTree) size(folder string) int {
	if c[folder] == nil {
		return 0
	}
	return c[folder].files
}

func (c codeTree) largestFirst(a, b string) int {
	return cmp.Or(c.size(b)-c.size(a), strings.Compare(a, b))
}

// packagesIn returns the packages just below a folder, largest first. It passes through folders
// that only lead on to one other, as com/example does.
func (c codeTree) packagesIn(folder string) (packages []string) {
	if c[folder] == nil {
		return nil
	}
	for _, below := range c[folder].subfolders {
		for !c[below].isPackage && len(c[below].subfolders) == 1 {
			below = c[below].subfolders[0]
		}
		packages = append(packages, below)
	}
	slices.SortFunc(packages, c.largestFirst)
	return packages
}

func isCode(file string) bool {
	switch path.Ext(file) {
	case ".go", ".py", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".svelte",
		".java", ".kt", ".scala", ".groovy", ".rs":
		return true
	}
	switch path.Base(file) {
	case "go.mod", "pyproject.toml", "package.json", "pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml":
		return true
	}
	return false
}

// isBesideCode reports whether a folder holds tests, samples or other people's code, and so no package of its own.
func isBesideCode(folder string) bool {
	parent := ""
	for name := range strings.SplitSeq(folder, "/") {
		switch name {
		case "test", "tests", "__tests__", "testdata", "__fixtures__", "node_modules", "third_party", "dist":
			return true
		case "java", "kotlin", "scala", "groovy": // below, any name is a package's
			return false
		}
		isTestSet := parent == "src" && strings.HasSuffix(name, "Test") // as Gradle's androidTest and commonTest
		if isTestSet || strings.HasPrefix(name, ".") && name != "." {
			return true
		}
		parent = name
	}
	return false
}

// titleBelow names a module by the way to it from its parent, and a JVM package as its code does.
func titleBelow(parent, folder string) string {
	way := strings.TrimPrefix(folder, parent+"/")
	if _, name := cutJVMPackage(folder); name != "" {
		inPackage := way[max(len(way)-len(name), 0):]
		way = strings.ReplaceAll(inPackage, "/", ".")
	}
	return cmp.Or(strings.TrimSpace(way), "(blank)")
}

// cutJVMPackage splits a folder such as app/src/main/java/com/example after the language's name.
func cutJVMPackage(folder string) (sourceRoot, name string) {
	names := strings.Split(folder, "/")
	for i := 2; i < len(names)-1; i++ {
		if names[i-2] == "src" && slices.Contains([]string{"java", "kotlin", "scala", "groovy"}, names[i]) {
			return path.Join(names[:i+1]...), path.Join(names[i+1:]...)
		}
	}
	return "", ""
}

// testsOf returns where Maven and Gradle keep the tests of a package, or "".
func testsOf(folder string) string {
	sourceRoot, name := cutJVMPackage(folder)
	sourceSet, language := path.Split(sourceRoot)
	if path.Base(sourceSet) != "main" {
		return ""
	}
	return path.Join(sourceSet, "../test", language, name)
}
