// Package specs finds a project's spec files and plans their merge. It writes nothing.
package specs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/delta"
)

// Change is the delta specs of one change.
type Change struct {
	Options Options
	// Issues are what is wrong with the deltas themselves, whatever the main specs hold.
	Issues []fault.Issue

	root      files.Dir
	name      string
	specsRoot string
	deltas    []capabilityDelta
}

type capabilityDelta struct {
	*delta.Delta
	capability, path string
	// conflicted means that it holds both sides of a Git conflict, so its entries mislead.
	conflicted bool
}

// Capabilities lists the folders below dir that hold a spec.md, in order.
func Capabilities(root files.Dir, dir string) ([]string, error) {
	found, _, err := list(root, dir)
	return found, err
}

// list also returns the paths of the other Markdown files there.
func list(root files.Dir, dir string) (capabilities, others []string, err error) {
	var walk func(id string) error
	walk = func(id string) error {
		entries, err := root.List(path.Join(dir, id))
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasPrefix(name, "."):
			case entry.IsDir():
				if err := walk(path.Join(id, name)); err != nil {
					return err
				}
			case name == "spec.md":
				capabilities = append(capabilities, id)
			case strings.EqualFold(name, "spec.md"):
				return fault.New("SPEC_DELTA_INVALID", "a spec file is named spec.md, in lower case").
					At(path.Join(dir, id, name), 0).Hint("Rename it.")
			case strings.EqualFold(path.Ext(name), ".md"):
				others = append(others, path.Join(dir, id, name))
			}
		}
		return err
	}
	err = walk("")
	slices.Sort(capabilities)
	return capabilities, others, err
}

// Load reads and checks the deltas of the change in dir.
func Load(root files.Dir, specsRoot, dir, name string) (*Change, error) {
	c, err := loadDeltas(root, dir)
	if err != nil {
		return nil, err
	}
	c.name, c.specsRoot = name, specsRoot
	c.Issues = append(c.Issues, c.strays(dir)...)
	return c, nil
}

// ReadWording maps each requirement that the deltas in dir name to all that they say of it.
// Frequent commands call it, so it reads none of the other documents.
func ReadWording(root files.Dir, dir string) (map[string]string, error) {
	if !root.Exists(path.Join(dir, "specs")) {
		return nil, nil
	}
	c, err := loadDeltas(root, dir)
	if err != nil {
		return nil, err
	}
	return c.wording(), nil
}

func loadDeltas(root files.Dir, dir string) (*Change, error) {
	options, err := ReadOptions(root, dir)
	if err != nil {
		return nil, err
	}
	c := &Change{Options: options, root: root}
	capabilities, others, err := list(root, path.Join(dir, "specs"))
	if err != nil {
		return nil, err
	}
	if options.Provisional && len(capabilities) > 0 {
		c.Options.SkipSpecs = false
	}
	c.Issues = misplaced(root, others)
	for _, capability := range capabilities {
		deltaPath := path.Join(dir, "specs", capability, "spec.md")
		if capability == "" || c.Options.SkipSpecs {
			issue := misplacedDelta(deltaPath, "a delta spec needs a capability folder")
			if c.Options.SkipSpecs {
				issue.Message = "there is a delta spec, but .openspec.yaml says skip_specs"
				issue.Remediation = "Remove one of the two."
			}
			c.Issues = append(c.Issues, issue)
			continue
		}
		file, err := root.ReadText(deltaPath, files.MaxDocument)
		if err != nil {
			return nil, err
		}
		if file != nil {
			parsed, findings := delta.Parse(string(file.Text))
			conflicted := text.ConflictMarker(file.Text) != 0
			c.deltas = append(c.deltas, capabilityDelta{parsed, capability, deltaPath, conflicted})
			c.Issues = append(c.Issues, issues(findings, deltaPath, "")...)
		}
	}
	return c, nil
}

func (c *Change) wording() map[string]string {
	all := map[string]string{}
	for _, d := range c.deltas {
		for name, wording := range d.Wording() {
			all[fmt.Sprintf("%q in %s", name, d.capability)] = wording
		}
	}
	return all
}

// Count returns the number of delta specs.
func (c *Change) Count() int { return len(c.deltas) }

// Missing is the finding for a change that must have deltas and has none.
func Missing(dir string) fault.Issue {
	return fault.Issue{Code: "SPEC_DELTA_MISSING", Path: dir + "/specs", Message: "the change has no delta spec",
		Remediation: "Write specs/<capability>/spec.md, or put `skip_specs: true` in .openspec.yaml."}
}

func issues(findings []delta.Finding, deltaPath, specPath string) []fault.Issue {
	converted := make([]fault.Issue, len(findings))
	for i, f := range findings {
		converted[i] = fault.Issue{
			Code: f.Code, Message: f.Message, Warning: f.Warning, Path: deltaPath, Line: f.Line, Remediation: f.Remedy,
		}
		if f.InSpec {
			converted[i].Path = specPath
		}
	}
	return converted
}

