package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow/internal/specs"
)

// basesFile projects the bases, so that they travel with the change.
const basesFile = ".comet/spec-base.json"

func storedBases(tx *store.Tx, runID string) ([]specs.Base, error) {
	return store.All[specs.Base](tx, "SELECT capability, requirement, text FROM spec_bases WHERE run_id = ? ORDER BY 1, 2", runID)
}

// presentBases returns nothing for deltas that cannot be read, which the guards report.
func (s *Service) presentBases(r *row) []specs.Base {
	deltas, err := specs.Load(s.project.Root, s.specsRoot(), r.Dir, r.Name)
	if err != nil {
		return nil
	}
	bases, _ := deltas.Bases()
	return bases
}

func insertBases(tx *store.Tx, runID string, bases []specs.Base, replace bool) error {
	if replace {
		if err := tx.Exec("DELETE FROM spec_bases WHERE run_id = ?", runID); err != nil {
			return err
		}
	}
	return tx.ExecEach("INSERT OR IGNORE INTO spec_bases VALUES (?, ?, ?, ?)", len(bases), func(i int) []any {
		return []any{runID, bases[i].Capability, bases[i].Requirement, bases[i].Text}
	})
}

// storeBases adds bases, keeping those already recorded unless replace is set, and projects them.
func (s *Service) storeBases(tx *store.Tx, r *row, bases []specs.Base, replace bool) error {
	if err := insertBases(tx, r.RunID, bases, replace); err != nil {
		return err
	}
	all, err := storedBases(tx, r.RunID)
	if err != nil {
		return err
	}
	var content []byte
	if len(all) > 0 {
		content = []byte(text.Indent(all))
	}
	return tx.WriteFile(s.project.Root, r.file(basesFile), content)
}

// recordNewBases records the entries that were added to the deltas since the last guard.
func (s *Service) recordNewBases(ctx context.Context, c *change) error {
	present := s.presentBases(&c.row)
	if len(present) == 0 {
		return nil
	}
	stored, err := store.View(ctx, s.db, func(tx *store.Tx) ([]specs.Base, error) { return storedBases(tx, c.RunID) })
	known := map[[2]string]bool{}
	for _, base := range stored {
		known[[2]string{base.Capability, base.Requirement}] = true
	}
	added := slices.DeleteFunc(present, func(base specs.Base) bool { return known[[2]string{base.Capability, base.Requirement}] })
	if len(added) == 0 || err != nil {
		return err
	}
	return s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
		return &note{"spec.base", "recorded the base of " + text.Count(len(added), "requirement"), nil}, s.storeBases(tx, r, added, false)
	})
}

// recordOthersBases runs before a merge. A delta that no guard has seen yet was
// written against the specs as they still are, and must not take the merged text for its base.
func (s *Service) recordOthersBases(ctx context.Context, merging *change) error {
	here, err := s.activeHere(ctx)
	for _, other := range here {
		if other.RunID != merging.RunID && other.writable() == nil {
			err = cmp.Or(err, s.recordNewBases(ctx, other))
		}
	}
	return err
}

func (s *Service) adoptBases(tx *store.Tx, r *row) error {
	file, _ := s.project.Root.ReadText(r.file(basesFile), files.MaxRequest)
	var bases []specs.Base
	if file == nil || json.Unmarshal(file.Text, &bases) != nil {
		return nil //nolint:nilerr // the next guard records them afresh
	}
	return insertBases(tx, r.RunID, bases, true)
}

// mergeSpecs tries the merge. A file that cannot be read is a finding like any other.
func (s *Service) mergeSpecs(ctx context.Context, r *row) ([]specs.File, []fault.Issue, error) {
	bases, err := store.View(ctx, s.db, func(tx *store.Tx) ([]specs.Base, error) { return storedBases(tx, r.RunID) })
	if err != nil {
		return nil, nil, err
	}
	deltas, unreadable := specs.Load(s.project.Root, s.specsRoot(), r.Dir, r.Name)
	if unreadable != nil {
		return nil, []fault.Issue{fault.AsIssue(unreadable)}, nil
	}
	merged, issues, unreadable := deltas.Merge(bases)
	if unreadable != nil {
		issues = append(issues, fault.AsIssue(unreadable))
	}
	if deltas.Count() == 0 && !deltas.Options.SkipSpecs && (r.RunID == "" || deltasRequired(r, deltas.Options)) {
		issues = append(issues, specs.Missing(r.Dir))
	}
	return merged, issues, nil
}

