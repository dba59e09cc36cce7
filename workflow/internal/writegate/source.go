package writegate

import (
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/plans"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/engine/tree"
	"comet/workflow/internal/changes"
	"comet/workflow/internal/facts"
	"comet/workflow/internal/rules"
	"comet/workflow/internal/state"
)

// judgeSource applies the selected change's phase and the active plan's paths and grants: both, if there are both.
func (g *Gate) judgeSource(ctx context.Context, caller sessions.Caller, file string, prose bool) (*fault.Issue, error) {
	var (
		selected string
		plan     *plans.Plan
		denial   *fault.Issue
	)
	err := g.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if selected, err = g.Finder.SelectedTx(tx); err != nil {
			return err
		}
		if plan, err = plans.Active(tx, caller.LineageID()); err != nil {
			return err
		}
		if plan == nil {
			denial, err = judgeRevoked(tx, caller, file)
			return err
		}
		denial, err = judgeByPlan(tx, caller, plan, file)
		return err
	})
	if denial != nil || err != nil || prose {
		return denial, err
	}
	if selected != "" {
		c, err := g.Finder.Find(ctx, selected)
		if err != nil {
			return nil, err
		}
		if c.Active() {
			return g.judgeByChange(ctx, c, file)
		}
	}
	if plan != nil {
		return nil, nil
	}
	return g.judgeUnselected(ctx, caller, file)
}

func (g *Gate) judgeByChange(ctx context.Context, c *changes.Change, file string) (*fault.Issue, error) {
	if c.Preset() && c.Phase == state.Build && c.BuildPause == "" && c.Workable() {
		return nil, nil // the usual case needs no more facts
	}
	loaded, err := g.Facts.Load(ctx, c, facts.Quick)
	if err != nil {
		return nil, err
	}
	return rules.WriteSource(loaded.Facts, file)
}

// judgeRevoked stops a Session from which the user has taken every node. A change asks for no narrower grant.
func judgeRevoked(tx *store.Tx, caller sessions.Caller, file string) (*fault.Issue, error) {
	if caller.LineageID() == "" {
		return nil, nil
	}
	lineage, err := sessions.LoadLineage(tx, caller.LineageID())
	if err != nil || lineage.GrantMode != sessions.GrantNone {
		return nil, err
	}
	return rules.WriteBlocked(file, "the user has revoked this Session's grant",
		"Ask the user to restore it under Sessions in `comet workbench`."), nil
}

func judgeByPlan(tx *store.Tx, caller sessions.Caller, plan *plans.Plan, file string) (*fault.Issue, error) {
	if !plan.Covers(file) {
		extension := text.Encode(plans.Request{Approved: true, Extend: true, Summary: "WHY", Paths: []string{file}})
		remedy := "If the user agrees, give `comet plan-start` " + extension + "."
		return rules.WriteBlocked(file, "this is outside the active plan's paths", remedy), nil
	}
	m, err := maps.Open(tx, caller)
	if err != nil {
		return nil, err
	}
	if stale := m.Lineage().HeldBy(caller.SessionID); stale != nil {
		return new(fault.AsIssue(stale)), nil
	}
	owner, _, err := m.Owner(file)
	if owner == nil {
		return nil, err
	}
	if granted, err := m.MayWrite(owner); granted || err != nil {
		return nil, err
	}
	return rules.WriteBlocked(file, "this Session has no grant for "+owner.ID+", which owns it",
		"Ask the user to grant it under Sessions in `comet workbench`."), nil
}

// judgeUnselected goes by the one active change here, or says why there is none to go by.
func (g *Gate) judgeUnselected(ctx context.Context, caller sessions.Caller, file string) (*fault.Issue, error) {
	here, err := g.Finder.ActiveHere(ctx)
	switch {
	case err != nil:
		return nil, err
	case len(here) == 1:
		return g.judgeByChange(ctx, here[0], file)
	case len(here) > 1:
		return rules.WriteBlocked(file, fmt.Sprintf("%d changes are active, and none is selected", len(here)),
			"See them with `comet status`, then run `comet state select NAME`."), nil
	}
	service := &maps.Service{DB: g.DB, Project: g.Layout.Project, Caller: caller}
	node, err := maps.Peek(ctx, service, func(m *maps.Map) (*tree.Node, error) {
		if owner, _, err := m.Owner(file); owner != nil || err != nil {
			return owner, err
		}
		return m.Root()
	})
	if node == nil {
		node = &tree.Node{ID: "T0"}
	}
	request := plans.Request{Approved: true, Summary: "WHAT", NodeIDs: []string{node.ID}, Paths: []string{file}}
	return rules.WriteBlocked(file, "source is edited within a change or a plan, and there is none",
		"For small work run `comet fix \"WHAT\"`, then edit again. "+
			"For work that the user approved as a plan, give `comet plan-start` "+text.Encode(request)+"."), err
}
