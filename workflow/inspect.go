package workflow

import (
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/project"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/doctor"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/merging"
	"comet/workflow/internal/specs"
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

// Artifacts checks a change's documents as the Open guard does, in any phase.
func (s *Service) Artifacts(ctx context.Context, name string) (*Artifacts, error) {
	c, err := s.finder.Here(ctx, name)
	if err != nil {
		return nil, err
	}
	options, err := specs.ReadOptions(s.layout.Root, c.Dir)
	if err != nil {
		return nil, err
	}
	a := &Artifacts{
		Change: c.Name, Source: "workflow", DesignRequired: !c.Preset(),
		Skipped: []string{}, Files: []string{},
	}
	if options.Present {
		a.Source = "openspec"
	}
	for _, artifact := range c.RequiredArtifacts() {
		a.Required = append(a.Required, strings.TrimSuffix(artifact, ".md"))
	}
	if c.Preset() {
		a.Skipped = append(a.Skipped, "design")
	}
	if merging.DeltasRequired(&c.Row, options) {
		a.Required = append(a.Required, "specs")
	} else if options.SkipSpecs || c.Preset() {
		a.Skipped = append(a.Skipped, "specs")
	}
	if handoff, err := c.ReadHandoff(s.layout.Root); err == nil {
		for _, source := range handoff.Sources {
			a.Files = append(a.Files, source.Path)
		}
	}
	a.Problems, err = s.machine.ArtifactProblems(ctx, *c)
	return a, err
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
	c, err := s.finder.Here(ctx, name)
	if err != nil {
		return nil, err
	}
	loaded, err := s.facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	capabilities, err := specs.Capabilities(s.layout.Root, c.File("specs"))
	if err != nil {
		return nil, err
	}
	changed, err := s.layout.SourceSince(ctx, c.BaseRevision(s.layout.Root))
	scale := &Scale{Change: c.Name, Recommendation: "light", Selected: c.VerifyMode}
	m := &scale.Metrics
	m.Tasks, m.DeltaSpecs, m.ChangedFiles = loaded.Tasks.Total, len(capabilities), len(changed)
	if m.Tasks > 3 || m.DeltaSpecs > 1 || m.ChangedFiles > 8 {
		scale.Recommendation = "full"
	}
	return scale, err
}

// Validation is the result of Validate.
type Validation struct {
	Change string        `json:"change"`
	Valid  bool          `json:"valid"`
	Issues []fault.Issue `json:"issues"`
}

// Validate checks that .comet.yaml agrees with the database and that its paths lead somewhere.
func (s *Service) Validate(ctx context.Context, name string) (*Validation, error) {
	c, err := s.finder.Here(ctx, name)
	if err != nil {
		return nil, err
	}
	v := &Validation{Change: c.Name, Issues: s.finder.DanglingPaths(&c.Row)}
	if c.Drift != nil {
		v.Issues = append(v.Issues, fault.AsIssue(c.Drift))
	}
	if v.Valid = len(fault.Blocking(v.Issues)) == 0; !v.Valid {
		return v, fault.Refusal("STATE_INVALID", v.Issues, "the state of %s is not valid", c.Name)
	}
	return v, nil
}

// Examination is one of doctor's checks.
type Examination doctor.Examination

// Examine checks the database, the journal, unfinished file work, the
// configuration and every change. With fix it mends only what is certain.
func Examine(ctx context.Context, db *store.DB, p *project.Project, actor store.Actor, fix bool) (all []Examination) {
	examined := doctor.Storage(ctx, db, p.DBPath)
	settings := doctor.Examination{Name: "configuration"}
	if s, err := New(db, p, actor); err != nil {
		settings.Add(err)
		examined = append(examined, settings)
	} else {
		settings.Issues = s.checker.ExamineSettings(ctx)
		examined = append(examined, settings, doctor.Changes(ctx, s.finder, s.finderAtHome, fix))
	}
	for _, e := range examined {
		e.Issues = text.List(e.Issues)
		all = append(all, Examination(e))
	}
	return all
}

func (s *Service) finderAtHome(ctx context.Context, c *changes.Change) (*lookup.Finder, *changes.Change, error) {
	there, c, err := s.atHome(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	return there.finder, c, nil
}
