package openspec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/specs"
)

// builtIn is the schema that comes with OpenSpec. Its files are comet's own.
const builtIn = "spec-driven"

const codeUnsupported = "SCHEMA_UNSUPPORTED"

// Artifacts says which files of a change's folder play which part.
type Artifacts struct {
	Proposal, Tasks string
	// HasDesign means that the schema asks for a design.md.
	HasDesign bool
}

func usual() Artifacts { return Artifacts{Proposal: docs.Proposal, Tasks: docs.Tasks, HasDesign: true} }

type schema struct {
	Artifacts []artifact `yaml:"artifacts"`
	Apply     struct {
		Tracks string `yaml:"tracks"`
	} `yaml:"apply"`
}

type artifact struct {
	ID        string `yaml:"id"`
	Generates string `yaml:"generates"`
}

// ArtifactsOf follows the schema of the change in dir. With an error it returns the usual files.
func (p *Project) ArtifactsOf(dir string) (Artifacts, error) {
	root := p.layout.Root
	options, err := specs.ReadOptions(root, dir)
	if err != nil {
		return usual(), err
	}
	name := cmp.Or(options.Schema, p.DefaultSchema())
	schemaPath := path.Join(p.layout.SchemasRoot(), name, "schema.yaml")
	if !root.Exists(schemaPath) {
		if name == builtIn || root.Exists(path.Join(dir, docs.Tasks)) {
			return usual(), nil
		}
		return usual(), fault.New(codeUnsupported, "the schema %q is not in the project", name).At(schemaPath, 0).
			Hint("Copy it there, so that comet can tell which file has the tasks.")
	}
	var s schema
	if err := readYAML(root, schemaPath, &s); err != nil {
		return usual(), err
	}
	tasks, isOneFile := oneFile(cmp.Or(s.Apply.Tracks, s.fileOf("tasks"), docs.Tasks))
	if !isOneFile {
		return usual(), fault.New(codeUnsupported, "the schema does not keep the tasks in one file of the change").
			At(schemaPath, 0).Hint("Have its apply.tracks name one file.")
	}
	// A change may be older than its schema.
	orUsual := func(named, usual string) string {
		if !root.Exists(path.Join(dir, named)) && root.Exists(path.Join(dir, usual)) {
			return usual
		}
		return named
	}
	tasks = orUsual(tasks, docs.Tasks)
	isDesign := func(a artifact) bool { return a.Generates == docs.Design }
	return Artifacts{
		Proposal: orUsual(s.proposal(tasks), docs.Proposal), Tasks: tasks,
		HasDesign: slices.ContainsFunc(s.Artifacts, isDesign),
	}, nil
}

func (s *schema) fileOf(id string) string {
	for _, a := range s.Artifacts {
		if a.ID == id {
			return a.Generates
		}
	}
	return ""
}

// proposal is the document that says why: the one so called, else the first, else the tasks themselves.
func (s *schema) proposal(tasks string) string {
	candidates := []string{s.fileOf("proposal")}
	for _, a := range s.Artifacts {
		candidates = append(candidates, a.Generates)
	}
	for _, candidate := range candidates {
		name, ok := oneFile(candidate)
		if ok && name != tasks && path.Ext(name) == ".md" && !files.Within(name, "specs") {
			return name
		}
	}
	return tasks
}

// oneFile cleans a path, unless it is a pattern or leads out of the folder.
func oneFile(pattern string) (string, bool) {
	name, err := files.Clean(pattern)
	return name, err == nil && name != "." && !strings.ContainsAny(name, "*?[{")
}
