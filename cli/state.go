package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"comet/engine/fault"
	"comet/engine/text"
	"comet/workflow"
)

// named is the argument of a command that must be told its change.
type named struct {
	Name string `arg:"" help:"The change."`
}

// orSelected is the argument of a command that can go by the selection.
type orSelected struct {
	Name string `arg:"" optional:"" help:"The change; the selected one if omitted."`
}

// orPhaseAlone reads `guard build` as the selected change's Build, unless a change is named build.
func orPhaseAlone[T any](name, phase string, operation func(name, phase string) (*T, error)) (*T, error) {
	result, err := operation(name, phase)
	namesNoChange := fault.Is(err, "CHANGE_NOT_FOUND") || fault.Is(err, "CHANGE_NAME_INVALID")
	if phase == "" && workflow.IsPhase(name) && namesNoChange {
		return operation("", name)
	}
	return result, err
}

func describePosition(p *workflow.Position) string {
	if p.Status != "active" {
		return fmt.Sprintf("%s (%s) is %s", p.Change, p.Workflow, p.Status)
	}
	return fmt.Sprintf("%s (%s) is in %s", p.Change, p.Workflow, p.Phase)
}

type stateInitCmd struct {
	Name      string `arg:"" help:"Lower-case words joined by hyphens."`
	Workflow  string `arg:"" enum:"full,hotfix,tweak" help:"full, or hotfix or tweak, which skip Design."`
	Isolation string `enum:",current,branch,worktree" default:"" placeholder:"MODE" help:"current, branch or worktree."`
}

func (cmd *stateInitCmd) run(c *call) (*reply, error) {
	c.creates = true
	return onChange(c, func(s *workflow.Service) (*workflow.Opened, error) {
		return s.Init(c.ctx, cmd.Name, cmd.Workflow, cmd.Isolation)
	}, describeOpened)
}

func describeOpened(o *workflow.Opened) string {
	branch := ""
	if o.Branch != "" {
		branch = ", on the branch " + string(o.Branch)
	}
	opened := fmt.Sprintf("Opened %s (%s) in %s%s.", o.Change, o.Workflow, o.ChangeDir, branch)
	return lines(opened, describeGuidance(o.Guidance))
}

func describeGuidance(g *workflow.Guidance) string {
	if g == nil {
		return ""
	}
	out := []string{"Write its documents by the context and the rules in " + g.Path + ":"}
	if g.Context != "" {
		out = append(out, indent(g.Context, "  | "))
	}
	for _, artifact := range slices.Sorted(maps.Keys(g.Rules)) {
		for _, rule := range g.Rules[artifact] {
			out = append(out, "  - "+text.OneLine(artifact+": "+rule))
		}
	}
	return lines(out...)
}

type stateCheckCmd struct {
	orSelected
	Phase   string `arg:"" optional:"" enum:",open,design,build,verify,archive" default:"" help:"The expected phase."`
	Recover bool   `help:"For an agent with no memory: revalidate the evidence, and end what cannot be reused."`
	Details bool   `help:"Add every task and the whole checkpoint."`
	claimHolder
}

func (cmd *stateCheckCmd) run(c *call) (*reply, error) {
	result, err := onChange(c, func(s *workflow.Service) (*workflow.Report, error) {
		return orPhaseAlone(cmd.Name, cmd.Phase, func(name, phase string) (*workflow.Report, error) {
			options := workflow.CheckOptions{Phase: phase, Recover: cmd.Recover, Details: cmd.Details}
			return s.Holding(cmd.Token).Check(c.ctx, name, options)
		})
	}, describeReport)
	if result != nil && !cmd.Details {
		result.data = briefReport{Report: result.data.(*workflow.Report)}
	}
	return result, err
}

// briefReport leaves out the continuation, which the envelope already has under agent.
type briefReport struct {
	*workflow.Report
	Continuation *struct{} `json:"continuation,omitempty"`
}

func describeReport(r *workflow.Report) string {
	t := r.TaskState
	tasks := text.Count(t.Total, "task")
	out := []string{fmt.Sprintf("%s; %d of %s done.", describePosition(&r.Position), t.Completed, tasks)}
	if t.Tasks != nil {
		out = append(out, describeTasks(t.Tasks, r.Claims))
	} else if t.Next != nil {
		out = append(out, "First open task: "+t.Next.Text)
	}
	if p := r.Coordination.CheckpointSummary; p != nil {
		out = append(out, describeCheckpoint(p.Stage, p.TaskIDs, p.ReviewRounds, p.Unresolved, r.Coordination.Stale))
	}
	for _, scope := range slices.Sorted(maps.Keys(r.Evidence.Scopes)) {
		status, reason := r.Evidence.Scopes[scope], r.Evidence.Reasons[scope]
		out = append(out, fmt.Sprintf("Evidence for %s: %s (%s).", scope, status, reason))
	}
	if r.Recovery != nil && r.Context != nil {
		out = append(out, r.Context.Substance())
	}
	return lines(append(out, warnings(r.Issues))...)
}

type stateNextCmd struct{ orSelected }

func (cmd *stateNextCmd) run(c *call) (*reply, error) {
	result, err := onChange(c, func(s *workflow.Service) (*workflow.NextStep, error) {
		return s.Next(c.ctx, cmd.Name)
	}, describeNextStep)
	return valueOnly(result), err
}

