package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

type specListCmd struct{}

type specList struct {
	Specs []workflow.SpecSummary `json:"specs"`
}

func (*specListCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*specList, error) {
		specs, err := s.ListSpecs()
		if err != nil {
			return nil, err
		}
		return &specList{specs}, nil
	}, func(list *specList) string {
		var rows [][]string
		for _, spec := range list.Specs {
			rows = append(rows, []string{spec.Capability, text.Count(spec.Requirements, "requirement")})
		}
		return cmp.Or(columns(rows), "There is no spec yet. Archiving a change that has a delta spec writes the first.")
	})
}

type specShowCmd struct {
	Capability string `arg:"" help:"The spec's folder below specs/."`
}

func (cmd *specShowCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Spec, error) { return s.ShowSpec(cmd.Capability) },
		func(spec *workflow.Spec) string { return strings.TrimSpace(spec.Content) })
}

func describeMerge(path string, added, modified, removed, renamed int) string {
	var counts []string
	for i, n := range []int{added, modified, removed, renamed} {
		if n > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", n, []string{"added", "modified", "removed", "renamed"}[i]))
		}
	}
	return path + ": " + strings.Join(counts, ", ")
}

type specValidateCmd struct {
	Name   string `arg:"" optional:"" help:"The change."`
	Strict bool   `help:"Fail on warnings too."`
}

func (cmd *specValidateCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Preview, error) {
		if cmd.Name == "" {
			return s.ValidateMainSpecs(cmd.Strict)
		}
		return s.ValidateSpecs(c.ctx, cmd.Name, cmd.Strict)
	}, func(p *workflow.Preview) string {
		if len(fault.Blocking(p.Issues)) > 0 {
			return ""
		}
		out := []string{"The main specs are valid."}
		if p.Change != "" {
			out[0] = "The specs of " + p.Change + " merge cleanly."
		}
		for _, file := range p.Files {
			out = append(out, "  "+describeMerge(file.Path, file.Added, file.Modified, file.Removed, file.Renamed))
		}
		return lines(append(out, warnings(p.Issues))...)
	})
}

type specPreviewCmd struct{ orSelected }

func (cmd *specPreviewCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Preview, error) { return s.PreviewSpecs(c.ctx, cmd.Name) },
		func(p *workflow.Preview) string {
			if len(p.Files) == 0 && len(fault.Blocking(p.Issues)) == 0 {
				return "Archiving " + p.Change + " would change no spec."
			}
			var out []string
			for _, file := range p.Files {
				heading := "==> " + describeMerge(file.Path, file.Added, file.Modified, file.Removed, file.Renamed)
				out = append(out, heading, cmp.Or(file.Content, "(deleted)\n"))
			}
			return strings.TrimSpace(lines(out...))
		})
}

type specRebaseCmd struct{ named }

func (cmd *specRebaseCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Rebased, error) { return s.RebaseSpecs(c.ctx, cmd.Name) },
		func(r *workflow.Rebased) string {
			requirements := text.Count(r.Requirements, "requirement")
			return fmt.Sprintf("%s now builds on the present text of %s.", r.Change, requirements)
		})
}

type specReviewedCmd struct{ orSelected }

func (cmd *specReviewedCmd) run(c *call) (*reply, error) {
	reviewed := func(s *workflow.Service) (*workflow.Reviewed, error) { return s.ReviewedSpecs(c.ctx, cmd.Name) }
	return onChange(c, reviewed, func(r *workflow.Reviewed) string {
		requirements := text.Count(len(r.Requirements), "revised requirement")
		return fmt.Sprintf("Noted: the work of %s meets %s.", r.Change, requirements)
	})
}

type openSpecCmd struct {
	AgentJSON bool `name:"agent-json" help:"Wrap OpenSpec's output in comet's JSON, as --json does."`
}

type childOutput struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
}

func (cmd *openSpecCmd) run(c *call) (*reply, error) {
	c.JSON = c.JSON || cmd.AgentJSON
	if c.program == nil {
		return nil, c.usage("OpenSpec's arguments go after --")
	}
	s, err := c.workflow()
	if err != nil {
		return nil, err
	}
	child := exec.CommandContext(c.ctx, cmp.Or(c.Getenv("COMET_OPENSPEC"), "openspec"), c.program...)
	if child.Dir, err = s.OpenSpecDir(); err != nil {
		return nil, err
	}
	var stdout, stderr strings.Builder
	if child.Stdin, child.Stdout, child.Stderr = c.Stdin, c.Stdout, c.Stderr; c.JSON {
		child.Stdout, child.Stderr = &stdout, &stderr
	}
	err = child.Run()
	result := &reply{data: childOutput{stdout.String(), stderr.String()}}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		result.status = max(exit.ExitCode(), 1)
		return result, fault.New("OPENSPEC_FAILED", "OpenSpec ended with status %d", result.status).
			Hint("Read its own message. This does not mean that no change is active: `comet status` lists them.")
	}
	if err != nil {
		return nil, fault.New(fault.ProgramMissing, "cannot start OpenSpec: %v", err).
			Hint("`comet status` and `comet spec` work without it. " +
				"To use it, have the user install it, or set COMET_OPENSPEC.")
	}
	return result, nil
}
