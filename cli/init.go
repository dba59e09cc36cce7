package cli

import (
	"cmp"
	"fmt"
	"strings"

	"comet/cli/hosts"
	"comet/engine/maps"
	"comet/engine/project"
	"comet/engine/sessions"
	"comet/engine/store"
	"comet/engine/text"
	"comet/workflow"
)

// projectScope is accepted because other releases of the protocol have a global scope too.
type projectScope struct {
	Scope string `enum:"project" default:"project" help:"Only project is supported."`
}

type initCmd struct {
	projectScope
	Host   []string `enum:"claude,codex,cursor" placeholder:"HOST" help:"Also install the hooks, MCP server and skills for claude, codex or cursor. It may be repeated."`
	Remove bool     `help:"Take comet out of the hosts named by --host, or out of all. The project's data stays."`
}

type initialized struct {
	*workflow.Setup
	// Modules is how many the first map has; -1 once people have edited it.
	Modules int                  `json:"modules"`
	Main    *sessions.MainBranch `json:"main"`
	Hosts   []hosts.Result       `json:"hosts"`
}

func (cmd *initCmd) run(c *call) (*reply, error) {
	if cmd.Remove {
		return removeHosts(c, cmd.Host)
	}
	c.creates = true
	return setUp(c, cmd.Host)
}

type updateCmd struct{ projectScope }

func (*updateCmd) run(c *call) (*reply, error) {
	p, err := c.findProject()
	if err != nil {
		return nil, err
	}
	return setUp(c, hosts.Installed(p))
}

func setUp(c *call, hostNames []string) (*reply, error) {
	p, err := c.findProject()
	if err != nil {
		return nil, err
	}
	// First, so that a host's malformed file refuses the command before anything is written.
	work, err := hosts.Install(p, hostNames)
	if err != nil {
		return nil, err
	}
	return onChange(c, func(s *workflow.Service) (_ *initialized, err error) {
		result := &initialized{Hosts: work.Results}
		if result.Setup, err = s.SetUp(c.ctx); err != nil {
			return nil, err
		}
		if err = work.Apply(c.ctx, c.db, c.actor()); err != nil {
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

type hostList struct {
	Hosts []hosts.Result `json:"hosts"`
}

func removeHosts(c *call, names []string) (*reply, error) {
	db, err := c.database()
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = hosts.Installed(c.project)
	}
	work, err := hosts.Remove(c.project, names)
	if err == nil {
		err = work.Apply(c.ctx, db, c.actor())
	}
	if err != nil {
		return nil, err
	}
	var out []string
	for _, host := range work.Results {
		if len(host.Changed) > 0 {
			out = append(out, "Took comet out of "+host.Title+": "+strings.Join(host.Changed, ", ")+".")
		}
	}
	return &reply{data: hostList{work.Results}, text: cmp.Or(lines(out...), "There was nothing of comet's to remove.")}, nil
}

func describeHost(host hosts.Result) string {
	line := "  ✓ " + host.Title + " is up to date"
	if len(host.Changed) > 0 {
		line = "  ✓ " + host.Title + ": wrote " + strings.Join(host.Changed, ", ")
	}
	if host.Activate != "" {
		line += "\n    " + host.Activate
	}
	return lines(line, describeIssues(host.Issues))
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
	for _, host := range s.Hosts {
		out = append(out, describeHost(host))
	}
	return lines(append(out, "Next: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`.")...)
}
