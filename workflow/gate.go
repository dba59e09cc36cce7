package workflow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/git"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
	"comet/workflow/internal/docs"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// Edit is a write that an agent is about to make.
type Edit struct {
	// Path is relative to the root, with links resolved.
	Path string
	// Tree means that everything below it goes too.
	Tree bool
}

// JudgeEdit is the one write gate. It returns why the edit is denied, or nil;
// with `guard: warn` the reason is a warning. An allowed edit starts no process.
func (s *Service) JudgeEdit(ctx context.Context, caller sessions.Caller, edit Edit) (*fault.Issue, error) {
	merging := s.project.Repo != nil && s.project.Repo.Merging()
	if denial := rules.Protected(edit.Path, s.changesRoot(), edit.Tree, merging); denial != nil {
		return denial, nil
	}
	if s.config.Guard == "off" || merging || slices.Contains(strings.Split(edit.Path, "/"), ".comet") || files.Within(edit.Path, ".superpowers") {
		return nil, nil
	}
	denial, err := s.judgeByPlace(ctx, caller, edit.Path)
	if denial == nil || err != nil || !s.isOwn(edit.Path) && s.ignored(ctx, edit.Path) {
		return nil, err
	}
	denial.Warning = s.config.Guard == "warn"
	return denial, nil
}

// ignored files, such as build output, are not source.
func (s *Service) ignored(ctx context.Context, file string) bool {
	return s.project.Repo != nil && git.Ignored(ctx, s.project.Dir(), file)
}

func (s *Service) judgeByPlace(ctx context.Context, caller sessions.Caller, file string) (*fault.Issue, error) {
	if rest, inChanges := strings.CutPrefix(file, s.changesRoot()+"/"); inChanges {
		if name, _, _ := strings.Cut(rest, "/"); state.CheckName(name) == nil {
			return s.judgeArtifact(ctx, name, file)
		}
	}
	if files.Within(file, docs.Root) {
		return s.judgePaper(ctx, file)
	}
	own := s.isOwn(file)
	if !own && slices.ContainsFunc(s.config.Hook.AllowPaths, func(allowed string) bool {
		return files.Within(file, path.Clean(allowed)) || doublestar.MatchUnvalidated(allowed, file)
	}) {
		return nil, nil
	}
	return s.judgeSource(ctx, caller, file, !own && rules.Unguarded(file))
}

