package cli

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"comet/cli/hosts"
	"comet/engine/fault"
	"comet/engine/git"
	"comet/engine/host"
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
	Host    []string `enum:"${hosts}" placeholder:"HOST" help:"Add comet to ${hostsInWords}. It may be repeated."`
	Remove  bool     `help:"Take comet out of the hosts named by --host, or out of all. Its data stays." xor:"mode"`
	Upgrade bool     `help:"Add what an existing configuration lacks: detected checks and new defaults." xor:"mode"`
}

type initialized struct {
	*workflow.Setup
	// Modules is how many the first map has; -1 once people have edited it.
	Modules int                  `json:"modules"`
	Main    *sessions.MainBranch `json:"main"`
	Hosts   []hosts.Result       `json:"hosts"`
	// HostsSeen are those that the project is used with, and that lack comet.
	HostsSeen []string `json:"hostsSeen,omitempty"`
	// History is the index of the archived changes that the project already has.
	History *workflow.HistoryIndex `json:"history"`
	// Adoptable means that `comet adopt` has something to show.
	Adoptable bool `json:"adoptable"`
}

func (cmd *initCmd) run(c *call) (*reply, error) {
	if cmd.Remove {
		return removeHosts(c, cmd.Host)
	}
	c.creates = true
	if cmd.Upgrade {
		return setUp(c, cmd.Host, (*workflow.Service).Upgrade)
	}
	return setUp(c, cmd.Host, (*workflow.Service).SetUp)
}

type updateCmd struct{ projectScope }

func (*updateCmd) run(c *call) (*reply, error) {
	p, err := c.findProject()
	if err != nil {
		return nil, err
	}
	return setUp(c, hosts.Installed(p), (*workflow.Service).SetUp)
}

// installer is SetUp or Upgrade.
type installer func(*workflow.Service, context.Context) (*workflow.Setup, error)

func setUp(c *call, hostNames []string, install installer) (*reply, error) {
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
		if result.Setup, err = install(s, c.ctx); err != nil {
			return nil, err
		}
		if err = work.Apply(c.ctx, c.db, c.actor()); err != nil {
			return nil, err
		}
		if err := git.Require(c.ctx); fault.Is(err, "GIT_TOO_OLD") {
			result.Issues = append(result.Issues, fault.AsWarning(err))
		}
		result.HostsSeen = hosts.Seen(p)
		if result.Adoptable, err = s.Adoptable(c.ctx); err != nil {
			return nil, err
		}
		result.Adoptable = result.Adoptable || len(hosts.Superseded(p)) > 0
		if result.Modules, err = (&maps.Service{DB: c.db, Project: c.project}).Seed(c.ctx); err != nil {
			return nil, err
		}
		if result.Main, err = mainBranch(c); err != nil {
			return nil, err
		}
		progress, erase := c.historyProgress()
		defer erase()
		if result.History, err = s.UpdateHistory(c.ctx, workflow.HistoryOptions{Progress: progress}); err != nil {
			return nil, err
		}
		return result, nil
	}, describeSetup)
}

// mainBranch returns the project's main branch, and binds a guess if it has none yet.
func mainBranch(c *call) (*sessions.MainBranch, error) {
	bound, err := store.View(c.ctx, c.db, sessions.LoadMainBranch)
	if bound != nil || err != nil {
		return bound, err
	}
	guess := sessions.GuessMainBranch(c.ctx, c.project)
	if guess == nil {
		return nil, nil
	}
	return guess, sessions.BindMainBranch(c.ctx, c.db, c.project, c.actor(), guess)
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
	if err != nil {
		return nil, err
	}
	if err := work.Apply(c.ctx, db, c.actor()); err != nil {
		return nil, err
	}
	var out []string
	for _, host := range work.Results {
		if len(host.Changed) > 0 {
			out = append(out, "Took comet out of "+host.Title+": "+strings.Join(host.Changed, ", ")+".")
		}
	}
	said := cmp.Or(lines(out...), "There was nothing of comet's to remove.")
	return &reply{data: hostList{work.Results}, text: said}, nil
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
	out = append(out, describeConfig(s.Setup))
	if s.Modules == 0 {
		out = append(out, "  ✓ a first map, with every file on its root")
	} else if s.Modules > 0 {
		out = append(out, "  ✓ a first map of "+text.Count(s.Modules, "module")+" (see `comet map tree`)")
	}
	if s.History.Changes > 0 {
		out = append(out, "  ✓ indexed "+text.Count(s.History.Changes, "archived change")+" (see `comet why PATH`)")
	}
	out = append(out, describeUnknown(s.History.Unknown, "  "))
	if s.Main != nil {
		const howToChange = " (change it with `comet workbench --local-main BRANCH`)"
		out = append(out, "  ✓ the main branch is "+s.Main.String()+howToChange)
	}
	for _, result := range s.Hosts {
		out = append(out, describeHost(result))
	}
	for _, name := range s.HostsSeen {
		const seen = "  ! this project uses %s; add comet to it with `comet init --host %s`"
		out = append(out, fmt.Sprintf(seen, host.Title(name), name))
	}
	next := "Next: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`."
	if s.Adoptable {
		next = "Next: this project has used another tool. `comet adopt` shows what there is to take over."
	}
	return lines(append(out, next)...)
}

func describeConfig(s *workflow.Setup) string {
	var out []string
	if len(s.Added) > 0 {
		out = append(out, "  ✓ added "+strings.Join(s.Added, ", ")+" to "+project.ConfigPath)
	}
	out = append(out, describePins(s.Checks, "  ✓ "))
	if len(s.Upgradable) > 0 {
		keys := strings.Join(s.Upgradable, ", ")
		out = append(out, "  ! `comet init --upgrade` would add "+keys+" to "+project.ConfigPath)
	}
	return lines(append(out, describeIssues(s.Issues))...)
}

func describePins(pins project.Checks, mark string) string {
	if pins.Empty() {
		return "  ! no check command is pinned; add yours under checks in " + project.ConfigPath
	}
	var out, missing []string
	for _, scope := range []string{"build", "verify"} {
		for _, command := range pins.For(scope) {
			out = append(out, fmt.Sprintf("%s%s check: %s", mark, scope, command))
			if program := command.Argv[0]; isNotInstalled(program) && !slices.Contains(missing, program) {
				missing = append(missing, program)
			}
		}
	}
	for _, program := range missing {
		out = append(out, "  ! "+program+" is not on PATH; install it, or edit checks in "+project.ConfigPath)
	}
	return lines(out...)
}

// isNotInstalled leaves out a path, which starts from the check's own folder.
func isNotInstalled(program string) bool {
	_, err := exec.LookPath(program)
	return err != nil && !strings.ContainsAny(program, `/\`)
}
