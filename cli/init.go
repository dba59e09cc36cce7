package cli

import (
	"fmt"

	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

type initCmd struct {
	Scope string `enum:"project" default:"project" help:"Only project is supported."`
}

type initialized struct {
	*workflow.Setup
	// Modules is how many the first map has; -1 once people have edited it.
	Modules int                  `json:"modules"`
	Main    *sessions.MainBranch `json:"main"`
}

func (*initCmd) run(c *call) (*reply, error) {
	c.creates = true
	return onChange(c, func(s *workflow.Service) (_ *initialized, err error) {
		result := &initialized{}
		if result.Setup, err = s.SetUp(c.ctx); err != nil {
			return nil, err
		}
		if result.Modules, err = (&maps.Service{DB: c.db, Project: c.project}).Seed(c.ctx); err != nil {
			return nil, err
		}
		if result.Main, err = store.View(c.ctx, c.db, sessions.LoadMainBranch); result.Main == nil && err == nil {
			if result.Main = sessions.GuessMainBranch(c.ctx, c.project); result.Main != nil {
				err = sessions.BindMainBranch(c.ctx, c.db, c.project, c.actor(), result.Main)
			}
		}
		if err != nil {
			return nil, err
		}
		return result, nil
	}, describeSetup)
}

func describeSetup(s *initialized) string {
	out := []string{"comet is set up in " + s.ProjectRoot + "."}
	for _, name := range s.Created {
		out = append(out, "  ✓ created "+name)
	}
	for _, scope := range []string{"build", "verify"} {
		for _, command := range s.Checks.For(scope) {
			out = append(out, fmt.Sprintf("  ✓ %s check: %s", scope, command))
		}
	}
	if len(s.Checks.Build)+len(s.Checks.Verify) == 0 {
		out = append(out, "  ! no check command is pinned; add yours under checks in "+project.ConfigPath)
	}
	if s.Modules >= 0 {
		out = append(out, "  ✓ a first map of "+text.Count(s.Modules, "module")+" (see `comet map tree`)")
	}
	if s.Main != nil {
		out = append(out, "  ✓ the main branch is "+s.Main.String()+" (change it with `comet workbench --local-main BRANCH`)")
	}
	return lines(append(out, "Next: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`.")...)
}
