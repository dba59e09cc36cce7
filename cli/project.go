package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"comet/engine/project"
	"comet/engine/text"
	"comet/fixtures/demo"
	"comet/schema"
	"comet/workflow"
)

type statusCmd struct {
	All bool `help:"Add the archived and abandoned changes."`
}

type statusList struct {
	Changes []workflow.Summary `json:"changes"`
}

func (cmd *statusCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*statusList, error) {
		changes, err := s.Status(c.ctx, cmd.All)
		if err != nil {
			return nil, err
		}
		return &statusList{changes}, nil
	}, describeStatus)
}

func describeStatus(list *statusList) string {
	if len(list.Changes) == 0 {
		return "No change is active.\nNext: start small work with `comet fix SUMMARY`, or a feature with `comet state init NAME full`."
	}
	rows := make([][]string, len(list.Changes))
	for i, change := range list.Changes {
		mark, phase := "  ", string(change.Phase)
		if change.Selected {
			mark = "* "
		}
		if change.Status != "active" {
			phase = change.Status
		}
		rows[i] = []string{mark + change.Name, string(cmp.Or(change.Workflow, "-")), phase,
			fmt.Sprintf("%d/%s", change.Progress.Completed, text.Count(change.Progress.Total, "task")), string(change.Branch)}
	}
	out := strings.Split(columns(rows), "\n")
	for i, change := range list.Changes {
		if step := nextStep(change.NextAction); step != "" {
			out[i] += "\n" + indent(step, "    ")
		}
	}
	return lines(out...)
}

type demoCmd struct {
	Keep   bool `help:"Keep the sample repository, to look around in it."`
	Serve  bool `help:"Open the workbench on a sample project with several agents at work, until interrupted."`
	NoOpen bool `help:"With --serve, only print the addresses."`
}

func (cmd *demoCmd) run(c *call) (*reply, error) {
	defer c.interruptible()()
	if cmd.Serve {
		fmt.Fprintln(c.Stderr, "Setting four agents to work in a sample project. Ctrl-C stops the server.")
		return nil, demo.LivedIn(c.ctx, cmd.Keep, func(p *project.Project) error {
			if cmd.Keep {
				fmt.Fprintln(c.Stderr, "The sample repository is", p.Dir())
			}
			return c.serve(p, 0, !cmd.NoOpen)
		})
	}
	dir, err := demo.Tour(c.ctx, c.childOutput(), cmd.Keep)
	if err != nil {
		return nil, err
	}
	result := &reply{text: "Next: in a repository of your own, run `comet init`.", data: struct {
		Repository text.Opt `json:"repository"`
	}{text.Opt(dir)}}
	if cmd.Keep {
		result.text = lines("The sample repository is "+dir, result.text)
	}
	return result, nil
}

type versionCmd struct{}

type versionInfo struct {
	Version  string `json:"version"`
	Schema   int    `json:"schemaVersion"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

// release is the version of a build that Go did not stamp from a tag.
const release = "0.1.0"

func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return release
	}
	if _, commit, untagged := strings.Cut(info.Main.Version, "v0.0.0-"); untagged {
		return release + "-" + commit
	}
	return strings.TrimPrefix(info.Main.Version, "v")
}

func (*versionCmd) run(*call) (*reply, error) {
	info := versionInfo{version(), schema.Version, runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	return &reply{data: info, text: fmt.Sprintf("comet %s (schema %d, %s, %s)", info.Version, info.Schema, info.Go, info.Platform)}, nil
}