// judgeArtifact lets the folder's own change govern. A folder with no usable state is still being prepared.
func (s *Service) judgeArtifact(ctx context.Context, name, file string) (*fault.Issue, error) {
	c, err := s.find(ctx, name)
	if err != nil && (fault.Is(err, "CHANGE_NOT_FOUND") || strings.HasPrefix(fault.From(err).Code, "STATE_")) || err == nil && !c.Active() {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	f, err := s.facts(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	return rules.WriteArtifact(f, file), nil
}

// judgePaper allows a Design Doc, plan or report that any change here is due to write.
func (s *Service) judgePaper(ctx context.Context, file string) (*fault.Issue, error) {
	if s.selectedWrites(ctx, file) {
		return nil, nil
	}
	here, err := s.activeHere(ctx)
	if err != nil {
		return nil, err
	}
	for _, c := range here {
		if f, err := s.facts(ctx, c, quick); err != nil || rules.WritePaper(f, file) {
			return nil, err
		}
	}
	return &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: "no change is due to write this document",
		Remediation: "A Design Doc is written in design, a plan in build and a report in verify; edit the recorded one if there is one. Run `comet status`."}, nil
}

// selectedWrites spares the usual paper a survey of every change. That survey reports whatever fails here.
func (s *Service) selectedWrites(ctx context.Context, file string) bool {
	name, _ := store.View(ctx, s.db, s.selected)
	if name == "" {
		return false
	}
	c, err := s.find(ctx, name)
	if err != nil || !c.Active() {
		return false
	}
	f, err := s.facts(ctx, c, quick)
	return err == nil && rules.WritePaper(f, file)
}

func (s *Service) activeHere(ctx context.Context) (here []*change, err error) {
	found, err := s.survey(ctx, false)
	for _, entry := range found {
		if c := entry.change; c != nil && c.Active() && c.away == nil {
			here = append(here, c)
		}
	}
	return here, err
}

// judgeSource applies the selected change's phase and the active plan's paths and grants: both, if there are both.
func (s *Service) judgeSource(ctx context.Context, caller sessions.Caller, file string, unguarded bool) (*fault.Issue, error) {
	var (
		name   string
		plan   *plans.Plan
		denial *fault.Issue
	)
	err := s.db.Read(ctx, func(tx *store.Tx) (err error) {
		if name, err = s.selected(tx); err != nil {
			return err
		}
		if plan, err = plans.Active(tx, caller.Seat); plan != nil {
			denial, err = judgeByPlan(tx, caller, plan, file)
		}
		return err
	})
	if denial != nil || err != nil || unguarded {
		return denial, err
	}
	var c *change
	if name != "" {
		if c, err = s.find(ctx, name); err != nil {
			return nil, err
		}
	}
	if c == nil || !c.Active() {
		if plan != nil {
			return nil, nil
		}
		if c, denial, err = s.onlyChange(ctx, caller, file); c == nil {
			return denial, err
		}
	}
	if c.Preset() && c.Phase == state.Build && c.BuildPause == "" && c.writable() == nil {
		return nil, nil // the usual case needs no more facts
	}
	f, err := s.facts(ctx, c, quick)
	if err != nil {
		return nil, err
	}
	return rules.WriteSource(f, file), nil
}

func judgeByPlan(tx *store.Tx, caller sessions.Caller, plan *plans.Plan, file string) (*fault.Issue, error) {
	denial := &fault.Issue{Code: "WRITE_BLOCKED", Path: file}
	if !plan.Covers(file) {
		extension := text.Encode(plans.Request{Approved: true, Extend: true, Summary: "WHY", Paths: []string{file}})
		denial.Message, denial.Remediation = "this is outside the active plan's paths", "If the user agrees, give `comet plan-start` "+extension+"."
		return denial, nil
	}
	m, err := maps.Open(tx, caller)
	if err != nil {
		return nil, err
	}
	if stale := m.Seat.HeldBy(caller.SessionID); stale != nil {
		return new(fault.AsIssue(stale)), nil
	}
	owner, _, err := m.Owner(file)
	if owner == nil {
		return nil, err
	}
	if granted, err := m.MayWrite(owner); granted || err != nil {
		return nil, err
	}
	denial.Message, denial.Remediation = "this Session has no grant for "+owner.ID+", which owns it", "Ask the user to grant it under Sessions in `comet workbench`."
	return denial, nil
}

// onlyChange returns the one active change here, or why there is none to go by.
func (s *Service) onlyChange(ctx context.Context, caller sessions.Caller, file string) (*change, *fault.Issue, error) {
	here, err := s.activeHere(ctx)
	switch {
	case err != nil:
		return nil, nil, err
	case len(here) == 1:
		return here[0], nil, nil
	case len(here) > 1:
		return nil, &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: fmt.Sprintf("%d changes are active, and none is selected", len(here)),
			Remediation: "See them with `comet status`, then run `comet state select NAME`."}, nil
	}
	node, err := maps.Peek(ctx, &maps.Service{DB: s.db, Project: s.project, Caller: caller}, func(m *maps.Map) (*tree.Node, error) {
		if owner, _, err := m.Owner(file); owner != nil || err != nil {
			return owner, err
		}
		return m.Root()
	})
	request := plans.Request{Approved: true, Summary: "WHAT", NodeIDs: []string{cmp.Or(node, &tree.Node{ID: "T0"}).ID}, Paths: []string{file}}
	return nil, &fault.Issue{Code: "WRITE_BLOCKED", Path: file, Message: "source is edited within a change or a plan, and there is none",
		Remediation: "For small work run `comet fix \"WHAT\"`, then edit again. For work that the user approved as a plan, give `comet plan-start` " + text.Encode(request) + "."}, err
}