// Spec is one main spec.
type Spec struct {
	Capability   string              `json:"capability"`
	Path         string              `json:"path"`
	Purpose      string              `json:"purpose"`
	Requirements []delta.Requirement `json:"requirements"`
	Issues       []fault.Issue       `json:"issues"`
	Content      string              `json:"content"`

	parsed *delta.Spec
	file   *files.File // nil if there is no such spec yet
}

// Exists reports whether the spec's file is there.
func (s *Spec) Exists() bool { return s.file != nil }

// Read returns a capability's main spec, which is empty if it does not exist.
func Read(root files.Dir, specsRoot, capability string) (*Spec, error) {
	s := &Spec{Capability: capability, Path: path.Join(specsRoot, capability, "spec.md")}
	var err error
	if s.file, err = root.ReadText(s.Path, files.MaxDocument); err != nil {
		return nil, err
	}
	if s.file != nil {
		s.Content = string(s.file.Text)
	}
	parsed, findings := delta.ParseSpec(s.Content)
	s.parsed, s.Purpose, s.Requirements = parsed, parsed.Purpose, text.List(parsed.Requirements)
	s.Issues = issues(findings, s.Path, s.Path)
	return s, nil
}

// File is a main spec as the merge leaves it.
type File struct {
	Path     string `json:"path"`
	Content  string `json:"content,omitempty"`
	Created  bool   `json:"created,omitempty"`
	Deleted  bool   `json:"deleted,omitempty"`
	Added    int    `json:"added"`
	Modified int    `json:"modified"`
	Removed  int    `json:"removed"`
	Renamed  int    `json:"renamed"`

	// Before and After are the stored bytes; nil stands for no file.
	Before, After []byte `json:"-"`
}

// Merge returns the main specs that archiving would change, and every finding.
// A requirement that no longer equals its base is a conflict.
func (c *Change) Merge(bases []Base) ([]File, []fault.Issue) {
	merged, found := c.merge(bases)
	if len(fault.Blocking(c.Issues)) > 0 {
		merged = []File{}
	}
	return merged, slices.Concat(c.Issues, found)
}

// Forecast returns what a merge would find now, beyond Issues.
func (c *Change) Forecast(bases []Base) []fault.Issue {
	_, found := c.merge(bases)
	for i := range found {
		found[i].Expected, found[i].Actual = "", "" // `spec validate` shows the two texts
	}
	return found
}

func (c *Change) merge(bases []Base) (merged []File, found []fault.Issue) {
	merged = []File{}
	baseOf := map[[2]string]string{}
	for _, base := range bases {
		baseOf[[2]string{base.Capability, base.Requirement}] = base.Text
	}
	for _, d := range c.deltas {
		if d.conflicted {
			continue
		}
		spec, err := Read(c.root, c.specsRoot, d.capability)
		if err != nil {
			found = append(found, fault.AsIssue(err))
			continue
		}
		if conflicts := c.conflicts(d, spec, baseOf); len(conflicts) > 0 {
			found = append(found, conflicts...)
			continue
		}
		result, findings := d.Merge(delta.Target{
			Capability: d.capability, Change: c.name, Text: spec.Content, Exists: spec.Exists(),
			MayRetire: c.Options.RetireCapabilities,
		})
		found = append(found, issues(findings, d.path, spec.Path)...)
		if result.Changed {
			merged = append(merged, mergedFile(spec, result))
		}
	}
	return merged, found
}

func mergedFile(spec *Spec, result delta.Result) File {
	file := File{
		Path: spec.Path, Content: result.Text, Created: !spec.Exists(), Deleted: result.Retired,
		Added: result.Added, Modified: result.Modified, Removed: result.Removed, Renamed: result.Renamed,
		After: []byte(result.Text),
	}
	if spec.Exists() {
		file.Before, file.After = spec.file.Raw, spec.file.Edited(file.After)
	}
	if file.Deleted {
		file.Content, file.After = "", nil
	}
	return file
}

func (c *Change) conflicts(d capabilityDelta, spec *Spec, baseOf map[[2]string]string) (found []fault.Issue) {
	for _, name := range d.Touched() {
		base, recorded := baseOf[[2]string{d.capability, name}]
		current, _ := spec.parsed.Find(name)
		if !recorded || text.OneLine(base) == text.OneLine(current.Text) || d.Applied(spec.parsed, name) {
			continue
		}
		rebase := []string{"comet", "spec", "rebase", c.name}
		found = append(found, fault.Issue{
			Code: "SPEC_CONFLICT", Path: spec.Path, Line: current.Line, Expected: base, Actual: current.Text,
			Message:     fmt.Sprintf("requirement %q was altered after %s took it as its base", name, c.name),
			Remediation: fmt.Sprintf("Bring the present text into %s, then run `%s`.", d.path, text.Command(rebase...)),
			Argv:        rebase,
		})
	}
	return found
}

// ReadAll returns every main spec.
func ReadAll(root files.Dir, specsRoot string) ([]*Spec, error) {
	capabilities, err := Capabilities(root, specsRoot)
	if err != nil {
		return nil, err
	}
	all := make([]*Spec, len(capabilities))
	for i, capability := range capabilities {
		if all[i], err = Read(root, specsRoot, capability); err != nil {
			return nil, err
		}
	}
	return all, nil
}
