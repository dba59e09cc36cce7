package workflow

import (
	"context"
	"path"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/lookup"
	"comet/workflow/internal/specs"
)

// Spec is one main spec.
type Spec = specs.Spec

// SpecSummary is one line of ListSpecs.
type SpecSummary struct {
	Capability   string `json:"capability"`
	Path         string `json:"path"`
	Requirements int    `json:"requirements"`
}

// ListSpecs lists the main specs.
func (s *Service) ListSpecs() ([]SpecSummary, error) {
	all, err := specs.ReadAll(s.layout.Root, s.layout.SpecsRoot())
	summaries := make([]SpecSummary, len(all))
	for i, spec := range all {
		summaries[i] = SpecSummary{spec.Capability, spec.Path, len(spec.Requirements)}
	}
	return summaries, err
}

// ShowSpec returns one main spec.
func (s *Service) ShowSpec(capability string) (*Spec, error) {
	capability, err := files.Clean(capability)
	if err != nil {
		return nil, err
	}
	spec, err := specs.Read(s.layout.Root, s.layout.SpecsRoot(), capability)
	if err != nil || spec.Exists() {
		return spec, err
	}
	return nil, fault.New("SPEC_NOT_FOUND", "there is no spec for %s", capability).
		Hint("List them with `comet spec list`; for a change's deltas, run `comet spec preview NAME`.")
}

// Preview is what archiving would write.
type Preview struct {
	Change string        `json:"change,omitempty"`
	Files  []specs.File  `json:"files"`
	Issues []fault.Issue `json:"issues"`
}

// refusal says why the preview fails, if it does. With strict, a warning fails too.
func (p *Preview) refusal(strict bool, message string) error {
	for i := range p.Issues {
		p.Issues[i].Warning = p.Issues[i].Warning && !strict
	}
	blocking := fault.Blocking(p.Issues)
	if len(blocking) == 0 {
		return nil
	}
	p.Files = []specs.File{}
	return fault.Refusal(blocking[0].Code, p.Issues, "%s: %s", message, blocking[0].Message)
}

// PreviewSpecs is a dry run of a change's merge, which fails just as archiving
// would. The change needs no Comet state.
func (s *Service) PreviewSpecs(ctx context.Context, name string) (*Preview, error) {
	return s.preview(ctx, name, false)
}

// ValidateSpecs is PreviewSpecs without the text. With strict, a warning fails too.
func (s *Service) ValidateSpecs(ctx context.Context, name string, strict bool) (*Preview, error) {
	preview, err := s.preview(ctx, name, strict)
	if preview != nil {
		preview.Files = withoutContent(preview.Files)
	}
	return preview, err
}

func withoutContent(merged []specs.File) []specs.File {
	brief := append([]specs.File{}, merged...)
	for i := range brief {
		brief[i].Content = ""
	}
	return brief
}

func (s *Service) preview(ctx context.Context, name string, strict bool) (*Preview, error) {
	c, err := s.finder.Find(ctx, name)
	switch {
	case lookup.IsUntracked(err):
		c = &changes.Change{Row: changes.Row{Name: name, Dir: s.layout.ChangeDir(name)}}
	case err != nil:
		return nil, err
	case c.Archived || !c.Workable() && !s.layout.Root.Exists(c.Dir):
		return nil, c.RequireWorkable()
	}
	merged, issues, err := s.merger.Try(ctx, &c.Row)
	if err != nil {
		return nil, err
	}
	preview := &Preview{c.Name, text.List(merged), text.List(issues)}
	return preview, preview.refusal(strict, "the specs of "+c.Name+" cannot be merged")
}

// ValidateMainSpecs checks every main spec.
func (s *Service) ValidateMainSpecs(strict bool) (*Preview, error) {
	all, err := specs.ReadAll(s.layout.Root, s.layout.SpecsRoot())
	if err != nil {
		return nil, err
	}
	preview := &Preview{Files: []specs.File{}, Issues: []fault.Issue{}}
	for _, spec := range all {
		preview.Issues = append(preview.Issues, spec.Issues...)
	}
	return preview, preview.refusal(strict, "the main specs are not valid")
}

// Rebased is the result of RebaseSpecs.
type Rebased struct {
	Position
	Requirements int `json:"requirements"`
}

// RebaseSpecs accepts the main specs as they are now as the change's base.
func (s *Service) RebaseSpecs(ctx context.Context, name string) (*Rebased, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	requirements, err := s.merger.Rebase(ctx, c)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Thorough)
	return &Rebased{position, requirements}, err
}

// Reviewed is the result of ReviewedSpecs.
type Reviewed struct {
	Position
	// Requirements are those that were edited after a task was ticked.
	Requirements []string `json:"requirements"`
}

// ReviewedSpecs records that the finished work was held against the requirements as they are now.
func (s *Service) ReviewedSpecs(ctx context.Context, name string) (*Reviewed, error) {
	c, err := s.finder.Workable(ctx, name)
	if err != nil {
		return nil, err
	}
	revised, err := s.machine.AcceptRevisions(ctx, c)
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, facts.Thorough)
	return &Reviewed{position, text.List(revised)}, err
}

// OpenSpecDir returns the folder in which a real OpenSpec finds this project's specs.
func (s *Service) OpenSpecDir() (string, error) {
	root := s.layout.Config.SpecRoot()
	if !s.layout.Root.Exists(root) {
		return "", fault.New("OPENSPEC_ROOT_MISSING", "the OpenSpec folder is missing").At(root, 0).
			Hint("Restore it from Git, or with the user's consent run `comet init --scope project`. " +
				"This does not mean that no change is active.")
	}
	return s.layout.Root.Abs(path.Dir(root)), nil
}
