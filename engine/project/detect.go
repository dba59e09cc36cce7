package project

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/files"
	"comet/engine/text"
)

// The search for build files stays this small, since commands that only read may run it.
const (
	maxSearchDepth   = 3
	maxSearchFolders = 400
)

// notParts names the folders whose build files are not the project's own.
const notParts = ` node_modules bower_components vendor vendored vendors third_party third-party thirdparty 3rdparty
	external extern deps pods site-packages venv __pycache__ target dist build out tmp
	example examples sample samples demo demos template templates scaffold benchmarks
	fixture fixtures __fixtures__ testdata test-data test_data test tests __tests__ doc docs openspec `

// DetectChecks guesses the checks of a project that pins none: those of the
// root's main build file, or if it has none, all that DetectAllChecks finds.
func (p *Project) DetectChecks() Checks {
	if root := p.lookAt(".", nil); len(root.builds) > 0 {
		return checksOf(root.builds[:1])
	}
	return p.DetectAllChecks()
}

// DetectAllChecks guesses the checks from every build file at the root and in
// its subfolders. It starts no process.
func (p *Project) DetectAllChecks() Checks {
	var builds []build
	folders := []*buildFolder{p.lookAt(".", nil)}
	for i := 0; i < len(folders); i++ {
		parent := folders[i]
		builds = append(builds, parent.builds...)
		for _, name := range parent.parts(maxSearchFolders - len(folders)) {
			folders = append(folders, p.lookAt(name, parent))
		}
	}
	return checksOf(builds)
}

// checksOf uses one kind of command for both scopes, where there is no other.
func checksOf(builds []build) Checks {
	var checks Checks
	for _, b := range builds {
		if b.build != "" {
			checks.Build = append(checks.Build, Command{Argv: strings.Fields(b.build), Cwd: b.folder})
		}
		if b.verify != "" {
			checks.Verify = append(checks.Verify, Command{Argv: strings.Fields(b.verify), Cwd: b.folder})
		}
	}
	if checks.Build == nil {
		checks.Build = checks.Verify
	}
	if checks.Verify == nil {
		checks.Verify = checks.Build
	}
	return checks
}

// buildFolder is a folder that may hold build files.
type buildFolder struct {
	project *Project
	path    string
	parent  *buildFolder
	entries []fs.DirEntry // by name
	builds  []build
	ignores []ignoreRule
}

func (p *Project) lookAt(name string, parent *buildFolder) *buildFolder {
	f := &buildFolder{project: p, path: name, parent: parent}
	f.entries, _ = os.ReadDir(p.Root.Abs(name))
	for _, tool := range buildTools() {
		if b := tool.detect(f); b.build+b.verify != "" && !f.coveredFromAbove(tool.name) {
			b.tool, b.folder = tool.name, name
			f.builds = append(f.builds, b)
		}
	}
	return f
}

// has reports whether a path exists below the folder.
func (f *buildFolder) has(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	listed := slices.ContainsFunc(f.entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), first) })
	return listed && f.project.Root.Exists(path.Join(f.path, name)) && (f.parent == nil || !f.isIgnored(first))
}

// isIgnored judges an entry by the rules of the folders above. With "old/*" they hide all that old holds.
func (f *buildFolder) isIgnored(name string) bool {
	return isIgnored(f.parent.ignores, path.Join(f.project.Prefix(), f.path, name))
}

// read returns a file's text, or "".
func (f *buildFolder) read(name string) string {
	if !f.has(name) {
		return ""
	}
	raw, _ := f.project.Root.Read(path.Join(f.path, name), files.MaxSettings)
	if decoded, err := text.Decode(name, raw); err == nil {
		return string(decoded)
	}
	return string(raw)
}

// coveredFromAbove reports whether the same tool, run in a folder above, already checks this one.
func (f *buildFolder) coveredFromAbove(tool string) bool {
	for above := f.parent; above != nil; above = above.parent {
		below := strings.TrimPrefix(f.path, above.path+"/")
		isMember := func(glob string) bool { return doublestar.MatchUnvalidated(path.Join(glob, "**"), below) }
		for _, b := range above.builds {
			if b.tool == tool && slices.ContainsFunc(b.members, isMember) {
				return true
			}
		}
	}
	return false
}

// parts returns up to limit subfolders that are worth a look, and notes the ignore rules for them.
func (f *buildFolder) parts(limit int) []string {
	if limit == 0 || strings.Count(f.path, "/")+1 >= maxSearchDepth {
		return nil
	}
	fromTop := path.Join(f.project.Prefix(), f.path)
	own := parseIgnores(fromTop, f.read(".gitignore"))
	if f.parent == nil {
		f.ignores = slices.Concat(f.project.outerIgnores(), own)
	} else {
		f.ignores = slices.Concat(f.parent.ignores, own)
	}
	skipped := strings.Fields(notParts)
	var parts []string
	for _, entry := range f.entries {
		if len(parts) == limit {
			break
		}
		name := entry.Name()
		if !entry.IsDir() || name[0] == '.' || name[0] == '_' || slices.Contains(skipped, strings.ToLower(name)) {
			continue
		}
		part := path.Join(f.path, name)
		dir := f.project.Root.Abs(part)
		isOtherProject := marked(dir) || exists(filepath.Join(dir, ".git"))
		if !isOtherProject && !isIgnored(f.ignores, path.Join(fromTop, name)) {
			parts = append(parts, part)
		}
	}
	return parts
}
