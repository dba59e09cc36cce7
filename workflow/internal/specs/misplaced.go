package specs

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/workflow/internal/delta"
)

// misplaced finds the deltas that the merge would pass over because of their names.
func misplaced(root files.Dir, paths []string) (found []fault.Issue) {
	for _, name := range paths {
		if withRequirements(root, name) != nil {
			found = append(found, misplacedDelta(name, "this file has requirements, but only a spec.md is merged"))
		}
	}
	return found
}

// withRequirements returns the text of a file that has a requirement, or nil.
func withRequirements(root files.Dir, name string) []byte {
	file, _ := root.ReadText(name, files.MaxDocument)
	if file == nil || !bytes.Contains(bytes.ToLower(file.Text), []byte("### requirement")) {
		return nil
	}
	return file.Text
}

func misplacedDelta(name, message string) fault.Issue {
	return fault.Issue{
		Code: "SPEC_DELTA_INVALID", Path: name, Message: message,
		Remediation: "Move it to specs/<capability>/spec.md.",
	}
}

// strays finds the deltas that the merge would pass over because they lie outside specs/.
func (c *Change) strays(dir string) (found []fault.Issue) {
	if c.Options.SkipSpecs && !c.Options.Provisional {
		return nil // its author has said that nothing is to be merged
	}
	// A folder that cannot be read has missing artifacts, which the guards report.
	_ = fs.WalkDir(os.DirFS(string(c.root)), dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && (name == path.Join(dir, "specs") || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case isNamedAsSpec(strings.TrimPrefix(name, dir)) && c.wouldLose(name):
			found = append(found, misplacedDelta(name, "this file has requirements, but only specs/ is merged"))
		}
		return err
	})
	return found
}

// isNamedAsSpec reports whether a Markdown file, or a folder above it, is called spec or the like.
func isNamedAsSpec(name string) bool {
	name, isMarkdown := strings.CutSuffix(strings.ToLower(name), ".md")
	isSpec := func(part string) bool { return slices.Contains([]string{"spec", "specs", "delta", "deltas"}, part) }
	return isMarkdown && slices.ContainsFunc(strings.Split(name, "/"), isSpec)
}

// wouldLose reports whether a file has requirements that no real delta has. A copy or a summary loses nothing.
func (c *Change) wouldLose(name string) bool {
	content := withRequirements(c.root, name)
	if content == nil {
		return false
	}
	merged := map[string]bool{}
	for _, d := range c.deltas {
		for requirement := range d.Wording() {
			merged[requirement] = true
		}
	}
	isLost := func(requirement string) bool { return !merged[requirement] }
	return slices.ContainsFunc(delta.Names(string(content)), isLost)
}