// SpecSummary is one line of ListSpecs.
type SpecSummary struct {
	Capability   string `json:"capability"`
	Path         string `json:"path"`
	Requirements int    `json:"requirements"`
}

// ListSpecs lists the main specs.
func (s *Service) ListSpecs() ([]SpecSummary, error) {
	all, err := s.mainSpecs()
	summaries := make([]SpecSummary, len(all))
	for i, spec := range all {
		summaries[i] = SpecSummary{spec.Capability, spec.Path, len(spec.Requirements)}
	}
	return summaries, err
}

func (s *Service) mainSpecs() ([]*specs.Spec, error) {
	capabilities, err := specs.Capabilities(s.project.Root, s.specsRoot())
	if err != nil {
		return nil, err
	}
	all := make([]*specs.Spec, len(capabilities))
	for i, capability := range capabilities {
		if all[i], err = specs.Read(s.project.Root, s.specsRoot(), capability); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Spec is one main spec.
type Spec = specs.Spec

// ShowSpec returns one main spec.
func (s *Service) ShowSpec(capability string) (*Spec, error) {
	capability, err := files.Clean(capability)
	if err != nil {
		return nil, err
	}
	spec, err := specs.Read(s.project.Root, s.specsRoot(), capability)
	if err == nil && !spec.Exists() {
		return nil, fault.New("SPEC_NOT_FOUND", "there is no spec for %s", capability).Hint("List them with `comet spec list`; for a change's deltas, run `comet spec preview NAME`.")
	}
	return spec, err
}

// Preview is what archiving would write.
type Preview struct {
	Change string        `json:"change,omitempty"`
	Files  []specs.File  `json:"files"`
	Issues []fault.Issue `json:"issues"`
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
	c, err := s.find(ctx, name)
	switch {
	case fault.Is(err, "STATE_NOT_INITIALIZED"):
		c = &change{row: row{Name: name, Dir: s.changeDir(name)}}
	case err != nil:
		return nil, err
	case c.Archived || !s.project.Root.Exists(c.Dir) && c.writable() != nil:
		return nil, c.writable()
	}
	merged, issues, err := s.mergeSpecs(ctx, &c.row)
	if err != nil {
		return nil, err
	}
	return judgeSpecs(&Preview{c.Name, text.List(merged), text.List(issues)}, strict, "the specs of "+c.Name+" cannot be merged")
}

// ValidateMainSpecs checks every main spec.
func (s *Service) ValidateMainSpecs(strict bool) (*Preview, error) {
	all, err := s.mainSpecs()
	if err != nil {
		return nil, err
	}
	preview := &Preview{Files: []specs.File{}, Issues: []fault.Issue{}}
	for _, spec := range all {
		preview.Issues = append(preview.Issues, spec.Issues...)
	}
	return judgeSpecs(preview, strict, "the main specs are not valid")
}

func judgeSpecs(preview *Preview, strict bool, message string) (*Preview, error) {
	for i := range preview.Issues {
		preview.Issues[i].Warning = preview.Issues[i].Warning && !strict
	}
	if blocking := fault.Blocking(preview.Issues); len(blocking) > 0 {
		preview.Files = []specs.File{}
		return preview, refusal(blocking[0].Code, preview.Issues, "%s: %s", message, blocking[0].Message)
	}
	return preview, nil
}

// Rebased is the result of RebaseSpecs.
type Rebased struct {
	Position
	Requirements int `json:"requirements"`
}

// RebaseSpecs accepts the main specs as they are now as the change's base.
func (s *Service) RebaseSpecs(ctx context.Context, name string) (*Rebased, error) {
	c, err := s.findWritable(ctx, name, "spec rebase")
	if err != nil {
		return nil, err
	}
	deltas, err := specs.Load(s.project.Root, s.specsRoot(), c.Dir, c.Name)
	if err != nil {
		return nil, err
	}
	bases, err := deltas.Bases()
	if err == nil {
		err = s.mutate(ctx, c, func(tx *store.Tx, r *row) (*note, error) {
			return &note{"spec.rebase", "accepted a new base for " + text.Count(len(bases), "requirement"), nil}, s.storeBases(tx, r, bases, true)
		})
	}
	if err != nil {
		return nil, err
	}
	position, err := s.locate(ctx, c, thorough)
	return &Rebased{position, len(bases)}, err
}