func describeNextStep(step *workflow.NextStep) string {
	if step.Mode == "done" {
		return "NEXT: done"
	}
	out := fmt.Sprintf("NEXT: %s\nSKILL: %s\nHINT: %s", step.Mode, step.Skill, step.NextAction.Reason)
	if step.NextAction.Argv != nil {
		out += "\nRUN: " + text.Command(step.NextAction.Argv...)
	}
	return out
}

func valueOnly(result *reply) *reply {
	if result != nil {
		result.noNextStep = true
	}
	return result
}

type stateGetCmd struct {
	named
	Field string `arg:"" help:"A key of .comet.yaml, such as phase."`
}

func (cmd *stateGetCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Field, error) { return s.Get(c.ctx, cmd.Name, cmd.Field) },
		func(field *workflow.Field) string {
			switch {
			case field.Value != nil:
				return *field.Value
			case field.Present:
				return "null"
			}
			return ""
		})
}

type stateSetCmd struct {
	named
	Pairs []string `arg:"" name:"field-value" sep:"none" help:"Fields, each with its value. null clears a field."`
}

func (cmd *stateSetCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Updated, error) {
		return s.Set(c.ctx, cmd.Name, cmd.Pairs)
	}, func(u *workflow.Updated) string {
		var set []string
		for _, key := range slices.Sorted(maps.Keys(u.Updated)) {
			set = append(set, key+" = "+u.Updated[key])
		}
		return "Set " + strings.Join(set, ", ") + "."
	})
}

type selectCmd struct{ named }

func (cmd *selectCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Selection, error) { return s.Select(c.ctx, cmd.Name) },
		func(s *workflow.Selection) string { return "Selected: " + describePosition(&s.Position) + "." })
}

type currentCmd struct{}

func (*currentCmd) run(c *call) (*reply, error) {
	result, err := onChange(c, func(s *workflow.Service) (*workflow.Selection, error) { return s.Current(c.ctx) },
		func(s *workflow.Selection) string { return s.Change })
	if result == nil && err == nil {
		err = fault.New("NO_SELECTION", "no change is selected").
			Hint("List them with `comet status`, then run `comet state select NAME`.")
	}
	return valueOnly(result), err
}

type clearSelectionCmd struct{}

func (*clearSelectionCmd) run(c *call) (*reply, error) {
	s, err := c.workflow()
	if err == nil {
		err = s.ClearSelection(c.ctx)
	}
	if err != nil {
		return nil, err
	}
	return &reply{text: "No change is selected now."}, nil
}

type rebindCmd struct{ named }

func (cmd *rebindCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Rebinding, error) { return s.Rebind(c.ctx, cmd.Name) },
		func(r *workflow.Rebinding) string {
			to, from := cmp.Or(r.To, "this folder"), cmp.Or(r.From, "unbound")
			return fmt.Sprintf("%s is now bound to %s (it was %s).", r.Change, to, from)
		})
}

type adoptCmd struct{ named }

func (cmd *adoptCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Repair, error) {
		return s.Adopt(c.ctx, cmd.Name)
	}, describeRepair)
}

type stateRestoreCmd struct{ named }

func (cmd *stateRestoreCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Repair, error) {
		return s.Restore(c.ctx, cmd.Name)
	}, describeRepair)
}

func describeRepair(r *workflow.Repair) string {
	out := "The file and the database agree: " + describePosition(&r.Position) + "."
	if r.Backup != "" {
		out += "\nThe replaced file is saved as " + r.Backup
	}
	return out
}

type abandonCmd struct {
	named
	Reason string `placeholder:"TEXT" help:"Why, for the journal."`
}

func (cmd *abandonCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Position, error) {
		return s.Abandon(c.ctx, cmd.Name, cmd.Reason)
	}, func(p *workflow.Position) string { return "Abandoned " + p.Change + ". Its files and history stay." })
}

type artifactsCmd struct{ orSelected }

func (cmd *artifactsCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Artifacts, error) { return s.Artifacts(c.ctx, cmd.Name) },
		func(a *workflow.Artifacts) string {
			needs := a.Change + " needs: " + strings.Join(a.Required, ", ") + "."
			return lines(needs, cmp.Or(describeIssues(a.Problems), "All are in order."))
		})
}

type scaleCmd struct{ orSelected }

func (cmd *scaleCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Scale, error) { return s.Scale(c.ctx, cmd.Name) },
		func(s *workflow.Scale) string {
			m := s.Metrics
			size := fmt.Sprintf("%s, %s and %s", text.Count(m.Tasks, "task"),
				text.Count(m.DeltaSpecs, "delta spec"), text.Count(m.ChangedFiles, "changed file"))
			return lines(
				fmt.Sprintf("%s call for a %s verification.", size, s.Recommendation),
				fmt.Sprintf("To choose it: comet state set %s verify_mode %s", s.Change, s.Recommendation))
		})
}

type validateCmd struct{ orSelected }

func (cmd *validateCmd) run(c *call) (*reply, error) {
	return onChange(c, func(s *workflow.Service) (*workflow.Validation, error) { return s.Validate(c.ctx, cmd.Name) },
		func(v *workflow.Validation) string {
			if !v.Valid {
				return ""
			}
			return lines("The state of "+v.Change+" is valid.", warnings(v.Issues))
		})
}
