package workflow

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/text"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/specs"
	"comet/workflow/internal/state"
)

// Artifacts says which documents a change needs, and what is wrong with them.
type Artifacts struct {
	Change         string        `json:"change"`
	Source         string        `json:"source"`
	Required       []string      `json:"required"`
	Skipped        []string      `json:"skipped"`
	DesignRequired bool          `json:"designRequired"`
	Files          []string      `json:"files"`
	Problems       []fault.Issue `json:"problems"`
}

// findHere is find for an operation that reads the change's files.
func (s *Service) findHere(ctx context.Context, name string) (*change, error) {
	c, err := s.find(ctx, name)
	if err == nil && c.away != nil {
		err = c.away
	}
	return c, err
}

// Artifacts checks a change's documents as the Open guard does, in any phase.
func (s *Service) Artifacts(ctx context.Context, name string) (*Artifacts, error) {
	c, err := s.findHere(ctx, name)
	if err != nil {
		return nil, err
	}
	options, err := specs.ReadOptions(s.project.Root, c.Dir)
	if err != nil {
		return nil, err
	}
	a := &Artifacts{Change: c.Name, Source: "workflow", Skipped: []string{}, DesignRequired: !c.Preset(), Files: []string{}}
	if options.Present {
		a.Source = "openspec"
	}
	for _, artifact := range requiredArtifacts(&c.row) {
		a.Required = append(a.Required, strings.TrimSuffix(artifact, ".md"))
	}
	if c.Preset() {
		a.Skipped = append(a.Skipped, "design")
	}
	if deltasRequired(&c.row, options) {
		a.Required = append(a.Required, "specs")
	} else if options.SkipSpecs || c.Preset() {
		a.Skipped = append(a.Skipped, "specs")
	}
	if handoff, err := docs.ReadHandoff(s.project.Root, c.Dir, c.Name); err == nil {
		for _, source := range handoff.Sources {
			a.Files = append(a.Files, source.Path)
		}
	}
	asIfOpen := *c
	asIfOpen.Phase, asIfOpen.drift = state.Open, nil
	f, err := s.facts(ctx, &asIfOpen, quick)
	if err != nil {
		return nil, err
	}
	a.Problems = rules.Guard(f, state.Open).Issues
	return a, nil
}

// Scale is how large a change is, and how much verification that calls for.
type Scale struct {
	Change         string   `json:"change"`
	Recommendation string   `json:"recommendation"`
	Selected       text.Opt `json:"selected"`
	Metrics        struct {
		Tasks        int `json:"tasks"`
		DeltaSpecs   int `json:"deltaSpecs"`
		ChangedFiles int `json:"changedFiles"`
	} `json:"metrics"`
}

// Scale measures a change. It writes nothing.
func (s *Service) Scale(ctx context.Context, name string) (*Scale, error) {
	c, err := s.findHere(ctx, name)
	if err != nil {
		return nil, err
	}
	f, err := s.facts(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	capabilities, err := specs.Capabilities(s.project.Root, path.Join(c.Dir, "specs"))
	if err != nil {
		return nil, err
	}
	changed, err := s.changedFiles(ctx, &c.row)
	scale := &Scale{Change: c.Name, Recommendation: "light", Selected: c.VerifyMode}
	m := &scale.Metrics
	if m.Tasks, m.DeltaSpecs, m.ChangedFiles = f.Tasks.Total, len(capabilities), len(changed); m.Tasks > 3 || m.DeltaSpecs > 1 || m.ChangedFiles > 8 {
		scale.Recommendation = "full"
	}
	return scale, err
}

// changedFiles lists the source files that differ from the change's base, committed or not.
func (s *Service) changedFiles(ctx context.Context, r *row) ([]string, error) {
	changed, err := s.dirtySource(ctx)
	if err != nil || s.project.Repo == nil {
		return nil, err
	}
	header, _ := docs.Read(s.project.Root, string(r.Plan), r.Name).FrontMatter()
	if base := git.Commit(ctx, s.project.Dir(), cmp.Or(header["base-ref"].Value, string(r.BaseRef))); base != "" {
		// A base on an unrelated history has no diff, and counts for nothing.
		committed, _ := git.Fields(ctx, s.project.Dir(), "diff", "--name-only", "--relative", "--no-renames", "-z", base+"...HEAD")
		changed = append(changed, slices.DeleteFunc(committed, s.isOwn)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed), nil
}

// Validation is the result of Validate.
type Validation struct {
	Change string        `json:"change"`
	Valid  bool          `json:"valid"`
	Issues []fault.Issue `json:"issues"`
}

// Validate checks that .comet.yaml agrees with the database and that its paths lead somewhere.
func (s *Service) Validate(ctx context.Context, name string) (*Validation, error) {
	c, err := s.findHere(ctx, name)
	if err != nil {
		return nil, err
	}
	v := &Validation{Change: c.Name, Issues: s.danglingPaths(&c.row)}
	if c.drift != nil {
		v.Issues = append(v.Issues, fault.AsIssue(c.drift))
	}
	if v.Valid = len(fault.Blocking(v.Issues)) == 0; !v.Valid {
		return v, refusal("STATE_INVALID", v.Issues, "the state of %s is not valid", c.Name)
	}
	return v, nil
}

// danglingPaths only warns for a retired change, whose papers may have been tidied away.
func (s *Service) danglingPaths(r *row) []fault.Issue {
	issues := []fault.Issue{}
	for _, key := range []string{"design_doc", "plan", "verification_report", "handoff_context"} {
		if ref, _ := r.Get(key); ref != state.Null && !s.project.Root.Exists(ref) {
			issues = append(issues, fault.Issue{Code: "PATH_DANGLING", Field: key, Path: ref, Warning: !r.Active(), Message: key + " points to a missing file",
				Remediation: "Restore the file, or run `comet state set " + r.Name + " " + key + " null`."})
		}
	}
	return issues
}

// OpenSpecDir returns the folder in which a real OpenSpec finds this project's specs.
func (s *Service) OpenSpecDir() (string, error) {
	if root := s.config.SpecRoot(); !s.project.Root.Exists(root) {
		return "", fault.New("OPENSPEC_ROOT_MISSING", "the artifact root is missing").At(root, 0).
			Hint("Restore it from Git, or with the user's consent run `comet init --scope project`. This does not mean that no change is active.")
	}
	return s.project.Root.Abs(path.Dir(s.config.SpecRoot())), nil
}
